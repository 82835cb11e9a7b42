package triage

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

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

// NodeCounts sums up the nodes' health.
type NodeCounts struct {
	Total int `json:"total"`
	Ready int `json:"ready"`
}

func (c *cluster) countNodes() NodeCounts {
	counts := NodeCounts{Total: len(c.readiness())}
	for _, ready := range c.readiness() {
		if ready.IsTrue() {
			counts.Ready++
		}
	}
	return counts
}

// PodCounts sums up the pods' health. Pods with no status are in Total alone.
type PodCounts struct {
	Total     int `json:"total"`
	Ready     int `json:"ready"`
	Completed int `json:"completed"`
	Failing   int `json:"failing"`
	// FailingAs counts the failing pods by kubectl's STATUS.
	FailingAs map[string]int `json:"failingAs"`
}

func (c *cluster) countPods() PodCounts {
	counts := PodCounts{FailingAs: map[string]int{}}
	for _, n := range c.byKind[snapshot.PodKind] {
		if len(c.opts.Namespaces) > 0 && !slices.Contains(c.opts.Namespaces, n.Namespace) {
			continue
		}
		counts.Total++
		switch p := n.Pod; {
		case p.Failing && p.Status == string(corev1.PodRunning):
			counts.Failing++
			counts.FailingAs["NotReady"]++
		case p.Failing:
			counts.Failing++
			counts.FailingAs[p.Status]++
		case p.Phase == corev1.PodSucceeded:
			counts.Completed++
		case p.Phase == corev1.PodRunning:
			counts.Ready++
		}
	}
	return counts
}
