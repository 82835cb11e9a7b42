package snapshot

import (
	"cmp"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/fields"
	utilversion "k8s.io/apimachinery/pkg/util/version"
	"k8s.io/apimachinery/pkg/version"
)

// A Pod is an entry with the facts that most questions about pods need, so
// that they can be answered without reading any pod's body.
type Pod struct {
	Entry
	PodFacts
}

// A PodUsage is as much of a pod as sums by node or namespace need.
type PodUsage struct {
	Node, Namespace string
	*Demand
}

// PodFacts are derived from a pod by package pod.
type PodFacts struct {
	Node        string
	Phase       corev1.PodPhase
	IP          string
	LastRestart time.Time
	// Replicas mostly have the same state and demand, and share them.
	*PodState
	*Demand
}

// PodState is what kubectl shows of a pod's status.
type PodState struct {
	// Status is kubectl's STATUS column.
	Status string `json:"status"`
	// StatusBefore135 is what a server before 1.35 gives instead, if that differs.
	StatusBefore135 string `json:"statusBefore135,omitempty"`
	// Ready is the pod's Ready condition.
	Ready bool `json:"ready,omitzero"`
	// Failing says that the pod has failed, or should be ready and is not.
	Failing         bool   `json:"failing,omitzero"`
	Terminating     bool   `json:"terminating,omitzero"`
	ReadyContainers int    `json:"readyContainers,omitzero"`
	Containers      int    `json:"containers,omitzero"`
	Restarts        int    `json:"restarts,omitzero"`
	ReadyGates      int    `json:"readyGates,omitzero"`
	Gates           int    `json:"gates,omitzero"`
	NominatedNode   string `json:"nominatedNode,omitempty"`
	// Resizing says that a change of its resources in place is yet to be made.
	Resizing bool `json:"resizing,omitzero"`
}

// Demand is what a pod asks of its node, for every resource name.
type Demand struct {
	Requests corev1.ResourceList `json:"requests,omitempty"`
	Limits   corev1.ResourceList `json:"limits,omitempty"`
	// AntiAffinity says that it requires some other pods to keep away.
	AntiAffinity bool `json:"antiAffinity,omitzero"`
	// Unparsed lists the values that are no quantity and so were left out.
	Unparsed []Unparsed `json:"unparsed,omitempty"`
}

// Unparsed is a field that should hold a quantity and does not.
type Unparsed struct {
	Field string `json:"field"`
	Value string `json:"value"`
}

// Finished reports whether the pod has ended and holds nothing on its node.
// A pod with no phase counts as live.
func (f PodFacts) Finished() bool {
	return f.Phase == corev1.PodSucceeded || f.Phase == corev1.PodFailed
}

// Retired reports whether the pod has finished or is being deleted, so that its workload has left it behind.
func (f PodFacts) Retired() bool { return f.Finished() || f.Terminating }

// PodFields returns the fields by which [Reader.Pods] can select, with the
// values that they have in f.
func PodFields(f PodFacts) fields.Set {
	return fields.Set{"spec.nodeName": f.Node, "status.phase": string(f.Phase), "status.podIP": f.IP}
}

// AsShownBy gives s the Status that a server would. One of unknown version counts as the newest.
func (s *PodState) AsShownBy(server *version.Info) {
	if server == nil {
		return
	}
	switch v, err := utilversion.ParseGeneric(server.GitVersion); {
	case err != nil:
	case s.Terminating && s.Status != "Unknown" && v.LessThan(utilversion.MajorMinor(1, 31)):
		s.Status = "Terminating" // Even if it has finished.
	case v.LessThan(utilversion.MajorMinor(1, 35)):
		s.Status = cmp.Or(s.StatusBefore135, s.Status)
	}
}
