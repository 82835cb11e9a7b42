package triage

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/analyze/graph"
	"cmt/snapshot"
)

// Overview says what was analyzed.
type Overview struct {
	Name       string           `json:"name,omitempty"`
	Origin     string           `json:"origin"`
	Cluster    snapshot.Cluster `json:"cluster"`
	CapturedAt time.Time        `json:"capturedAt,omitzero"`
	Objects    int              `json:"objects"`
	// Missed lists what the collector wanted and could not read.
	Missed snapshot.Coverage `json:"missed"`
}

func overview(m *snapshot.Manifest) Overview {
	return Overview{m.Name, m.Origin, m.Cluster, m.CapturedAt, m.Objects(), m.Coverage.Missed()}
}

// A Scope says how far a lack of findings goes.
type Scope string

// The scopes. Each needs the pods, and what runs and serves them, but not every kind that some rule looks at.
const (
	WholeScope   Scope = "all"        // the cluster, or all the namespaces that were asked about
	PartScope    Scope = "namespaces" // only some namespaces
	UnknownScope Scope = "unknown"    // too little to call anything healthy
)

func scopeOf(p *Pass) Scope {
	scope := WholeScope
	kinds := []schema.GroupKind{snapshot.PodKind, snapshot.DeploymentKind, snapshot.ServiceKind}
	if len(p.Namespaces) == 0 {
		kinds = append(kinds, snapshot.NodeKind)
	}
	lost := func(l snapshot.Listing) bool {
		return slices.Contains(kinds, l.GroupKind()) && (l.Missed() || l.State == snapshot.Filtered) &&
			(l.Namespace == "" || len(p.Namespaces) == 0 || slices.Contains(p.Namespaces, l.Namespace))
	}
	for _, kind := range kinds {
		switch state := p.cluster.Coverage(kind, p.Namespaces...).State; {
		case state == snapshot.Complete:
		case state == snapshot.Partial && len(p.Namespaces) == 0 && !slices.ContainsFunc(p.Manifest.Coverage, lost):
			scope = PartScope
		default:
			return UnknownScope
		}
	}
	return scope
}

// NodeCounts sums up the nodes' health.
type NodeCounts struct {
	Total int `json:"total"`
	Ready int `json:"ready"`
}

func countNodes(p *Pass) NodeCounts {
	counts := NodeCounts{Total: len(p.readiness())}
	for _, state := range p.readiness() {
		if state == snapshot.NodeReady {
			counts.Ready++
		}
	}
	return counts
}

// PodCounts sums up the pods' health. Manifests are in Total alone.
type PodCounts struct {
	Total     int `json:"total"`
	Ready     int `json:"ready"`
	Completed int `json:"completed"`
	Failing   int `json:"failing"`
	// Starting counts those of the failing pods that are too young to be faulted.
	Starting int `json:"starting,omitzero"`
	// Unknown counts the pods that text only mentions, with no status.
	Unknown int `json:"unknown,omitzero"`
	// FailingAs counts the failing pods by kubectl's STATUS.
	FailingAs map[string]int `json:"failingAs"`
}

// Known returns how many of the pods there is more than a mention of.
func (c PodCounts) Known() int { return c.Total - c.Unknown }

func countPods(p *Pass) PodCounts {
	counts := PodCounts{FailingAs: map[string]int{}}
	for _, n := range p.Graph.OfKind(snapshot.PodKind) {
		if len(p.Namespaces) > 0 && !slices.Contains(p.Namespaces, n.Namespace) {
			continue
		}
		counts.Total++
		switch pod := n.Pod; {
		case pod.Failing && pod.Status == string(corev1.PodRunning):
			counts.Failing++
			counts.FailingAs["NotReady"]++
		case pod.Failing:
			counts.Failing++
			counts.FailingAs[pod.Status]++
		case pod.Phase == corev1.PodSucceeded:
			counts.Completed++
		case pod.Phase == corev1.PodRunning && (pod.Ready || pod.ReadyContainers > 0 || !n.Partial):
			counts.Ready++
		case n.Partial:
			counts.Unknown++
		}
	}
	return counts
}

// starting counts the failing pods that only a transient speaks of.
func (d *diagnosis) starting(p *Pass) int {
	young := map[*graph.Node]bool{}
	for _, r := range d.transients {
		if r.At != nil && r.At.Pod != nil && r.At.Pod.Failing && liesIn(r.At.Ref, p.Namespaces) {
			young[r.At] = true
		}
	}
	return len(young)
}
