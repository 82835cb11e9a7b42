// Package pod derives the facts of a single pod: its status as kubectl shows
// it, and the resources that it asks for.
package pod

import "cmt/snapshot"

// Facts derives the facts of a pod. The store keeps its results, so a change
// in them needs a new factsVersion there.
func Facts(o snapshot.Object) snapshot.PodFacts { return new(Sequence).Facts(o) }

// State is a quicker [Facts] that leaves out the Demand.
func State(o snapshot.Object) snapshot.PodFacts { return readPod(o).facts(o) }

// A Sequence derives the facts of one pod after another. Replicas follow each
// other in a list, and share the work of adding up their demand.
type Sequence struct {
	last   *slimPod
	demand *snapshot.Demand
}

// Facts gives the same result as the function [Facts].
func (s *Sequence) Facts(o snapshot.Object) snapshot.PodFacts {
	p := readPod(o)
	if s.last == nil || !p.asksSameAs(s.last) {
		s.last, s.demand = p, p.demand()
	}
	facts := p.facts(o)
	facts.Demand = s.demand
	return facts
}

func (p *slimPod) facts(o snapshot.Object) snapshot.PodFacts {
	state, lastRestart := p.state()
	facts := snapshot.PodFacts{
		Node:        p.nodeName,
		Phase:       p.phase,
		IP:          p.ip,
		LastRestart: lastRestart,
		PodState:    state,
	}
	if facts.IP == "" && len(p.ips) > 0 {
		facts.IP = p.ips[0]
	}
	if o.Partial() {
		fromRow(o, &facts)
	}
	return facts
}
