package reach

import (
	"cmp"
	"context"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"cmt/analyze/address"
	"cmt/analyze/netpol"
	"cmt/snapshot/words"
)

const mostPorts = 6

func portOf(p corev1.ServicePort) netpol.Port {
	return netpol.Port{Number: p.Port, Protocol: cmp.Or(p.Protocol, corev1.ProtocolTCP)}
}

// toService walks on from a name that has led to a Service, after so many aliases.
func (w *walker) toService(ctx context.Context, name address.Name, aliases int) error {
	s, err := w.service(ctx, *name.Service)
	if err != nil {
		return err
	}
	if s.spec.Type == corev1.ServiceTypeExternalName {
		w.add(step(Name, netpol.Allowed, "%s is an alias of %s", s.Ref, s.spec.ExternalName))
		return w.toHost(ctx, strings.ToLower(s.spec.ExternalName), aliases+1)
	}
	if name.Hostname != "" || s.headless() && w.routed == nil {
		return w.toHeadless(ctx, s, name.Hostname)
	}
	ports, portStep := w.portsOf(s)
	serving, health := w.servingFor(s)
	w.add(portStep, health)
	// What would stop the connection next, once the pods are ready, is worth knowing too.
	if len(s.serving) == 0 {
		serving = s.awaited
	}
	for _, port := range ports {
		steps, err := w.throughPort(ctx, s, serving, port)
		if err != nil {
			return err
		}
		w.addPort(portOf(port), steps, len(ports) > 1)
	}
	return nil
}

// addPort adds the steps of one port, and if none was asked about, lists it.
func (w *walker) addPort(port netpol.Port, steps []Step, several bool) {
	if w.Port == nil {
		switch only := (netpol.Range{Port: port, End: port.Number}); resultOf(steps) {
		case netpol.Allowed:
			w.Open = append(w.Open, only)
		case netpol.Unknown:
			w.MaybeOpen = append(w.MaybeOpen, only)
		}
		for i := range steps {
			if several {
				steps[i].Port = port.String()
			}
		}
	}
	w.add(steps...)
}

// portsOf returns the Service's ports that are to be walked.
func (w *walker) portsOf(s *service) ([]corev1.ServicePort, Step) {
	var has []string
	var wanted []corev1.ServicePort
	for _, p := range s.spec.Ports {
		has = append(has, portOf(p).String())
		if (w.Port == nil || portOf(p) == *w.Port) && w.routesTo(p) {
			wanted = append(wanted, p)
		}
	}
	all := cmp.Or(words.Some(has, mostPorts), "none")
	switch {
	case len(wanted) > 0 && w.Port != nil:
		return wanted, step(Port, netpol.Allowed, "%s has port %s", s.Ref, w.Port)
	case len(wanted) > 0:
		return wanted, step(Port, netpol.Allowed, "%s has %s", s.Ref, all)
	case len(has) == 0 && !s.Shows("spec.ports.port"):
		return nil, step(Port, netpol.Unknown, "the source does not show the ports of %s", s.Ref)
	case w.routed != nil:
		return nil, step(Port, netpol.Blocked, "%s leads to port %s of %s, which has %s",
			w.From, w.routedPorts(), s.Ref, all)
	case w.Port == nil:
		return nil, step(Port, netpol.Blocked, "%s has no port", s.Ref)
	}
	for _, p := range s.spec.Ports {
		target := p.TargetPort.IntVal
		if len(s.serving) > 0 {
			target, _ = s.targetOf(s.serving[0], p)
		}
		if target == w.Port.Number && p.Port != target {
			all += fmt.Sprintf("; %d is the pods' port, to which %s leads", target, portOf(p))
			break
		}
	}
	return nil, step(Port, netpol.Blocked, "%s has no port %s, only %s", s.Ref, w.Port, all)
}

// servingFor narrows a Service's endpoints to those that its traffic policies give the clients.
func (w *walker) servingFor(s *service) ([]server, Step) {
	if len(s.serving) == 0 || w.routed != nil {
		return s.serving, s.health
	}
	if w.fromOutside() {
		return w.servingOutside(s)
	}
	if ptr.Deref(s.spec.InternalTrafficPolicy, "") != corev1.ServiceInternalTrafficPolicyLocal {
		return s.serving, s.health
	}
	served, calling := sets.New[string](), sets.New[string]()
	for _, server := range s.serving {
		served.Insert(server.Node)
	}
	var stranded []*member
	for _, m := range w.clients.members {
		if calling.Insert(m.Node); !served.Has(m.Node) {
			stranded = append(stranded, m)
		}
	}
	const policy = "internalTrafficPolicy is Local"
	if served.Has("") || calling.Has("") {
		return s.serving, step(Endpoints, netpol.Unknown, "%s, and not every pod's node is known", policy)
	}
	local := slices.DeleteFunc(slices.Clone(s.serving), func(s server) bool { return !calling.Has(s.Node) })
	if len(stranded) == 0 {
		return local, step(Endpoints, netpol.Allowed, "%s, and each client's node has a ready endpoint", policy)
	}
	blocked := step(Endpoints, netpol.Blocked, "%s, and Service %s has no ready endpoint on the node of %s, such as %s",
		policy, s.Name, namesOf(stranded), stranded[0].Node)
	blocked.Partly = len(local) > 0
	return local, blocked
}

