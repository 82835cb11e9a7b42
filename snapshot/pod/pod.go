// Package pod derives the facts of a single pod: its status as kubectl shows
// it, and the resources that it asks for.
package pod

import (
	"github.com/go-json-experiment/json/jsontext"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"cmt/snapshot"
)

// Facts derives the facts of a pod. The store keeps its results, so a change
// in them needs a new factsVersion there.
func Facts(o snapshot.Object) snapshot.PodFacts { return new(Sequence).Facts(o) }

// A Sequence derives the facts of one pod after another. Replicas follow each
// other in a list, and share the work of adding up their demand.
type Sequence struct {
	last   *slimPod
	demand *snapshot.Demand
}

// Facts gives the same result as the function [Facts].
func (s *Sequence) Facts(o snapshot.Object) snapshot.PodFacts {
	p := snapshot.Decode[slimPod](o)
	if s.last == nil || !p.asksSameAs(s.last) {
		s.last, s.demand = p, p.demand()
	}
	state, lastRestart := p.state()
	facts := snapshot.PodFacts{
		Node:        p.Spec.NodeName,
		Phase:       p.Status.Phase,
		IP:          p.Status.PodIP,
		LastRestart: lastRestart,
		PodState:    state,
		Demand:      s.demand,
	}
	if facts.IP == "" && len(p.Status.PodIPs) > 0 {
		facts.IP = p.Status.PodIPs[0].IP
	}
	return facts
}

// slimPod holds the fields that facts depend on. It decodes in a third of the
// time of a corev1.Pod, and keeps quantities that would not parse.
type slimPod struct {
	Metadata struct {
		DeletionTimestamp *metav1.Time `json:"deletionTimestamp"`
	} `json:"metadata"`
	Spec struct {
		NodeName       string                    `json:"nodeName"`
		InitContainers []container               `json:"initContainers"`
		Containers     []container               `json:"containers"`
		Resources      *requirements             `json:"resources"`
		Overhead       rawResources              `json:"overhead"`
		ReadinessGates []corev1.PodReadinessGate `json:"readinessGates"`
	} `json:"spec"`
	Status struct {
		Phase                 corev1.PodPhase   `json:"phase"`
		Reason                string            `json:"reason"`
		PodIP                 string            `json:"podIP"`
		PodIPs                []corev1.PodIP    `json:"podIPs"`
		NominatedNodeName     string            `json:"nominatedNodeName"`
		Conditions            []condition       `json:"conditions"`
		InitContainerStatuses []containerStatus `json:"initContainerStatuses"`
		ContainerStatuses     []containerStatus `json:"containerStatuses"`
	} `json:"status"`
}

type container struct {
	Name          string                        `json:"name"`
	RestartPolicy corev1.ContainerRestartPolicy `json:"restartPolicy"`
	Resources     requirements                  `json:"resources"`
}

// isSidecar reports whether an init container keeps running beside the others.
func (c container) isSidecar() bool { return c.RestartPolicy == corev1.ContainerRestartPolicyAlways }

type requirements struct {
	Requests rawResources `json:"requests"`
	Limits   rawResources `json:"limits"`
}

// rawResources is a ResourceList that is not parsed yet.
type rawResources = jsontext.Value

type condition struct {
	Type   corev1.PodConditionType `json:"type"`
	Status corev1.ConditionStatus  `json:"status"`
	Reason string                  `json:"reason"`
}

type containerStatus struct {
	Name         string         `json:"name"`
	Ready        bool           `json:"ready"`
	Started      bool           `json:"started"`
	RestartCount int            `json:"restartCount"`
	State        containerState `json:"state"`
	LastState    containerState `json:"lastState"`
}

type containerState struct {
	Running    *struct{}                        `json:"running"`
	Waiting    *corev1.ContainerStateWaiting    `json:"waiting"`
	Terminated *corev1.ContainerStateTerminated `json:"terminated"`
}
