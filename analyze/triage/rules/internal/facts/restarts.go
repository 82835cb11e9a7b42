package facts

import (
	"time"

	corev1 "k8s.io/api/core/v1"

	"cmt/analyze/graph"
	"cmt/analyze/triage"
)

// LostWithNode recognises the end that containerd gives to each container that it finds
// gone when it starts. The program had no part in it, and the time is that of the boot.
func LostWithNode(end *corev1.ContainerStateTerminated) bool {
	return end != nil && end.Reason == "Unknown" && end.ExitCode == 255
}

// AwaitsRestart goes by the index, which shows that end as the STATUS of a pod that has not run since.
func AwaitsRestart(n *graph.Node) bool {
	return !n.Pod.Finished() && n.Pod.Phase != corev1.PodUnknown &&
		(n.Pod.Status == "Unknown" || n.Pod.Status == "Init:Unknown")
}

// MayRecur goes by the index: no other pod has a container that [Recurs].
func MayRecur(p *triage.Pass, n *graph.Node) bool {
	return n.Pod.Restarts >= 2 && p.Within(n.Pod.LastRestart, History)
}

// Recurs reports whether a running container fails again and again, with too long between for
// the kubelet to back off, and has not yet outlived that habit. The kubelet keeps only the last
// run and a count, so a habit is a last run that was short, after several others.
func Recurs(p *triage.Pass, pod *graph.Node, k corev1.ContainerStatus) bool {
	const several, many, patience = 5, 20, 3
	end := k.LastTerminationState.Terminated
	if k.State.Running == nil || end == nil || end.ExitCode == 0 || end.StartedAt.IsZero() || LostWithNode(end) {
		return false
	}
	run := end.FinishedAt.Sub(end.StartedAt.Time)
	usual := MeanRun(pod, end.FinishedAt.Time, int(k.RestartCount))
	habit := run <= History/2 && (k.RestartCount >= many || k.RestartCount >= several && usual <= History)
	if end.Reason == "OOMKilled" { // Nothing else restarts a container so, and memory that leaks will again.
		habit = run <= History && k.RestartCount >= 2
	}
	expected := run
	if run >= Recent && usual <= History/2 {
		expected = max(run, usual)
	}
	return habit && run >= Recent/2 && p.Within(end.FinishedAt.Time, min(History, patience*expected))
}

// MeanRun is the time from a pod's creation to its last restart, for each restart.
func MeanRun(pod *graph.Node, last time.Time, restarts int) time.Duration {
	return last.Sub(pod.Created) / time.Duration(max(1, restarts))
}
