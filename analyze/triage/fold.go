package triage

import (
	"slices"

	"cmt/analyze/graph"
	"cmt/snapshot"
)

// A root is an observation that nothing explains, with all that it does.
type root struct {
	*observation
	steps  []step
	folded []*observation
}

type step struct {
	node, through *graph.Node
	state         string
	severity      Severity
}

// fold walks from each observation to all that it harms, and returns those
// that no other one reaches. Causes go first, so that a symptom is a root only
// where no cause is known.
func (c *cluster) fold(observations []*observation) []*root {
	f := folder{graph: c.graph, foldable: map[*graph.Node][]*observation{}, waiting: map[*graph.Node][]*observation{}, explained: map[*observation]bool{}}
	for _, o := range observations {
		if o.role != cause {
			f.foldable[o.at] = append(f.foldable[o.at], o)
			for _, n := range o.after {
				f.waiting[n] = append(f.waiting[n], o)
			}
		}
	}
	slices.SortStableFunc(observations, func(a, b *observation) int { return int(a.role - b.role) })
	var roots []*root
	for _, o := range observations {
		if !f.explained[o] {
			roots = append(roots, f.walkFrom(o))
		}
	}
	// A symptom may have been reached by one that came after it.
	return slices.DeleteFunc(roots, func(r *root) bool { return f.explained[r.observation] || r.role == transient })
}

type folder struct {
	graph *graph.Graph
	// foldable indexes observations by their object, and waiting by what would explain them.
	foldable, waiting map[*graph.Node][]*observation
	explained         map[*observation]bool
}

// A walk is a breadth-first search, whose queue is the root's steps.
type walk struct {
	*folder
	*root
	reached map[*graph.Node]bool
	taken   map[*observation]bool
}

func (f *folder) walkFrom(o *observation) *root {
	w := walk{folder: f, root: &root{observation: o}, reached: map[*graph.Node]bool{}, taken: map[*observation]bool{o: true}}
	w.reach(nil, o.harms...)
	w.takeWaiting(o.at)
	for i := 0; i < len(w.steps); i++ { //nolint:intrange // Each visit may add steps.
		w.visit(i)
	}
	for _, folded := range append([]*observation{o}, w.folded...) {
		w.reach(nil, folded.endangers...)
	}
	return w.root
}

func (w *walk) reach(through *graph.Node, nodes ...*graph.Node) {
	for _, n := range nodes {
		if !w.reached[n] {
			w.reached[n], w.steps = true, append(w.steps, step{node: n, through: through})
		}
	}
}

func (w *walk) visit(i int) {
	n := w.steps[i].node
	if n == w.at {
		w.steps[i].state, w.steps[i].severity = w.state, w.severity
	}
	for _, o := range w.foldable[n] {
		if !w.explains(o) {
			continue
		}
		w.take(o)
		if s := &w.steps[i]; s.state == "" || !s.severity.AtLeast(o.severity) {
			s.state, s.severity = o.state, worse(s.severity, o.severity)
		}
	}
	w.takeWaiting(n)
	for edge := range w.graph.In(n) {
		// A pod that has ended relies on nothing any more.
		ended := edge.From.Pod != nil && edge.From.Pod.Finished()
		if !ended && edge.Needed() && (conducts(edge) || slices.ContainsFunc(w.foldable[edge.From], w.explains)) {
			w.reach(n, edge.From)
		}
	}
}

// takeWaiting reaches the observations that name n as what would explain them.
func (w *walk) takeWaiting(n *graph.Node) {
	for _, o := range w.waiting[n] {
		if w.explains(o) {
			w.reach(n, o.at)
		}
	}
}

func (w *walk) explains(o *observation) bool {
	return w.role != transient || o.role == transient || o.role == echo
}

func (w *walk) take(o *observation) {
	if !w.taken[o] {
		w.taken[o], w.explained[o], w.folded = true, true, append(w.folded, o)
		w.reach(o.at, o.harms...)
	}
}

// conducts reports whether harm passes along an edge to an object that shows
// none itself: a workload is affected by its pods, a route by its backend, and
// a composite by its parts.
func conducts(e graph.Edge) bool {
	switch e.To.GroupKind() {
	case snapshot.PodKind, snapshot.ReplicaSetKind, snapshot.ReplicationControllerKind, snapshot.JobKind:
		return e.Type == graph.Owns
	default:
		return e.Type == graph.RoutesTo || e.Type == graph.Composes
	}
}
