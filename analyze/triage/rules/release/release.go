// Package release has the rules for Helm releases.
package release

import (
	"fmt"

	"cmt/analyze/graph"
	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/snapshot"
	"cmt/snapshot/helm"
)

// Rules returns the rules of this topic.
func Rules() []triage.Rule {
	secrets := facts.Kinds(snapshot.SecretKind)
	return []triage.Rule{
		{
			Name: "helm-release-stuck", Kinds: secrets, CheckCluster: eachRelease(stuck),
			Description: "A Helm operation began over 15 minutes ago and never ended, which blocks further upgrades.",
		},
		{
			Name: "helm-release-failed", Kinds: secrets, CheckCluster: eachRelease(failed),
			Description: "The newest revision of a Helm release failed. It is folded under the trouble of what " +
				"the release installed.",
		},
	}
}

var releases = triage.Shared(func(p *triage.Pass) []helm.Release {
	var entries []*snapshot.Entry
	for _, kind := range facts.Kinds(snapshot.SecretKind, snapshot.ConfigMapKind) {
		for _, n := range p.List(kind).Items {
			entries = append(entries, n.Entry)
		}
	}
	return helm.Releases(entries)
})

func eachRelease(check func(*triage.Pass, helm.Release) *triage.Observation) func(*triage.Pass) []*triage.Observation {
	return func(p *triage.Pass) []*triage.Observation {
		var made []*triage.Observation
		for _, r := range releases(p) {
			made = append(made, triage.Only(check(p, r))...)
		}
		return made
	}
}

func stuck(p *triage.Pass, r helm.Release) *triage.Observation {
	if !r.Status.UnderWay() {
		return nil
	}
	o := observe(p, r)
	if !r.Stuck(p.Clock) {
		o.Role = triage.Transient
		return o
	}
	o.Message += ", so Helm refuses every upgrade"
	const unlessRunning = "If no helm command is still at work on it, run "
	switch {
	case r.Status == helm.Uninstalling:
		return o.WithFix(unlessRunning+"%s --no-hooks.", uninstall(r))
	case r.LastGood > 0:
		return o.WithFix(unlessRunning+"%s.", rollback(r))
	}
	return o.WithFix(unlessRunning+"kubectl delete %s %s -n %s to drop that revision, then deploy again.",
		r.Record.Kind, r.Record.Name, r.Namespace)
}

func failed(p *triage.Pass, r helm.Release) *triage.Observation {
	if r.Status != helm.Failed {
		return nil
	}
	o := observe(p, r)
	o.Role, o.Mention, o.Corroboration = triage.Symptom, o.Message, o.Evidence
	if n, _ := p.Find(graph.ReleaseKind, r.Namespace, r.Name); n != nil {
		// Helm gives up on what does not become ready, and Flux repeats that it did.
		o.ReliesOn = append(p.Graph.Targets(n, graph.Manages), p.Graph.Sources(n, graph.Manages)...)
	}
	o.WithFix("helm history %s %s gives the error. Fix that and upgrade again", r.Name, scope(r))
	if r.LastGood > 0 {
		o.Fix += ", or run " + rollback(r)
	}
	o.Fix += "."
	return o
}

func observe(p *triage.Pass, r helm.Release) *triage.Observation {
	record := p.Graph.Find(r.Record.Ref)
	o := triage.Observe(record, triage.Cause, triage.Warning, "Helm release %s %s", r.Name, r.State(p.Clock)).
		WithState(string(r.Status)).
		WithEvidence(fmt.Sprintf("%s took the status %s %s", phrase.Named(record.Ref), r.Status,
			phrase.Ago(p.Clock, r.Updated)))
	o.SharedCause = r.Namespace + "/" + r.Name
	if chart := helm.ChartOf(p.Read(record).Object); chart.Name != "" {
		o.WithEvidence(fmt.Sprintf("revision %d is of the chart %s %s", r.Revision, chart.Name, chart.Version))
	}
	if !p.ListIn(record.GroupKind(), r.Namespace).Complete {
		o.WithEvidence("a later revision may not have been captured")
	}
	return o
}

func rollback(r helm.Release) string {
	return fmt.Sprintf("helm rollback %s %d %s", r.Name, r.LastGood, scope(r))
}

// uninstall goes by the name that every version of Helm knows.
func uninstall(r helm.Release) string { return fmt.Sprintf("helm delete %s %s", r.Name, scope(r)) }

func scope(r helm.Release) string {
	if r.Tiller {
		return "--tiller-namespace " + r.Namespace
	}
	return "-n " + r.Namespace
}
