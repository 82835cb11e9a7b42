package pod

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"cmt/snapshot"
)

// state works out the READY, STATUS and RESTARTS columns as a 1.35 API server
// does, and the time of the restart that RESTARTS mentions.
func (p *slimPod) state() (*snapshot.PodState, time.Time) {
	s := &snapshot.PodState{
		Status:        cmp.Or(p.reason, string(p.phase)),
		Ready:         p.holds(corev1.PodReady),
		Failing:       p.failing(),
		Terminating:   p.deleted,
		Containers:    len(p.containers),
		Gates:         len(p.readinessGates),
		NominatedNode: p.nominatedNode,
		Resizing:      p.holds(corev1.PodResizePending) || p.holds(corev1.PodResizeInProgress) || p.resize != "",
	}
	for _, gate := range p.readinessGates {
		if p.holds(gate) {
			s.ReadyGates++
		}
	}
	if p.condition(corev1.PodScheduled).reason == corev1.PodReasonSchedulingGated {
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

	finished := p.phase == corev1.PodSucceeded || p.phase == corev1.PodFailed
	switch {
	case s.Terminating && p.reason == "NodeLost":
		s.Status, s.StatusBefore135 = "Unknown", ""
	case s.Terminating && !finished:
		s.Status, s.StatusBefore135 = "Terminating", ""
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
	for _, c := range p.initContainers {
		if c.restartsAlways {
			sidecars = append(sidecars, c.name)
		}
	}
	progress.sidecars = len(sidecars)
	for i, c := range p.initStatuses {
		sidecar := slices.Contains(sidecars, c.name)
		progress.restarts.add(c)
		if sidecar {
			progress.sidecarRestarts.add(c)
		}
		ended, waitingFor := c.state.terminated, c.state.waitingFor
		switch {
		case ended != nil && ended.exitCode == 0:
			continue
		case sidecar && c.started:
			if c.ready {
				progress.readySidecars++
			}
			continue
		case ended != nil:
			progress.blocked = "Init:" + exitReason(ended)
		case waitingFor != "" && waitingFor != "PodInitializing":
			progress.blocked = "Init:" + waitingFor
		default:
			progress.blocked = fmt.Sprintf("Init:%d/%d", i, len(p.initContainers))
		}
		break
	}
	return progress
}

// addContainers counts the regular containers in. The first that is not
// running gives the pod its status.
func (p *slimPod) addContainers(s *snapshot.PodState, restarts *restartTally) {
	var reason, failure string
	anyRunning := false
	for _, c := range p.containerStatuses {
		restarts.add(c)
		switch {
		case c.state.waitingFor != "":
			reason = cmp.Or(reason, c.state.waitingFor)
		case c.state.terminated != nil:
			reason = cmp.Or(reason, exitReason(c.state.terminated))
			if c.state.terminated.exitCode != 0 {
				failure = cmp.Or(failure, exitReason(c.state.terminated))
			}
		case c.ready && c.state.running:
			anyRunning = true
			s.ReadyContainers++
		}
	}
	s.Status = cmp.Or(reason, s.Status)
	switch {
	case s.Status != "Completed":
		return
	case anyRunning && s.Ready:
		s.Status = "Running"
		return
	case anyRunning:
		s.Status = "NotReady"
	}
	if failure != "" {
		s.Status, s.StatusBefore135 = failure, s.Status
	}
}

// failing goes by conditions and containers, since a pod that crashes in a
// loop is still in phase Running. A pod with no status at all is not failing.
func (p *slimPod) failing() bool {
	switch p.phase {
	case corev1.PodSucceeded:
		return false
	case corev1.PodPending, corev1.PodFailed, corev1.PodUnknown:
		return true
	default:
		if ready := p.condition(corev1.PodReady); ready.status != "" {
			return ready.status != corev1.ConditionTrue
		}
		return slices.ContainsFunc(p.containerStatuses, func(c containerStatus) bool { return !c.ready })
	}
}

func (p *slimPod) condition(t corev1.PodConditionType) condition {
	for _, c := range p.conditions {
		if c.kind == t {
			return c
		}
	}
	return condition{}
}

func (p *slimPod) holds(t corev1.PodConditionType) bool {
	return p.condition(t).status == corev1.ConditionTrue
}

func exitReason(t *termination) string {
	switch {
	case t.reason != "":
		return t.reason
	case t.signal != 0:
		return fmt.Sprintf("Signal:%d", t.signal)
	}
	return fmt.Sprintf("ExitCode:%d", t.exitCode)
}

type restartTally struct {
	count int
	last  time.Time
}

func (t *restartTally) add(c containerStatus) {
	t.count += c.restarts
	if ended := c.lastState.terminated; ended != nil && ended.finishedAt.After(t.last) {
		t.last = ended.finishedAt.UTC()
	}
}
