package triage

import (
	"cmp"
	"slices"

	"cmt/analyze/graph"
	"cmt/snapshot"
)

// A root is an observation that nothing explains, with all that it does.
type root struct {
	*Observation
	steps  []step
	folded []*Observation
	// linked holds those of folded that a link led to.
	linked []effect
	kin    kin
}

// Roots of one kin end in one finding, and would walk alike from any point that both reach.
type kin struct {
	finding, rule string
	role          Role
	capped        bool
}

// A trail is what the roots of one kin have walked. None walks it again, or each of
// a thousand replicas would go through all of their thousand clients.
type trail struct {
	visited map[*graph.Node]bool
	taken   map[*Observation]bool
}

type step struct {
	node, through *graph.Node
	state         string
	severity      Severity
}

// fold walks from each observation to all that it harms or explains, and returns
// those that no other one reaches, transients included. Causes go first, and within a role the more
// telling, so that of two which reach each other the earlier stays.
func fold(g *graph.Graph, observations []*Observation, effects map[trouble][]effect) []*root {
	f := folder{
		graph: g, effects: effects, explained: map[*Observation]bool{}, trails: map[kin]trail{},
		symptoms: map[*graph.Node][]*Observation{}, reliant: map[*graph.Node][]*Observation{},
	}
	for _, o := range observations {
		if o.Role == Cause {
			continue
		}
		f.symptoms[o.At] = append(f.symptoms[o.At], o)
		for _, n := range o.ReliesOn {
			f.reliant[n] = append(f.reliant[n], o)
		}
	}
	slices.SortStableFunc(observations, func(a, b *Observation) int { return cmp.Compare(a.Role, b.Role) })
	var roots []*root
	for _, o := range observations {
		if !f.explained[o] {
			roots = append(roots, f.walkFrom(o))
		}
	}
	// One may have been reached by another that came after it. Its kin then walk again, without its trail.
	bereft := map[kin]bool{}
	roots = slices.DeleteFunc(roots, func(r *root) bool {
		if f.explained[r.Observation] {
			bereft[r.kin] = true
		}
		return f.explained[r.Observation]
	})
	clear(f.trails)
	for i, r := range roots {
		if bereft[r.kin] {
			roots[i] = f.walkFrom(r.Observation)
		}
	}
	return roots
}

type folder struct {
	graph *graph.Graph
	// symptoms indexes all but the causes by At, and reliant by ReliesOn.
	symptoms, reliant map[*graph.Node][]*Observation
	effects           map[trouble][]effect
	explained         map[*Observation]bool
	trails            map[kin]trail
}

// A walk is a breadth-first search, whose queue is the root's steps.
type walk struct {
	*folder
	*root
	// reached holds each node's position in steps.
	reached map[*graph.Node]int
	trail
}

func (f *folder) walkFrom(o *Observation) *root {
	k := kin{o.findingKey(), o.Rule, o.Role, o.Capped}
	if _, begun := f.trails[k]; !begun {
		f.trails[k] = trail{visited: map[*graph.Node]bool{}, taken: map[*Observation]bool{}}
	}
	w := walk{folder: f, root: &root{Observation: o, kin: k}, reached: map[*graph.Node]int{}, trail: f.trails[k]}
	w.taken[o] = true
	w.reach(nil, o.Harms...)
	w.reachReliant(o.At)
	w.takeEffects(trouble{at: o.At, only: o})
	w.takeEffects(trouble{at: o.At, rule: o.Rule})
	for i := 0; i < len(w.steps); i++ { //nolint:intrange // Each visit may add steps.
		if n := w.steps[i].node; !w.visited[n] || n == o.At {
			w.visited[n] = true
			w.visit(n)
		}
	}
	// The root itself is left for its kin to explain.
	delete(w.visited, o.At)
	delete(w.taken, o)
	for _, folded := range append([]*Observation{o}, w.folded...) {
		w.reach(nil, folded.Endangers...)
	}
	return w.root
}

func (w *walk) reach(through *graph.Node, nodes ...*graph.Node) {
	for _, n := range nodes {
		if _, known := w.reached[n]; !known {
			w.reached[n] = len(w.steps)
			w.steps = append(w.steps, step{node: n, through: through})
		}
	}
}

func (w *walk) visit(n *graph.Node) {
	if n == w.At {
		w.mark(w.Observation)
	}
	for _, o := range w.symptoms[n] {
		if w.canExplain(o) {
			w.take(o)
			w.mark(o)
		}
	}
	w.reachReliant(n)
	w.takeEffects(trouble{at: n})
	for edge := range w.graph.In(n) {
		// A pod that has ended relies on nothing any more.
		ended := edge.From.Pod != nil && edge.From.Pod.Finished()
		if !ended && edge.Needed() && (conducts(edge) || slices.ContainsFunc(w.symptoms[edge.From], w.canExplain)) {
			w.reach(n, edge.From)
		}
	}
}

// mark shows o in the step of its object, unless that shows as much already.
func (w *walk) mark(o *Observation) {
	if s := &w.steps[w.reached[o.At]]; s.state == "" || !s.severity.AtLeast(o.Severity) {
		s.state, s.severity = o.State, Worse(s.severity, o.Severity)
	}
}

func (w *walk) reachReliant(n *graph.Node) {
	for _, o := range w.reliant[n] {
		if o.At != nil && w.canExplain(o) {
			w.reach(n, o.At)
		}
	}
}

func (w *walk) takeEffects(cause trouble) {
	for _, e := range w.effects[cause] {
		if w.taken[e.Observation] || !w.canExplain(e.Observation) {
			continue
		}
		w.linked = append(w.linked, e)
		if e.At != nil {
			through := w.nearest(cause.at)
			if through != nil && through.Pod != nil && sameObject(e.Subject, w.Subject) {
				through = nil // One replica stands for another, and does not harm it.
			}
			w.reach(through, e.At)
			w.mark(e.Observation)
		}
		w.take(e.Observation)
	}
}

// nearest returns n if the chain shows it, or else nil, which stands for the root's subject.
func (w *walk) nearest(n *graph.Node) *graph.Node {
	if _, known := w.reached[n]; known {
		return n
	}
	return nil
}

func (w *walk) canExplain(o *Observation) bool {
	return w.Role != Transient || o.Role == Transient || o.Role == Echo
}

func (w *walk) take(o *Observation) {
	if w.taken[o] {
		return
	}
	w.taken[o], w.explained[o] = true, true
	w.folded = append(w.folded, o)
	w.reach(o.At, o.Harms...)
	w.takeEffects(trouble{at: o.At, rule: o.Rule})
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
