package reach

import (
	"context"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"cmt/analyze/netpol"
)

// A target is a port of a server.
type target struct {
	*member
	port netpol.Port
}

// A class holds members that the policies treat alike, and the endpoint that stands for them.
type class struct {
	members []*member
	*netpol.Endpoint
}

// A pair is the path between two classes.
type pair struct {
	from, to class
	*netpol.Path
}

// namespacesOf returns those whose policies bear on some members.
func namespacesOf(members ...[]*member) []string {
	namespaces := sets.New[string]()
	for _, m := range slices.Concat(members...) {
		namespaces.Insert(m.Namespace)
	}
	return sets.List(namespaces)
}

func (n *Network) pairs(ctx context.Context, clients, servers []*member) ([]pair, error) {
	to, err := n.sideOf(ctx, clients, servers)
	if err != nil {
		return nil, err
	}
	return n.pairsWith(ctx, clients, to)
}

// A side is some servers, in the classes that the policies of their namespaces and their clients' make of them.
type side struct {
	classes    []class
	namespaces []string
	port       netpol.Port
}

func (n *Network) sideOf(ctx context.Context, clients, servers []*member) (side, error) {
	namespaces := namespacesOf(clients, servers)
	classes, err := n.classes(ctx, servers, namespaces)
	return side{classes: classes, namespaces: namespaces}, err
}

func (n *Network) pairsWith(ctx context.Context, clients []*member, to side) ([]pair, error) {
	from, err := n.classes(ctx, clients, to.namespaces)
	if err != nil {
		return nil, err
	}
	var pairs []pair
	for _, client := range from {
		for _, server := range to.classes {
			path, err := n.Policies.Between(ctx, client.Endpoint, server.Endpoint)
			if err != nil {
				return nil, err
			}
			pairs = append(pairs, pair{client, server, path})
		}
	}
	return pairs, nil
}

func (n *Network) classes(ctx context.Context, members []*member, namespaces []string) ([]class, error) {
	endpoints := make([]*netpol.Endpoint, len(members))
	for i, m := range members {
		endpoints[i] = &m.Endpoint
	}
	groups, err := n.Policies.Classes(ctx, endpoints, namespaces)
	classes := make([]class, len(groups))
	for i, positions := range groups {
		// What is particular to one pod must not speak for the others.
		common := *endpoints[positions[0]]
		for _, at := range positions {
			classes[i].members = append(classes[i].members, members[at])
			if members[at].Node != common.Node {
				common.Node = ""
			}
			if members[at].Pod != common.Pod {
				common.Pod = ""
			}
		}
		classes[i].Endpoint = &common
	}
	return classes, err
}

// judge returns the steps of egress and ingress from clients to targets.
func (n *Network) judge(ctx context.Context, clients []*member, targets []target) ([]Step, error) {
	sides, err := n.sidesOf(ctx, clients, targets)
	if err != nil {
		return nil, err
	}
	return n.judgeSides(ctx, clients, sides)
}

// sidesOf returns a side for each port of the targets.
func (n *Network) sidesOf(ctx context.Context, clients []*member, targets []target) (sides []side, _ error) {
	var ports []netpol.Port
	servers := map[netpol.Port][]*member{}
	for _, t := range targets {
		if servers[t.port] == nil {
			ports = append(ports, t.port)
		}
		servers[t.port] = append(servers[t.port], t.member)
	}
	for _, port := range ports {
		to, err := n.sideOf(ctx, clients, servers[port])
		if err != nil {
			return nil, err
		}
		to.port = port
		sides = append(sides, to)
	}
	return sides, nil
}

func (n *Network) judgeSides(ctx context.Context, clients []*member, sides []side) ([]Step, error) {
	var egress, ingress []Step
	for _, to := range sides {
		pairs, err := n.pairsWith(ctx, clients, to)
		if err != nil {
			return nil, err
		}
		for _, p := range pairs {
			egress = append(egress, p.step(Egress, netpol.Egress, to.port, len(pairs) > 1))
			ingress = append(ingress, p.step(Ingress, netpol.Ingress, to.port, len(pairs) > 1))
		}
	}
	return []Step{worst(egress), worst(ingress)}, nil
}

func (p pair) step(check Check, d netpol.Direction, port netpol.Port, several bool) Step {
	s := Step{Check: check, Decision: p.Decide(d, port)}
	if several && s.Result != netpol.Allowed {
		s.Message = fmt.Sprintf("from %s to %s, %s", namesOf(p.from.members), namesOf(p.to.members), s.Message)
	}
	s.Assumed = d == netpol.Egress && p.from.Anonymous
	return s
}

// worst picks, of the steps of one check for several pods, the one to tell.
func worst(steps []Step) Step {
	result := resultOf(steps)
	s := steps[slices.IndexFunc(steps, func(s Step) bool { return s.Result == result })]
	s.Partly = result == netpol.Blocked && slices.ContainsFunc(steps, func(s Step) bool { return s.Result != result })
	return s
}

func (w *walker) toGroup(ctx context.Context, servers *group) error {
	if servers.absence != "" {
		w.add(step(Endpoints, netpol.Blocked, "%s", servers.absence))
	}
	if len(servers.members) == 0 {
		w.add(step(Ingress, netpol.Unknown, "the snapshot holds no pod of %s", w.To))
		return nil
	}
	return w.toMembers(ctx, servers.members)
}

// toMembers walks to pods or addresses with no Service between.
func (w *walker) toMembers(ctx context.Context, servers []*member) error {
	port := w.Port
	if port == nil {
		var err error
		if port, err = w.listOpen(ctx, servers); err != nil {
			return err
		}
	} else if m := servers[0]; len(m.Ports) > 0 && !m.Declares(*port) {
		w.add(assumed(TargetPort, "%s does not declare port %s, and need not; it declares %s",
			m.name, port, m.declared()))
	}
	targets := make([]target, len(servers))
	for i, m := range servers {
		targets[i] = target{m, *port}
	}
	steps, err := w.judge(ctx, w.clients.members, targets)
	w.add(steps...)
	return err
}

// listOpen finds the ports that are open to all servers. It returns one whose walk tells why.
func (w *walker) listOpen(ctx context.Context, servers []*member) (*netpol.Port, error) {
	pairs, err := w.pairs(ctx, w.clients.members, servers)
	if err != nil {
		return nil, err
	}
	paths := make([]*netpol.Path, len(pairs))
	for i, p := range pairs {
		paths[i] = p.Path
	}
	ranges := netpol.Ranges(paths...)
	w.Open, w.MaybeOpen = ranges[netpol.Allowed], ranges[netpol.Unknown]
	best := ranges[w.bestOfPorts()]
	candidates := []netpol.Port{}
	for _, declared := range servers[0].Ports {
		candidates = append(candidates, netpol.PortOf(declared))
	}
	for _, port := range append(candidates, netpol.Port{Number: 80, Protocol: "TCP"}) {
		if slices.ContainsFunc(best, func(r netpol.Range) bool { return r.Holds(port) }) {
			return &port, nil
		}
	}
	return &best[0].Port, nil
}
