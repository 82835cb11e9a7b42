package triage

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"cmt/analyze/graph"
	"cmt/analyze/health"
	"cmt/snapshot"
)

const evicted = "Evicted"

func podRules() []Rule {
	pod := kinds(snapshot.PodKind)
	return []Rule{
		{
			Name: "scheduling-gated", Kinds: pod, wants: unscheduled, check: schedulingGated,
			Description: "A pod is held back from the scheduler by a gate.",
		},
		{
			Name: "unschedulable", Kinds: pod, wants: unscheduled, check: unschedulable,
			Description: "A pod fits on no node. The evidence says why, and by how much, for each.",
		},
		{
			Name: "volume-multi-attach", Kinds: pod, wants: starting, check: multiAttach,
			Description: "A pod waits for a ReadWriteOnce volume that a pod on another node holds.",
		},
		{
			Name: "pod-not-set-up", Kinds: pod, wants: starting, check: notSetUp,
			Description: "The kubelet cannot mount a pod's volumes or set up its network.",
		},
		{
			Name: "pod-evicted", Kinds: pod, check: podEvicted,
			wants:       func(_ *cluster, n *graph.Node) bool { return n.Pod.Phase == corev1.PodFailed },
			Description: "The kubelet evicted or rejected a pod. After an hour, that is history and only info.",
		},
		{
			Name: "pod-failed", Kinds: pod, check: podFailed,
			wants:       func(_ *cluster, n *graph.Node) bool { return n.Pod.Phase == corev1.PodFailed && len(n.Owners) == 0 },
			Description: "A pod that no controller will replace has failed.",
		},
	}
}

func unscheduled(_ *cluster, n *graph.Node) bool {
	return n.Pod.Node == "" && n.Pod.Phase == corev1.PodPending && !n.Pod.Terminating
}

// starting reports whether a pod has a working node, and no container there yet.
func starting(c *cluster, n *graph.Node) bool {
	p := n.Pod
	return p.Node != "" && p.Phase == corev1.PodPending && !p.Terminating && !c.nodeIsDown(p.Node) &&
		(p.Status == "ContainerCreating" || p.Status == string(corev1.PodPending) || strings.HasPrefix(p.Status, "Init:0/"))
}

func schedulingGated(c *cluster, o object) []*observation {
	gates := texts(o.Get("spec.schedulingGates.#.name"))
	if len(gates) == 0 {
		return nil
	}
	return only(c.observePod(o.Node, cause, "held by the scheduling gate %s", some(gates)).
		withEvidence(fmt.Sprintf("pod %s was created %s", o.Name, c.ago(o.Created))).
		withFix("See why the controller that owns the gate has not lifted it, or remove the gate from the pod."))
}

func multiAttach(c *cluster, o object) []*observation {
	for _, claim := range c.targets(o.Node, graph.Mounts) {
		if claim.GroupKind() != claimKind {
			continue
		}
		modes := texts(c.read(claim).Get("spec.accessModes"))
		if !slices.Equal(modes, []string{string(corev1.ReadWriteOnce)}) || c.unattached(claim) {
			continue
		}
		for _, holder := range c.sources(claim, graph.Mounts) {
			if p := holder.Pod; p == nil || p.Node == "" || p.Node == o.Pod.Node || p.Phase != corev1.PodRunning {
				continue
			}
			made := c.observePod(o.Node, symptom, "Multi-Attach: claim %s is ReadWriteOnce and in use on node %s by pod %s, so it cannot be attached on %s",
				claim.Name, holder.Pod.Node, holder.Name, o.Pod.Node).withEvidence(c.events(*o.Entry, "FailedAttachVolume", "FailedMount")...).
				withFix("Stop the other pod, or keep both on one node. A Deployment with such a volume needs the Recreate strategy.")
			if made.subject, made.after = claim.Ref, []*graph.Node{holder}; holder.Pod.Terminating && !c.nodeIsDown(holder.Pod.Node) {
				made.role = transient
			}
			return only(made)
		}
	}
	return nil
}

// unattached reports whether a claim's volume is of a sort that any number of
// nodes can mount, whatever its access mode says.
func (c *cluster) unattached(claim *graph.Node) bool {
	return slices.ContainsFunc(c.targets(claim, graph.BoundTo), func(volume *graph.Node) bool {
		return c.read(volume).Get("spec.nfs").Exists()
	})
}

