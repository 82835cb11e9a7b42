// Package pod has the rules for pods that are not scheduled or set up, or have failed.
package pod

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"

	"cmt/analyze/graph"
	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/snapshot"
)

// Rules returns the rules of this topic.
func Rules() []triage.Rule {
	pod := facts.Kinds(snapshot.PodKind)
	return []triage.Rule{
		{
			Name: "scheduling-gated", Kinds: pod, Wants: facts.Unscheduled, Check: schedulingGated,
			Description: "A pod is held back from the scheduler by a gate.",
		},
		{
			Name: "unschedulable", Kinds: pod, Wants: facts.Unscheduled, Check: unschedulable,
			Description: "A pod fits on no node. The evidence says why, and by how much, for each.",
		},
		{
			Name: poolAtLimitRule, Kinds: pod, Wants: meetsPoolLimit, Check: poolAtLimit,
			Description: "A pod waits for a node that Karpenter or the cluster autoscaler may not or cannot add.",
			Explains:    []string{"unschedulable"}, Explain: waitsForPool,
		},
		{
			Name: "volume-multi-attach", Kinds: pod, Wants: starting, Check: multiAttach,
			Description: "A pod waits for a ReadWriteOnce volume that a pod on another node holds.",
			Precedes:    []string{"pod-not-set-up"},
		},
		{
			Name: "pod-not-set-up", Kinds: pod, Wants: starting, Check: notSetUp,
			Description: "The kubelet cannot mount a pod's volumes or set up its network.",
		},
		{
			Name: "pod-evicted", Kinds: pod, Wants: hasFailed, Check: podEvicted,
			Description: "The kubelet evicted, preempted or rejected a pod. After an hour, that is only info.",
			Precedes:    []string{"pod-failed"},
		},
		{
			Name: "pod-failed", Kinds: pod, Wants: hasFailed, Check: podFailed,
			Description: "A pod has failed. That is only info after a day, or if its controller has moved on.",
		},
		{
			Name: "resolver-truncated", Kinds: facts.Kinds(snapshot.EventKind), CheckCluster: resolverTruncated,
			Description: "The kubelet leaves name servers or search domains out of pods' resolv.conf.",
		},
	}
}

// starting reports whether a pod has a working node, and no container there yet, or none since that rebooted.
func starting(p *triage.Pass, n *graph.Node) bool {
	pod := n.Pod
	isNew := pod.Phase == corev1.PodPending && facts.NotStarted(n)
	return facts.HasNode(n) && !pod.Terminating && (isNew || facts.AwaitsRestart(n)) && !facts.NodeIsDown(p, pod.Node)
}

func isGated(o triage.Object) bool {
	status, _ := o.Column("STATUS")
	return o.Get("spec.schedulingGates.0").Exists() || status == corev1.PodReasonSchedulingGated
}

func schedulingGated(p *triage.Pass, o triage.Object) []*triage.Observation {
	gates := facts.Texts(o.Get("spec.schedulingGates.#.name"))
	if !isGated(o) {
		return nil
	}
	gate := "the scheduling gate " + phrase.Some(gates)
	if len(gates) == 0 {
		gate = "a scheduling gate"
	}
	return triage.Only(facts.ObservePod(p, o.Node, triage.Cause, "held by %s", gate).
		WithEvidence(fmt.Sprintf("pod %s was created %s", o.Name, phrase.Ago(p.Clock, o.Created))).
		WithFix("See why the controller that owns the gate has not lifted it, or remove the gate from the pod."))
}
