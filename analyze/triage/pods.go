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
			Name: "pod-failed", Kinds: pod, wants: failedAlone, check: podFailed,
			Description: "A pod has failed, and no controller in the snapshot speaks for it. After a day, that is only info.",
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

// endOf returns when a pod was last heard of.
func endOf(o object) time.Time {
	latest := o.Created
	for _, condition := range o.conditions() {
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
	var outcome snapshot.Conditions
	for _, owner := range c.sources(o.Node, graph.Owns) {
		if owner.GroupKind() == snapshot.JobKind {
			outcome = c.read(owner).conditions()
		}
	}
	if len(o.Owners) > 0 && !outcome.Get("Failed").IsTrue() {
		// Its controller has moved on, and whatever ails that now is another matter.
		made.harms, made.endangers = nil, made.harms
	}
	if len(o.Owners) > 0 && (c.beyond(endOf(o), time.Hour) || outcome.Get("Complete").IsTrue()) {
		made.severity = Info
	}
	if made.mention = "it has evicted pods"; status.Reason != evicted {
		made.mention = ""
	}
	return only(made)
}

// failedAlone passes over the failed pods that a controller replaces or reports on.
func failedAlone(c *cluster, n *graph.Node) bool {
	if n.Pod.Phase != corev1.PodFailed || len(n.Owners) == 0 && c.outdone(n) {
		return false
	}
	return !slices.ContainsFunc(c.sources(n, graph.Owns), func(owner *graph.Node) bool {
		if owner.GroupKind() == snapshot.JobKind && owner.Presence == graph.NotCaptured {
			return c.outdone(n)
		}
		return owner.Pod == nil
	})
}

// outdone reports whether a later pod of the same workload has done better than a failed one.
func (c *cluster) outdone(failed *graph.Node) bool {
	latest := memo(c, "unfailed in "+failed.Namespace, func() map[snapshot.Ref]time.Time {
		latest := map[snapshot.Ref]time.Time{}
		for _, n := range c.in(snapshot.PodKind, failed.Namespace) {
			if w := c.workloadOf(n); !n.Pod.Failing && !n.Created.Before(latest[w]) {
				latest[w] = n.Created
			}
		}
		return latest
	})
	created, found := latest[c.workloadOf(failed)]
	return found && !created.Before(failed.Created)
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
	if verdict.Health != health.Degraded || c.inYoungRollout(o.Node) || o.Pod.Node == "" && c.inGrace(o.Created) {
		made.role = transient
	}
	made.severity = c.severityOfPod(o.Node)
	if gates := unmetGates(o); len(gates) > 0 && o.Pod.Phase == corev1.PodRunning && o.Pod.ReadyContainers == o.Pod.Containers {
		made.message = "its containers are ready, but the readiness gate " + some(gates) + " is not met"
		made.withFix("See why the controller that owns the gate has not set that condition of the pod to True.")
	}
	if isStranded(o.Node) && c.lacksNode(o.Pod.Node) {
		made.role, made.subject = symptom, snapshot.Ref{APIVersion: "v1", Kind: snapshot.NodeKind.Kind, Name: o.Pod.Node}
		made.message = fmt.Sprintf("node %s seems to have stopped reporting: its pods are marked not ready, though every container last was ready", o.Pod.Node)
		made.withFix("Check the node, which this snapshot lacks.")
	}
	return only(made)
}

// lacksNode reports whether a node may exist, and is not in the snapshot.
func (c *cluster) lacksNode(name string) bool {
	_, present := c.readiness()[name]
	return !present && !c.covered(snapshot.NodeKind, "")
}

func unmetGates(pod object) []string {
	return slices.DeleteFunc(texts(pod.Get("spec.readinessGates.#.conditionType")), func(gate string) bool { return pod.conditions().Get(gate).IsTrue() })
}

// isStranded recognises the node controller's mark on the pods of a silent node.
func isStranded(n *graph.Node) bool {
	p := n.Pod
	return p.Failing && p.Node != "" && p.Phase == corev1.PodRunning && p.Containers > 0 && p.ReadyContainers == p.Containers && p.ReadyGates == p.Gates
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
	workload := c.graph.Find(c.workloadOf(n))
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

// serves reports whether n is a pod that can answer requests.
func (c *cluster) serves(n *graph.Node) bool { return isReady(n) && !c.nodeIsDown(n.Pod.Node) }

func isReady(n *graph.Node) bool {
	return n.Pod != nil && !n.Pod.Failing && !n.Pod.Finished() && !n.Pod.Terminating
}
