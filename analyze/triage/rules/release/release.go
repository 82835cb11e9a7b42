// Package release has the rules for Helm releases.
package release

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"cmt/analyze/graph"
	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/snapshot"
	"cmt/snapshot/helm"
	"cmt/snapshot/words"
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
	return helm.Releases(entries, p.CollectedReleases())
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
	return o.WithFix(unlessRunning+"%s to drop that revision, then deploy again.", phrase.Kubectl("delete", o.Subject))
}

func failed(p *triage.Pass, r helm.Release) *triage.Observation {
	if r.Status != helm.Failed {
		return nil
	}
	o := observe(p, r)
	o.Role, o.Mention, o.Corroboration = triage.Symptom, o.Message, o.Evidence
	if n, _ := p.Find(graph.ReleaseKind, r.Namespace, r.Name); n != nil {
		o.At = cmp.Or(o.At, n)
		// Helm gives up on what does not become ready, and Flux repeats that it did.
		o.ReliesOn = append(p.Graph.Targets(n, graph.Manages), p.Graph.Sources(n, graph.Manages)...)
	}
	o.WithFix("%s gives the error. Fix that and upgrade again", command("history", r))
	if r.LastGood > 0 {
		o.Fix += ", or run " + rollback(r)
	}
	o.Fix += "."
	return o
}

func observe(p *triage.Pass, r helm.Release) *triage.Observation {
	o := &triage.Observation{
		Severity: triage.Warning, Message: fmt.Sprintf("Helm release %s %s", r.Name, r.State(p.Clock)),
		Subject: recordOf(r), SharedCause: r.Namespace + "/" + r.Name, State: string(r.Status),
	}
	o.WithEvidence(fmt.Sprintf("revision %d took the status %s %s", r.Revision, r.Status,
		phrase.Ago(p.Clock, r.Updated)))
	if r.Record != nil {
		o.At = p.Graph.Find(o.Subject)
		o.Harms, r.Chart = []*graph.Node{o.At}, helm.ChartOf(p.Read(o.At).Object)
		if !p.ListIn(o.At.GroupKind(), r.Namespace).Complete {
			o.WithEvidence("a later revision may not have been captured")
		}
	}
	if r.Chart.Name != "" {
		o.WithEvidence(fmt.Sprintf("it is of the chart %s %s", r.Chart.Name, r.Chart.Version))
	}
	return o
}

// recordOf names the object that holds the revision, which if it was not captured is Helm's default.
func recordOf(r helm.Release) snapshot.Ref {
	if r.Record != nil {
		return r.Record.Ref
	}
	name := fmt.Sprintf("%s%s.v%d", helm.RecordPrefix, r.Name, r.Revision)
	return snapshot.Ref{APIVersion: "v1", Kind: snapshot.SecretKind.Kind, Namespace: r.Namespace, Name: name}
}

func rollback(r helm.Release) string {
	return command("rollback", r, strconv.Itoa(r.LastGood))
}

// uninstall goes by the name that every version of Helm knows.
func uninstall(r helm.Release) string { return command("delete", r) }

func command(verb string, r helm.Release, arguments ...string) string {
	scope := "-n"
	if r.Tiller {
		scope = "--tiller-namespace"
	}
	return words.Command(slices.Concat([]string{"helm", verb, r.Name}, arguments, []string{scope, r.Namespace})...)
}
