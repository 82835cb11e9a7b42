package container

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/duration"

	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/snapshot/event"
	"cmt/snapshot/words"
)

const (
	crashLoopBackOff   = "CrashLoopBackOff"
	reasonOOMKilled    = "OOMKilled"
	postStartHookError = "PostStartHookError"

	// The exit codes of a process that was sent SIGKILL or SIGTERM.
	exitKilled, exitTerminated = 137, 143
)

// lastTermination returns how a container last ended, and whether it keeps ending. One
// restart, or many long ago, is no loop.
func lastTermination(p *triage.Pass, k container) (end corev1.ContainerStateTerminated, dying bool) {
	if ended := k.State.Terminated; ended != nil {
		policy := cmp.Or(k.of.FullPod().Spec.RestartPolicy, corev1.RestartPolicyAlways)
		if own := k.spec.RestartPolicy; own != nil {
			policy = corev1.RestartPolicy(*own)
		}
		restarted := k.role == "sidecar" || k.role == "container" && policy == corev1.RestartPolicyAlways
		return *ended, ended.ExitCode != 0 && ended.Reason != "ContainerStatusUnknown" && !facts.LostWithNode(ended) ||
			restarted && k.RestartCount > 0 && ended.ExitCode == 0
	}
	end = *cmp.Or(k.LastTerminationState.Terminated, &end)
	if waiting := k.waiting().Reason; k.State.Running == nil {
		return end, waiting == crashLoopBackOff || waiting == "RunContainerError" && k.RestartCount > 0
	}
	return end, k.LastTerminationState.Terminated != nil && betweenCrashes(p, k, end)
}

// betweenCrashes judges a container that runs again, and may even be ready.
func betweenCrashes(p *triage.Pass, k container, end corev1.ContainerStateTerminated) bool {
	if facts.Recurs(p, k.of.Node, k.ContainerStatus) {
		return true
	}
	ended := end.FinishedAt.Time
	lastRun, _ := lasted(end)
	if !k.Ready {
		return !p.Beyond(ended, facts.Recent) &&
			(end.Reason == reasonOOMKilled || k.RestartCount >= 2 && lastRun < facts.Recent)
	}
	// Many programs crash a few times until what they need is up, and then stay.
	staying := p.Beyond(ended, max(facts.Recent/2, 2*lastRun))
	return p.Within(ended, facts.Recent) &&
		(end.Reason == reasonOOMKilled || k.RestartCount >= 3 && lastRun < facts.Recent && !staying)
}

// longLastRun returns how long a running container lasted the time before, and whether that is too long for a loop.
func (k container) longLastRun() (run time.Duration, long bool) {
	if end := k.LastTerminationState.Terminated; end != nil && k.State.Running != nil {
		run, _ = lasted(*end)
	}
	return run, run >= facts.Recent
}

// withRestarts gives " (CrashLoopBackOff, 5 restarts)", or as much of it as is so.
func withRestarts(k container, remarks ...string) string {
	if k.RestartCount > 0 {
		remarks = append(remarks, words.Count(int(k.RestartCount), "restart"))
	}
	if run, long := k.longLastRun(); long {
		remarks = append(remarks, "the last after "+duration.HumanDuration(run))
	}
	if len(remarks) == 0 {
		return ""
	}
	return " (" + strings.Join(remarks, ", ") + ")"
}

func terminationEvidence(p *triage.Pass, k container, end corev1.ContainerStateTerminated) string {
	if end == (corev1.ContainerStateTerminated{}) {
		return k.evidence()
	}
	return fmt.Sprintf("%s of pod %s last ended %s with exit code %d%s",
		k, k.of.Name, phrase.Ago(p.Clock, end.FinishedAt.Time), end.ExitCode,
		withRestarts(k, cmp.Or(end.Reason, "no reason")))
}

// lasted returns how long a run took, if that is known. A container that never started gives 1970 for its start.
func lasted(end corev1.ContainerStateTerminated) (took time.Duration, known bool) {
	if end.StartedAt.Unix() <= 0 || end.FinishedAt.IsZero() {
		return 0, false
	}
	return end.FinishedAt.Sub(end.StartedAt.Time), true
}

