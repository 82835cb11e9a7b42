package container

import (
	corev1 "k8s.io/api/core/v1"

	"cmt/analyze/graph"
	"cmt/analyze/triage"
)

// A Failing container keeps ending or fails a probe, for a reason that only its own words can tell.
type Failing struct {
	// Title is "init container migrate", and Log the name under which its log is kept.
	Title, Log string
	Status     corev1.ContainerStatus
	// End is how it last ended, if it keeps ending.
	End *corev1.ContainerStateTerminated
	// Hangs says that it does not end by itself: it stays unready, or is killed.
	Hangs    bool
	Evidence string
}

// MayFail says by the index whether a pod may have a [Failing] container.
func MayFail(p *triage.Pass, n *graph.Node) bool { return mayBeUnhealthy(p, n) }

// FailingIn returns the failing containers of a pod.
func FailingIn(p *triage.Pass, pod triage.Object) (all []Failing) {
	for _, k := range containersOf(pod) {
		f := Failing{Title: k.String(), Log: logName(p, k), Status: k.ContainerStatus}
		end, dying := lastTermination(p, k)
		switch {
		case dying && end.Reason != reasonOOMKilled:
			_, probe := killingProbe(p, k)
			f.End, f.Evidence = &end, terminationEvidence(p, k, end)
			f.Hangs = probe != nil || end.ExitCode == exitKilled || end.ExitCode == exitTerminated
		case probeFails(p, k) != nil:
			f.Hangs, f.Evidence = true, k.evidence()+", and is not ready"
		default:
			continue
		}
		all = append(all, f)
	}
	return all
}
