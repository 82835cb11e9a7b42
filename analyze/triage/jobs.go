package triage

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	// A schedule's zone must mean the same on every machine.
	_ "time/tzdata"

	"github.com/robfig/cron/v3"
	corev1 "k8s.io/api/core/v1"

	"cmt/analyze/graph"
	"cmt/analyze/health"
	"cmt/snapshot"
	"cmt/snapshot/words"
)

func jobRules() []Rule {
	return []Rule{
		{
			Name: "job-failed", Kinds: kinds(snapshot.JobKind), check: jobFailed,
			Description: "A Job has failed for good. A CronJob's runs make one finding, until a later one succeeds.",
		},
		{
			Name: "job-failing", Kinds: kinds(snapshot.JobKind), check: jobFailing,
			Description: "A Job has attempts left, but has failed twice or more and never succeeded.",
		},
		{
			Name: "cronjob-missed", Kinds: kinds(snapshot.CronJobKind), check: cronJobMissed,
			Description: "A CronJob did not start when its schedule said.",
		},
		{
			Name: "cronjob-failing", Kinds: kinds(snapshot.CronJobKind), check: cronJobFailing,
			Description: "A CronJob's last run did not succeed, and its Job is not there to say why.",
		},
	}
}

func jobIsIdle(job object) bool {
	conditions := job.conditions()
	return job.Get("spec.suspend").Bool() || job.Get("spec.parallelism").Raw == "0" || job.Get("status.completionTime").Exists() ||
		slices.ContainsFunc([]string{"Complete", "SuccessCriteriaMet", "Failed", "FailureTarget"}, func(t string) bool { return conditions.Get(t).IsTrue() })
}

func jobFailed(c *cluster, job object) []*observation {
	conditions := job.conditions()
	failed := conditions.Get("Failed")
	if !failed.IsTrue() {
		failed = conditions.Get("FailureTarget")
	}
	if !failed.IsTrue() {
		return nil
	}
	how := brief(failed.Explanation())
	switch failed.Reason {
	case "BackoffLimitExceeded":
		how = fmt.Sprintf("its backoff limit of %s is reached", cmp.Or(job.Get("spec.backoffLimit").Raw, "6"))
	case "DeadlineExceeded":
		how = fmt.Sprintf("its deadline of %s is exceeded", seconds(job.Get("spec.activeDeadlineSeconds").Int()))
	}
	o := observe(job.Node, symptom, Warning, "%s failed: %s", named(job.Ref), how).withState("failed").
		withEvidence(fmt.Sprintf("%s (%s)", failed, c.ago(failed.Since))).withFix("Mend what made it fail, then run it again and delete this Job.")
	if len(job.Owners) == 0 {
		o.mention = o.message
	}
	return only(c.explainJob(o, job, "failed", how))
}

func jobFailing(c *cluster, job object) []*observation {
	failures := int(job.Get("status.failed").Int())
	if failures < 2 || job.Get("status.succeeded").Int() > 0 || jobIsIdle(job) ||
		slices.ContainsFunc(c.podsOf(job.Node), func(n *graph.Node) bool { return isReady(n) && !c.within(n.Created, grace) }) {
		return nil
	}
	how := words.Count(failures, "attempt") + " so far"
	o := observe(job.Node, symptom, Warning, "%s keeps failing: %s", named(job.Ref), how).withState("failing").
		withFix("Mend what makes it fail before its backoff limit is reached.")
	return only(c.explainJob(o, job, "keeps failing", how))
}

// explainJob adds how a Job's last pod ended, and returns nil if its CronJob has recovered.
func (c *cluster) explainJob(o *observation, job object, verb, how string) *observation {
	o.endangers = slices.DeleteFunc(c.targets(job.Node, graph.Owns), func(n *graph.Node) bool { return n.Pod == nil || n.Pod.Phase != corev1.PodFailed })
	if len(o.endangers) > 0 {
		last := slices.MaxFunc(o.endangers, func(a, b *graph.Node) int { return a.Created.Compare(b.Created) })
		if text, evidence := c.failure(c.read(last)); text != "" {
			o.message = fmt.Sprintf("%s %s: %s; %s", named(job.Ref), verb, text, how)
			o.withEvidence(evidence...)
		}
	}
	for _, owner := range c.sources(job.Node, graph.Owns) {
		if owner.GroupKind() != snapshot.CronJobKind {
			continue
		}
		if c.succeededSince(owner, job.Created) {
			return nil
		}
		o.subject = owner.Ref
		o.withFix("Mend what made it fail. The next run that succeeds clears this.")
		// Whatever ails one run most likely ended the others.
		o.after = slices.DeleteFunc(c.targets(owner, graph.Owns), func(run *graph.Node) bool { return !run.Created.After(job.Created) })
	}
	return o
}