func (w *walker) fromOutside() bool {
	client := w.clients.members[0]
	return client.Namespace == "" && !client.HostNetwork && !client.Anonymous
}

// servingOutside is for a client outside the cluster.
// It has the policies judge a node in its place if they would see one.
func (w *walker) servingOutside(s *service) ([]server, Step) {
	if len(s.spec.ExternalIPs) == 0 && s.spec.Type != corev1.ServiceTypeNodePort &&
		s.spec.Type != corev1.ServiceTypeLoadBalancer {
		return nil, step(Endpoints, netpol.Blocked, "Service %s has only an address inside the cluster", s.Name)
	}
	health := s.health
	if s.spec.ExternalTrafficPolicy == corev1.ServiceExternalTrafficPolicyLocal {
		if w.entry != "" && !slices.ContainsFunc(s.serving, func(s server) bool { return s.Node == w.entry }) {
			return nil, step(Endpoints, netpol.Blocked,
				"externalTrafficPolicy is Local, and Service %s has no ready endpoint on node %s", s.Name, w.entry)
		}
		health.Message += "; externalTrafficPolicy is Local, so only their nodes answer"
		return s.serving, health
	}
	health.Message += "; externalTrafficPolicy is Cluster, so they see the address of a node, and not the client's"
	w.clients = &group{members: []*member{{name: "a node", Endpoint: netpol.Endpoint{HostNetwork: true}}}}
	return s.serving, health
}

// throughPort walks from one of a Service's ports to its servers.
func (w *walker) throughPort(
	ctx context.Context, s *service, serving []server, port corev1.ServicePort,
) ([]Step, error) {
	if len(serving) == 0 {
		return nil, nil
	}
	find := func() (farEnd, error) { return w.farEndOf(ctx, s, serving, port) }
	type key struct {
		service *service
		port    netpol.Port
		clients string
	}
	var b farEnd
	var err error
	if len(serving) < len(s.serving) { // Those are these clients' own.
		b, err = find()
	} else {
		b, err = remembered(&w.farEnds, key{s, portOf(port), fmt.Sprint(namespacesOf(w.clients.members))}, find)
	}
	if err != nil || len(b.sides) == 0 {
		return []Step{b.step}, err
	}
	policies, err := w.judgeSides(ctx, w.clients.members, b.sides)
	return append([]Step{b.step}, policies...), err
}

// A farEnd is where a Service's port leads: the step of the target port, and the servers that have it.
type farEnd struct {
	step  Step
	sides []side
}

func (w *walker) farEndOf(
	ctx context.Context, s *service, serving []server, port corev1.ServicePort,
) (farEnd, error) {
	var steps []Step
	var targets []target
	ips := s.clusterIPs()
	for _, server := range serving {
		number, found := s.targetOf(server, port)
		if number == 0 {
			steps = append(steps, found)
			continue
		}
		called := *server.member
		called.ServiceIPs = ips
		targets = append(targets, target{&called, netpol.Port{Number: number, Protocol: portOf(port).Protocol}})
	}
	// A pod that lacks a named port is no endpoint for it, and the others serve.
	if len(targets) == 0 {
		return farEnd{step: steps[0]}, nil
	}
	steps = make([]Step, len(targets))
	for i, t := range targets {
		steps[i] = s.leadsTo(t)
	}
	sides, err := w.sidesOf(ctx, w.clients.members, targets)
	return farEnd{worst(steps), sides}, err
}

// toHeadless is for a name that leads to the pods' own addresses, so that the Service's ports play no part.
func (w *walker) toHeadless(ctx context.Context, s *service, hostname string) error {
	members, health := membersOf(s.serving), s.health
	if hostname != "" && len(members) > 0 {
		members = slices.DeleteFunc(members, func(m *member) bool { return !m.answersTo(hostname) })
		health = step(Endpoints, netpol.Allowed, "%s is ready", hostname)
		health.Assumed = s.health.Assumed
		if len(members) == 0 {
			health = step(Endpoints, netpol.Blocked, "Service %s has no ready pod with the host name %s, only %s",
				s.Name, hostname, s.servers())
		}
	}
	if !s.headless() && hostname != "" && len(members) > 0 {
		health = assumed(Endpoints,
			"%s is ready, though only a headless Service is sure to give its pods names", hostname)
	}
	w.add(step(Port, netpol.Allowed, "the name leads to the pods of %s, so their own ports count", s.Ref), health)
	if len(members) == 0 {
		return nil
	}
	return w.toMembers(ctx, members)
}

// answersTo takes a template for any of its pods.
func (m *member) answersTo(hostname string) bool {
	dashed := func(ip netip.Addr) bool { return strings.ReplaceAll(ip.String(), ".", "-") == hostname }
	return m.hostname == hostname || m.hostname == "" || slices.ContainsFunc(m.IPs, dashed)
}
