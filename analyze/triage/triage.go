// Package triage finds what is broken in a snapshot, and names each cause once.
//
// A [Rule] looks at one object and makes observations. The driver then walks
// the graph from each cause, and folds under it the symptoms that it explains.
// What is left unexplained is reported as it is. docs/architecture.md says how
// to add a rule.
package triage

import (
	"cmp"
	"context"
	"slices"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/util/version"

	"cmt/analyze/health"
	"cmt/analyze/resources"
	"cmt/snapshot"
)

// Options adjust an analysis.
type Options struct {
	// Namespaces keeps the findings that lie in these or affect them.
	Namespaces []string
	// Judge gives the health of custom resources. By default it has no table of the user's.
	Judge *health.Evaluator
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
	// Findings has the most harmful first.
	Findings []Finding `json:"findings"`
	Ignored  []Ignored `json:"ignored"`
	Skipped  []Skipped `json:"skipped"`
	// NewSince is for a caller that keeps only the new findings.
	NewSince *Baseline `json:"newSince,omitempty"`
}

// Skipped is a rule that could not look at all that it should.
type Skipped struct {
	Rule   string `json:"rule"`
	Reason string `json:"reason"`
	// Lacks names the resource that was not captured.
	Lacks string `json:"lacks"`
}

// Analyze applies every rule to a snapshot.
func Analyze(ctx context.Context, r snapshot.Reader, opts Options) (*Report, error) {
	c, err := newCluster(ctx, r, opts)
	if err != nil {
		return nil, err
	}
	var sums *resources.Report
	var summing errgroup.Group
	summing.Go(func() (err error) {
		sums, err = resources.Sum(ctx, c.reader, resources.Options{Namespaces: opts.Namespaces})
		return err
	})
	findings, skipped, err := c.diagnose()
	if err = cmp.Or(summing.Wait(), err); err != nil {
		return nil, err
	}
	report := &Report{
		Snapshot: overview(r.Manifest()), Nodes: c.countNodes(), Pods: c.countPods(),
		Resources: sums.Total, LowerBound: sums.LowerBound || sums.NodesLowerBound, Skipped: skipped,
	}
	findings = slices.DeleteFunc(findings, func(f Finding) bool { return !f.touches(opts.Namespaces) })
	report.Findings, report.Ignored = opts.Ignore.apply(findings, c.now)
	return report, c.err
}

func (c *cluster) diagnose() ([]Finding, []Skipped, error) {
	observations, skipped := c.observe(Rules())
	findings := c.findings(c.fold(observations))
	return findings, skipped, c.err
}
