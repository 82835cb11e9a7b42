// Package upgrade says whether a cluster is ready for another release of
// Kubernetes. Triage's rules find what is in the way; this adds what they could not see.
package upgrade

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/version"

	"cmt/analyze/cluster"
	"cmt/analyze/triage"
	"cmt/snapshot"
	"cmt/snapshot/words"
)

// newestKnown is the release that cmt is built with, beyond which removals are only plans.
var newestKnown = version.MajorMinor(1, 37)

// A Result is the outcome of a check, or of all.
type Result string

// The results. Their spelling is part of the JSON output.
const (
	Ready   Result = "ready"
	Blocked Result = "blocked"
	// Unknown found nothing in the way, and could not see all that might be.
	Unknown Result = "unknown"
	// Behind is only for a [Verdict]: the target is older than the cluster.
	Behind Result = "behind"
)

// A Verdict is the outcome for one target.
type Verdict struct {
	// From is empty if the snapshot does not tell.
	From   string `json:"from,omitempty"`
	To     string `json:"to"`
	Result Result `json:"result"`
	// Message sums it up, and reads after the result.
	Message string `json:"message"`
	// Checks is empty for a target that is behind, or no version of Kubernetes.
	Checks []Check  `json:"checks"`
	Notes  []string `json:"notes,omitempty"`
}

// A Check is one thing that can stand in an upgrade's way.
type Check struct {
	Name   string `json:"name"`
	Result Result `json:"result"`
	// Checked says what was looked at, and NotChecked what could not be.
	Checked    string    `json:"checked"`
	NotChecked []string  `json:"notChecked,omitempty"`
	Blockers   []Problem `json:"blockers,omitempty"`
	// Cautions are worth a look, and don't block.
	Cautions []Problem `json:"cautions,omitempty"`
}

// A Problem is what a check found.
type Problem struct {
	Object  snapshot.Ref `json:"object"`
	Message string       `json:"message"`
	Fix     string       `json:"fix,omitempty"`
	// Others counts the further objects of that kind that have the same problem.
	Others int `json:"others,omitzero"`
}

// Judge gives the verdict on a move to opts.TargetVersion. It is on the whole
// cluster whatever the namespaces, since that is what gets upgraded.
func Judge(ctx context.Context, c *cluster.Cluster, opts triage.Options) (*Verdict, error) {
	from, err := c.ControlPlaneVersion(ctx)
	if err != nil {
		return nil, err
	}
	opts.Namespaces = nil
	to := opts.TargetVersion
	v := &Verdict{To: "v" + to.String()}
	if from != nil {
		v.From = "v" + from.String()
	}
	switch {
	case to.Major() != newestKnown.Major():
		v.Result = Unknown
		v.Message = fmt.Sprintf("%s is beyond what cmt knows, which is Kubernetes up to v%s; "+
			"for a distribution, give the Kubernetes release that it holds", v.To, newestKnown)
		return v, nil
	case isBehind(to, from):
		v.Result, v.Message = Behind, "the target is behind the cluster, so there is no upgrade to check"
		return v, nil
	}
	j := &judge{Cluster: c, opts: opts, from: from, to: to}
	for _, check := range checks {
		result, err := j.run(ctx, check)
		if err != nil {
			return nil, err
		}
		v.Checks = append(v.Checks, result)
	}
	v.sumUp()
	if from != nil && to.Minor() > from.Minor()+1 {
		v.Notes = append(v.Notes, fmt.Sprintf("A control plane moves one minor version at a time, so this takes %d "+
			"upgrades, the first to v1.%d.", to.Minor()-from.Minor(), from.Minor()+1))
	}
	return v, nil
}

// NoteTrouble keeps a verdict of [Ready] from passing for a clean bill of health.
func (v *Verdict) NoteTrouble(findings []triage.Finding) {
	critical := 0
	for _, f := range findings {
		if f.Severity == triage.Critical {
			critical++
		}
	}
	if v.Result == Ready && critical > 0 {
		v.Message += ", but see to the " + words.Count(critical, "critical finding") + " first"
	}
}

