package graph

import (
	"hash/maphash"
	"maps"
	"sync"

	"k8s.io/apimachinery/pkg/labels"
)

var seed = maphash.MakeSeed()

type name struct{ namespace, name string }

// A roster finds the nodes of one kind by name. It holds hashes and positions, which take a third
// of the room that names and pointers would, and which the garbage collector need not look at.
type roster map[uint64]int32

// slot returns the key that holds a name, or else would, and the node that has it.
func (r roster) slot(nodes []*Node, n name) (uint64, *Node) {
	for key := maphash.String(seed, n.namespace)*31 + maphash.String(seed, n.name); ; key++ {
		at, taken := r[key]
		if !taken {
			return key, nil
		}
		if found := nodes[at]; found.Name == n.name && found.Namespace == n.namespace {
			return key, found
		}
	}
}

// add takes in nodes that are among all.
func (r roster) add(all []*Node, nodes ...*Node) {
	for _, n := range nodes {
		key, _ := r.slot(all, name{n.Namespace, n.Name})
		r[key] = n.index
	}
}

func (g *Graph) named(k kind, n name) *Node {
	_, found := g.byName[k].slot(g.nodes, n)
	return found
}

// labelSets lets objects with equal labels share them, as those of one application mostly have.
type labelSets struct {
	mu     sync.Mutex
	byHash map[uint64]labels.Set
}

func (s *labelSets) share(set labels.Set) labels.Set {
	var sum uint64
	for key, value := range set {
		sum += maphash.String(seed, key) * (maphash.String(seed, value) | 1)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if known, found := s.byHash[sum]; found && maps.Equal(known, set) {
		return known
	}
	s.byHash[sum] = set
	return set
}