func notSetUp(c *cluster, o object) []*observation {
	reasons := []string{"FailedAttachVolume", "FailedMount", "FailedMapVolume", "FailedCreatePodSandBox", "NetworkNotReady"}
	warnings := c.warnings(*o.Entry, reasons...)
	if len(warnings) == 0 {
		return nil
	}
	// "Unable to attach or mount volumes: timed out" follows the warning that says why.
	w := warnings[max(0, slices.IndexFunc(warnings, func(w warning) bool { return !strings.HasPrefix(w.Message, "Unable to ") }))]
	made := c.observePod(o.Node, symptom, "%s", joined(w.Reason, brief(w.Message))).withEvidence(c.events(*o.Entry, reasons...)...).
		withFix("Mend what the message names. The kubelet's log on node %s has more.", o.Pod.Node)
	if made.corroboration = made.evidence; c.within(o.Created, grace) {
		made.role = transient
	}
	return only(blameLacking(made, w.Message))
}

// endOf returns when a pod was last heard of.
func endOf(o object) time.Time {
	latest := o.Created
	for _, condition := range health.ConditionsOf(o.Object) {
		if condition.Since.After(latest) {
			latest = condition.Since
		}
	}
	return latest
}

func podEvicted(c *cluster, o object) []*observation {
	status := o.pod.Status
	// A pod that ran out of time, or whose node shut down in good order, was not turned out.
	if slices.Contains([]string{"", "DeadlineExceeded", "Terminated", "Shutdown", "NodeShutdown"}, status.Reason) {
		return nil
	}
	verb := "was evicted from"
	if status.Reason != evicted {
		verb = "was rejected (" + status.Reason + ") by"
	}
	made := c.observePod(o.Node, symptom, "%s", joined(fmt.Sprintf("a pod %s node %s", verb, o.Pod.Node), brief(status.Message))).
		withEvidence(fmt.Sprintf("pod %s ended %s", o.Name, c.ago(endOf(o)))).
		withFix("Give the pod requests and limits that match what it uses, or make room on the node. Then delete the failed pods.")
	if len(o.Owners) > 0 {
		// Its controller has moved on, and whatever ails that now is another matter.
		made.harms, made.endangers = nil, made.harms
		if c.beyond(endOf(o), time.Hour) {
			made.severity = Info
		}
	}
	return only(made)
}

// failure says why a finished pod failed.
func (c *cluster) failure(o object) (text string, evidence []string) {
	for _, k := range containersOf(o) {
		if end := k.State.Terminated; end != nil && end.ExitCode != 0 && k.role != "sidecar" {
			text, log := c.exitOf(k, *end)
			return text, append([]string{c.deathEvidence(k, *end)}, log...)
		}
	}
	return joined(o.pod.Status.Reason, brief(o.pod.Status.Message)), nil
}

func podFailed(c *cluster, o object) []*observation {
	text, evidence := c.failure(o)
	made := c.observePod(o.Node, symptom, "%s", joined("pod "+o.Name+" failed", text)).withEvidence(evidence...).
		withFix("Mend what made it fail and run it again, or delete it.")
	if c.beyond(endOf(o), 24*time.Hour) {
		made.severity = Info
	}
	return only(made)
}

// podNotReady is what is left to say of a failing pod when no rule knows more.
func podNotReady(c *cluster, o object) []*observation {
	verdict := c.opts.Judge.Of(o.Object)
	made := c.observePod(o.Node, symptom, "pod %s: %s", o.Name, brief(cmp.Or(verdict.Message, o.Pod.Status))).
		withEvidence(c.events(*o.Entry)...).withFix("No cause shows in the snapshot. Read the pod's events, and the kubelet's log on its node.")
	if verdict.Health != health.Degraded || c.inYoungRollout(o.Node) {
		made.role = transient
	}
	made.severity = c.severityOfPod(o.Node)
	return only(made)
}

// strandedPods observes, without reading them, the pods that are unready
// because their node is down.
func strandedPods(c *cluster, node object) []*observation {
	var made []*observation
	for _, n := range c.sources(node.Node, graph.RunsOn) {
		if n.Pod != nil && !n.Pod.Finished() {
			o := c.observePod(n, transient, "its node is down")
			o.harms, o.endangers, o.severity = []*graph.Node{n}, nil, c.severityOfPod(n)
			made = append(made, o)
		}
	}
	return made
}

// severityOfPod is critical for a failing pod that is all there is of its
// service, unless its workload is in the snapshot to say so itself.
func (c *cluster) severityOfPod(n *graph.Node) Severity {
	workload := c.graph.Find(c.workloads.Of(*n.Entry))
	owners := c.sources(n, graph.Owns)
	switch {
	case workload != nil && workload != n && slices.Contains(longRunning, workload.GroupKind()) && workload.Presence == graph.Present:
		return Warning
	case len(owners) > 0 && owners[0].GroupKind() == snapshot.JobKind:
		return Warning
	case len(owners) > 0 && owners[0].GroupKind() != snapshot.NodeKind && slices.ContainsFunc(c.podsOf(owners[0]), isReady):
		return Warning
	}
	return Critical
}

func isReady(n *graph.Node) bool {
	return n.Pod != nil && !n.Pod.Failing && !n.Pod.Finished() && !n.Pod.Terminating
}
