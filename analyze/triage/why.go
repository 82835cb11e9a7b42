package triage

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"cmt/analyze/cluster"
	"cmt/analyze/graph"
	"cmt/analyze/health"
	"cmt/analyze/listing"
	"cmt/analyze/pods"
	"cmt/analyze/reach"
	"cmt/analyze/triage/internal/phrase"
	"cmt/snapshot"
)

// An Explanation is all that triage knows of one object, and the JSON of "cmt why".
type Explanation struct {
	Object snapshot.Ref `json:"object"`
	// Presence is other than present for an object that is only referred to.
	Presence graph.Presence `json:"presence"`
	health.Verdict
	// Findings lie in the object, or affect it.
	Findings []Finding `json:"findings"`
	// Related are those in what it relies on, which have not reached it.
	Related []Finding `json:"related"`
	// Events are its own newest warnings.
	Events  []string  `json:"events"`
	Skipped []Skipped `json:"skipped"`
	// Calls are those that it makes, and CalledBy those that it takes. They are for the caller to fill.
	Calls    []reach.Call `json:"calls,omitempty"`
	CalledBy []reach.Call `json:"calledBy,omitempty"`
}

// Why explains the object that ref names. That need not exist, as long as
// something refers to it; ref's namespace may then be empty. If nothing is
// known of it, the result is nil.
func Why(ctx context.Context, c *cluster.Cluster, ref snapshot.Ref, opts Options) (*Explanation, error) {
	if ref.Namespace != "" {
		opts.Namespaces = []string{ref.Namespace}
	}
	p, err := newPass(ctx, c, opts)
	if err != nil {
		return nil, err
	}
	n, own := p.resolve(ref)
	if n == nil {
		return nil, p.err
	}
	d, err := diagnose(p, opts.Rules)
	if err != nil {
		return nil, err
	}
	e, err := d.explanation(ctx, c, p, n)
	if err != nil {
		return nil, err
	}
	isOwn, reliedOn := map[*graph.Node]bool{}, map[*graph.Node]bool{}
	for _, part := range own {
		isOwn[part] = true
		for edge := range p.Graph.Dependencies(part, graph.Edge.Needed) {
			reliedOn[edge.To] = true
		}
	}
	for _, f := range d.findings {
		switch {
		case f.concerns(func(r snapshot.Ref) bool { return sameObject(r, n.Ref) || isOwn[p.Graph.Find(r)] }),
			n.GroupKind() == snapshot.NamespaceKind && f.Touches([]string{n.Name}):
			e.Findings = append(e.Findings, f)
		case f.Severity != Info && f.concerns(func(r snapshot.Ref) bool { return reliedOn[p.Graph.Find(r)] }):
			e.Related = append(e.Related, f)
		}
	}
	return e, p.err
}

// WhyFinding explains the subject of the finding whose ID begins with id, and
// has that finding alone. If there is none, the result is nil.
func WhyFinding(ctx context.Context, c *cluster.Cluster, id string, opts Options) (*Explanation, error) {
	p, err := newPass(ctx, c, opts)
	if err != nil {
		return nil, err
	}
	d, err := diagnose(p, opts.Rules)
	if err != nil {
		return nil, err
	}
	found := slices.DeleteFunc(d.findings, func(f Finding) bool {
		return !strings.HasPrefix(f.ID, id) || !f.Touches(opts.Namespaces)
	})
	switch {
	case len(found) == 0:
		return nil, nil
	case len(found) > 1:
		return nil, fmt.Errorf("%s begins several ids, such as %s and %s", id, found[0].ID, found[1].ID)
	}
	n := p.Graph.Find(found[0].Subject)
	if n == nil {
		n = notCaptured(found[0].Subject)
	}
	e, err := d.explanation(ctx, c, p, n)
	if err != nil {
		return nil, err
	}
	e.Findings = found
	return e, p.err
}

// explanation returns what there is to say of n, but for findings.
func (d *diagnosis) explanation(
	ctx context.Context, c *cluster.Cluster, p *Pass, n *graph.Node,
) (*Explanation, error) {
	judged := []health.Item{{Verdict: health.Verdict{Health: health.Unknown, Message: string(n.Presence)}}}
	if n.Presence == graph.Present {
		var err error
		if judged, err = c.Health.OfList(ctx, []listing.Item{{Entry: n.Entry, Pod: n.Pod}}); err != nil {
			return nil, err
		}
		d.faults(p.Graph).Overrule(judged)
	}
	e := &Explanation{Object: n.Ref, Presence: n.Presence, Verdict: judged[0].Verdict, Skipped: d.skipped}
	e.Events = phrase.Warnings(p.Clock, p.Warnings.Of(*n.Entry))
	return e, nil
}

// resolve returns the node that ref names, and those whose trouble is its own. A workload that is
// known only from its pods' names for their owners is not in the graph, and they stand for it.
func (p *Pass) resolve(ref snapshot.Ref) (n *graph.Node, own []*graph.Node) {
	if n = locate(p.Graph, ref); n != nil {
		return n, []*graph.Node{n}
	}
	kind := ref.GroupKind()
	if !pods.IsWorkload(kind) || ref.Namespace == "" || p.cluster.Coverage(kind, ref.Namespace).RulesOut(ref.Name) {
		return nil, nil
	}
	for _, pod := range p.ListIn(snapshot.PodKind, ref.Namespace).Items {
		if sameObject(p.Workloads.Of(*pod.Entry), ref) {
			n, own = notCaptured(ref), append(own, pod)
		}
	}
	return n, own
}

func notCaptured(ref snapshot.Ref) *graph.Node {
	return &graph.Node{Entry: &snapshot.Entry{Ref: ref}, Presence: graph.NotCaptured}
}

func locate(g *graph.Graph, ref snapshot.Ref) *graph.Node {
	if n := g.Find(ref); n != nil || ref.Namespace != "" {
		return n
	}
	at := slices.IndexFunc(g.Nodes(), func(n *graph.Node) bool {
		return n.Name == ref.Name && n.GroupKind() == ref.GroupKind()
	})
	if at < 0 {
		return nil
	}
	return g.Nodes()[at]
}