func (c *cluster) succeededSince(cronJob *graph.Node, t time.Time) bool {
	return timeOf(c.read(cronJob).Get("status.lastSuccessfulTime")).After(t) || c.read(cronJob).Get("spec.suspend").Bool() ||
		slices.ContainsFunc(c.targets(cronJob, graph.Owns), func(job *graph.Node) bool {
			return job.Created.After(t) && c.read(job).conditions().Get("Complete").IsTrue()
		})
}

// dueAt returns when a CronJob should next have started, or zero if that can't be told.
func dueAt(o object) time.Time {
	// Without a zone the controller's own applies, which is UTC nearly everywhere.
	const widestOffset = 14 * time.Hour
	text, zone := o.Get("spec.schedule").Str, o.Get("spec.timeZone").Str
	stated := zone != "" || strings.Contains(text, "TZ=")
	if !strings.Contains(text, "TZ=") {
		text = "TZ=" + cmp.Or(zone, "UTC") + " " + text
	}
	last := timeOf(o.Get("status.lastScheduleTime"))
	fields := strings.Fields(text)
	if len(fields) < 2 || last.IsZero() && o.Created.IsZero() {
		return time.Time{} // The parser panics on a zone with nothing after it.
	}
	schedule, err := cron.ParseStandard(strings.Join(fields, " "))
	if err != nil {
		return time.Time{}
	}
	from := o.Created
	if !last.IsZero() {
		from = last
	}
	due := schedule.Next(from)
	hourly := schedule.Next(due).Sub(due) <= time.Hour && len(fields) > 2 && fields[2] == "*"
	if provenUTC := !last.IsZero() && schedule.Next(last.Add(-time.Second)).Equal(last); !stated && !hourly && !provenUTC && !due.IsZero() {
		due = due.Add(widestOffset)
	}
	return due
}

func cronJobMissed(c *cluster, o object) []*observation {
	due := dueAt(o)
	if o.Get("spec.suspend").Bool() || !c.beyond(due, c.skew()) {
		return nil
	}
	last := "it has never run"
	if t := timeOf(o.Get("status.lastScheduleTime")); !t.IsZero() {
		last = "it last started " + c.ago(t)
	}
	made := observe(o.Node, symptom, Warning, "%s missed its schedule %q; %s", named(o.Ref), o.Get("spec.schedule").Str, last).
		withState("overdue").withEvidence(c.events(*o.Entry)...).
		withFix("Check that kube-controller-manager is running, and read the CronJob's events.")
	if manager := c.find(leaseKind, "kube-system", controllerManager); manager != nil {
		made.after = []*graph.Node{manager}
	}
	switch active := texts(o.Get("status.active.#.name")); {
	case len(active) > 0 && o.Get("spec.concurrencyPolicy").Str == "Forbid":
		made.message += fmt.Sprintf(", and Job %s still runs while concurrencyPolicy is Forbid", some(active))
		made.withFix("See why that Job takes so long; activeDeadlineSeconds would end it.")
	case o.Get("spec.startingDeadlineSeconds").Exists():
		made.message += fmt.Sprintf(", and startingDeadlineSeconds is %d", o.Get("spec.startingDeadlineSeconds").Int())
		made.withFix("Raise startingDeadlineSeconds: a run that can't start within it is dropped.")
	}
	return only(made)
}

func cronJobFailing(c *cluster, o object) []*observation {
	verdict := c.opts.Judge.Of(o.Object)
	scheduled := timeOf(o.Get("status.lastScheduleTime"))
	// The status lags behind a Job that has just ended.
	lastRunIsHere := slices.ContainsFunc(c.targets(o.Node, graph.Owns), func(job *graph.Node) bool { return !job.Created.Before(scheduled) })
	if verdict.Health != health.Degraded || lastRunIsHere || o.Get("metadata.deletionTimestamp").Exists() {
		return nil
	}
	return only(observe(o.Node, symptom, Warning, "%s: %s", named(o.Ref), verdict.Message).withState("failing").
		withEvidence(c.events(*o.Entry)...).withFix("Keep failed Jobs (failedJobsHistoryLimit), and read the log of the next one."))
}
