// Package pod has the rules for pods that are not scheduled or set up, or have failed.
package pod

import (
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
	"cmt/snapshot"
	"cmt/snapshot/words"
	"cmt/snapshot/workload"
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
			Name: "pod-evicted", Kinds: pod, Check: podEvicted,
			Wants:       func(_ *triage.Pass, n *graph.Node) bool { return n.Pod.Phase == corev1.PodFailed },
			Description: "The kubelet evicted or rejected a pod. After an hour, that is history and only info.",
			Precedes:    []string{"pod-failed"},
		},
		{
			Name: "pod-failed", Kinds: pod, Wants: failedUnreported, Check: podFailed,
			Description: "A pod has failed, and no controller in the snapshot speaks for it. After a day, that " +
				"is only info.",
		},
	}
}

// starting reports whether a pod has a working node, and no container there yet.
func starting(p *triage.Pass, n *graph.Node) bool {
	pod := n.Pod
	return facts.HasNode(n) && pod.Phase == corev1.PodPending && !pod.Terminating && !facts.NodeIsDown(p, pod.Node) &&
		(pod.Status == "ContainerCreating" || pod.Status == string(corev1.PodPending) ||
			strings.HasPrefix(pod.Status, "Init:0/"))
}

func isGated(o triage.Object) bool {
	status, _ := o.Column("STATUS")
	return len(o.FullPod.Spec.SchedulingGates) > 0 || status == corev1.PodReasonSchedulingGated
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

// endOf returns when a pod was last heard of.
func endOf(o triage.Object) time.Time {
	latest := o.Created
	for _, condition := range o.Conditions() {
		if condition.Since.After(latest) {
			latest = condition.Since
		}
	}
	return latest
}

func podEvicted(p *triage.Pass, o triage.Object) []*triage.Observation {
	status := o.FullPod.Status
	// A pod that ran out of time, or whose node shut down in good order, was not turned out.
	if slices.Contains([]string{"", "DeadlineExceeded", "Terminated", "Shutdown", "NodeShutdown"}, status.Reason) {
		return nil
	}
	verb, last := "was evicted from", "ended"
	if !o.Shows("status.conditions.lastTransitionTime") {
		last = "was created"
	}
	if status.Reason != facts.Evicted {
		verb = "was rejected (" + status.Reason + ") by"
	}
	made := facts.ObservePod(p, o.Node, triage.Symptom, "%s",
		words.Joined(fmt.Sprintf("a pod %s %s", verb, facts.NodeOf(o.Node)), phrase.Brief(status.Message))).
		WithEvidence(fmt.Sprintf("pod %s %s %s", o.Name, last, phrase.Ago(p.Clock, endOf(o)))).
		WithFix("Give the pod requests and limits that match what it uses, or make room on the node. Then " +
			"delete the failed pods.")
	var outcome workload.JobEnd
	for _, job := range facts.OfKind(p.Graph.Sources(o.Node, graph.Owns), snapshot.JobKind) {
		outcome = workload.JobEndOf(p.Read(job).Object)
	}
	if len(o.Owners) > 0 && !outcome.Failed() {
		// Its controller has moved on, and whatever ails that now is another matter.
		made.Harms, made.Endangers = nil, made.Harms
	}
	if len(o.Owners) > 0 && (p.Beyond(endOf(o), time.Hour) || outcome.Succeeded) {
		made.Severity = triage.Info
	}
	if status.Reason == facts.Evicted {
		made.Mention = "it has evicted pods"
	}
	return triage.Only(made)
}

// failedUnreported passes over the failed pods that a controller replaces or reports on.
func failedUnreported(p *triage.Pass, n *graph.Node) bool {
	if n.Pod.Phase != corev1.PodFailed || len(n.Owners) == 0 && superseded(p, n) {
		return false
	}
	return !slices.ContainsFunc(p.Graph.Sources(n, graph.Owns), func(owner *graph.Node) bool {
		if owner.GroupKind() == snapshot.JobKind && owner.Presence == graph.NotCaptured {
			return superseded(p, n)
		}
		return owner.Pod == nil
	})
}

// superseded reports whether a later pod of the same workload has done better than a failed one.
func superseded(p *triage.Pass, failed *graph.Node) bool {
	created, found := latestUnfailed(p, failed.Namespace)[facts.WorkloadOf(p, failed)]
	return found && !created.Before(failed.Created)
}

// latestUnfailed holds, for the workloads of a namespace, when their last pod that is not failing was created.
var latestUnfailed = triage.SharedBy(func(p *triage.Pass, namespace string) map[snapshot.Ref]time.Time {
	latest := map[snapshot.Ref]time.Time{}
	for _, n := range p.ListIn(snapshot.PodKind, namespace).Items {
		if w := facts.WorkloadOf(p, n); !n.Pod.Failing && !n.Created.Before(latest[w]) {
			latest[w] = n.Created
		}
	}
	return latest
})

func podFailed(p *triage.Pass, o triage.Object) []*triage.Observation {
	text, evidence := container.Failure(p, o)
	made := facts.ObservePod(p, o.Node, triage.Symptom, "%s", words.Joined("pod "+o.Name+" failed", text)).
		WithEvidence(evidence...).
		WithFix("Fix what made it fail and run it again, or delete it.")
	if p.Beyond(endOf(o), facts.History) {
		made.Severity = triage.Info
	}
	return triage.Only(made)
}
