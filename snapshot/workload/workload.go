// Package workload derives the facts of a single object that runs pods, or that
// guards them as a PodDisruptionBudget does.
package workload

import (
	"cmp"
	"time"

	"github.com/tidwall/gjson"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/snapshot"
)

// TemplatePath returns where objects of a kind keep their pod template.
func TemplatePath(kind string) string {
	switch kind {
	case snapshot.CronJobKind.Kind:
		return "spec.jobTemplate.spec.template"
	case snapshot.ControllerRevisionKind.Kind:
		return "data.spec.template"
	case snapshot.PodTemplateKind.Kind:
		return "template"
	}
	return "spec.template"
}

// Template returns the template from which an object makes pods, if it has one.
func Template(o snapshot.Object) gjson.Result { return o.Get(TemplatePath(o.Kind)) }

// Replicas is how many pods a workload wants and has.
type Replicas struct {
	Desired, Current, Updated, Ready, Available int64
}

// ReplicasOf counts the pods of a DaemonSet, or of any kind with spec.replicas.
func ReplicasOf(o snapshot.Object) Replicas {
	return ReplicasIn(o.GroupKind(), o.Get("spec"), o.Get("status"))
}

// ReplicasIn is [ReplicasOf] for a caller that has taken the object apart.
func ReplicasIn(kind schema.GroupKind, spec, status gjson.Result) Replicas {
	if kind == snapshot.DaemonSetKind {
		desired := status.Get("desiredNumberScheduled").Int()
		ready := status.Get("numberReady").Int()
		// The server leaves out a count of zero, and so does a short manifest.
		return Replicas{
			Desired:   desired,
			Current:   status.Get("currentNumberScheduled").Int(),
			Updated:   intOr(status.Get("updatedNumberScheduled"), desired),
			Ready:     ready,
			Available: intOr(status.Get("numberAvailable"), ready),
		}
	}
	available := status.Get("availableReplicas").Int()
	return Replicas{
		Desired: intOr(spec.Get("replicas"), 1),
		Current: status.Get("replicas").Int(),
		Updated: status.Get("updatedReplicas").Int(),
		// The oldest servers count only the available.
		Ready:     max(status.Get("readyReplicas").Int(), available),
		Available: available,
	}
}

func intOr(v gjson.Result, absent int64) int64 {
	if v.Type == gjson.Null {
		return absent
	}
	return v.Int()
}

// A Rollout is how far a Deployment's controller says that it has come.
type Rollout struct {
	// Condition is the one of type Progressing, or the zero Condition.
	snapshot.Condition
	// Deadline is how long the rollout may go without progress, from Updated.
	Deadline time.Duration
}

// RolloutOf reads the rollout of a Deployment.
func RolloutOf(o snapshot.Object) Rollout { return RolloutIn(o.Get("spec"), o.Conditions()) }

// RolloutIn is [RolloutOf] for a caller that has taken the object apart.
func RolloutIn(spec gjson.Result, conditions snapshot.Conditions) Rollout {
	const defaultDeadline = 600
	seconds := cmp.Or(spec.Get("progressDeadlineSeconds").Int(), defaultDeadline)
	return Rollout{Condition: conditions.Get("Progressing"), Deadline: time.Duration(seconds) * time.Second}
}

// Complete reports whether the last rollout came to its end.
func (r Rollout) Complete() bool { return r.Reason == "NewReplicaSetAvailable" }

// Active reports whether a rollout is under way.
func (r Rollout) Active() bool { return r.IsTrue() && !r.Complete() }

// TimedOut reports whether the controller has found the deadline passed.
func (r Rollout) TimedOut() bool { return r.Reason == "ProgressDeadlineExceeded" }
