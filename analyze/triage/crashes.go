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
	if ended := k.State.Terminated; ended != nil {
		restarted := k.role == "sidecar" || k.role == "container" && cmp.Or(k.of.pod.Spec.RestartPolicy, corev1.RestartPolicyAlways) == corev1.RestartPolicyAlways
		return *ended, ended.ExitCode != 0 && ended.Reason != "ContainerStatusUnknown" || restarted && k.RestartCount > 0 && ended.ExitCode == 0
	}
	end = *cmp.Or(k.LastTerminationState.Terminated, &end)
	if waiting := k.waiting().Reason; k.State.Running == nil {
		return end, waiting == crashLoopBackOff || waiting == "RunContainerError" && k.RestartCount > 0
	}
	return end, k.LastTerminationState.Terminated != nil && c.betweenCrashes(k, end)
}

// betweenCrashes judges a container that runs again, and may even be ready.
func (c *cluster) betweenCrashes(k container, end corev1.ContainerStateTerminated) bool {
	ended, lastRun := end.FinishedAt.Time, time.Duration(0)
	if !end.StartedAt.IsZero() {
		lastRun = ended.Sub(end.StartedAt.Time)
	}
	if !k.Ready {
		return !c.beyond(ended, recent) && (end.Reason == reasonOOMKilled || k.RestartCount >= 2 && lastRun < recent)
	}
	// Many programs crash a few times until what they need is up, and then stay.
	staying := c.beyond(ended, max(recent/2, 2*lastRun))
	return c.within(ended, recent) && (end.Reason == reasonOOMKilled || k.RestartCount >= 3 && lastRun < recent && !staying)
}

// withRestarts gives " (CrashLoopBackOff, 5 restarts)", or as much of it as is so.
func withRestarts(k container, remarks ...string) string {
	if k.RestartCount > 0 {
		remarks = append(remarks, words.Count(int(k.RestartCount), "restart"))
	}
	if len(remarks) == 0 {
		return ""
	}
	return " (" + strings.Join(remarks, ", ") + ")"
}

func (c *cluster) deathEvidence(k container, end corev1.ContainerStateTerminated) string {
	return fmt.Sprintf("%s of pod %s last ended %s with exit code %d%s",
		k, k.of.Name, c.ago(end.FinishedAt.Time), end.ExitCode, withRestarts(k, cmp.Or(end.Reason, "no reason")))
}

func outOfMemory(k container) string {
	if limit, set := k.spec.Resources.Limits[corev1.ResourceMemory]; set {
		return fmt.Sprintf("%s is OOMKilled at its memory limit of %s%s", k, &limit, withRestarts(k))
	}
	return fmt.Sprintf("%s is OOMKilled%s; it has no memory limit, so its pod's or its node's memory ran out", k, withRestarts(k))
}

func oomKilled(c *cluster, k container) *observation {
	end, dying := c.death(k)
	if !dying || end.Reason != reasonOOMKilled {
		return nil
	}
	log, _ := c.lastWords(k.of.Ref, k.Name, k.State.Terminated == nil)
	return c.observePod(k.of.Node, cause, "%s", outOfMemory(k)).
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
		killed := c.lastWarning(*k.of.Entry, fmt.Sprintf("Container %s failed %s probe", k.Name, strings.ToLower(kind)), killing) != ""
		// A program that crashes by itself fails a probe or two on the way.
		return killed || (signalled || end.ExitCode == 0 || end.ExitCode == 2) && c.lastWarning(*k.of.Entry, kind+" probe failed", "Unhealthy") != ""
	}
	switch live, startup := k.spec.LivenessProbe, k.spec.StartupProbe; {
	case startup != nil && failed("Startup"):
		return "startup", startup
	case live != nil && (failed("Liveness") || signalled && !endedInStartup(end, startup) || end.ExitCode == 0 && endedOnCue(end, live)):
		return "liveness", live
	case startup != nil && (signalled || end.ExitCode == 0 && endedOnCue(end, startup)):
		return "startup", startup
	}
	return "", nil
}

// endedInStartup reports whether a run lasted just as long as its startup probe allows.
func endedInStartup(end corev1.ContainerStateTerminated, startup *corev1.Probe) bool {
	const usualTerminationGrace = 30 * time.Second
	return startup != nil && end.FinishedAt.Sub(end.StartedAt.Time) <= allowance(startup)+usualTerminationGrace
}

// endedOnCue reports whether a run ended within a period of when a probe that
// never passes would end it. A program that handles SIGTERM leaves no other sign.
func endedOnCue(end corev1.ContainerStateTerminated, probe *corev1.Probe) bool {
	lasted := end.FinishedAt.Sub(end.StartedAt.Time)
	return lasted > time.Second && (lasted-allowance(probe)).Abs() <= period(probe)+time.Second
}

func probeKills(c *cluster, k container) *observation {
	kind, probe := c.killingProbe(k)
	if probe == nil {
		return nil
	}
	end, _ := c.death(k)
	log, _ := c.lastWords(k.of.Ref, k.Name, k.State.Terminated == nil)
	return c.observePod(k.of.Node, cause, "%s", c.failingProbe(k, kind, probe, " and is killed"+withRestarts(k))).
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
	loop := "crash loop"
	if k.waiting().Reason == crashLoopBackOff {
		loop = crashLoopBackOff
	}
	o := c.observePod(k.of.Node, cause, "%s%s", exit, withRestarts(k, loop)).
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
