package facts

import (
	"slices"
	"strings"

	"cmt/analyze/graph"
	"cmt/analyze/triage"
	"cmt/snapshot"
)

// Argument names an object to kubectl: "deployment/web -n shop".
func Argument(r snapshot.Ref) string {
	named := strings.ToLower(r.Kind) + "/" + r.Name
	if r.Namespace == "" {
		return named
	}
	return named + " -n " + r.Namespace
}

// HasEditableTemplate reports whether a workload's pods are changed by changing it in place.
func HasEditableTemplate(workload snapshot.Ref) bool {
	kind := workload.GroupKind()
	return kind == snapshot.CronJobKind || slices.Contains(graph.LongRunning, kind)
}

// EditSpec gives the command that changes a pod's spec, or says where that is done.
func EditSpec(p *triage.Pass, pod *graph.Node) string {
	switch workload := WorkloadOf(p, pod); {
	case slices.ContainsFunc(p.Graph.Sources(pod, graph.Owns), isNode):
		return "edit the static pod's manifest on " + NodeOf(pod)
	case workload == pod.Ref || workload.GroupKind() == snapshot.JobKind:
		return "edit the manifest of " + workload.Kind + " " + workload.Name + ", and run kubectl replace --force -f on it"
	default:
		return "kubectl edit " + Argument(workload)
	}
}

func isNode(n *graph.Node) bool { return n.GroupKind() == snapshot.NodeKind }
