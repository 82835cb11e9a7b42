package triage

import (
	"maps"
	"slices"

	"cmt/analyze/address"
	"cmt/analyze/calls"
	"cmt/analyze/cluster"
	"cmt/analyze/graph"
	"cmt/analyze/reach"
)

// Calls returns the addresses that workloads are given, and those that failing pods log
// errors of. In a large cluster it has only those of the namespaces that it [Pass.Follows].
func (p *Pass) Calls() calls.Calls { return foundCalls(p) }

// Follows reports whether the calls that are made in a namespace are looked for.
func (p *Pass) Follows(namespace string) bool {
	_, found := slices.BinarySearch(followed(p), namespace)
	return found
}

var foundCalls = Shared(func(p *Pass) calls.Calls {
	if len(followed(p)) == 0 {
		return nil
	}
	found, err := p.cluster.CallsIn(p.ctx, followed(p))
	p.failed(err)
	return found
})

// followed holds, sorted, all namespaces if they are small enough, or else those with failing pods that fit.
var followed = Shared(func(p *Pass) []string {
	size, failing, total := map[string]int{}, map[string]bool{}, 0
	for _, kind := range cluster.CallerKinds() {
		for _, n := range p.Graph.OfKind(kind) {
			if n.Namespace == "" || !p.Reaches(n.Namespace) {
				continue
			}
			size[n.Namespace]++
			total++
			if n.Pod != nil && n.Pod.Failing {
				failing[n.Namespace] = true
			}
		}
	}
	var chosen []string
	room := cluster.MostCallers
	for _, namespace := range slices.Sorted(maps.Keys(size)) {
		if (total <= cluster.MostCallers || failing[namespace]) && size[namespace] <= room {
			chosen = append(chosen, namespace)
			room -= size[namespace]
		}
	}
	return chosen
})

// calledInVain returns the namespaces, beyond those reached, of the Services that failing pods log errors of.
func (p *Pass) calledInVain() (namespaces []string) {
	for _, call := range p.Calls() {
		if call.Failure == nil || call.To == nil {
			continue
		}
		if to := call.To.Namespace; !slices.Contains(p.reached, to) && !slices.Contains(namespaces, to) {
			namespaces = append(namespaces, to)
		}
	}
	return namespaces
}

// ServiceAt returns the Service to which an address leads from a namespace, or nil.
func (p *Pass) ServiceAt(a address.Address, namespace string) *graph.Node {
	services, err := p.cluster.Services(p.ctx)
	if p.failed(err) {
		return nil
	}
	name, err := services.Lookup(a, namespace)
	if p.failed(err) || name.Service == nil {
		return nil
	}
	return p.Graph.Find(name.Service.Ref)
}

// Near returns the Service that a name which leads to none most likely means, or nil.
func (p *Pass) Near(name address.Name) *graph.Node {
	services, err := p.cluster.Services(p.ctx)
	if p.failed(err) {
		return nil
	}
	if near := services.Near(name); near != nil {
		return p.Graph.Find(near.Ref)
	}
	return nil
}

// Follow walks a call as its caller would make it. That is costly, and for calls that are seen to fail.
func (p *Pass) Follow(call calls.Call) *reach.Walk {
	network, err := p.cluster.Network(p.ctx)
	if p.failed(err) {
		return &reach.Walk{}
	}
	made, err := network.Follow(p.ctx, call)
	if p.failed(err) {
		return &reach.Walk{}
	}
	return made.Walk
}

// LookUp says whether a pod can have names resolved. It is as costly as Follow.
func (p *Pass) LookUp(pod *graph.Node) reach.Step {
	network, err := p.cluster.Network(p.ctx)
	if p.failed(err) {
		return reach.Step{}
	}
	step, err := network.LookUp(p.ctx, *pod.Entry)
	p.failed(err)
	return step
}
