package container

import (
	corev1 "k8s.io/api/core/v1"

	"cmt/analyze/triage"
)

// A Failing container keeps ending or fails a probe, for a reason that only its own words can tell.
type Failing struct {
	// Title is "init container migrate", and Log the name under which its log is kept.
	Title, Log string
	// Rule is the one that sees it fail.
	Rule   string
	Status corev1.ContainerStatus
	// End is how it last ended, if it keeps ending.
	End *corev1.ContainerStateTerminated
	// Hangs says that it does not end by itself: it stays unready, or is killed.
	Hangs    bool
	Evidence string
}

// FailingIn returns the failing containers of a pod.
func FailingIn(p *triage.Pass, pod triage.Object) (all []Failing) {
	for _, k := range containersOf(pod) {
		f := Failing{Title: k.String(), Status: k.ContainerStatus}
		end, dying := lastTermination(p, k)
		pr := failingProbe(p, k)
		switch {
		case dying && !ranOutOfMemory(k, end):
			pr = killingProbe(p, k, end)
			f.Rule, f.End, f.Evidence = "crash-loop", &end, terminationEvidence(p, k, end)
			if pr != nil {
				f.Rule = "probe-kills"
			}
			f.Hangs = pr != nil || signalled(end)
		case pr != nil:
			f.Rule, f.Hangs, f.Evidence = "probe-fails", true, k.evidence()+", and is not ready"
		default:
			continue
		}
		// A probe that can't pass is the reason, whatever the program logs.
		if pr == nil || !pr.isToBlame(p) {
			f.Log = logName(p, k)
			all = append(all, f)
		}
	}
	return all
}

// Exited returns the container that failed a finished pod, if it ended of its own accord.
func Exited(p *triage.Pass, pod triage.Object) (_ Failing, found bool) {
	for _, k := range containersOf(pod) {
		if end := k.State.Terminated; end != nil && end.ExitCode != 0 && k.role != "sidecar" {
			f := Failing{Title: k.String(), Log: logName(p, k), Status: k.ContainerStatus, End: end}
			return f, Interruption(pod) == "" && !signalled(*end) && !ranOutOfMemory(k, *end)
		}
	}
	return Failing{}, false
}
