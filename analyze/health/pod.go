package health

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	corev1 "k8s.io/api/core/v1"

	"cmt/snapshot"
	"cmt/snapshot/pod"
	"cmt/snapshot/words"
)

// OfPodFacts judges a pod without its body, if its facts leave no doubt that
// [Evaluator.Of] would say the same. That is so for most pods of most clusters.
func (e *Evaluator) OfPodFacts(f snapshot.PodFacts) (v Verdict, certain bool) {
	if len(e.methodFor(snapshot.PodKind).entries) > 0 {
		return Verdict{}, false
	}
	return plainlyHealthy(f)
}

func plainlyHealthy(f snapshot.PodFacts) (Verdict, bool) {
	switch {
	case f.PodState == nil || f.Terminating:
	case f.Phase == corev1.PodSucceeded:
		return Verdict{Healthy, "completed"}, true
	case f.Phase == corev1.PodRunning && f.Ready && f.Status == "Running":
		return Healthy.because("%d/%d containers ready", f.ReadyContainers, f.Containers), true
	}
	return Verdict{}, false
}

func evaluatePod(s *subject) Verdict {
	facts := pod.State(s.Object)
	if v, ok := plainlyHealthy(facts); ok {
		return v
	}
	if pod.OnlyListed(s.Object) {
		return s.listedPod(facts)
	}
	containers := s.containers()
	fault := ""
	for _, c := range containers {
		fault = cmp.Or(fault, c.fault())
	}
	own := words.Joined(s.status.Get("reason").Str, s.status.Get("message").Str)
	switch {
	case facts.Phase == corev1.PodFailed:
		return Verdict{Degraded, cmp.Or(own, fault, "failed")}
	case facts.Phase == corev1.PodUnknown || s.status.Get("reason").Str == "NodeLost":
		return Verdict{Degraded, cmp.Or(own, "its node has stopped reporting")}
	case fault != "":
		return Verdict{Degraded, fault}
	case facts.Phase == "" && len(containers) == 0 && len(s.conditions) == 0:
		return noStatus
	case facts.Phase == corev1.PodPending:
		return s.pendingPod(facts, containers)
	}
	return s.runningPod(facts, containers)
}

func (s *subject) pendingPod(facts snapshot.PodFacts, containers []container) Verdict {
	scheduled := s.conditions.Get("PodScheduled")
	listed, _ := s.Column("STATUS")
	switch gates := texts(s.spec.Get("schedulingGates.#.name")); {
	case len(gates) > 0 || cmp.Or(scheduled.Reason, listed) == corev1.PodReasonSchedulingGated:
		return Verdict{Suspended, words.Joined(corev1.PodReasonSchedulingGated, strings.Join(gates, ", "))}
	case scheduled.IsFalse() && facts.NominatedNode != "":
		return s.waiting(scheduled.Since, startupTimeout, "waiting for pods to be preempted on "+facts.NominatedNode)
	case scheduled.IsFalse():
		return Verdict{Degraded, cmp.Or(scheduled.Explanation(), "not scheduled")}
	case facts.Node == "" && !scheduled.IsTrue():
		return s.waiting(s.created(), startupTimeout, "not scheduled")
	}
	since := cmp.Or(scheduled.Since, s.created())
	for _, c := range containers {
		started := c.status.Get("state.running.startedAt").Time()
		if c.init && !c.sidecar() && !started.IsZero() {
			return s.waiting(started, operatorTimeout, fmt.Sprintf("%s: %s is running", facts.Status, c))
		}
		if ended := c.status.Get("state.terminated.finishedAt").Time(); ended.After(since) {
			since = ended
		}
	}
	return s.waiting(since, startupTimeout, facts.Status)
}

func (s *subject) runningPod(facts snapshot.PodFacts, containers []container) Verdict {
	ready := s.conditions.Get("Ready")
	unready := slices.DeleteFunc(slices.Clone(containers), func(c container) bool {
		return c.status.Get("ready").Bool() || c.done() || c.init && !c.sidecar()
	})
	switch {
	case ready.IsTrue():
		return Healthy.because("%d/%d containers ready", facts.ReadyContainers, facts.Containers)
	case len(unready) > 0:
		return s.unreadyContainers(unready, ready)
	case slices.ContainsFunc(containers, func(c container) bool { return !c.init && c.done() }):
		return Healthy.because("%d/%d containers ready, and the others have completed", facts.ReadyContainers,
			facts.Containers)
	case facts.ReadyGates < facts.Gates:
		return s.waiting(ready.Since, startupTimeout, cmp.Or(ready.Explanation(), "a readiness gate is closed"))
	case ready.Status != "":
		// The node controller does this to the pods of a node that has gone silent.
		return Verdict{Degraded, words.Joined("not ready",
			cmp.Or(ready.Explanation(), "its node may have stopped reporting"))}
	case len(containers) == 0:
		return Unknown.because("%s, with no word on its containers", facts.Status)
	}
	return Healthy.because("%d/%d containers ready", facts.ReadyContainers, facts.Containers)
}

