package triage

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// A symptom is what a pod's status says is wrong with it.
type symptom struct {
	text, fix string
	weight    weight
}

// weight says how much a symptom tells of its cause.
type weight int

const (
	starting weight = iota
	ended
	unready
	definite
)

func symptomOf(p *corev1.Pod) symptom {
	for _, c := range p.Status.Conditions {
		if c.Type == corev1.PodScheduled && c.Status == corev1.ConditionFalse {
			return symptom{"not scheduled: " + cmp.Or(c.Message, c.Reason), "Compare its requests and constraints with the nodes' room.", definite}
		}
	}
	if p.Status.Reason != "" {
		return symptom{p.Status.Reason + ": " + p.Status.Message, "Read the pod's events.", ended}
	}
	for _, status := range slices.Concat(p.Status.InitContainerStatuses, p.Status.ContainerStatuses) {
		if s, found := containerSymptom(p, status); found {
			return s
		}
	}
	if p.Status.Phase == corev1.PodPending {
		return symptom{"still starting", "Read the pod's events.", starting}
	}
	return symptom{"not ready", "Check its readiness probe and its log.", unready}
}

func containerSymptom(p *corev1.Pod, status corev1.ContainerStatus) (symptom, bool) {
	name := "container " + status.Name
	if slices.ContainsFunc(p.Spec.InitContainers, func(c corev1.Container) bool { return c.Name == status.Name }) {
		name = "init " + name
	}
	waiting := cmp.Or(status.State.Waiting, &corev1.ContainerStateWaiting{})
	exit := status.State.Terminated
	if waiting.Reason == "CrashLoopBackOff" {
		exit = cmp.Or(status.LastTerminationState.Terminated, exit)
	}
	switch {
	case exit != nil && exit.Reason == "OOMKilled":
		return symptom{name + " is OOMKilled" + restarts(status), "Raise its memory limit, or find what it needs the memory for.", definite}, true
	case exit != nil && exit.ExitCode != 0:
		text := fmt.Sprintf("%s exits with %d%s", name, exit.ExitCode, restarts(status))
		if waiting.Reason != "" {
			text += " (" + waiting.Reason + ")"
		}
		return symptom{text, "Read the end of its log.", definite}, true
	case waiting.Reason == "ImagePullBackOff" || waiting.Reason == "ErrImagePull":
		return symptom{fmt.Sprintf("cannot pull image %s (%s)", status.Image, waiting.Reason), "Check the image's name, tag and pull secret.", definite}, true
	case waiting.Reason != "" && waiting.Reason != "ContainerCreating" && waiting.Reason != "PodInitializing":
		return symptom{fmt.Sprintf("%s is in %s: %s", name, waiting.Reason, cmp.Or(waiting.Message, "no message")), "Read the pod's events.", definite}, true
	}
	return symptom{}, false
}

func restarts(status corev1.ContainerStatus) string {
	if status.RestartCount < 2 {
		return ""
	}
	return fmt.Sprintf(" after %d restarts", status.RestartCount)
}
