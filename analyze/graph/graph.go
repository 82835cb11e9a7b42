// Package graph knows how the objects of a snapshot relate to each other.
//
// Every edge leads from an object to one that it relies on: an Ingress to its
// Service, that to its pods, a Deployment to its ReplicaSets, a pod to its
// ConfigMaps and its node. So [Graph.Dependents] leads from a cause to all that
// it can break, and [Graph.Dependencies] from a symptom to its possible causes.
package graph

import (
	"iter"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/snapshot"
)

// Presence says what a snapshot knows of a node's object.
type Presence string

// The kinds of presence.
const (
	Present     Presence = "present"
	Missing     Presence = "missing"      // referred to, and known not to exist
	NotCaptured Presence = "not-captured" // referred to, and may exist
	External    Presence = "external"     // no API object: an image, a Helm release, a user
)

// A Node is an object, or something that an object refers to.
type Node struct {
	// Entry holds no more than a Ref, and perhaps a UID, unless the node is Present.
	*snapshot.Entry
	// Pod is set for a pod that is Present.
	Pod      *snapshot.PodFacts
	Presence Presence
	// Unlisted marks a NotCaptured object that a list which is presumed to be complete lacks.
	Unlisted bool

	index int32
	// replaced marks an object that is gone, and whose name another has taken.
	replaced bool
}

// Key names n uniquely in its graph, as in "Deployment.apps/shop/web".
func (n *Node) Key() string {
	key := n.GroupKind().String() + "/"
	if n.Namespace != "" {
		key += n.Namespace + "/"
	}
	if n.replaced {
		return key + n.Name + "@" + string(n.UID)
	}
	return key + n.Name
}

// A Graph is never changed once built, and is safe for concurrent use.
type Graph struct {
	nodes   []*Node
	byName  map[schema.GroupKind]*roster
	links   []*Link
	out, in adjacency
	// namespaces is sorted, and empty for the whole cluster.
	namespaces []string
}

// Nodes returns the objects by group, kind, namespace and name, followed by
// the nodes that are not Present. The caller must not modify the slice.
func (g *Graph) Nodes() []*Node { return g.nodes }

// OfKind returns the nodes of a kind that are Present, in order. The caller must not modify the slice.
func (g *Graph) OfKind(k schema.GroupKind) []*Node {
	if r := g.byName[k]; r != nil {
		return slices.Clip(r.listed)
	}
	return nil
}

// Holds reports whether the objects of a namespace are in the graph.
func (g *Graph) Holds(namespace string) bool {
	_, found := slices.BinarySearch(g.namespaces, namespace)
	return found || namespace == "" || len(g.namespaces) == 0
}

// Find returns the node that ref names, in any version, or nil.
func (g *Graph) Find(ref snapshot.Ref) *Node {
	return g.named(ref.GroupKind(), name{ref.Namespace, ref.Name})
}

// Out yields the edges to what n relies on. Each field that names an object
// has an edge of its own, so several may join the same two nodes.
func (g *Graph) Out(n *Node) iter.Seq[Edge] {
	return func(yield func(Edge) bool) {
		for _, end := range g.out.of(n) {
			if !yield(Edge{From: n, To: g.nodes[end.node], Link: g.links[end.link]}) {
				return
			}
		}
	}
}

// In yields the edges from what relies on n.
func (g *Graph) In(n *Node) iter.Seq[Edge] {
	return func(yield func(Edge) bool) {
		for _, end := range g.in.of(n) {
			if !yield(Edge{From: g.nodes[end.node], To: n, Link: g.links[end.link]}) {
				return
			}
		}
	}
}

// Any reports whether one of the edges passes test.
func Any(edges iter.Seq[Edge], test func(Edge) bool) bool {
	for e := range edges {
		if test(e) {
			return true
		}
	}
	return false
}

// Targets returns the nodes to which n has edges of a type, in a new slice.
func (g *Graph) Targets(n *Node, t Type) []*Node { return g.neighbours(g.out.of(n), t) }

// Sources returns the nodes that have edges of a type to n, in a new slice.
func (g *Graph) Sources(n *Node, t Type) []*Node { return g.neighbours(g.in.of(n), t) }

func (g *Graph) neighbours(ends []end, t Type) []*Node {
	var nodes []*Node
	for _, end := range ends {
		if g.links[end.link].Type == t {
			nodes = append(nodes, g.nodes[end.node])
		}
	}
	return slices.Compact(nodes)
}

// Dependencies yields, nearest first, the edge that first leads to each node
// that start relies on at any distance. It takes only the edges that follow
// accepts, such as [Edge.Needed]; nil accepts all.
func (g *Graph) Dependencies(start *Node, follow func(Edge) bool) iter.Seq[Edge] {
	return walk(start, g.Out, func(e Edge) *Node { return e.To }, follow)
}

// Dependents is [Graph.Dependencies] backwards: each edge's From is new.
func (g *Graph) Dependents(start *Node, follow func(Edge) bool) iter.Seq[Edge] {
	return walk(start, g.In, func(e Edge) *Node { return e.From }, follow)
}

func walk(start *Node, edges func(*Node) iter.Seq[Edge], far func(Edge) *Node, follow func(Edge) bool) iter.Seq[Edge] {
	return func(yield func(Edge) bool) {
		seen := map[*Node]bool{start: true}
		for queue := []*Node{start}; len(queue) > 0; queue = queue[1:] {
			for e := range edges(queue[0]) {
				if seen[far(e)] || follow != nil && !follow(e) {
					continue
				}
				if !yield(e) {
					return
				}
				seen[far(e)], queue = true, append(queue, far(e))
			}
		}
	}
}

// An arc is an edge as the positions of its parts. A large cluster has
// millions, and without pointers they cost the garbage collector nothing.
type arc struct{ from, to, link int32 }

// An end is an arc as seen from one of its nodes.
type end struct{ node, link int32 }

// adjacency holds the ends of node i at ends[starts[i]:starts[i+1]].
type adjacency struct {
	starts []int32
	ends   []end
}

func (a adjacency) of(n *Node) []end { return a.ends[a.starts[n.index]:a.starts[n.index+1]] }

// newAdjacency groups arcs by their near node, and keeps their order.
func newAdjacency(nodes int, arcs []arc, orient func(arc) (near, far int32)) adjacency {
	starts := make([]int32, nodes+2)
	for _, a := range arcs {
		near, _ := orient(a)
		starts[near+2]++
	}
	for i := 2; i < len(starts); i++ {
		starts[i] += starts[i-1]
	}
	// Filling a node's ends moves its counter on to the start of the next one's.
	ends := make([]end, len(arcs))
	for _, a := range arcs {
		near, far := orient(a)
		ends[starts[near+1]] = end{far, a.link}
		starts[near+1]++
	}
	return adjacency{starts, ends}
}
