package container

import (
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"cmt/analyze/graph"
	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/snapshot"
	"cmt/snapshot/event"
	"cmt/snapshot/words"
)

// memoryLimit returns the limit in force, which is not that of the spec until a resize has been made.
func (k container) memoryLimit() (limit resource.Quantity, set bool) {
	resources := k.spec.Resources
	if k.Resources != nil && k.of.Pod.Resizing {
		resources = *k.Resources
	}
	limit, set = resources.Limits[corev1.ResourceMemory]
	return limit, set
}

// starvedAtStart reports whether a runtime's error says that there was too little memory to start a process.
func starvedAtStart(k container, message string) bool {
	// With less than this, runc is often killed before it can tell why.
	const least = 12 << 20
	limit, set := k.memoryLimit()
	return facts.ContainsAny(message, "OOM-killed", "memory limit too low", "too low; should be at least",
		"Minimum memory limit allowed", "unable to set memory limit") ||
		set && limit.Value() < least && facts.ContainsAny(message, "OCI runtime", "runc ", "shim task") &&
			!facts.ContainsAny(message, "exec: ", "mount")
}

func ranOutOfMemory(k container, end corev1.ContainerStateTerminated) bool {
	return end.Reason == reasonOOMKilled || starvedAtStart(k, end.Message)
}

func outOfMemory(p *triage.Pass, k container, end corev1.ContainerStateTerminated) diagnosis {
	d := diagnose("", "Raise the limit, or find what needs the memory: %s.",
		k.set(p, "resources", "-c", k.Name, "--limits=memory=SIZE"))
	switch limit, set := k.memoryLimit(); {
	case end.Reason != reasonOOMKilled:
		d.cause = fmt.Sprintf("%s is OOMKilled as it starts%s", k, withRestarts(k))
		if set {
			d.cause += fmt.Sprintf(": its memory limit of %s is too low", &limit)
		}
		d.cause = words.Joined(d.cause, runtimeError(end.Message))
	case set:
		d.cause = fmt.Sprintf("%s is OOMKilled at its memory limit of %s%s", k, &limit, withRestarts(k))
	case k.of.Omits("spec.containers.resources.limits") || !k.named():
		d.cause = fmt.Sprintf("%s is OOMKilled%s", k, withRestarts(k))
	case k.of.FullPod().Spec.Resources != nil && !k.of.FullPod().Spec.Resources.Limits.Memory().IsZero():
		d = diagnose(fmt.Sprintf("%s is OOMKilled at its pod's memory limit of %s%s", k,
			k.of.FullPod().Spec.Resources.Limits.Memory(), withRestarts(k)), "Raise the pod's limit: %s.", k.edit(p))
	default:
		d = diagnose(fmt.Sprintf("%s is OOMKilled%s; it has no memory limit, so its node's memory ran out", k,
			withRestarts(k)), "Request the memory that it uses: %s.",
			k.set(p, "resources", "-c", k.Name, "--requests=memory=SIZE"))
	}
	if resize, stuck := stuckResize(p, k.of); stuck {
		d.fix = resize.fix
	}
	return d
}

func oomKilled(p *triage.Pass, k container) *triage.Observation {
	if end, dying := lastTermination(p, k); dying && ranOutOfMemory(k, end) {
		return k.observe(p, triage.Cause, outOfMemory(p, k, end)).
			WithEvidence(terminationEvidence(p, k, end)).
			WithEvidence(readLog(p, k, k.State.Terminated == nil).evidence...)
	}
	if waiting := k.waiting(); starvedAtStart(k, waiting.Message) {
		return k.observe(p, triage.Cause, outOfMemory(p, k, corev1.ContainerStateTerminated{Message: waiting.Message})).
			WithEvidence(k.evidence())
	}
	if k.waiting().Reason != "ContainerCreating" && k.waiting().Reason != "PodInitializing" || IsSetUp(k.of) {
		return nil
	}
	// The sandbox lives within the sum of the containers' limits.
	warnings := k.warnings(p, p.Now, "FailedCreatePodSandBox")
	at := slices.IndexFunc(warnings, func(w event.Facts) bool { return starvedAtStart(k, w.Message) })
	if at < 0 {
		return nil
	}
	end := corev1.ContainerStateTerminated{Message: warnings[at].Message}
	return k.observe(p, triage.Cause, outOfMemory(p, k, end)).
		WithEvidence(phrase.Warnings(p.Clock, warnings[at:at+1])...)
}

func resizing(_ *triage.Pass, n *graph.Node) bool {
	return n.Pod.Resizing && !n.Pod.Retired()
}

// stuckResize says why a pod's resize in place is not made, unless it may be on its way.
func stuckResize(p *triage.Pass, o triage.Object) (d diagnosis, stuck bool) {
	if !o.Pod.Resizing {
		return d, false
	}
	const patience = 5 * time.Minute
	pending := o.Conditions().Get(string(corev1.PodResizePending))
	begun := o.Conditions().Get(string(corev1.PodResizeInProgress))
	explain := func(c snapshot.Condition, cause, fix string) diagnosis {
		return diagnose(words.Joined(cause, phrase.Brief(c.Message)), "%s: %s --subresource resize.",
			fix, phrase.Kubectl("edit", o.Ref))
	}
	switch node := facts.NodeOf(o.Node); {
	case pending.IsTrue() && pending.Reason == corev1.PodReasonInfeasible:
		return explain(pending, "the pod's resize is Infeasible on "+node+", and was never applied",
			"Replace the pod on a node that allows it, or ask for less"), true
	case pending.IsTrue() && p.Beyond(pending.Since, patience):
		return explain(pending, "the pod's resize is Deferred until "+node+" has room",
			"Move other pods off "+node+", or ask for less"), true
	case begun.IsTrue() && begun.Reason == corev1.PodReasonError && !facts.InGrace(p, begun.Since):
		return explain(begun, "the kubelet fails to apply the pod's resize",
			"Replace the pod, or take the resize back"), true
	}
	return d, false
}

func resizeFailed(p *triage.Pass, o triage.Object) []*triage.Observation {
	d, stuck := stuckResize(p, o)
	if !stuck {
		return nil
	}
	made := facts.ObservePod(p, o.Node, triage.Symptom, "%s", d.cause).WithFix("%s", d.fix)
	// The pod runs on with what it had.
	made.Harms, made.Endangers = nil, []*graph.Node{o.Node}
	made.Foreseen, made.Mention = true, d.cause
	return triage.Only(made)
}
