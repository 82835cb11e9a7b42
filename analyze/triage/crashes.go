package triage

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"cmt/snapshot/words"
)

const (
	crashLoopBackOff = "CrashLoopBackOff"
	reasonOOMKilled  = "OOMKilled"

	// The exit codes of a process that was sent SIGKILL or SIGTERM.
	exitKilled, exitTerminated = 137, 143
)

// death returns how a container last ended, and whether it keeps ending. One
// restart, or many long ago, is no loop.
func (c *cluster) death(k container) (end corev1.ContainerStateTerminated, dying bool) {
	const loop = 3
	if ended := k.State.Terminated; ended != nil {
		restarted := k.role == "sidecar" || k.role == "container" && cmp.Or(k.of.pod.Spec.RestartPolicy, corev1.RestartPolicyAlways) == corev1.RestartPolicyAlways
		return *ended, ended.ExitCode != 0 && ended.Reason != "ContainerStatusUnknown" || restarted && k.RestartCount > 0 && ended.ExitCode == 0
	}
	end = *cmp.Or(k.LastTerminationState.Terminated, &end)
	if waiting := k.waiting().Reason; k.State.Running == nil {
		return end, waiting == crashLoopBackOff || waiting == "RunContainerError" && k.RestartCount > 0
	}
	// Between two crashes it runs, and may even be ready.
	briefRun := end.StartedAt.IsZero() || end.FinishedAt.Sub(end.StartedAt.Time) < recent
	return end, c.within(end.FinishedAt.Time, recent) && (k.RestartCount >= loop && briefRun || end.Reason == reasonOOMKilled)
}

func restarts(k container) string {
	if k.RestartCount == 0 {
		return ""
	}
	return ", " + words.Count(int(k.RestartCount), "restart")
}

func (c *cluster) deathEvidence(k container, end corev1.ContainerStateTerminated) string {
	return fmt.Sprintf("%s of pod %s last ended %s with exit code %d (%s)%s",
		k, k.of.Name, c.ago(end.FinishedAt.Time), end.ExitCode, cmp.Or(end.Reason, "no reason"), restarts(k))
}

func outOfMemory(k container) string {
	if limit, set := k.spec.Resources.Limits[corev1.ResourceMemory]; set {
		return fmt.Sprintf("%s is OOMKilled at its memory limit of %s", k, &limit)
	}
	return fmt.Sprintf("%s is OOMKilled; it has no memory limit, so its pod's or its node's memory ran out", k)
}

func oomKilled(c *cluster, k container) *observation {
	end, dying := c.death(k)
	if !dying || end.Reason != reasonOOMKilled {
		return nil
	}
	log, _ := c.lastWords(k.of.Ref, k.Name, k.State.Terminated == nil)
	return c.observePod(k.of.Node, cause, "%s%s", outOfMemory(k), restarts(k)).
		withEvidence(c.deathEvidence(k, end)).withEvidence(log...).
		withFix("Raise the container's memory limit, or find what it needs the memory for.")
}

// killingProbe returns the probe for which the kubelet kills a container, if
// it does. Without Events, the signal that ended it tells.
func (c *cluster) killingProbe(k container) (kind string, probe *corev1.Probe) {
	end, dying := c.death(k)
	if !dying || end.Reason == reasonOOMKilled {
		return "", nil
	}
	signalled := end.ExitCode == exitKilled || end.ExitCode == exitTerminated
	failed := func(kind string) bool {
		// A program that crashes by itself fails a probe or two on the way.
		return (signalled || end.ExitCode == 0 || end.ExitCode == 2) && c.lastWarning(*k.of.Entry, kind+" probe failed", "Unhealthy") != ""
	}
	switch live, startup := k.spec.LivenessProbe, k.spec.StartupProbe; {
	case startup != nil && failed("Startup"):
		return "startup", startup
	case live != nil && (failed("Liveness") || signalled && !endedInStartup(end, startup)):
		return "liveness", live
	case startup != nil && signalled:
		return "startup", startup
	}
	return "", nil
}

// endedInStartup reports whether a run lasted just as long as its startup probe allows.
func endedInStartup(end corev1.ContainerStateTerminated, startup *corev1.Probe) bool {
	const usualTerminationGrace = 30 * time.Second
	return startup != nil && end.FinishedAt.Sub(end.StartedAt.Time) <= allowance(startup)+usualTerminationGrace
}

func probeKills(c *cluster, k container) *observation {
	kind, probe := c.killingProbe(k)
	if probe == nil {
		return nil
	}
	end, _ := c.death(k)
	log, _ := c.lastWords(k.of.Ref, k.Name, k.State.Terminated == nil)
	return c.observePod(k.of.Node, cause, "%s, and the kubelet kills it%s", c.failingProbe(k, kind, probe), restarts(k)).
		withEvidence(c.deathEvidence(k, end)).withEvidence(c.events(*k.of.Entry, "Unhealthy")...).withEvidence(log...).
		withFix("Check the probe's port and path. If the program is only slow, give the probe more time.")
}

// exitOf says how a container ended, with the most telling of its last words.
func (c *cluster) exitOf(k container, end corev1.ContainerStateTerminated) (text string, log []string) {
	log, telling := c.lastWords(k.of.Ref, k.Name, k.State.Terminated == nil)
	if message := strings.Split(strings.TrimSpace(end.Message), "\n"); end.Message != "" {
		telling = cmp.Or(telling, brief(message[len(message)-1]))
	}
	switch {
	case end.Reason == reasonOOMKilled:
		return outOfMemory(k), log
	case end.Reason == "StartError" || end.Reason == "ContainerCannotRun":
		return joined(fmt.Sprintf("%s cannot run its command (exit %d)", k, end.ExitCode), telling), log
	case end.ExitCode == 0 && end.Reason == "":
		return joined(k.String()+" keeps exiting", telling), log
	}
	return joined(fmt.Sprintf("%s exits %d", k, end.ExitCode), telling), log
}

func crashLoop(c *cluster, k container) *observation {
	end, dying := c.death(k)
	if _, probe := c.killingProbe(k); !dying || end.Reason == reasonOOMKilled || probe != nil {
		return nil
	}
	exit, log := c.exitOf(k, end)
	o := c.observePod(k.of.Node, cause, "%s (crash loop%s)", exit, restarts(k)).
		withEvidence(c.deathEvidence(k, end)).withEvidence(log...).
		withFix("Mend what the end of its log says; 'cmt logs --previous' has more of it.")
	switch {
	case end.ExitCode == 0 && end.Reason != "":
		o.withFix("The program ends without an error and is started again. Keep it in the foreground, or run it as a Job.")
	case log == nil:
		o.withFix("Read the log of its last run, which this snapshot lacks: kubectl logs --previous.")
	}
	if k.State.Terminated != nil && k.RestartCount == 0 {
		o.message = exit
	}
	return o
}
