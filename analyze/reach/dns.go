package reach

import (
	"context"
	"fmt"
	"net/netip"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"cmt/analyze/netpol"
	"cmt/analyze/pods"
	"cmt/snapshot"
)

// lookUp adds the step of asking DNS for a name, which may be one of the cluster's.
func (w *walker) lookUp(ctx context.Context, inCluster bool) error {
	if w.routed != nil || w.clients.members[0].Namespace == "" {
		return nil
	}
	s, err := w.Network.lookUp(ctx, w.clients, inCluster)
	w.add(s)
	return err
}

// LookUp says whether the pods of an object can have the cluster's names resolved.
func (n *Network) LookUp(ctx context.Context, from snapshot.Entry) (Step, error) {
	clients, err := n.groupOf(ctx, End{Object: &from})
	if err != nil || len(clients.members) == 0 {
		return step(DNS, netpol.Unknown, "the snapshot holds no pod of %s", from.Ref), err
	}
	return n.lookUp(ctx, clients, true)
}

func (n *Network) lookUp(ctx context.Context, clients *group, inCluster bool) (Step, error) {
	client := clients.members[0]
	nodesOwn := client.dnsPolicy == corev1.DNSDefault ||
		client.dnsPolicy == corev1.DNSClusterFirst && client.HostNetwork
	switch {
	case nodesOwn && inCluster:
		return step(DNS, netpol.Blocked, "with dnsPolicy %s%s, %s asks its node's name servers, "+
			"which know no Service; a ClusterIP needs no look-up", client.dnsPolicy, onHost(client), client.name), nil
	case nodesOwn || client.dnsPolicy == corev1.DNSNone:
		return assumed(DNS, "with dnsPolicy %s, %s has name servers of its own", client.dnsPolicy, client.name), nil
	}
	dns, err := n.clusterDNS(ctx)
	if err != nil || dns.down != "" {
		return step(DNS, netpol.Blocked, "cluster DNS is down: %s", dns.down), err
	}
	s, err := n.askDNS(ctx, clients, dns)
	if err != nil || s.Result == netpol.Allowed {
		return s, err
	}
	return n.askOtherDNS(ctx, clients, dns, s)
}

func onHost(m *member) string {
	if m.HostNetwork {
		return " on the node's network"
	}
	return ""
}

func (n *Network) askDNS(ctx context.Context, clients *group, dns *nameServers) (Step, error) {
	steps, err := n.judge(ctx, clients.members, dns.targets)
	if err != nil {
		return Step{}, err
	}
	// Few snapshots of one application hold kube-system, and few policies there keep anyone from DNS.
	if steps[1].Result == netpol.Unknown && (!dns.seen || n.Policies.Gap(dns.targets[0].Namespace) != "") {
		steps = steps[:1]
	}
	s := steps[slices.IndexFunc(steps, func(s Step) bool { return s.Result == resultOf(steps) })]
	switch {
	case s.Result != netpol.Allowed:
		s.Message = fmt.Sprintf("%s for look-ups in cluster DNS: %s", s.Check, s.Message)
	case dns.seen:
		s.Message = fmt.Sprintf("cluster DNS is up (%s), and policy lets look-ups through", namesOf(dns.members()))
	default:
		s.Message, s.Assumed = "cluster DNS is not in the snapshot; no policy here keeps look-ups from it", true
	}
	s.Check = DNS
	return s, nil
}

// askOtherDNS softens a refusal if the name servers may be others than were asked.
func (n *Network) askOtherDNS(ctx context.Context, clients *group, dns *nameServers, refusal Step) (Step, error) {
	for _, other := range dns.others {
		steps, err := n.judge(ctx, clients.members, []target{other})
		switch {
		case err != nil:
			return Step{}, err
		case steps[0].Result == netpol.Allowed && dns.seen:
			return step(DNS, netpol.Allowed, "policy lets look-ups through to %s", other.name), nil
		case steps[0].Result != netpol.Blocked && refusal.Result == netpol.Blocked && steps[0].Rule != nil:
			return step(DNS, netpol.Unknown,
				"cluster DNS is not in the snapshot, so it is not known whether %s leads to it",
				steps[0].Rule), nil
		}
	}
	return refusal, nil
}

// nameServers are those of the cluster. Unless they were seen, they are those that most clusters have.
type nameServers struct {
	targets, others []target
	seen            bool
	down            string
}

func (dns *nameServers) members() []*member {
	members := make([]*member, len(dns.targets))
	for i, t := range dns.targets {
		members[i] = t.member
	}
	return members
}

