// Package container has the rules for containers that do not start, keep ending, or fail their probes.
package container

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"cmt/analyze/graph"
	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/snapshot"
	"cmt/snapshot/event"
	"cmt/snapshot/words"
)

// Rules returns the rules of this topic.
func Rules() []triage.Rule {
	pod := facts.Kinds(snapshot.PodKind)
	return []triage.Rule{
		{
			Name: "image-pull", Kinds: pod, Wants: MayFail, Check: perContainer(imagePull),
			Description: "An image cannot be pulled, for its name, the credentials, the registry or the node.",
		},
		{
			Name: "oom-killed", Kinds: pod, Wants: MayFail, Check: perContainer(oomKilled),
			Description: "A container is killed for using more memory than its limit, or has too little to start.",
		},
		{
			Name: "probe-kills", Kinds: pod, Wants: mayFailProbe, Check: perContainer(probeKills),
			Description: "A liveness or startup probe fails, and the kubelet keeps restarting the container.",
		},
		{
			Name: "crash-loop", Kinds: pod, Wants: MayFail, Check: perContainer(crashLoop),
			Description: "A container, init container or sidecar keeps exiting.",
		},
		{
			Name: "container-not-created", Kinds: pod, Wants: MayFail, Check: perContainer(containerNotCreated),
			Description: "The kubelet or the runtime refuses to create a container.",
			Precedes:    []string{"probe-fails"},
		},
		{
			Name: "probe-fails", Kinds: pod, Wants: MayFail, Check: perContainer(probeFails),
			Description: "A container runs, and fails its readiness or startup probe.",
			Precedes:    []string{"volume-multi-attach"},
		},
		{
			Name: "resize-failed", Kinds: pod, Wants: resizing, Check: resizeFailed,
			Description: "The kubelet cannot give a running pod the resources to which it was resized.",
		},
	}
}

// MayFail says by the index whether a pod may have a [Failing] container. It passes over those that
// are well, have ended, or are unready only because their node is down: there can be thousands.
func MayFail(p *triage.Pass, n *graph.Node) bool {
	pod := n.Pod
	untroubled := !pod.Failing && pod.Phase != "" && pod.Restarts == 0 && pod.LastRestart.IsZero()
	if untroubled || pod.Retired() ||
		pod.Node == "" && pod.Phase == corev1.PodPending && pod.Status == string(corev1.PodPending) {
		return false
	}
	if facts.NodeIsDown(p, pod.Node) {
		return pod.Failing && pod.Status != string(corev1.PodRunning)
	}
	return pod.Failing || pod.Phase == "" || p.Within(pod.LastRestart, facts.Recent) || facts.MayRecur(p, n)
}

// mayFailProbe also takes a pod that is ready for now, and whose liveness probe has begun to fail.
func mayFailProbe(p *triage.Pass, n *graph.Node) bool {
	return MayFail(p, n) || facts.IsReady(n) && facts.LastWarning(p, n, "Liveness", reasonUnhealthy) != ""
}

// A container is one that the kubelet has reported on.
type container struct {
	corev1.ContainerStatus
	spec corev1.Container
	// role is "container", "init container" or "sidecar".
	role string
	of   triage.Object
}

func (k container) String() string {
	switch {
	case k.named():
		return k.role + " " + k.Name
	case k.role == "init container":
		return "an init container"
	}
	return "a container"
}

// named is false for the container that stands for a pod's STATUS in a table. Only its restarts are known.
func (k container) named() bool { return k.Name != snapshot.UnknownContainer }

func containersOf(o triage.Object) []container {
	if !o.ReportsContainers() {
		return nil
	}
	var all []container
	add := func(role string, specs []corev1.Container, statuses []corev1.ContainerStatus) {
		for _, status := range statuses {
			k := container{ContainerStatus: status, role: role, of: o}
			if at := slices.IndexFunc(specs, func(c corev1.Container) bool { return c.Name == status.Name }); at >= 0 {
				k.spec = specs[at]
			}
			if role != "container" && ptr.Deref(k.spec.RestartPolicy, "") == corev1.ContainerRestartPolicyAlways {
				k.role = "sidecar"
			}
			all = append(all, k)
		}
	}
	add("init container", o.FullPod().Spec.InitContainers, o.FullPod().Status.InitContainerStatuses)
	add("container", o.FullPod().Spec.Containers, o.FullPod().Status.ContainerStatuses)
	return all
}

// perContainer stops at a pod's first container with the fault: in a second,
// it is most likely the same one.
func perContainer(
	check func(*triage.Pass, container) *triage.Observation,
) func(*triage.Pass, triage.Object) []*triage.Observation {
	return func(p *triage.Pass, o triage.Object) []*triage.Observation {
		for _, k := range containersOf(o) {
			if made := check(p, k); made != nil {
				return triage.Only(made)
			}
		}
		return nil
	}
}

func (k container) waiting() corev1.ContainerStateWaiting {
	return *cmp.Or(k.State.Waiting, &corev1.ContainerStateWaiting{})
}

func (k container) evidence() string {
	if !k.named() {
		return fmt.Sprintf("a table lists pod %s as %s, with %d/%d containers ready", k.of.Name, k.of.Pod.Status,
			k.of.Pod.ReadyContainers, k.of.Pod.Containers)
	}
	state := "is running"
	if waiting := k.waiting(); waiting.Reason != "" {
		state = words.Joined("is in "+waiting.Reason, phrase.Brief(waiting.Message))
	} else if k.State.Terminated != nil {
		state = "has ended"
	}
	return fmt.Sprintf("%s of pod %s %s", k, k.of.Name, state)
}

// warnings returns the pod's that are not known to be of another container, or to have stopped before a time.
// The kubelet may send only one Event in five minutes for a pod, so the last can be well before the end.
func (k container) warnings(p *triage.Pass, since time.Time, reasons ...string) []event.Facts {
	return slices.DeleteFunc(p.Warnings.Of(*k.of.Entry, reasons...), func(w event.Facts) bool {
		stopped := !w.LastSeen.IsZero() && w.LastSeen.Before(since.Add(-facts.Recent-p.Manifest.ClockSkew()))
		return stopped || w.Container != "" && w.Container != k.Name && k.named()
	})
}

// A diagnosis is a cause in our words, and what to do about it.
type diagnosis struct{ cause, fix string }

func diagnose(cause, fix string, args ...any) diagnosis {
	return diagnosis{cause, fmt.Sprintf(fix, args...)}
}

func (k container) observe(p *triage.Pass, role triage.Role, d diagnosis) *triage.Observation {
	return facts.ObservePod(p, k.of.Node, role, "%s", d.cause).WithFix("%s", d.fix)
}

// edit says where a container's spec is changed.
func (k container) edit(p *triage.Pass) string { return facts.EditSpec(p, k.of.Node) }

// set gives the command that sets a container's "image" or "resources", or else says where to change them.
func (k container) set(p *triage.Pass, what string, arguments ...string) string {
	workload := facts.WorkloadOf(p, k.of.Node)
	if !k.named() || !facts.HasEditableTemplate(workload) && (what != "image" || workload != k.of.Ref) {
		return k.edit(p)
	}
	return phrase.Kubectl("set "+what, workload) + " " + words.Command(arguments...)
}
