// Package triage finds what is broken in a snapshot.
package triage

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/analyze/resources"
	"cmt/snapshot"
)

// Severity says how much a finding matters.
type Severity string

// The severities.
const (
	Critical Severity = "critical" // something that should work is down
	Warning  Severity = "warning"  // degraded, stuck, or about to break
	Info     Severity = "info"     // hygiene
)

// AtLeast reports whether s matters as much as other does, or more.
func (s Severity) AtLeast(other Severity) bool { return s.rank() >= other.rank() }

func (s Severity) rank() int { return slices.Index([]Severity{Info, Warning, Critical}, s) }

// A Finding is one thing that is wrong.
type Finding struct {
	// ID is the same in every snapshot in which the finding holds.
	ID       string       `json:"id"`
	Rule     string       `json:"rule"`
	Severity Severity     `json:"severity"`
	Subject  snapshot.Ref `json:"subject"`
	Message  string       `json:"message"`
	Evidence []string     `json:"evidence"`
	// Affected lists the objects whose trouble this finding accounts for.
	Affected []snapshot.Ref `json:"affected"`
	Fix      string         `json:"fix"`
}

// Skipped is a rule that could not run.
type Skipped struct {
	Rule   string `json:"rule"`
	Reason string `json:"reason"`
}

// A Report is the result of [Analyze], and the JSON of "cmt analyze".
type Report struct {
	Snapshot  Overview       `json:"snapshot"`
	Nodes     NodeCounts     `json:"nodes"`
	Pods      PodCounts      `json:"pods"`
	Resources resources.Sums `json:"resources"`
	// LowerBound says that the snapshot may lack pods or nodes.
	LowerBound bool      `json:"lowerBound"`
	Findings   []Finding `json:"findings"`
	Skipped    []Skipped `json:"skipped"`
}

// A rule looks for one kind of trouble in the objects of one kind.
type rule struct {
	name  string
	kind  schema.GroupKind
	check func(*cluster, snapshot.Object) *Finding
}

// rules come in the order in which they may claim a pod's trouble.
var rules = []rule{
	{"node-not-ready", snapshot.NodeKind, nodeNotReady},
	{"node-pressure", snapshot.NodeKind, nodePressure},
	{"deployment-unavailable", snapshot.DeploymentKind, workloadUnavailable},
	{"statefulset-unavailable", snapshot.StatefulSetKind, workloadUnavailable},
	{"daemonset-unavailable", snapshot.DaemonSetKind, workloadUnavailable},
	{"job-failed", snapshot.JobKind, jobFailed},
}

// Analyze reports on the given namespaces, or on all.
func Analyze(ctx context.Context, r snapshot.Reader, namespaces []string) (*Report, error) {
	sums, err := resources.Sum(ctx, r, resources.Options{Namespaces: namespaces})
	if err != nil {
		return nil, err
	}
	c, err := readCluster(ctx, r, namespaces)
	if err != nil {
		return nil, err
	}
	report := &Report{
		Snapshot: overview(r.Manifest()), Pods: countPods(c.pods),
		Resources: sums.Total, LowerBound: sums.LowerBound || sums.NodesLowerBound,
	}
	for _, rule := range rules {
		if err := report.apply(ctx, r, c, rule, namespaces); err != nil {
			return nil, err
		}
	}
	if report.canRun(r.Manifest(), "pod-failing", snapshot.PodKind, namespaces) {
		for _, finding := range c.unclaimed() {
			report.add("pod-failing", finding)
		}
	}
	report.Nodes = NodeCounts{Total: sums.Total.Nodes, Ready: c.readyNodes}
	slices.SortStableFunc(report.Findings, func(a, b Finding) int {
		return cmp.Or(b.Severity.rank()-a.Severity.rank(), snapshot.CompareRefs(a.Subject, b.Subject))
	})
	return report, nil
}

func (r *Report) apply(ctx context.Context, reader snapshot.Reader, c *cluster, rule rule, namespaces []string) error {
	if rule.kind == snapshot.NodeKind {
		namespaces = nil
	}
	if !r.canRun(reader.Manifest(), rule.name, rule.kind, namespaces) {
		return nil
	}
	for o, err := range snapshot.Objects(ctx, reader, snapshot.Query{Kind: rule.kind, Namespaces: namespaces}, snapshot.Lean) {
		if err != nil {
			return err
		}
		if finding := rule.check(c, o); finding != nil {
			r.add(rule.name, finding)
		}
	}
	return nil
}

// canRun lists a rule as skipped if there is nothing for it to look at, and
// the snapshot can't vouch that there was nothing.
func (r *Report) canRun(m *snapshot.Manifest, rule string, kind schema.GroupKind, namespaces []string) bool {
	listing := m.Coverage.Of(kind, namespaces...)
	if m.Count(kind) > 0 || listing.State == snapshot.Complete || listing.State == snapshot.Partial {
		return true
	}
	r.Skipped = append(r.Skipped, Skipped{rule, fmt.Sprintf("no %s was captured: %s", kind.Kind, listing.Why())})
	return false
}

func (r *Report) add(rule string, f *Finding) {
	identity := fmt.Appendf(nil, "%s %s %s/%s", rule, f.Subject.GroupKind(), f.Subject.Namespace, f.Subject.Name)
	f.Rule, f.ID = rule, fmt.Sprintf("%.6x", sha256.Sum256(identity))
	r.Findings = append(r.Findings, *f)
}
