package workload

import (
	"github.com/tidwall/gjson"

	"cmt/snapshot"
)

// A JobEnd says whether and how a Job has ended. That is settled once its
// controller has decided, even while its last pods are being stopped.
type JobEnd struct {
	// Failure is the condition that says why it failed, or the zero Condition.
	Failure   snapshot.Condition
	Succeeded bool
}

// JobEndOf reads how a Job has ended.
func JobEndOf(o snapshot.Object) JobEnd { return JobEndIn(o.Get("status"), o.Conditions()) }

// JobEndIn is [JobEndOf] for a caller that has taken the object apart.
func JobEndIn(status gjson.Result, conditions snapshot.Conditions) JobEnd {
	for _, name := range []string{"Failed", "FailureTarget"} {
		if c := conditions.Get(name); c.IsTrue() {
			return JobEnd{Failure: c}
		}
	}
	complete := conditions.Get("Complete").IsTrue() || conditions.Get("SuccessCriteriaMet").IsTrue()
	return JobEnd{Succeeded: complete || status.Get("completionTime").Str != ""}
}

// Failed reports whether the Job has been given up.
func (e JobEnd) Failed() bool { return e.Failure.IsTrue() }

// Ended reports whether the Job has failed or succeeded.
func (e JobEnd) Ended() bool { return e.Succeeded || e.Failed() }

// JobIsIdle reports whether a Job starts no pods: it has ended, or is held back.
func JobIsIdle(o snapshot.Object) bool { return JobIsIdleIn(o.Get("spec"), o.Get("status")) }

// JobIsIdleIn is [JobIsIdle] for a caller that has taken the object apart.
func JobIsIdleIn(spec, status gjson.Result) bool {
	return status.Get("completionTime").Str != "" || spec.Get("suspend").Bool() ||
		spec.Get("parallelism").Raw == "0" || JobEndIn(status, snapshot.ReadConditions(status.Get("conditions"))).Ended()
}