// failedHook reports whether the kubelet ended a run because the container's postStart hook failed.
func failedHook(p *triage.Pass, k container, end corev1.ContainerStateTerminated) bool {
	return k.waiting().Reason == postStartHookError ||
		slices.ContainsFunc(k.warnings(p, end.StartedAt.Time, "FailedPostStartHook"), func(w event.Facts) bool {
			hooked := k.spec.Lifecycle != nil && k.spec.Lifecycle.PostStart != nil
			// A hook also fails if the program has ended under it.
			return (hooked || w.Container != "" || k.of.Partial()) && mayBeStopped(end)
		})
}

func signalled(end corev1.ContainerStateTerminated) bool {
	return end.ExitCode == exitKilled || end.ExitCode == exitTerminated
}

// mayBeStopped reports whether a run ended as one does that is sent SIGTERM. As process 1, a Go program then exits 2.
func mayBeStopped(end corev1.ContainerStateTerminated) bool {
	return signalled(end) || end.ExitCode == 0 || end.ExitCode == 2 && end.Message == ""
}

// exitMeanings are those that shells and the kernel give.
var exitMeanings = map[int32]string{
	126: "a command is not executable", 127: "a command is not found", 132: "an illegal instruction", 134: "an abort",
	135: "a bus error", exitKilled: "SIGKILL", 139: "a segmentation fault", exitTerminated: "SIGTERM",
}

// exitOf says how and why a container ended, and gives the end of its log as evidence.
func exitOf(p *triage.Pass, k container, end corev1.ContainerStateTerminated) (diagnosis, []string) {
	log := readLog(p, k, k.State.Terminated == nil)
	switch {
	case ranOutOfMemory(k, end):
		return outOfMemory(p, k, end), log.evidence
	case end.Reason == "StartError" || end.Reason == "ContainerCannotRun":
		return refusal(p, k, end.Reason, end.Message), log.evidence
	case failedHook(p, k, end):
		return hookFailure(p, k), log.evidence
	}
	exit := fmt.Sprintf("%s exits %d", k, end.ExitCode)
	if meaning := exitMeanings[end.ExitCode]; meaning != "" {
		exit += " (" + meaning + ")"
	}
	if end.ExitCode == 0 && end.Reason == "" {
		exit = k.String() + " keeps exiting"
	}
	reason := cmp.Or(log.reason, terminationReason(end.Message))
	d := diagnose(words.Joined(exit, reason)+neighbourError(p, k, reason),
		"Fix what its log says (%s); 'cmt logs' takes the same arguments.", logsCommand(k))
	switch {
	case end.ExitCode == 0 && end.Reason != "":
		d.fix = "The program ends without an error and is started again. Keep it in the foreground, or run it as a Job."
	case log.evidence == nil:
		d.fix = fmt.Sprintf("Read the log of its last run, which this snapshot lacks: %s.", logsCommand(k))
	case reason == "":
		d.fix = fmt.Sprintf("The end of its log gives no reason. Read all of it: %s.", logsCommand(k))
	}
	return d, log.evidence
}

func crashLoop(p *triage.Pass, k container) *triage.Observation {
	end, dying := lastTermination(p, k)
	if !dying || ranOutOfMemory(k, end) || killingProbe(p, k, end) != nil {
		return nil
	}
	exit, log := exitOf(p, k, end)
	switch _, long := k.longLastRun(); {
	case k.State.Terminated != nil && k.RestartCount == 0:
	case long:
		exit.cause += withRestarts(k, "ready in between")
	case !k.named():
		exit.cause += withRestarts(k, k.of.Pod.Status)
	case k.waiting().Reason == crashLoopBackOff:
		exit.cause += withRestarts(k, crashLoopBackOff)
	default:
		exit.cause += withRestarts(k, "crash loop")
	}
	return k.observe(p, triage.Cause, exit).WithEvidence(terminationEvidence(p, k, end)).WithEvidence(log...)
}
