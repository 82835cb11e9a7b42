package job

import (
	"fmt"
	"slices"

	"cmt/analyze/graph"
	"cmt/analyze/health"
	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/snapshot"
	"cmt/snapshot/workload"
)

func cronJobMissed(p *triage.Pass, o triage.Object) []*triage.Observation {
	due := workload.NextRun(o.Object)
	if o.Get("spec.suspend").Bool() || !p.Beyond(due, p.Manifest.ClockSkew()) {
		return nil
	}
	last := "it has never run"
	if t := facts.TimeOf(o.Get("status.lastScheduleTime")); !t.IsZero() {
		last = "it last started " + phrase.Ago(p.Clock, t)
	}
	made := triage.Observe(o.Node, triage.Symptom, triage.Warning, "%s missed its schedule %q; %s",
		phrase.Named(o.Ref), o.Get("spec.schedule").Str, last).
		WithState("overdue").WithEvidence(facts.Events(p, o.Node)...).
		WithFix("Check that kube-controller-manager is running, and read the events: %s.",
			phrase.Kubectl("describe", o.Ref))
	if manager, _ := p.Find(snapshot.LeaseKind, "kube-system", facts.ControllerManager); manager != nil {
		made.ReliesOn = []*graph.Node{manager}
	}
	switch active := facts.Texts(o.Get("status.active.#.name")); {
	case len(active) > 0 && o.Get("spec.concurrencyPolicy").Str == "Forbid":
		made.Message += fmt.Sprintf(", and Job %s still runs while concurrencyPolicy is Forbid", phrase.Some(active))
		made.Mention = phrase.Named(o.Ref) + " starts no more runs meanwhile"
		made.WithFix("See why that Job takes so long, or end it: %s. activeDeadlineSeconds would end the next.",
			phrase.Command("kubectl delete job %s -n %s", active[0], o.Namespace))
	case o.Get("spec.startingDeadlineSeconds").Exists():
		made.Message += fmt.Sprintf(", and startingDeadlineSeconds is %d", o.Get("spec.startingDeadlineSeconds").Int())
		made.WithFix("Raise startingDeadlineSeconds, since a run that can't start within it is dropped: %s.",
			phrase.Kubectl("edit", o.Ref))
	}
	return triage.Only(made)
}

func cronJobFailing(p *triage.Pass, o triage.Object) []*triage.Observation {
	verdict := p.Health(o)
	scheduled := facts.TimeOf(o.Get("status.lastScheduleTime"))
	// The status lags behind a Job that has just ended.
	lastRunIsHere := slices.ContainsFunc(p.Graph.Targets(o.Node, graph.Owns), func(job *graph.Node) bool {
		return !job.Created.Before(scheduled)
	})
	if !workload.LastRunFailed(o.Object) || verdict.Health != health.Degraded || lastRunIsHere || o.Deleting {
		return nil
	}
	return triage.Only(triage.Observe(o.Node, triage.Symptom, triage.Warning, "%s: %s", phrase.Named(o.Ref),
		verdict.Message).WithState("failing").
		WithEvidence(facts.Events(p, o.Node)...).
		WithFix("Start a run, and read its log: %s.", startRun(o.Ref)))
}

func startRun(cronJob snapshot.Ref) string {
	return phrase.Command("kubectl create job %s-retry --from cronjob/%[1]s -n %s", cronJob.Name, cronJob.Namespace)
}
