package job

import (
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"cmt/analyze/graph"
	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/analyze/triage/rules/internal/facts"
)

// partlyRuns reports whether a pod is a Job's, and some of its containers may have ended.
func partlyRuns(p *triage.Pass, n *graph.Node) bool {
	pod := n.Pod
	return pod.Phase == corev1.PodRunning && pod.Containers > 1 && pod.ReadyContainers < pod.Containers &&
		!pod.Terminating && facts.JobOf(p, n) != nil && !facts.NodeIsDown(p, pod.Node)
}

func heldBySidecar(p *triage.Pass, pod triage.Object) []*triage.Observation {
	// A sidecar that is told to quit takes a while to drain or flush.
	const patience = 5 * time.Minute
	job := p.Read(facts.JobOf(p, pod.Node))
	var work corev1.ContainerStatus
	var end corev1.ContainerStateTerminated
	var running []string
	for _, c := range pod.FullPod().Status.ContainerStatuses {
		ended := c.State.Terminated
		switch sidecar := isSidecar(job, c.Name); {
		case sidecar && c.State.Running != nil:
			running = append(running, c.Name)
		case sidecar:
		case ended == nil || ended.ExitCode != 0 && pod.FullPod().Spec.RestartPolicy == corev1.RestartPolicyOnFailure:
			return nil
		case !ended.FinishedAt.Before(&end.FinishedAt):
			work, end = c, *ended
		}
	}
	if work.Name == "" || len(running) == 0 || !p.Beyond(end.FinishedAt.Time, patience) {
		return nil
	}
	outcome := "finished"
	if end.ExitCode != 0 {
		outcome = fmt.Sprint("failed with exit code ", end.ExitCode)
	}
	return triage.Only(facts.ObservePod(p, pod.Node, triage.Cause,
		"%s never ends: container %s %s %s, but the sidecar %s runs on", phrase.Named(job.Ref), work.Name, outcome,
		phrase.Ago(p.Clock, end.FinishedAt.Time), phrase.Some(running)).
		WithState("held by sidecar").
		WithFix("Make %s a native sidecar (an init container with restartPolicy: Always), or keep it out of the "+
			"Job's pods. To end this run: %s.", running[0], phrase.Kubectl("delete", job.Ref)))
}

// isSidecar reports whether a container was added to a Job's pod by a webhook, or is named as a helper is.
func isSidecar(job triage.Object, container string) bool {
	own := facts.Texts(job.Get("spec.template.spec.containers.#.name"))
	if len(own) > 0 && !slices.Contains(own, container) {
		return true
	}
	helpers := []string{
		"sidecar", "proxy", "envoy", "agent", "cloudsql", "daprd", "fluent", "fluentd", "fluentbit", "filebeat",
		"promtail", "otel", "otc", "pgbouncer", "tunnel",
	}
	return slices.ContainsFunc(strings.Split(container, "-"), func(word string) bool {
		return slices.Contains(helpers, word)
	})
}
