package triage

import (
	"strings"
	"sync"

	"github.com/tidwall/gjson"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"cmt/analyze/graph"
	"cmt/snapshot"
	"cmt/snapshot/workload"
)

// An Object is a node of the graph with its body.
type Object struct {
	*graph.Node
	snapshot.Object
	// FullPod is set where Node.Pod is, which has only what the index holds. It decodes the body when first called.
	FullPod func() *corev1.Pod

	// Several rules ask for these, and each means a pass over the body.
	spec, status gjson.Result
	replicas     *workload.Replicas
}

func newObject(n *graph.Node, body snapshot.Object) Object {
	o := Object{Node: n, Object: body}
	cursor := body.Skim()
	for key := range cursor.Members() {
		switch key {
		case "spec":
			o.spec = cursor.Value()
		case "status":
			o.status = cursor.Value()
		}
	}
	if n.Pod != nil {
		o.FullPod = sync.OnceValue(func() *corev1.Pod { return snapshot.Decode[corev1.Pod](body) })
	}
	if n.GroupKind().Group == appsv1.GroupName {
		o.replicas = new(o.Replicas())
	}
	return o
}

// Get is [snapshot.Object.Get].
func (o Object) Get(path string) gjson.Result {
	var within gjson.Result
	top, rest, nested := strings.Cut(path, ".")
	switch top {
	case "spec":
		within = o.spec
	case "status":
		within = o.status
	default:
		return o.Object.Get(path)
	}
	if nested {
		return within.Get(rest)
	}
	return within
}

// Conditions is [snapshot.Object.Conditions].
func (o Object) Conditions() snapshot.Conditions {
	return snapshot.ReadConditions(o.status.Get("conditions"))
}

// ReportsContainers reports whether a pod has the status of any, which spares decoding one that waits for a node.
func (o Object) ReportsContainers() bool {
	return o.status.Get("containerStatuses").Exists() || o.status.Get("initContainerStatuses").Exists()
}

// Replicas is [workload.ReplicasOf].
func (o Object) Replicas() workload.Replicas {
	if o.replicas != nil {
		return *o.replicas
	}
	return workload.ReplicasIn(o.GroupKind(), o.spec, o.status)
}

// JobIsIdle is [workload.JobIsIdle].
func (o Object) JobIsIdle() bool { return workload.JobIsIdleIn(o.spec, o.status) }

// Rollout is [workload.RolloutOf].
func (o Object) Rollout() workload.Rollout { return workload.RolloutIn(o.spec, o.Conditions()) }
