// Package job has the rules for Jobs and CronJobs.
package job

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"cmt/analyze/graph"
	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/analyze/triage/rules/container"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/analyze/triage/rules/signature"
	"cmt/snapshot"
	"cmt/snapshot/words"
	"cmt/snapshot/workload"
)

// Rules returns the rules of this topic.
func Rules() []triage.Rule {
	return []triage.Rule{
		{
			Name: "job-failed", Kinds: facts.Kinds(snapshot.JobKind), Check: jobFailed,
			Description: "A Job has failed for good. A CronJob's runs make one finding, until a later one succeeds. " +
				"After a day, other Jobs are only info, in one finding for each namespace.",
			Precedes: []string{"job-failing"},
		},
		{
			Name: "job-failing", Kinds: facts.Kinds(snapshot.JobKind), Check: jobFailing,
			Reads:       []string{"status.failed"},
			Description: "A Job has attempts left, but has failed twice or more and never succeeded.",
		},
		{
			Name: "job-held-by-sidecar", Kinds: facts.Kinds(snapshot.PodKind), Wants: partlyRuns, Check: heldBySidecar,
			Description: "A Job's work has ended, but a sidecar runs on, so the Job never does.",
		},
		{
			Name: "cronjob-missed", Kinds: facts.Kinds(snapshot.CronJobKind), Check: cronJobMissed,
			Reads:       []string{"status.lastScheduleTime"},
			Description: "A CronJob did not start when its schedule said.",
			Precedes:    []string{"cronjob-failing"},
		},
		{
			Name: "cronjob-failing", Kinds: facts.Kinds(snapshot.CronJobKind), Check: cronJobFailing,
			Reads:       []string{"status.lastSuccessfulTime"},
			Description: "A CronJob's last run did not succeed, and its Job is not there to say why.",
		},
	}
}

func jobFailed(p *triage.Pass, job triage.Object) []*triage.Observation {
	failed := workload.JobEndOf(job.Object).Failure
	if !failed.IsTrue() {
		return nil
	}
	how := phrase.Brief(failed.Explanation())
	switch {
	case failed.Reason == "" && how == "":
		how = "no reason is shown"
	case failed.Reason == "BackoffLimitExceeded" && job.Omits("spec.backoffLimit"):
		how = "its backoff limit is reached"
	case failed.Reason == "BackoffLimitExceeded":
		how = fmt.Sprintf("its backoff limit of %s is reached", cmp.Or(job.Get("spec.backoffLimit").Raw, "6"))
	case failed.Reason == "DeadlineExceeded" && !job.Omits("spec.activeDeadlineSeconds"):
		how = fmt.Sprintf("its deadline of %s is exceeded", facts.Seconds(job.Get("spec.activeDeadlineSeconds").Int()))
	}
	o := triage.Observe(job.Node, triage.Symptom, triage.Warning, "%s failed: %s", phrase.Named(job.Ref), how).
		WithState("failed").
		WithEvidence(fmt.Sprintf("%s (%s)", failed, phrase.Ago(p.Clock, failed.Since))).
		WithFix("Fix what made it fail (%s), then delete the Job and create it again.", logsOf(job))
	if len(job.Owners) == 0 {
		o.Mention = o.Message
	}
	// A CronJob's last run stands for its next one, however long ago it was.
	scheduled := len(facts.OfKind(p.Graph.Sources(job.Node, graph.Owns), snapshot.CronJobKind)) > 0
	if !scheduled && p.Beyond(failed.Since, facts.History) {
		o.Severity, o.Likeness = triage.Info, "old failed Jobs in "+job.Namespace
		o.WithFix("Delete it if it is of no more interest: %s.", phrase.Kubectl("delete", job.Ref))
	}
	return triage.Only(explainJob(p, o, job, "failed", how))
}

func jobFailing(p *triage.Pass, job triage.Object) []*triage.Observation {
	failures := int(job.Get("status.failed").Int())
	running := func(n *graph.Node) bool { return facts.IsReady(n) && !p.Within(n.Created, facts.Grace) }
	if failures < 2 || job.Get("status.succeeded").Int() > 0 || job.JobIsIdle() ||
		slices.ContainsFunc(facts.PodsOf(p, job.Node), running) {
		return nil
	}
	how := words.Count(failures, "attempt") + " so far"
	o := triage.Observe(job.Node, triage.Symptom, triage.Warning, "%s keeps failing: %s", phrase.Named(job.Ref), how).
		WithState("failing").
		WithFix("Fix what makes it fail (%s) before its backoff limit is reached.", logsOf(job))
	return triage.Only(explainJob(p, o, job, "keeps failing", how))
}

func logsOf(job triage.Object) string {
	return phrase.Command("kubectl logs job/%s -n %s --all-containers", job.Name, job.Namespace)
}

// explainJob adds how a Job's last pod ended, and returns nil if its CronJob has recovered.
func explainJob(p *triage.Pass, o *triage.Observation, job triage.Object, verb, how string) *triage.Observation {
	o.Endangers = facts.Filter(p.Graph.Targets(job.Node, graph.Owns), func(n *graph.Node) bool {
		return n.Pod != nil && n.Pod.Phase == corev1.PodFailed
	})
	var known *triage.Observation
	again := "Then delete the Job and create it again."
	if len(o.Endangers) > 0 {
		last := slices.MaxFunc(o.Endangers, func(a, b *graph.Node) int { return a.Created.Compare(b.Created) })
		if text, evidence := container.Failure(p, p.Read(last)); text != "" {
			if known = signature.Matcher().Explain(p, p.Read(last)); known != nil {
				text = known.Message
			}
			o.Message = fmt.Sprintf("%s %s: %s; %s", phrase.Named(job.Ref), verb, text, how)
			o.WithEvidence(evidence...)
		}
	}
	for _, owner := range facts.OfKind(p.Graph.Sources(job.Node, graph.Owns), snapshot.CronJobKind) {
		runs := historyOf(p, owner)
		if runs.succeeded.After(job.Created) || p.Read(owner).Get("spec.suspend").Bool() {
			return nil
		}
		o.Subject = owner.Ref
		o.WithFix("Fix what made it fail. The next run that succeeds clears this; to start one now: %s.",
			startRun(owner.Ref))
		again = "Then start a run: " + startRun(owner.Ref) + "."
		// Whatever ails one run most likely ended the others.
		o.ReliesOn = facts.Filter(runs.latest, func(run *graph.Node) bool { return run.Created.After(job.Created) })
	}
	if known != nil && o.Severity != triage.Info {
		o.Fix = strings.TrimSuffix(known.Fix, ".") + ". " + again
	}
	return o
}

// A history is what the runs of a CronJob come to.
type history struct {
	// succeeded is when it last did.
	succeeded time.Time
	// latest holds the last few runs, and the last that failed.
	latest []*graph.Node
}

var historyOf = triage.SharedBy(func(p *triage.Pass, cronJob *graph.Node) history {
	const few = 3
	h := history{succeeded: facts.TimeOf(p.Read(cronJob).Get("status.lastSuccessfulTime"))}
	runs := p.Graph.Targets(cronJob, graph.Owns)
	slices.SortStableFunc(runs, func(a, b *graph.Node) int { return b.Created.Compare(a.Created) })
	anyFailed := false
	for i, run := range runs {
		if !run.Created.After(h.succeeded) {
			break
		}
		end := workload.JobEndOf(p.Read(run).Object)
		if end.Succeeded {
			h.succeeded = run.Created
		} else if i < few || end.Failed() && !anyFailed {
			h.latest = append(h.latest, run)
		}
		anyFailed = anyFailed || end.Failed()
	}
	return h
})
