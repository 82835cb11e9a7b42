package pod

import (
	"math"
	"time"

	"github.com/tidwall/gjson"
	corev1 "k8s.io/api/core/v1"

	"cmt/snapshot"
	"cmt/snapshot/skim"
)

// A slimPod holds the fields that facts depend on. Every import reads one for
// each pod, so it is read with skim and not by reflection; see BenchmarkPods
// there. A field of the wrong type is taken as absent.
type slimPod struct {
	deleted bool
	spec
	status
}

type spec struct {
	nodeName                   string
	initContainers, containers []container
	podLevel                   *requirements
	overhead                   rawResources
	readinessGates             []corev1.PodConditionType
	antiAffinity               bool
}

type container struct {
	name string
	// restartsAlways makes an init container a sidecar, which keeps running beside the others.
	restartsAlways bool
	resources      requirements
}

type requirements struct{ requests, limits rawResources }

// rawResources is a ResourceList as JSON, which keeps quantities that would not parse.
type rawResources = string

type status struct {
	phase                     corev1.PodPhase
	reason, nominatedNode, ip string
	ips                       []string
	// resize is what kubelets before 1.33 set in place of conditions.
	resize                          string
	conditions                      []condition
	initStatuses, containerStatuses []containerStatus
}

type condition struct {
	kind   corev1.PodConditionType
	status corev1.ConditionStatus
	reason string
}

type containerStatus struct {
	name             string
	ready, started   bool
	restarts         int
	state, lastState containerState
}

type containerState struct {
	running    bool
	waitingFor string
	terminated *termination
}

type termination struct {
	reason           string
	signal, exitCode int
	finishedAt       time.Time
}

func readPod(o snapshot.Object) *slimPod {
	p, c := new(slimPod), o.Skim()
	for key := range c.Members() {
		switch key {
		case "metadata":
			for key := range c.Members() {
				if key == "deletionTimestamp" {
					p.deleted = !timestamp(&c).IsZero()
				}
			}
		case "spec":
			p.spec = readSpec(&c)
		case "status":
			p.status = readStatus(&c)
		}
	}
	return p
}

func readSpec(c *skim.Cursor) (s spec) {
	for key := range c.Members() {
		switch key {
		case "nodeName":
			s.nodeName = text(c)
		case "initContainers":
			s.initContainers = list(c, readContainer)
		case "containers":
			s.containers = list(c, readContainer)
		case "resources":
			if c.IsObject() {
				s.podLevel = new(readRequirements(c))
			}
		case "overhead":
			s.overhead = raw(c)
		case "affinity":
			s.antiAffinity = c.Value().Get("podAntiAffinity.requiredDuringSchedulingIgnoredDuringExecution.0").Exists()
		case "readinessGates":
			s.readinessGates = list(c, func(c *skim.Cursor) corev1.PodConditionType {
				return corev1.PodConditionType(member(c, "conditionType"))
			})
		}
	}
	return s
}

func readContainer(c *skim.Cursor) (found container) {
	for key := range c.Members() {
		switch key {
		case "name":
			found.name = text(c)
		case "restartPolicy":
			found.restartsAlways = c.Value().Str == string(corev1.ContainerRestartPolicyAlways)
		case "resources":
			found.resources = readRequirements(c)
		}
	}
	return found
}

func readRequirements(c *skim.Cursor) (r requirements) {
	for key := range c.Members() {
		switch key {
		case "requests":
			r.requests = raw(c)
		case "limits":
			r.limits = raw(c)
		}
	}
	return r
}

func readStatus(c *skim.Cursor) (s status) {
	for key := range c.Members() {
		switch key {
		case "phase":
			s.phase = corev1.PodPhase(text(c))
		case "reason":
			s.reason = text(c)
		case "nominatedNodeName":
			s.nominatedNode = text(c)
		case "resize":
			s.resize = text(c)
		case "podIP":
			s.ip = text(c)
		case "podIPs":
			s.ips = list(c, func(c *skim.Cursor) string { return member(c, "ip") })
		case "conditions":
			s.conditions = list(c, readCondition)
		case "initContainerStatuses":
			s.initStatuses = list(c, readContainerStatus)
		case "containerStatuses":
			s.containerStatuses = list(c, readContainerStatus)
		}
	}
	return s
}

func readCondition(c *skim.Cursor) (found condition) {
	for key := range c.Members() {
		switch key {
		case "type":
			found.kind = corev1.PodConditionType(text(c))
		case "status":
			found.status = corev1.ConditionStatus(text(c))
		case "reason":
			found.reason = text(c)
		}
	}
	return found
}

func readContainerStatus(c *skim.Cursor) (s containerStatus) {
	for key := range c.Members() {
		switch key {
		case "name":
			s.name = text(c)
		case "ready":
			s.ready = c.Value().Type == gjson.True
		case "started":
			s.started = c.Value().Type == gjson.True
		case "restartCount":
			s.restarts = number(c)
		case "state":
			s.state = readContainerState(c)
		case "lastState":
			s.lastState = readContainerState(c)
		}
	}
	return s
}

func readContainerState(c *skim.Cursor) (s containerState) {
	for key := range c.Members() {
		switch {
		case !c.IsObject():
		case key == "running":
			s.running = true
		case key == "waiting":
			s.waitingFor = member(c, "reason")
		case key == "terminated":
			s.terminated = readTermination(c)
		}
	}
	return s
}

func readTermination(c *skim.Cursor) *termination {
	t := new(termination)
	for key := range c.Members() {
		switch key {
		case "reason":
			t.reason = text(c)
		case "signal":
			t.signal = number(c)
		case "exitCode":
			t.exitCode = number(c)
		case "finishedAt":
			t.finishedAt = timestamp(c)
		}
	}
	return t
}

func text(c *skim.Cursor) string { return c.Value().Str }
func raw(c *skim.Cursor) string  { return c.Value().Raw }

func number(c *skim.Cursor) int {
	if n := c.Value().Float(); math.Abs(n) <= math.MaxInt32 {
		return int(n)
	}
	return 0
}

func timestamp(c *skim.Cursor) time.Time {
	t, _ := time.Parse(time.RFC3339, c.Value().Str)
	return t
}

// member returns the text of one member, and moves past the object.
func member(c *skim.Cursor, wanted string) (value string) {
	for key := range c.Members() {
		if key == wanted {
			value = text(c)
		}
	}
	return value
}

func list[T any](c *skim.Cursor, read func(*skim.Cursor) T) (all []T) {
	for range c.Elements() {
		all = append(all, read(c))
	}
	return all
}