func (s *subject) unreadyContainers(unready []container, ready snapshot.Condition) Verdict {
	var first Verdict
	for _, c := range unready {
		v := s.waiting(ready.Since, startupTimeout,
			words.Joined(c.String()+" is not running", c.status.Get("state.waiting.reason").Str))
		if running := c.status.Get("state.running"); running.Exists() {
			started := running.Get("startedAt").Time()
			message := c.String() + " is running but not ready"
			if v = (Verdict{Progressing, message}); started.IsZero() || s.clock.Beyond(started, c.warmUp()) {
				v = s.waiting(latest(started, ready.Since), briefOutage, message)
			}
		}
		if v.Health == Degraded {
			return v
		}
		first = cmp.Or(first, v)
	}
	return first
}

func latest(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

// A container is one that the kubelet has reported on.
type container struct {
	spec, status gjson.Result
	init         bool
	// restarted says that the kubelet starts it again even after a clean exit.
	restarted bool
}

// containers leaves out ephemeral ones, whose end is nobody's fault.
func (s *subject) containers() []container {
	var all []container
	policy := s.spec.Get("restartPolicy").Str
	for _, list := range [][2]string{{"initContainers", "initContainerStatuses"}, {"containers", "containerStatuses"}} {
		specs := map[string]gjson.Result{}
		for _, spec := range s.spec.Get(list[0]).Array() {
			specs[spec.Get("name").Str] = spec
		}
		for _, status := range s.status.Get(list[1]).Array() {
			c := container{spec: specs[status.Get("name").Str], status: status, init: list[0] == "initContainers"}
			c.restarted = !c.init && cmp.Or(c.spec.Get("restartPolicy").Str, policy, "Always") == "Always"
			if s.Omits("spec.restartPolicy") && status.Get("restartCount").Int() == 0 {
				c.restarted = false // Nothing shows that it would be.
			}
			all = append(all, c)
		}
	}
	return all
}

func (c container) sidecar() bool { return c.init && c.spec.Get("restartPolicy").Str == "Always" }

func (c container) String() string {
	role := "container "
	if c.sidecar() {
		role = "sidecar "
	} else if c.init {
		role = "init container "
	}
	return role + c.status.Get("name").Str
}

// done reports whether the container has ended well, and for good.
func (c container) done() bool {
	ended := c.status.Get("state.terminated")
	return ended.Exists() && !c.restarted && (ended.Get("exitCode").Int() == 0 || c.sidecar())
}

// fault says what is wrong with the container that waiting won't fix. A
// sidecar that has ended was stopped by the kubelet, whatever its exit code.
func (c container) fault() string {
	const loop = 3 // restarts after which a container that is not ready is not just starting
	state, last := c.status.Get("state"), c.status.Get("lastState.terminated")
	restarts := c.status.Get("restartCount").Int()
	switch reason, ended := state.Get("waiting.reason").Str, state.Get("terminated"); {
	case reason == "CrashLoopBackOff" && last.Exists():
		return fmt.Sprintf("%s: %s %s, restart count %d", reason, c, exit(last), restarts)
	case reason != "" && reason != "ContainerCreating" && reason != "PodInitializing":
		return words.Joined(reason, c.String(), state.Get("waiting.message").Str)
	case ended.Exists() && !c.done() && (ended.Get("exitCode").Int() != 0 || restarts > 0):
		return fmt.Sprintf("%s %s", c, exit(ended))
	case state.Get("running").Exists() && !c.status.Get("ready").Bool() && restarts >= loop && diedJustNow(last, state):
		return fmt.Sprintf("%s is not ready, and last %s, restart count %d", c, exit(last), restarts)
	}
	return ""
}

// diedJustNow tells a crash loop from old restarts. The kubelet too forgives a
// container that has run for ten minutes.
func diedJustNow(last, state gjson.Result) bool {
	const forgiven = 10 * time.Minute
	return last.Exists() && state.Get("running.startedAt").Time().Sub(last.Get("startedAt").Time()) < 2*forgiven
}

func exit(terminated gjson.Result) string {
	text := fmt.Sprintf("exited with code %d", terminated.Get("exitCode").Int())
	if reason := terminated.Get("reason").Str; reason != "" && reason != "Error" {
		text += " (" + reason + ")"
	}
	return text
}

// warmUp is how long the container's own probes expect it to be unready.
func (c container) warmUp() time.Duration {
	seconds := c.spec.Get("readinessProbe.initialDelaySeconds").Int()
	if probe := c.spec.Get("startupProbe"); probe.Exists() && !c.status.Get("started").Bool() {
		const defaultPeriod, defaultThreshold = 10, 3
		seconds = max(seconds, probe.Get("initialDelaySeconds").Int()+
			cmp.Or(probe.Get("periodSeconds").Int(), defaultPeriod)*
				cmp.Or(probe.Get("failureThreshold").Int(), defaultThreshold))
	}
	return time.Duration(seconds)*time.Second + briefOutage
}
