package facts

import (
	"slices"
	"time"

	"cmt/analyze/graph"
	"cmt/analyze/triage"
	"cmt/snapshot"
	"cmt/snapshot/workload"
)

// PodOwners are the workloads that create pods themselves.
var PodOwners = Kinds(snapshot.ReplicaSetKind, snapshot.StatefulSetKind, snapshot.DaemonSetKind,
	snapshot.ReplicationControllerKind, snapshot.JobKind)

// RunsPods reports whether n is a Deployment, or creates pods itself.
func RunsPods(n *graph.Node) bool {
	return n.GroupKind() == snapshot.DeploymentKind || slices.Contains(PodOwners, n.GroupKind())
}

// HasRun tells a workload from a manifest, which says nothing of how it does.
func HasRun(w triage.Object) bool {
	return w.Get("status.*").Exists() || w.Partial() && !w.Omits("status")
}

// WithinDeadline reports whether a Deployment's rollout is provably young.
func WithinDeadline(p *triage.Pass, w triage.Object) bool {
	rollout := w.Rollout()
	if rollout.Type == "" {
		return p.Within(w.Created, rollout.Deadline)
	}
	return rollout.Active() && p.Within(rollout.Updated, min(rollout.Deadline, 24*time.Hour))
}

// Replicas counts a workload's pods. A Job wants one until it is idle.
func Replicas(w triage.Object) workload.Replicas {
	if w.GroupKind() != snapshot.JobKind {
		return w.Replicas()
	}
	r := workload.Replicas{Current: w.Get("status.active").Int()}
	if !w.JobIsIdle() {
		r.Desired = 1
	}
	return r
}

// PodsOf returns the pods that a workload owns at any depth, and have not finished.
func PodsOf(p *triage.Pass, w *graph.Node) []*graph.Node {
	return slices.DeleteFunc(AllPodsOf(p, w), func(n *graph.Node) bool { return n.Pod.Finished() })
}

// AllPodsOf is [PodsOf] with those that have finished.
func AllPodsOf(p *triage.Pass, w *graph.Node) []*graph.Node { return slices.Clone(ownedPods(p, w)) }

var ownedPods = triage.SharedBy(func(p *triage.Pass, w *graph.Node) (pods []*graph.Node) {
	// In a source that records no owners, a workload selects its pods.
	owns := func(e graph.Edge) bool { return e.Type == graph.Owns || e.Type == graph.Selects && RunsPods(e.From) }
	for edge := range p.Graph.Dependencies(w, owns) {
		if edge.To.Pod != nil {
			pods = append(pods, edge.To)
		}
	}
	return pods
})

// AppKinds are the workloads that users write to keep pods running.
var AppKinds = Kinds(snapshot.DeploymentKind, snapshot.StatefulSetKind, snapshot.DaemonSetKind)
