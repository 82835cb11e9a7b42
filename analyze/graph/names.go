package graph

import (
	"slices"
	"strings"
)

type name struct{ namespace, name string }

// A roster finds the nodes of one kind by name.
type roster struct {
	listed []*Node
	// present holds the nodes of each namespace, sorted. References mostly stay in their
	// namespace, and a search among neighbours is quicker than a map of the whole cluster.
	present map[string][]*Node
	absent  map[name]*Node
}

// newRoster takes the nodes that are Present, in the order of a Reader's list.
func newRoster(nodes []*Node) *roster {
	r := &roster{listed: nodes, present: map[string][]*Node{}, absent: map[name]*Node{}}
	first := 0
	for i, n := range nodes {
		if i+1 == len(nodes) || nodes[i+1].Namespace != n.Namespace {
			r.present[n.Namespace] = nodes[first : i+1]
			first = i + 1
		}
	}
	return r
}

func (g *Graph) named(k kind, wanted name) *Node {
	r := g.byName[k]
	if r == nil {
		return nil
	}
	nodes := r.present[wanted.namespace]
	byName := func(n *Node, name string) int { return strings.Compare(n.Name, name) }
	if at, found := slices.BinarySearchFunc(nodes, wanted.name, byName); found {
		return nodes[at]
	}
	return r.absent[wanted]
}
