package triage

import (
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

// PodCounts sums up the pods' health. Pods with no status are in Total alone.
type PodCounts struct {
	Total     int `json:"total"`
	Ready     int `json:"ready"`
	Completed int `json:"completed"`
	Failing   int `json:"failing"`
	// FailingAs counts the failing pods by kubectl's STATUS.
	FailingAs map[string]int `json:"failingAs"`
}

func countPods(pods []snapshot.Pod) PodCounts {
	counts := PodCounts{Total: len(pods), FailingAs: map[string]int{}}
	for _, p := range pods {
		switch {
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
