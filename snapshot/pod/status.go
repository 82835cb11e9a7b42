package pod

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"cmt/snapshot"
)

// state works out the READY, STATUS and RESTARTS columns as a 1.34 API server
// does, and the time of the restart that RESTARTS mentions.
func (p *slimPod) state() (*snapshot.PodState, time.Time) {
	s := &snapshot.PodState{
		Status:        cmp.Or(p.Status.Reason, string(p.Status.Phase)),
		Ready:         p.holds(corev1.PodReady),
		Failing:       p.failing(),
		Terminating:   p.Metadata.DeletionTimestamp != nil,
		Containers:    len(p.Spec.Containers),
		Gates:         len(p.Spec.ReadinessGates),
		NominatedNode: p.Status.NominatedNodeName,
	}
	for _, gate := range p.Spec.ReadinessGates {
		if p.holds(gate.ConditionType) {
			s.ReadyGates++
		}
	}
	if p.condition(corev1.PodScheduled).Reason == corev1.PodReasonSchedulingGated {
		s.Status = corev1.PodReasonSchedulingGated
	}

	init := p.walkInit()
	s.Containers += init.sidecars
	s.ReadyContainers = init.readySidecars
	s.Status = cmp.Or(init.blocked, s.Status)
	restarts := init.restarts
	if init.blocked == "" || p.holds(corev1.PodInitialized) {
		restarts = init.sidecarRestarts
		p.addContainers(s, &restarts)
	}
	s.Restarts = restarts.count

	finished := p.Status.Phase == corev1.PodSucceeded || p.Status.Phase == corev1.PodFailed
	switch {
	case s.Terminating && p.Status.Reason == "NodeLost":
		s.Status = "Unknown"
	case s.Terminating && !finished:
		s.Status = "Terminating"
	}
	return s, restarts.last
}

// initProgress is how far a pod's init containers have come.
type initProgress struct {
	blocked                   string // the STATUS due to the first unfinished one
	sidecars, readySidecars   int
	restarts, sidecarRestarts restartTally
}

func (p *slimPod) walkInit() initProgress {
	var progress initProgress
	var sidecars []string
	for _, c := range p.Spec.InitContainers {
		if c.isSidecar() {
			sidecars = append(sidecars, c.Name)
		}
	}
	progress.sidecars = len(sidecars)
	for i, c := range p.Status.InitContainerStatuses {
		sidecar := slices.Contains(sidecars, c.Name)
		progress.restarts.add(c)
		if sidecar {
			progress.sidecarRestarts.add(c)
		}
		ended, waiting := c.State.Terminated, c.State.Waiting
		switch {
		case ended != nil && ended.ExitCode == 0:
			continue
		case sidecar && c.Started:
			if c.Ready {
				progress.readySidecars++
			}
			continue
		case ended != nil:
			progress.blocked = "Init:" + exitReason(ended)
		case waiting != nil && waiting.Reason != "" && waiting.Reason != "PodInitializing":
			progress.blocked = "Init:" + waiting.Reason
		default:
			progress.blocked = fmt.Sprintf("Init:%d/%d", i, len(p.Spec.InitContainers))
		}
		break
	}
	return progress
}

// addContainers counts the regular containers in. The first that is not
// running gives the pod its status.
func (p *slimPod) addContainers(s *snapshot.PodState, restarts *restartTally) {
	var reason string
	anyRunning := false
	for _, c := range p.Status.ContainerStatuses {
		restarts.add(c)
		switch {
		case c.State.Waiting != nil && c.State.Waiting.Reason != "":
			reason = cmp.Or(reason, c.State.Waiting.Reason)
		case c.State.Terminated != nil:
			reason = cmp.Or(reason, exitReason(c.State.Terminated))
		case c.Ready && c.State.Running != nil:
			anyRunning = true
			s.ReadyContainers++
		}
	}
	s.Status = cmp.Or(reason, s.Status)
	if s.Status == "Completed" && anyRunning {
		s.Status = "NotReady"
		if s.Ready {
			s.Status = "Running"
		}
	}
}

// failing goes by conditions and containers, since a pod that crashes in a
// loop is still in phase Running. A pod with no status at all is not failing.
func (p *slimPod) failing() bool {
	switch p.Status.Phase {
	case corev1.PodSucceeded:
		return false
	case corev1.PodPending, corev1.PodFailed, corev1.PodUnknown:
		return true
	default:
		if ready := p.condition(corev1.PodReady); ready.Status != "" {
			return ready.Status != corev1.ConditionTrue
		}
		return slices.ContainsFunc(p.Status.ContainerStatuses, func(c containerStatus) bool { return !c.Ready })
	}
}

func (p *slimPod) condition(t corev1.PodConditionType) condition {
	for _, c := range p.Status.Conditions {
		if c.Type == t {
			return c
		}
	}
	return condition{}
}

func (p *slimPod) holds(t corev1.PodConditionType) bool {
	return p.condition(t).Status == corev1.ConditionTrue
}

func exitReason(t *corev1.ContainerStateTerminated) string {
	switch {
	case t.Reason != "":
		return t.Reason
	case t.Signal != 0:
		return fmt.Sprintf("Signal:%d", t.Signal)
	}
	return fmt.Sprintf("ExitCode:%d", t.ExitCode)
}

type restartTally struct {
	count int
	last  time.Time
}

func (t *restartTally) add(c containerStatus) {
	t.count += c.RestartCount
	if ended := c.LastState.Terminated; ended != nil && ended.FinishedAt.After(t.last) {
		t.last = ended.FinishedAt.UTC()
	}
}
