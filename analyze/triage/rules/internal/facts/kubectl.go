package facts

import (
	"slices"

	"cmt/analyze/graph"
	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/snapshot"
)

// HasEditableTemplate reports whether a workload's pods are changed by changing it in place.
func HasEditableTemplate(workload snapshot.Ref) bool {
	kind := workload.GroupKind()
	return kind == snapshot.CronJobKind || slices.Contains(graph.LongRunning, kind)
}

// EditSpec gives the command that changes a pod's spec, or says where that is done.
func EditSpec(p *triage.Pass, pod *graph.Node) string {
	switch workload := WorkloadOf(p, pod); {
	case IsStatic(pod):
		return "edit the static pod's manifest on " + NodeOf(pod)
	case workload == pod.Ref || workload.GroupKind() == snapshot.JobKind:
		return "edit the manifest of " + phrase.Named(workload) + ", and run kubectl replace --force -f on it"
	default:
		return phrase.Kubectl("edit", workload)
	}
}
