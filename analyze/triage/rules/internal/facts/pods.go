package facts

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"cmt/analyze/graph"
	"cmt/analyze/triage"
	"cmt/snapshot"
)

// ObservePod begins an observation whose cause lies in the pod's workload, so
// that its replicas make one finding.
func ObservePod(p *triage.Pass, n *graph.Node, r triage.Role, format string, args ...any) *triage.Observation {
	o := triage.Observe(n, r, triage.Warning, format, args...).WithState(n.Pod.Status)
	o.Subject = WorkloadOf(p, n)
	if n.Pod.Status == string(corev1.PodRunning) && n.Pod.Failing {
		o.State = "not ready"
	}
	if !n.Pod.Failing && n.Pod.Phase != "" && !countedUnready(p, n, o.Subject) {
		o.Harms, o.Endangers = nil, o.Harms
	}
	return o
}

// countedUnready reports whether text has a pod's workload with no ready pod. The commands of
// a transcript ran one after another, so the pod may have been ready only in between.
func countedUnready(p *triage.Pass, pod *graph.Node, workload snapshot.Ref) bool {
	if !pod.Partial {
		return false
	}
	w := p.Graph.Find(workload)
	return w != nil && slices.Contains(graph.LongRunning, w.GroupKind()) && HasRun(p.Read(w)) &&
		Replicas(p.Read(w)).Ready == 0
}

// Evicted is the reason, and the STATUS, of a pod that the kubelet evicted.
const Evicted = "Evicted"

// Unscheduled reports whether a pod waits for a node.
func Unscheduled(_ *triage.Pass, n *graph.Node) bool {
	return !HasNode(n) && n.Pod.Phase == corev1.PodPending && !n.Pod.Terminating
}

// NodeIsComing reports whether an autoscaler is adding a node for a pod, and has not yet taken too long.
func NodeIsComing(p *triage.Pass, n *graph.Node) bool {
	said := p.Warnings.ScaleUp(n.Ref).Reason
	return (said == "TriggeredScaleUp" || said == "Nominated") && Unscheduled(p, n) && p.Within(n.Created, Recent)
}

// StartsBesideOthers reports whether a pod is new and in its first run, while others of its workload serve.
func StartsBesideOthers(p *triage.Pass, n *graph.Node) bool {
	if n.Pod.Phase != corev1.PodRunning || n.Pod.Restarts > 0 || !InStartup(p, n.Created) {
		return false
	}
	workload := p.Graph.Find(WorkloadOf(p, n))
	return workload != nil && serves(p, workload)
}

var serves = triage.SharedBy(func(p *triage.Pass, workload *graph.Node) bool {
	return AnyServes(p, PodsOf(p, workload))
})

// HasNode reports whether a pod is known to be scheduled. A table may show that by its STATUS alone.
func HasNode(n *graph.Node) bool {
	waiting := []string{string(corev1.PodPending), corev1.PodReasonSchedulingGated}
	return n.Pod.Node != "" || n.Partial && !slices.Contains(waiting, n.Pod.Status)
}

// NodeOf gives "node n1", or "its node" for a pod from a table that doesn't name it.
func NodeOf(n *graph.Node) string {
	if n.Pod.Node == "" {
		return "its node"
	}
	return "node " + n.Pod.Node
}

// MarkedNotReady recognises the node controller's mark on the pods of a silent node.
func MarkedNotReady(n *graph.Node) bool {
	p := n.Pod
	return p.Failing && p.Node != "" && p.Phase == corev1.PodRunning && p.Containers > 0 &&
		p.ReadyContainers == p.Containers && p.ReadyGates == p.Gates
}

// SeverityOfPod is critical for a failing pod that is all there is of its
// service, unless its workload is in the snapshot to say so itself.
func SeverityOfPod(p *triage.Pass, n *graph.Node) triage.Severity {
	workload := p.Graph.Find(WorkloadOf(p, n))
	owners := p.Graph.Sources(n, graph.Owns)
	switch {
	case workload != nil && workload != n && slices.Contains(graph.LongRunning, workload.GroupKind()) &&
		workload.Presence == graph.Present:
		return triage.Warning
	case len(owners) > 0 && owners[0].GroupKind() == snapshot.JobKind:
		return triage.Warning
	case len(owners) > 0 && owners[0].GroupKind() != snapshot.NodeKind && hasReadyPod(p, owners[0]):
		return triage.Warning
	}
	return triage.Critical
}

var hasReadyPod = triage.SharedBy(func(p *triage.Pass, owner *graph.Node) bool {
	return slices.ContainsFunc(PodsOf(p, owner), IsReady)
})

// AnyServes reports whether one of the nodes is a pod that can answer requests.
func AnyServes(p *triage.Pass, nodes []*graph.Node) bool {
	return slices.ContainsFunc(nodes, func(n *graph.Node) bool { return IsReady(n) && !NodeIsDown(p, n.Pod.Node) })
}

// IsReady reports whether n is a pod that is ready, and is to stay.
func IsReady(n *graph.Node) bool {
	return n.Pod != nil && !n.Pod.Failing && !n.Pod.Retired()
}

// WorkloadOf returns the workload that a user would name for a pod, or the pod itself.
func WorkloadOf(p *triage.Pass, pod *graph.Node) snapshot.Ref {
	if len(pod.Owners) == 0 {
		selecting := p.Graph.Sources(pod, graph.Selects)
		if deployments := OfKind(selecting, snapshot.DeploymentKind); len(deployments) > 0 {
			return deployments[0].Ref
		}
		if at := slices.IndexFunc(selecting, RunsPods); at >= 0 {
			return selecting[at].Ref
		}
	}
	if workload := p.Workloads.Of(*pod.Entry); workload.GroupKind() != snapshot.PodKind {
		return workload
	}
	return pod.Ref // A pod that has made another does not stand for it.
}

// Failures names the rules that see a container fail and can't say why, and then any others.
func Failures(others ...string) []string {
	return append([]string{"crash-loop", "probe-kills", "probe-fails"}, others...)
}

// Statuses returns those of a pod's init containers, and then of the others.
func Statuses(pod *corev1.Pod) []corev1.ContainerStatus {
	return slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses)
}

// NotStarted reports whether a pod's STATUS is that of one whose first container is yet to run.
func NotStarted(pod *graph.Node) bool {
	status := pod.Pod.Status
	return status == "ContainerCreating" || status == string(corev1.PodPending) || strings.HasPrefix(status, "Init:0/")
}

// IsStatic reports whether a pod is one of a kubelet's own, as those of the control plane are.
func IsStatic(pod *graph.Node) bool {
	return len(pod.Owners) > 0 && pod.Owners[0].Kind == snapshot.NodeKind.Kind
}

// JobOf returns the Job that owns a pod, or nil.
func JobOf(p *triage.Pass, pod *graph.Node) *graph.Node {
	if jobs := OfKind(p.Graph.Sources(pod, graph.Owns), snapshot.JobKind); len(jobs) > 0 {
		return jobs[0]
	}
	return nil
}

// SecretsOf names the Secrets that a pod reads.
func SecretsOf(p *triage.Pass, pod *graph.Node) []string {
	return Names(OfKind(p.Graph.Targets(pod, graph.Reads), snapshot.SecretKind))
}
