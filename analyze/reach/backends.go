package reach

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/netip"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"cmt/analyze/netpol"
	"cmt/analyze/pods"
	"cmt/snapshot"
	"cmt/snapshot/words"
)

// A service is a Service with what stands behind it.
type service struct {
	snapshot.Object
	spec corev1.ServiceSpec
	// selected holds the pods that its selector matches, or in their place, templates.
	selected []*member
	// awaited has them as servers.
	awaited []server
	// serving holds those that are sent traffic, and health says so or why there are none.
	serving []server
	health  Step
	// unlisted says that its endpoints were recorded, and are none.
	unlisted bool
}

// A server is an endpoint of a Service.
type server struct {
	*member
	// ports is as in [pods.Endpoint], or nil if no endpoints were recorded.
	ports map[string]int32
}

func (s *service) headless() bool { return s.spec.ClusterIP == corev1.ClusterIPNone }

func (s *service) clusterIPs() []netip.Addr {
	var ips []netip.Addr
	for _, text := range append([]string{s.spec.ClusterIP}, s.spec.ClusterIPs...) {
		if ip, err := netip.ParseAddr(text); err == nil && !slices.Contains(ips, ip) {
			ips = append(ips, ip)
		}
	}
	return ips
}

func (in *inventory) service(ctx context.Context, e snapshot.Entry) (*service, error) {
	return remembered(&in.services, e.Ref, func() (*service, error) {
		o, err := snapshot.LoadOne(ctx, in.reader, e, snapshot.Lean)
		if err != nil {
			return nil, err
		}
		s := &service{Object: o, spec: snapshot.Decode[corev1.Service](o).Spec}
		if s.spec.Type == corev1.ServiceTypeExternalName {
			return s, nil
		}
		if s.selected, err = in.selectedBy(ctx, s); err != nil {
			return nil, err
		}
		for _, m := range s.selected {
			s.awaited = append(s.awaited, server{member: m})
		}
		return s, in.findServing(ctx, s)
	})
}

// behind returns the pods of a Service, as the clients of a connection.
func (in *inventory) behind(ctx context.Context, e snapshot.Entry) (*group, error) {
	s, err := in.service(ctx, e)
	if err != nil {
		return nil, err
	}
	g := &group{members: s.selected}
	if len(g.members) == 0 {
		for _, server := range s.serving {
			g.members = append(g.members, server.member)
		}
	}
	return g, nil
}

func (in *inventory) selectedBy(ctx context.Context, s *service) ([]*member, error) {
	if len(s.spec.Selector) == 0 {
		return nil, nil
	}
	selector := labels.SelectorFromValidatedSet(s.spec.Selector)
	matching, err := in.reader.Pods(ctx, snapshot.Query{Namespaces: pods.In(s.Namespace), Labels: selector}, nil)
	if err != nil {
		return nil, err
	}
	if matching = slices.DeleteFunc(matching, snapshot.Pod.Finished); len(matching) > 0 {
		return in.readPods(ctx, matching)
	}
	listed := in.coverage(snapshot.PodKind, s.Namespace).State == snapshot.Complete
	return in.templates(ctx, s.Namespace, func(e snapshot.Entry, o snapshot.Object) bool {
		return (!listed || !hasRun(e, o)) && selector.Matches(pods.TemplateLabels(o))
	})
}

// findServing goes by the recorded endpoints, and without them, by the selector.
func (in *inventory) findServing(ctx context.Context, s *service) error {
	recorded, all, err := pods.EndpointsOf(ctx, in.reader, s.Ref)
	if err != nil {
		return err
	}
	s.unlisted = all && len(recorded) == 0
	// Endpoints leave out a pod that lacks a named target port, which is the better reason to give.
	if len(s.selected) > 0 && (!all || s.unlisted && s.lacksNamedPort()) {
		s.serveSelected()
		return nil
	}
	live := slices.DeleteFunc(slices.Clone(recorded), func(e pods.Endpoint) bool { return !e.Ready })
	if len(live) == 0 && !s.headless() {
		live = slices.DeleteFunc(slices.Clone(recorded), func(e pods.Endpoint) bool { return !e.Draining })
	}
	if err := in.serveRecorded(ctx, s, live); err != nil {
		return err
	}
	switch {
	case len(live) > 0 && !live[0].Ready:
		s.health = step(Endpoints, netpol.Allowed, "only terminating pods are left to serve: %s", s.servers())
	case len(live) > 0:
		s.health = step(Endpoints, netpol.Allowed, "%d ready: %s", len(s.serving), s.servers())
	case all || len(s.spec.Selector) > 0 && in.coverage(snapshot.PodKind, s.Namespace).Proven():
		s.health = step(Endpoints, netpol.Blocked, "Service %s has no ready endpoints: %s", s.Name, s.whyNone())
	default:
		s.health = step(Endpoints, netpol.Unknown, "the snapshot has neither endpoints nor pods of Service %s", s.Name)
	}
	return nil
}

