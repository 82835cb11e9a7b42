package triage

import (
	"context"
	"slices"

	"cmt/analyze/cluster"
	"cmt/analyze/graph"
	"cmt/analyze/health"
	"cmt/analyze/pods"
	"cmt/analyze/triage/internal/phrase"
	"cmt/snapshot"
)

// Diagnoser returns the [cluster.Options.Diagnose] that applies the rules.
func Diagnoser(rules []Rule) func(context.Context, *cluster.Cluster, []string) (health.Faults, error) {
	return func(ctx context.Context, c *cluster.Cluster, namespaces []string) (health.Faults, error) {
		p, err := newPass(ctx, c, Options{Namespaces: namespaces})
		if err != nil {
			return nil, err
		}
		d, err := diagnose(p, rules)
		if err != nil {
			return nil, err
		}
		return d.faults(p.Graph), nil
	}
}

// faults gives a verdict to each object that an observation calls broken, to the
// routes that lead to it, and to the workloads that run it. What is only endangered,
// or about to break, has none.
func (d *diagnosis) faults(g *graph.Graph) health.Faults {
	faults := health.Faults{}
	var mark func(n *graph.Node, v health.Verdict)
	mark = func(n *graph.Node, v health.Verdict) {
		if _, known := faults[n.Ref]; known || n.Presence != graph.Present {
			return
		}
		faults[n.Ref] = v
		for edge := range g.In(n) {
			if passesOn(edge, v) {
				mark(edge.From, v)
			}
		}
	}
	for _, r := range slices.Concat(d.causes, d.transients) {
		status := health.Degraded
		if r.Role == Transient {
			status = health.Progressing
		}
		for _, o := range append([]*Observation{r.Observation}, r.folded...) {
			for _, n := range o.broken() {
				mark(n, health.Verdict{Health: status, Message: phrase.Brief(o.Message)})
			}
		}
		if subject := g.Find(r.Subject); subject != nil && r.breaksSubject() {
			mark(subject, health.Verdict{Health: status, Message: phrase.Brief(r.Message)})
		}
	}
	return faults
}

// passesOn reports whether the verdict on an edge's target is also that on its source.
// A workload counts a ready pod as available, whatever is wrong inside it.
func passesOn(edge graph.Edge, v health.Verdict) bool {
	if edge.Type == graph.Owns {
		runs := edge.To.Pod != nil && !edge.To.Pod.Retired() || edge.To.GroupKind() == snapshot.ReplicaSetKind
		return runs && v.Health == health.Degraded && pods.IsWorkload(edge.From.GroupKind())
	}
	return edge.Type == graph.RoutesTo && edge.Needed()
}

// breaksSubject reports whether the trouble is also that of the object in which its cause lies.
func (r *root) breaksSubject() bool {
	retired := r.At != nil && r.At.Pod != nil && r.At.Pod.Retired()
	return len(r.broken()) > 0 && !r.Foreseen && !retired
}

// broken returns the objects that o says do not work.
func (o *Observation) broken() []*graph.Node {
	switch {
	case o.Role == Transient || !o.Severity.AtLeast(Warning):
		return nil
	case o.At != nil && !o.Foreseen:
		return append([]*graph.Node{o.At}, o.Harms...)
	}
	return o.Harms
}