// isBehind takes a target with no patch number for the newest of its minor version.
func isBehind(to, from *version.Version) bool {
	if from == nil {
		return false
	}
	hasPatch := len(to.Components()) > 2
	return to.Minor() < from.Minor() || hasPatch && to.LessThan(from)
}

func (v *Verdict) sumUp() {
	var parts, unknown []string
	blockers := 0
	for _, c := range v.Checks {
		blockers += len(c.Blockers)
		if len(c.NotChecked) > 0 {
			unknown = append(unknown, c.Name)
		}
	}
	v.Result = resultOf(blockers, len(unknown))
	if blockers > 0 {
		parts = append(parts, words.Count(blockers, "problem")+" in the way")
	}
	if version.MustParseGeneric(v.To).Minor() > newestKnown.Minor() {
		parts = append(parts, fmt.Sprintf("the target is beyond what cmt knows, which is up to v%s", newestKnown))
	}
	if len(unknown) > 0 {
		parts = append(parts, "could not fully check "+strings.Join(unknown, ", "))
	}
	if v.Result == Ready {
		parts = append(parts, "nothing that was checked is in the way")
	}
	v.Message = strings.Join(parts, "; ")
}

func resultOf(blockers, unchecked int) Result {
	switch {
	case blockers > 0:
		return Blocked
	case unchecked > 0:
		return Unknown
	}
	return Ready
}

type judge struct {
	*cluster.Cluster
	opts triage.Options
	// from may be nil.
	from, to *version.Version
}

// A check is some rules, and what completes their findings.
type check struct {
	name string
	// rules has first the one that the check can't do without.
	rules []string
	// blocking is the least severity of a finding that blocks.
	blocking triage.Severity
	// complete says what was and wasn't checked, and may change the report's findings.
	complete func(*judge, context.Context, *Check, *triage.Report) error
}

// run applies a check's rules alone, so that nothing they find is folded under another cause.
func (j *judge) run(ctx context.Context, spec check) (Check, error) {
	c := Check{Name: spec.name}
	if len(j.only(spec.rules[0]).Rules) == 0 {
		c.Result, c.Checked, c.NotChecked = Unknown, "nothing", []string{"the rule " + spec.rules[0] + " was not run"}
		return c, nil
	}
	report, err := triage.Analyze(ctx, j.Cluster, j.only(spec.rules...))
	if err != nil {
		return c, err
	}
	if err := spec.complete(j, ctx, &c, report); err != nil {
		return c, err
	}
	for _, f := range report.Findings {
		if f.Severity.AtLeast(spec.blocking) {
			c.Blockers = append(c.Blockers, problemOf(f))
		} else {
			c.Cautions = append(c.Cautions, problemOf(f))
		}
	}
	for _, ignored := range report.Ignored {
		c.Cautions = append(c.Cautions, Problem{Object: ignored.Subject, Message: "ignored: " + ignored.Message})
	}
	for _, f := range report.Unconfirmed {
		c.NotChecked = append(c.NotChecked, fmt.Sprintf("%s, since %s", f.Subject, snapshot.WhyPresumed))
	}
	for _, skipped := range report.Skipped {
		if skipped.Field != "" {
			c.NotChecked = append(c.NotChecked, skipped.Reason)
		}
	}
	c.Result = resultOf(len(c.Blockers), len(c.NotChecked))
	return c, nil
}

func problemOf(f triage.Finding) Problem {
	p := Problem{Object: f.Subject, Message: f.Message, Fix: f.Fix}
	for _, affected := range f.Affected {
		if affected.Kind == f.Subject.Kind {
			p.Others++
		}
	}
	return p
}

// only returns the options with no other rules.
func (j *judge) only(rules ...string) triage.Options {
	opts := j.opts
	opts.Rules = slices.DeleteFunc(slices.Clone(opts.Rules), func(r triage.Rule) bool {
		return !slices.Contains(rules, r.Name)
	})
	return opts
}
