package health

import (
	"cmp"
	"fmt"
	"time"

	"cmt/snapshot"
	"cmt/snapshot/words"

	"github.com/tidwall/gjson"
)

// replicas is how many pods a workload wants, and how many of them are fit.
type replicas struct {
	desired, fit int64
	// fitness is the word for a pod that counts: "ready" or "available".
	fitness string
}

func (r replicas) short() bool { return r.fit < r.desired }

func (r replicas) String() string {
	if r.desired == 0 && r.fit == 0 {
		return "scaled to zero"
	}
	return fmt.Sprintf("%d/%d %s", r.fit, r.desired, r.fitness)
}

func (s *subject) replicas(fitness string) replicas {
	return replicas{desired: intOr(s.spec.Get("replicas"), 1), fit: s.status.Get(fitness + "Replicas").Int(), fitness: fitness}
}

func intOr(v gjson.Result, absent int64) int64 {
	if v.Type == gjson.Null {
		return absent
	}
	return v.Int()
}

// settled judges a workload that is not rolling out. Only youth excuses a lack.
func (s *subject) settled(r replicas) Verdict {
	switch {
	case !r.short():
		return Verdict{Healthy, r.String()}
	case s.clock.Within(s.created(), patience):
		return Verdict{Progressing, r.String()}
	}
	return Verdict{Degraded, r.String()}
}

// rolling judges a workload in a rollout that has no deadline of its own. A
// rolling update takes pods down a few at a time, so it doesn't explain none.
func (s *subject) rolling(r replicas, updated int64) Verdict {
	v := Progressing.because("rolling out: %d/%d updated, %s", updated, r.desired, r)
	if r.fit == 0 && r.desired > 1 && s.clock.Beyond(s.created(), patience) {
		v.Health = Degraded
	}
	return v
}

func judgeDeployment(s *subject) Verdict {
	r := s.replicas("available")
	if !s.status.Get("availableReplicas").Exists() && s.status.Get("readyReplicas").Exists() && s.spec.Get("minReadySeconds").Int() == 0 {
		r = s.replicas("ready")
	}
	progress, available := s.conditions.Get("Progressing"), s.conditions.Get("Available")
	total := s.status.Get("replicas").Int()
	updated := s.status.Get("updatedReplicas").Int()
	down := r.fit == 0 && r.short() && available.IsFalse()
	switch v, outdated := s.outdated(); {
	case s.spec.Get("paused").Bool() && (!down || !s.clock.Beyond(available.Since, patience)):
		return Suspended.because("the rollout is paused, %s", r)
	case outdated:
		return v
	case r.desired == 0 && total == 0:
		return Verdict{Healthy, r.String()}
	case s.conditions.Get("ReplicaFailure").IsTrue():
		return Verdict{Degraded, words.Joined(r.String(), s.conditions.Get("ReplicaFailure").Explanation())}
	case progress.IsFalse():
		return Verdict{Degraded, words.Joined(r.String(), progress.Explanation())}
	case down && progress.Reason != "NewReplicaSetAvailable":
		if s.clock.Within(cmp.Or(available.Since, s.created()), patience) {
			return Verdict{Progressing, r.String()}
		}
		return Verdict{Degraded, r.String()}
	case progress.Reason == "NewReplicaSetAvailable" && updated == total:
		// The rollout ended, so what is lacking now was lost since, or is being added.
		if r.short() && total < r.desired {
			return Verdict{Progressing, r.String()}
		}
		if r.short() {
			return Verdict{Degraded, r.String()}
		}
	case progress.IsTrue() && (updated < r.desired || r.short()), 0 < updated && updated < total:
		return s.deploymentRollout(r, updated, total, progress)
	}
	return s.settled(r)
}

