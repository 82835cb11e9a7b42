package fallback

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"cmt/analyze/graph"
	"cmt/analyze/health"
	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/analyze/triage/rules/container"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/snapshot"
	"cmt/snapshot/pod"
	"cmt/snapshot/words"
)

// podNotReady is what is left to say of a failing pod when no rule knows more.
func podNotReady(p *triage.Pass, o triage.Object) []*triage.Observation {
	verdict := p.Health(o)
	made := facts.ObservePod(p, o.Node, triage.Symptom, "pod %s: %s", o.Name,
		phrase.Brief(cmp.Or(verdict.Message, o.Pod.Status))).
		WithEvidence(facts.Events(p, o.Node)...).
		WithFix("No cause shows in the snapshot. Run %s, and read the kubelet's log on %s.", describe(o.Ref),
			facts.NodeOf(o.Node))
	if verdict.Health != health.Degraded || inYoungRollout(p, o.Node) || facts.StartsBesideOthers(p, o.Node) ||
		facts.NodeIsComing(p, o.Node) || !facts.HasNode(o.Node) && facts.InGrace(p, o.Created) {
		made.Role = triage.Transient
	}
	made.Severity = facts.SeverityOfPod(p, o.Node)
	if pod.OnlyListed(o.Object) {
		made.WithFix("The text shows only its row in a table. Run %s, and read its log.", describe(o.Ref))
	}
	lost := func(k corev1.ContainerStatus) bool { return facts.LostWithNode(k.State.Terminated) }
	if o.ReportsContainers() && slices.ContainsFunc(o.FullPod().Status.ContainerStatuses, lost) {
		made.Message = fmt.Sprintf("pod %s has not started again since %s rebooted", o.Name, facts.NodeOf(o.Node))
	}
	gates := unmetGates(o)
	if len(gates) > 0 && o.Pod.Phase == corev1.PodRunning && o.Pod.ReadyContainers == o.Pod.Containers {
		explainGates(made, o, gates)
	}
	if _, node := p.Find(snapshot.NodeKind, "", o.Pod.Node); node == graph.NotCaptured && facts.MarkedNotReady(o.Node) {
		made.Role = triage.Symptom
		made.Subject = facts.NodeRef(o.Pod.Node)
		made.Message = fmt.Sprintf("node %s seems to have stopped reporting: its pods are marked not ready, "+
			"though every container last was ready", o.Pod.Node)
		made.WithFix("Check the node, which this snapshot lacks: %s.", describe(made.Subject))
	}
	return withHoldup(p, o, made, verdict)
}

// withHoldup says which container keeps a pod from being ready, if one does without failing.
// Where that is no fault, it is a note beside the transient, which goes on excusing the pod's Service.
func withHoldup(p *triage.Pass, o triage.Object, made *triage.Observation, v health.Verdict) []*triage.Observation {
	held := container.Holdup(p, o)
	switch {
	case held == nil:
		return triage.Only(made)
	case held.Severity == triage.Info && made.Role == triage.Transient && v.Health != health.Degraded:
		held.Harms = nil
		held.ReliesOn = p.Graph.Sources(o.Node, graph.Owns)
		return []*triage.Observation{made, held}
	}
	held.Severity = made.Severity
	return triage.Only(held)
}

func explainGates(made *triage.Observation, o triage.Object, gates []string) {
	made.Message = "its containers are ready, but the readiness gate " + phrase.Some(gates) + " is not met"
	condition := o.Conditions().Get(gates[0])
	if condition.Status == "" || condition.Status == "<none>" {
		made.Message += ": no controller has set it"
		made.WithFix("See that the controller which owns %s runs, and still knows of this pod. A gate that is "+
			"left over goes when the pod is made anew: %s.", gates[0], phrase.Kubectl("delete", o.Ref))
		return
	}
	made.Message = words.Joined(made.Message, phrase.Brief(condition.Explanation()))
	made.WithFix("Read in the log of the controller that owns %s why it holds the pod back.", gates[0])
}

func unmetGates(o triage.Object) []string {
	return slices.DeleteFunc(facts.Texts(o.Get("spec.readinessGates.#.conditionType")), func(gate string) bool {
		return o.Conditions().Get(gate).IsTrue()
	})
}

func inYoungRollout(p *triage.Pass, n *graph.Node) bool {
	w := p.Graph.Find(facts.WorkloadOf(p, n))
	return w != nil && w.GroupKind() == snapshot.DeploymentKind && w.Presence == graph.Present && isYoung(p, w)
}

var isYoung = triage.SharedBy(func(p *triage.Pass, deployment *graph.Node) bool {
	return facts.WithinDeadline(p, p.Read(deployment))
})
