package pod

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
	"cmt/snapshot"
	"cmt/snapshot/words"
	"cmt/snapshot/workload"
)

func hasFailed(_ *triage.Pass, n *graph.Node) bool { return n.Pod.Phase == corev1.PodFailed }

// endOf returns when a pod was last heard of.
func endOf(o triage.Object) time.Time {
	latest := o.Created
	for _, condition := range o.Conditions() {
		latest = snapshot.MaxTime(latest, condition.Since)
	}
	return latest
}

// turnedOut is false for a pod that ran out of time, or whose node shut down in good order.
func turnedOut(o triage.Object) bool {
	return !slices.Contains([]string{"", "DeadlineExceeded", "Terminated", "Shutdown", "NodeShutdown"},
		o.FullPod().Status.Reason)
}

// eviction words the kubelet's reason to end a pod, or not to admit it.
func eviction(p *triage.Pass, o triage.Object) (cause, fix string) {
	reason, message := o.FullPod().Status.Reason, o.FullPod().Status.Message
	node, edit := facts.NodeOf(o.Node), facts.EditSpec(p, o.Node)
	rejected := fmt.Sprintf("a pod was rejected (%s) by %s", reason, node)
	switch {
	case reason == facts.Evicted && facts.ContainsAny(message, "exceeds the", "exceeded its"):
		return "a pod was evicted from " + node + " for writing more than its own limit",
			"Raise that limit, or have it write less: " + edit
	case reason == facts.Evicted && strings.Contains(message, "The node had condition"):
		return "a pod was evicted from " + node + " on arrival, as the node is under pressure",
			"Free what " + node + " is short of"
	case reason == facts.Evicted:
		return "a pod was evicted from " + node,
			"Make room on " + node + ", or have the pod request what it uses: " + edit
	case reason == "Preempting":
		return "a pod was preempted on " + node + " to make room for a critical one",
			"Leave room on " + node + " for its static and critical pods"
	case reason == "NodeAffinity" || strings.HasPrefix(reason, "PodOS"):
		return rejected + ", whose labels did not match it",
			"Compare the labels of " + node + " with the pod's selector. A kubelet that has just started may lack some"
	case strings.HasPrefix(reason, "OutOf"):
		return rejected + ", which had too little " + strings.TrimPrefix(reason, "OutOf") + " left",
			"Make room on " + node + ", and leave it to the scheduler to set nodeName"
	case reason == "UnexpectedAdmissionError" && strings.Contains(message, "device"):
		return rejected + ", which had no healthy device for it", "Check the device plugin's pod on " + node
	case reason == "TopologyAffinityError" || reason == "SMTAlignmentError":
		return rejected + ", which cannot align its CPUs, memory and devices",
			"Fit its requests to the kubelet's topology and CPU policies: " + edit
	case reason == "SysctlForbidden":
		return rejected + ", which does not allow one of its sysctls",
			"Add that to the kubelet's allowedUnsafeSysctls, or remove it: " + edit
	}
	return rejected, "Give " + node + " what the message names, or stop asking for it: " + edit
}

func podEvicted(p *triage.Pass, o triage.Object) []*triage.Observation {
	if !turnedOut(o) {
		return nil
	}
	status, last := o.FullPod().Status, "ended"
	if !o.Shows("status.conditions.lastTransitionTime") {
		last = "was created"
	}
	cause, fix := eviction(p, o)
	made := facts.ObservePod(p, o.Node, triage.Symptom, "%s", words.Joined(cause, phrase.Brief(status.Message))).
		WithEvidence(fmt.Sprintf("pod %s %s %s", o.Name, last, phrase.Ago(p.Clock, endOf(o)))).
		WithFix("%s. Then run %s.", fix, phrase.Kubectl("delete", o.Ref))
	var outcome workload.JobEnd
	if job := facts.JobOf(p, o.Node); job != nil {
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
	if !failedUnreported(p, o.Node) {
		return triage.Only(leftOver(p, o))
	}
	text, evidence := container.Failure(p, o)
	made := facts.ObservePod(p, o.Node, triage.Symptom, "%s", words.Joined("pod "+o.Name+" failed", text)).
		WithEvidence(evidence...).
		WithFix("Run it again once that is fixed, and remove this one: %s.", phrase.Kubectl("delete", o.Ref))
	if p.Beyond(endOf(o), facts.History) {
		made.Severity = triage.Info
	}
	return triage.Only(made)
}

// leftOver notes a failed pod that its controller replaces or reports on. There can be
// thousands, so their logs are not read.
func leftOver(p *triage.Pass, o triage.Object) *triage.Observation {
	if turnedOut(o) {
		return nil
	}
	made := facts.ObservePod(p, o.Node, triage.Symptom, "pod %s has failed and is left over: %s", o.Name,
		cmp.Or(container.Interruption(o), phrase.Brief(p.Health(o).Message))).
		WithFix("Remove it when its log is no longer needed: %s.", phrase.Kubectl("delete", o.Ref))
	made.Severity, made.Detail = triage.Info, "left over"
	made.Harms, made.Endangers = nil, []*graph.Node{o.Node}
	made.ReliesOn = facts.OfKind(p.Graph.Sources(o.Node, graph.Owns), snapshot.JobKind)
	return made
}
