// Package scheduling says where a pod would fit, and if nowhere, why not. It
// follows the filters of Kubernetes' default scheduler.
package scheduling

import (
	"context"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"cmt/snapshot"
	"cmt/snapshot/words"
)

// A Constraint is a kind of reason for which a pod can't have a node.
type Constraint string

// The constraints. Their values are part of cmt's JSON.
const (
	Resources       Constraint = "resources"
	PodCount        Constraint = "pod-count"
	Selector        Constraint = "selector"
	Taint           Constraint = "taint"
	Cordon          Constraint = "cordon"
	NotReady        Constraint = "not-ready"
	HostPort        Constraint = "host-port"
	PodAffinity     Constraint = "pod-affinity"
	PodAntiAffinity Constraint = "pod-anti-affinity"
	TopologySpread  Constraint = "topology-spread"
	Volume          Constraint = "volume"
	Gate            Constraint = "gate"
	NoNodes         Constraint = "no-nodes"
)

// An Explanation is the verdict on one pod. Pods that ask the same share its
// slices, which must not be modified.
type Explanation struct {
	// Fits names the nodes that would take the pod.
	Fits []string `json:"fits,omitempty"`
	// Constraint is the one that matters, and Summary names it in one line. Both
	// are empty if the pod fits, or if the snapshot has no nodes to judge by.
	Constraint Constraint `json:"constraint,omitempty"`
	Summary    string     `json:"summary,omitempty"`
	// Blocked names the nodes that would take the pod if they were not down,
	// cordoned or, with Taint, tainted for a condition such as disk pressure.
	Blocked []string `json:"blocked,omitempty"`
	// Otherwise is, with Blocked, what keeps the pod from all other nodes.
	Otherwise Obstacle `json:"otherwise,omitzero"`
	// Claim names the PersistentVolumeClaim at fault, with Volume.
	Claim string `json:"claim,omitempty"`
	// TaintKey is that of the taint at fault, with Taint.
	TaintKey string `json:"-"`
	// Nodes says why the other nodes refuse, the nearest misses first. For a pod
	// that names its nodes, as a DaemonSet's does, it holds only those.
	Nodes []Rejection `json:"nodes,omitempty"`
	// Unknown lists what could not be judged, and was taken to be no obstacle.
	Unknown []string `json:"unknown,omitempty"`
}

// An Obstacle is a constraint, and a line that names it.
type Obstacle struct {
	Constraint Constraint `json:"constraint"`
	Summary    string     `json:"summary"`
}

// A Rejection is some nodes that refuse a pod for the same reasons.
type Rejection struct {
	Nodes   []string `json:"nodes"`
	Reasons []string `json:"reasons"`
	// Constraints holds the kind of each reason.
	Constraints []Constraint `json:"constraints"`
}

// String gives "n1: 100m CPU short (400m free; held by demo/hog)".
func (m Rejection) String() string {
	return words.Some(m.Nodes, mostNamed) + ": " + strings.Join(m.Reasons, "; ")
}

// mostNamed is how many names a sentence lists before it counts the rest.
const mostNamed = 3

// Explain judges a pod that has no node yet. One with no UID is taken to be a
// pod that is still to be created, and so are its ephemeral claims.
func (c *Scheduler) Explain(ctx context.Context, pod snapshot.Object) (Explanation, error) {
	text := replicaText(pod)
	if e, known := c.explained[text]; known {
		return e, nil
	}
	a, err := newPendingPod(snapshot.Decode[corev1.Pod](pod))
	if err != nil {
		return Explanation{}, err
	}
	if e, known := c.explained[string(a.json)]; known {
		return e, nil
	}
	t, err := c.newCycle(ctx, a)
	if err != nil {
		return Explanation{}, err
	}
	return c.remember(t.explain(), text, string(a.json)), nil
}

func (c *Scheduler) remember(e Explanation, keys ...string) Explanation {
	// Each explanation names every node, so few are kept. Replicas come together.
	const mostKept = 32
	if len(c.explained) >= mostKept {
		clear(c.explained)
	}
	for _, key := range keys {
		c.explained[key] = e
	}
	return e
}