var (
	dnsPort = netpol.Port{Number: 53, Protocol: corev1.ProtocolUDP}
	// openShiftPort is the one on which OpenShift's DNS pods listen.
	openShiftPort = netpol.Port{Number: 5353, Protocol: corev1.ProtocolUDP}
	// nodeLocalAddress is the usual one of NodeLocal DNSCache.
	nodeLocalAddress = netip.MustParseAddr("169.254.20.10")
)

const kubeSystem, openShiftDNS = "kube-system", "openshift-dns"

// HostsDNS reports whether a namespace is one in which clusters have their DNS.
func HostsDNS(namespace string) bool { return namespace == kubeSystem || namespace == openShiftDNS }

func (n *Network) clusterDNS(ctx context.Context) (*nameServers, error) {
	return remembered(&n.dns, snapshot.Ref{}, func() (*nameServers, error) {
		dns := &nameServers{}
		if err := n.findDNS(ctx, dns); err != nil {
			return dns, err
		}
		if dns.seen = len(dns.targets) > 0; !dns.seen {
			usual := netpol.Endpoint{Namespace: kubeSystem, Labels: labels.Set{"k8s-app": "kube-dns"}}
			usual.Ports = []corev1.ContainerPort{
				{Name: "dns", ContainerPort: dnsPort.Number, Protocol: dnsPort.Protocol},
			}
			dns.targets = []target{{&member{name: "cluster DNS", Endpoint: usual}, dnsPort}}
			unknown := &member{name: "cluster DNS", Endpoint: netpol.Endpoint{Anonymous: true}}
			dns.others = []target{{unknown, dnsPort}, {unknown, openShiftPort}}
			return dns, nil
		}
		caches, err := n.reader.List(ctx, snapshot.Query{Kind: snapshot.DaemonSetKind, Name: "node-local-dns"})
		if len(caches) > 0 {
			cache := netpol.Endpoint{HostNetwork: true, IPs: []netip.Addr{nodeLocalAddress}}
			dns.others = []target{{&member{name: "the node's DNS cache", Endpoint: cache}, dnsPort}}
		}
		return dns, err
	})
}

// findDNS goes by the Service of the cluster's DNS, or without one, by its pods.
func (n *Network) findDNS(ctx context.Context, dns *nameServers) error {
	for _, e := range []*snapshot.Entry{
		n.Services.Service(kubeSystem, "kube-dns"), n.Services.Service(kubeSystem, "coredns"),
		n.Services.Service(kubeSystem, "rke2-coredns-rke2-coredns"), n.Services.Service(openShiftDNS, "dns-default"),
	} {
		if e == nil {
			continue
		}
		s, err := n.service(ctx, *e)
		if err != nil {
			return err
		}
		if dns.targets = s.nameServers(); len(dns.targets) > 0 {
			dns.down = ""
			return nil
		}
		if s.health.Result == netpol.Blocked {
			dns.down = s.health.Message
		}
	}
	if dns.down != "" {
		return nil
	}
	return n.findDNSPods(ctx, dns)
}

func (s *service) nameServers() []target {
	var targets []target
	for _, server := range s.serving {
		t := target{server.member, dnsPort}
		for _, p := range s.spec.Ports {
			if number, _ := s.targetOf(server, p); portOf(p) == dnsPort && number != 0 {
				t.port.Number = number
			}
		}
		targets = append(targets, t)
	}
	return targets
}

func (n *Network) findDNSPods(ctx context.Context, dns *nameServers) error {
	all, err := n.reader.Pods(ctx, snapshot.Query{Namespaces: []string{kubeSystem, openShiftDNS}}, nil)
	if err != nil {
		return err
	}
	all = slices.DeleteFunc(all, func(p snapshot.Pod) bool { return !pods.ServesDNS(p.Labels) || p.Finished() })
	s := &service{spec: corev1.ServiceSpec{Selector: labels.Set{"k8s-app": "kube-dns"}}}
	if s.selected, err = n.readPods(ctx, all); err != nil || len(all) == 0 {
		return err
	}
	s.serveSelected()
	if len(s.serving) == 0 && n.coverage(snapshot.PodKind, all[0].Namespace).State == snapshot.Complete {
		dns.down = s.whyNone()
	}
	for _, server := range s.serving {
		t := target{server.member, dnsPort}
		if server.Namespace == openShiftDNS {
			t.port = openShiftPort
		}
		dns.targets = append(dns.targets, t)
	}
	return nil
}