// deploymentRollout applies the deadline itself, in case the controller is down.
func (s *subject) deploymentRollout(r replicas, updated, total int64, progress snapshot.Condition) Verdict {
	const defaultDeadline = 600
	message := fmt.Sprintf("rolling out: %d/%d updated, %s", updated, r.desired, r)
	if total > updated {
		message += fmt.Sprintf(", %d old", total-updated)
	}
	if progress.Reason == "NewReplicaSetAvailable" {
		return Verdict{Progressing, message}
	}
	deadline := time.Duration(intOr(s.spec.Get("progressDeadlineSeconds"), defaultDeadline)) * time.Second
	return s.waiting(progress.Updated, deadline+blip, message)
}

func judgeReplicaSet(s *subject) Verdict {
	r := s.replicas("ready")
	if failure := s.conditions.Get("ReplicaFailure"); failure.IsTrue() && r.desired > 0 {
		return Verdict{Degraded, words.Joined(r.String(), failure.Explanation())}
	}
	if v, outdated := s.outdated(); outdated {
		return v
	}
	return s.settled(r)
}

func judgeStatefulSet(s *subject) Verdict {
	if v, outdated := s.outdated(); outdated {
		return v
	}
	r := s.replicas("ready")
	updated := s.status.Get("updatedReplicas").Int()
	toUpdate := r.desired - s.spec.Get("updateStrategy.rollingUpdate.partition").Int()
	newRevision := s.status.Get("updateRevision").Str != s.status.Get("currentRevision").Str
	if s.rollsOut() && newRevision && (updated < toUpdate || r.short() && toUpdate == r.desired) {
		return s.rolling(r, updated)
	}
	return s.settled(r)
}

func judgeDaemonSet(s *subject) Verdict {
	if v, outdated := s.outdated(); outdated {
		return v
	}
	r := replicas{
		desired: s.status.Get("desiredNumberScheduled").Int(),
		fit:     intOr(s.status.Get("numberAvailable"), s.status.Get("numberReady").Int()),
		fitness: "available",
	}
	// The server leaves out a count of zero, and so does a short manifest.
	updated := intOr(s.status.Get("updatedNumberScheduled"), r.desired)
	switch {
	case r.desired == 0:
		return Verdict{Healthy, "no node is meant to run it"}
	case s.rollsOut() && updated < s.status.Get("currentNumberScheduled").Int():
		return s.rolling(r, updated)
	}
	return s.settled(r)
}

// rollsOut reports whether the controller replaces old pods of its own accord.
func (s *subject) rollsOut() bool { return s.spec.Get("updateStrategy.type").Str != "OnDelete" }

func judgeJob(s *subject) Verdict {
	for _, name := range []string{"Failed", "FailureTarget"} {
		if c := s.conditions.Get(name); c.IsTrue() {
			return Verdict{Degraded, cmp.Or(c.Explanation(), "failed")}
		}
	}
	succeeded, failed := s.status.Get("succeeded").Int(), s.status.Get("failed").Int()
	switch {
	case s.conditions.Get("Complete").IsTrue() || s.conditions.Get("SuccessCriteriaMet").IsTrue() || s.status.Get("completionTime").Str != "":
		return Verdict{Healthy, "completed"}
	case s.spec.Get("suspend").Bool() || s.conditions.Get("Suspended").IsTrue():
		return Verdict{Suspended, "suspended"}
	case !s.hasStatus():
		return noStatus
	}
	return Progressing.because("%d active, %d succeeded, %d failed", s.status.Get("active").Int(), succeeded, failed)
}

func judgeCronJob(s *subject) Verdict {
	scheduled, succeeded := timeOf(s.status.Get("lastScheduleTime")), timeOf(s.status.Get("lastSuccessfulTime"))
	switch {
	case s.spec.Get("suspend").Bool():
		return Verdict{Suspended, "suspended"}
	case s.status.Get("active.#").Int() > 0:
		return Verdict{Healthy, "a Job is running"}
	case scheduled.IsZero():
		return Verdict{Healthy, "has not run yet"}
	case !succeeded.Before(scheduled):
		return Verdict{Healthy, "the last run succeeded"}
	case succeeded.IsZero() && s.APIVersion != "batch/v1":
		return Verdict{Healthy, "has run; this version of the API does not record how that went"}
	}
	return Degraded.because("the run of %s did not succeed", scheduled.UTC().Format(time.RFC3339))
}
