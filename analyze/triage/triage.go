// Package triage finds what is broken in a snapshot, and names each cause once.
//
// It is an engine, and knows no rule. An analysis has these stages, each in a
// file of its name:
//
//   - run shows each object to every [Rule] that wants it, for its [Observation]s.
//   - explain asks the rules what those follow from.
//   - fold walks from each one along the graph and the explanations, and takes in
//     the others that it meets.
//   - review shows the rules those that are left, for what they have in common.
//   - merge makes a [Finding] of those that are left and have the same cause.
//   - rank puts the most harmful first.
//
// docs/writing-rules.md says how to add a rule.
package triage

import (
	"cmp"
	"context"
	"slices"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/util/version"

	"cmt/analyze/cluster"
	"cmt/analyze/graph"
	"cmt/analyze/health"
	"cmt/analyze/resources"
	"cmt/snapshot"
)

// Options adjust an analysis.
type Options struct {
	// Rules must not be empty. Their order decides only that of [Report.Skipped].
	Rules []Rule
	// Namespaces keeps the findings that lie in these or affect them.
	Namespaces []string
	// TargetVersion is the Kubernetes release that the cluster is to move to.
	TargetVersion *version.Version
	Ignore        Ignores
}

// A Report is the result of [Analyze], and the JSON of "cmt analyze".
type Report struct {
	Snapshot  Overview       `json:"snapshot"`
	Nodes     NodeCounts     `json:"nodes"`
	Pods      PodCounts      `json:"pods"`
	Resources resources.Sums `json:"resources"`
	// LowerBound says that the snapshot may lack pods or nodes.
	LowerBound bool `json:"lowerBound"`
	// Scope says how much of the cluster was there to be judged.
	Scope Scope `json:"scope"`
	// Findings has the most harmful first.
	Findings []Finding `json:"findings"`
	Ignored  []Ignored `json:"ignored"`
	Skipped  []Skipped `json:"skipped"`
	// Undecided lists what is starting or being deleted, and would be a finding if it had
	// been so for long, where the snapshot has no clock to tell.
	Undecided []snapshot.Ref `json:"undecided,omitempty"`
	// Faults holds the verdicts that follow from all findings, the ignored ones too.
	Faults health.Faults `json:"-"`
	// Unconfirmed would be findings if the lists that are presumed to be complete were known to be.
	Unconfirmed []Finding `json:"-"`
	// Only is for a caller that has run only the rules of these names.
	Only []string `json:"only,omitempty"`
	// NewSince is for a caller that keeps only the new findings.
	NewSince *Baseline `json:"newSince,omitempty"`
}

// Skipped is a rule that could not look at all that it should.
type Skipped struct {
	Rule   string `json:"rule"`
	Reason string `json:"reason"`
	// Lacks names the resource that was not captured.
	Lacks string `json:"lacks"`
	// Field is set if that resource is there as text, which leaves this field out.
	Field string `json:"field,omitempty"`
}

// Analyze applies the rules to a cluster.
func Analyze(ctx context.Context, c *cluster.Cluster, opts Options) (*Report, error) {
	p, err := newPass(ctx, c, opts)
	if err != nil {
		return nil, err
	}
	var sums *resources.Report
	var summing errgroup.Group
	summing.Go(func() (err error) {
		sums, err = c.Resources(ctx, resources.Options{Namespaces: opts.Namespaces})
		return err
	})
	d, err := diagnose(p, opts.Rules)
	if err = cmp.Or(summing.Wait(), err); err != nil {
		return nil, err
	}
	report := &Report{
		Snapshot: overview(p.Manifest), Nodes: countNodes(p), Pods: countPods(p),
		Resources: sums.Total, LowerBound: sums.LowerBound || sums.NodesLowerBound, Skipped: d.skipped,
		Scope: scopeOf(p), Faults: d.faults(p.Graph),
	}
	report.Pods.Starting = d.starting(p)
	report.Undecided = d.undecided(p, report.Faults)
	elsewhere := func(f Finding) bool { return !f.Touches(opts.Namespaces) }
	report.Findings, report.Ignored = opts.Ignore.apply(slices.DeleteFunc(d.findings, elsewhere), p.Now)
	report.Unconfirmed, _ = opts.Ignore.apply(slices.DeleteFunc(d.unconfirmed, elsewhere), p.Now)
	return report, p.err
}

// A diagnosis is what the stages make of the rules' observations.
type diagnosis struct {
	findings, unconfirmed []Finding
	skipped               []Skipped
	// causes are the roots of the findings, and transients those that may pass.
	causes, transients []*root
}

func diagnose(p *Pass, rules []Rule) (*diagnosis, error) {
	ordered, err := byPrecedence(rules)
	if err != nil {
		return nil, err
	}
	all, skips := run(p, ordered)
	var observations, unconfirmed []*Observation
	for _, o := range all {
		switch {
		case !o.Unconfirmed:
			observations = append(observations, o)
		case len(o.Harms) > 0: // Where all that needs an object works, it most likely exists.
			unconfirmed = append(unconfirmed, o)
		}
	}
	effects, err := explain(p, ordered, observations)
	if err != nil {
		return nil, err
	}
	roots := fold(p.Graph, observations, effects)
	if more := review(p, ordered, roots, effects); len(more) > 0 {
		roots = fold(p.Graph, append(observations, more...), effects)
	}
	p.forget()
	d := new(diagnosis)
	for _, r := range roots {
		if r.Role == Transient {
			d.transients = append(d.transients, r)
		} else {
			d.causes = append(d.causes, r)
		}
	}
	d.findings = merge(d.causes, p.Namespaces)
	rank(p, d.findings)
	d.unconfirmed = merge(fold(p.Graph, unconfirmed, nil), p.Namespaces)
	rank(p, d.unconfirmed)
	for _, rule := range rules {
		if skip := skips[rule.Name]; skip != nil {
			d.skipped = append(d.skipped, *skip)
		}
	}
	return d, p.err
}

// undecided returns the objects that are excused as young, with no proof that they are.
func (d *diagnosis) undecided(p *Pass, faults health.Faults) []snapshot.Ref {
	if p.TrueClock {
		return nil
	}
	excused := map[*graph.Node]bool{}
	for _, r := range d.transients {
		excused[r.At] = excused[r.At] || r.Severity.AtLeast(Warning)
	}
	var objects []snapshot.Ref
	for _, n := range p.Graph.Nodes() {
		leaving := n.Presence == graph.Present && n.Deleting && faults[n.Ref].Health != health.Degraded
		if (excused[n] || leaving) && liesIn(n.Ref, p.Namespaces) {
			objects = append(objects, n.Ref)
		}
	}
	return objects
}
