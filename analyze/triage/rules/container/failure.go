package container

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"

	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/snapshot/words"
)

// Failure says why a finished pod failed.
func Failure(p *triage.Pass, o triage.Object) (text string, evidence []string) {
	text = Interruption(o)
	for _, k := range containersOf(o) {
		end := k.State.Terminated
		if end == nil || end.ExitCode == 0 || k.role == "sidecar" {
			continue
		}
		evidence = []string{terminationEvidence(p, k, *end)}
		if text != "" {
			break
		}
		if pr := killingProbe(p, k, *end); pr != nil {
			return pr.explain(p, " and is killed", logTail{}).cause, evidence
		}
		exit, log := exitOf(p, k, *end)
		return exit.cause, append(evidence, log...)
	}
	return text, evidence
}

// disruptions are the reasons of a pod's DisruptionTarget condition that leave none in its status.
var disruptions = map[string]string{
	corev1.PodReasonPreemptionByScheduler: "it was preempted for a pod of higher priority",
	"DeletionByTaintManager":              "it was evicted for a taint of its node",
	"EvictionByEvictionAPI":               "it was evicted, as by a drain",
	"DeletionByPodGC":                     "its node is gone",
}

// Interruption says what ended a pod from outside, if anything did. Its containers were
// then killed, and their exit codes tell nothing.
func Interruption(o triage.Object) string {
	status := o.FullPod().Status
	said := phrase.Brief(status.Message)
	switch status.Reason {
	case "":
		if disrupted := o.Conditions().Get(string(corev1.DisruptionTarget)); disrupted.IsTrue() {
			return words.Joined(disruptions[disrupted.Reason], phrase.Brief(disrupted.Message))
		}
		return ""
	case "Terminated", "Shutdown", "NodeShutdown":
		return words.Joined(facts.NodeOf(o.Node)+" shut down", said)
	case "DeadlineExceeded":
		deadline := "it ran past its activeDeadlineSeconds"
		if seconds := o.FullPod().Spec.ActiveDeadlineSeconds; seconds != nil {
			deadline += fmt.Sprintf(" of %d", *seconds)
		}
		return words.Joined(deadline, said)
	}
	return words.Joined(status.Reason, said)
}
