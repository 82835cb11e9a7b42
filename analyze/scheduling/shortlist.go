package scheduling

import (
	"cmp"
	"fmt"
	"slices"

	"cmt/snapshot/words"
)

// narrow applies the filters in turn, and returns the one that leaves no node.
// Once only the nodes that the pod is meant for are left, a filter that rejects
// them all by itself is blamed ahead of its turn, which makes for the plainer
// story. Availability is passed over: the caller has dealt with it.
func (t *cycle) narrow(nodes []*node) (*filter, shortlist) {
	s := shortlist{nodes: inOrder(nodes)}
	for i, f := range t.filters {
		switch {
		case f.stage == availability:
			continue
		case f.rejectsAll(s.nodes):
			return f, s.blaming(f)
		case !slices.ContainsFunc(s.nodes, f.rejects):
			continue
		case f.stage > availability:
			for _, later := range t.filters[i+1:] {
				if later.stage == f.stage && later.rejectsAll(s.nodes) {
					return later, s.blaming(later)
				}
			}
			s.leftBy = append(s.leftBy, f.name)
		}
		s.nodes = slices.DeleteFunc(slices.Clone(s.nodes), f.rejects)
	}
	panic("scheduling: a node that was refused passes every filter")
}

func (f *filter) rejectsAll(nodes []*node) bool {
	return !slices.ContainsFunc(nodes, func(n *node) bool { return !f.rejects(n) })
}

func inOrder(nodes []*node) []*node {
	slices.SortFunc(nodes, func(a, b *node) int { return cmp.Compare(a.index, b.index) })
	return nodes
}

// A shortlist is the nodes that were still in question when the last filter
// rejected them all.
type shortlist struct {
	nodes []*node
	// leftBy names the demands that ruled out other nodes that the pod may use.
	leftBy []string
	// unavailable says that nodes which are down or cordoned were left out, and
	// others that the sentence has named them already.
	unavailable, others bool
}

// describe gives "node that it may use" or "nodes left by host port 80".
func (s shortlist) describe(noun string) string {
	if s.others {
		noun = "other " + noun
	} else if s.unavailable {
		noun = "available " + noun
	}
	switch len(s.leftBy) {
	case 0:
		return noun + " that it may use"
	case 1:
		return noun + " left by " + s.leftBy[0]
	}
	return noun + " left by its other constraints"
}

// blaming drops f from leftBy: that the nodes have enough CPU in all is not
// worth saying where too little of it is free.
func (s shortlist) blaming(f *filter) shortlist {
	s.leftBy = slices.Compact(slices.DeleteFunc(s.leftBy, func(name string) bool { return name == f.name }))
	return s
}

// anyOf is String for after a negation.
func (s shortlist) anyOf() string {
	if len(s.nodes) == 1 {
		return s.String()
	}
	return "any " + s.describe("node")
}

// String gives "n1, the only node that it may use" or "all 3 nodes that it may use".
func (s shortlist) String() string {
	switch len(s.nodes) {
	case 1:
		return s.nodes[0].Name + ", the only " + s.describe("node")
	case 2:
		return "both " + s.describe("nodes")
	}
	return fmt.Sprintf("all %s %s", words.Number(len(s.nodes)), s.describe("nodes"))
}