func (s *service) lacksNamedPort() bool {
	return slices.ContainsFunc(s.spec.Ports, func(p corev1.ServicePort) bool {
		_, found := s.selected[0].PortNamed(p.TargetPort.StrVal, portOf(p).Protocol)
		return p.TargetPort.StrVal != "" && !found && !s.selected[0].MorePortNames
	})
}

func (s *service) serveSelected() {
	for _, m := range s.selected {
		// A template, or a pod that was never applied, is taken to be ready.
		if m.facts == nil || m.facts.Phase == "" || m.facts.Ready && !m.facts.Terminating ||
			s.spec.PublishNotReadyAddresses && isUp(*m.facts) {
			s.serving = append(s.serving, server{member: m})
		}
	}
	switch {
	case len(s.serving) == 0:
		s.health = step(Endpoints, netpol.Blocked, "Service %s has no ready endpoints: %s", s.Name, s.whyNone())
	case s.serving[0].facts == nil:
		s.health = assumed(Endpoints, "the snapshot has no pod of it, but it selects %s", s.servers())
	default:
		s.health = step(Endpoints, netpol.Allowed, "%d ready: %s", len(s.serving), s.servers())
	}
}

func (in *inventory) serveRecorded(ctx context.Context, s *service, live []pods.Endpoint) error {
	known := map[string]*member{}
	for _, m := range s.selected {
		known[m.Pod] = m
		for _, ip := range m.IPs {
			known[ip.String()] = m
		}
	}
	delete(known, "")
	// A pod with two addresses is in two slices, and one with two ports may be in two subsets.
	seen := map[*member]map[string]int32{}
	for _, e := range live {
		m := cmp.Or(known[e.Target.Name], known[e.Address])
		if m == nil {
			var err error
			if m, err = in.stranger(ctx, s, e); err != nil {
				return err
			}
			known[e.Address] = m
		}
		if seen[m] == nil {
			seen[m] = map[string]int32{}
			s.serving = append(s.serving, server{m, seen[m]})
		}
		maps.Copy(seen[m], e.Ports)
	}
	return nil
}

// stranger returns an endpoint that is none of the pods that were selected.
func (in *inventory) stranger(ctx context.Context, s *service, e pods.Endpoint) (*member, error) {
	m := &member{name: e.Address, hostname: e.Hostname}
	ip, err := netip.ParseAddr(e.Address)
	if err == nil && len(s.spec.Selector) == 0 {
		return in.holderOf(ctx, ip)
	}
	if len(s.selected) > 0 && s.selected[0].facts == nil {
		*m = *s.selected[0]
		m.name, m.hostname = e.Address, e.Hostname
	} else if len(s.spec.Selector) > 0 {
		m.Endpoint = netpol.Endpoint{
			Namespace: pods.Home(s.Namespace), Labels: s.spec.Selector, MoreLabels: true, MorePortNames: true,
		}
	}
	if m.Node = e.Node; ip.IsValid() {
		m.IPs = []netip.Addr{ip}
	}
	return m, nil
}

const mostNamed = 2

func (s *service) servers() string { return namesOf(membersOf(s.serving)) }

func membersOf(servers []server) []*member {
	members := make([]*member, len(servers))
	for i, s := range servers {
		members[i] = s.member
	}
	return members
}

func namesOf(members []*member) string {
	names := make([]string, len(members))
	for i, m := range members {
		names[i] = m.name
	}
	return words.Some(names, mostNamed)
}

func (s *service) whyNone() string {
	if len(s.spec.Selector) == 0 {
		return "it has no selector, and nobody has written any"
	}
	var states []string
	for _, m := range s.selected {
		switch {
		case m.facts == nil:
		case m.facts.Ready && !m.facts.Terminating:
			states = append(states, m.name+" is ready, and not listed among them")
		case m.facts.Status == string(corev1.PodRunning):
			states = append(states, m.name+" is not ready")
		default:
			states = append(states, m.name+" is "+m.facts.Status)
		}
	}
	if len(states) == 0 {
		return fmt.Sprintf("no pod in the snapshot matches its selector %s", labels.Set(s.spec.Selector))
	}
	return words.Some(states, mostNamed)
}
