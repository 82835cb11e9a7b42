package scheduling

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/snapshot"
)

// A filter is one demand of a pod, which each node meets or not.
type filter struct {
	constraint Constraint
	stage      stage
	// name is a noun for the demand: "host port 8080", "disk=ssd".
	name    string
	claim   string
	taint   string
	rejects func(*node) bool
	// reason says what is wrong with some nodes that the filter rejects.
	reason func([]*node) string
	// summary says why the pod fits nowhere, given the last nodes in question.
	summary func(shortlist) string
}

// A stage is a step in the narrowing of all nodes to those that take a pod.
type stage int

const (
	// eligibility is whether the pod can be scheduled at all.
	eligibility stage = iota
	// selecting and tolerating leave the nodes that the pod is meant for.
	selecting
	tolerating
	// availability is whether a node takes pods at present.
	availability
	// suitability is whether it could hold the pod, were it empty.
	suitability
	// crowding is whether the pods that are there already leave room.
	crowding
)

// A cycle is the judging of one pod against the cluster as it is now.
type cycle struct {
	*Scheduler
	pod      *pendingPod
	requests amounts
	// candidates are all nodes, unless the pod names its own.
	candidates []*node
	filters    []*filter
	unknown    []string
	// unbound holds those of the pod's claims that get a volume once it has a node.
	claims, unbound []*claim
}

func (c *Scheduler) newCycle(ctx context.Context, a *pendingPod) (*cycle, error) {
	t := &cycle{Scheduler: c, pod: a, requests: a.requests(), candidates: c.nodes, unknown: a.unmodelled()}
	t.covered(snapshot.NodeKind, "nodes")
	if c.abridged {
		t.noteUnknown("the text doesn't show the labels or taints of some nodes")
	}
	t.addGates()
	t.addSelectors()
	if err := t.addDevices(ctx); err != nil {
		return nil, err
	}
	t.addTaints()
	// Reading the cluster's pods is spared if no node is left.
	anyLeft := slices.ContainsFunc(t.candidates, t.meantFor)
	if err := t.addVolumes(ctx); err != nil {
		return nil, err
	}
	if anyLeft {
		if err := t.readRivals(ctx); err != nil {
			return nil, err
		}
		if err := t.addPodAffinity(ctx); err != nil {
			return nil, err
		}
		t.addReadWriteOncePod()
		t.addAttachLimits()
		t.addHostPorts()
		t.addSpread()
		t.addResources()
	}
	slices.SortStableFunc(t.filters, func(a, b *filter) int { return cmp.Compare(a.stage, b.stage) })
	return t, nil
}

// readRivals reads as much of the bound pods as can stand in this one's way.
func (t *cycle) readRivals(ctx context.Context) error {
	if err := t.readBoundPods(ctx); err != nil || len(t.claims)+len(hostPorts(&t.pod.Spec)) == 0 {
		return err
	}
	return t.readPortsAndClaims(ctx)
}

func (t *cycle) add(f filter) {
	byLabels := slices.Contains([]Constraint{Selector, PodAffinity, TopologySpread, Volume}, f.constraint)
	if rejects := f.rejects; t.abridged && byLabels && f.stage != eligibility {
		f.rejects = func(n *node) bool { return !n.unlabelled && rejects(n) }
	}
	t.filters = append(t.filters, &f)
}

// rejectAll adds a filter that no node passes.
func (t *cycle) rejectAll(constraint Constraint, claim, why string) {
	t.add(filter{
		constraint: constraint, stage: eligibility, claim: claim,
		rejects: func(*node) bool { return true },
		reason:  func([]*node) string { return why },
		summary: func(shortlist) string { return why },
	})
}

func (t *cycle) noteUnknown(why string) {
	if !slices.Contains(t.unknown, why) {
		t.unknown = append(t.unknown, why)
	}
}

func (t *cycle) noteUnsized(nodes ...*node) {
	if slices.ContainsFunc(nodes, func(n *node) bool { return !n.sized }) {
		t.noteUnknown("some nodes do not state what they can hold")
	}
}

// covered reports whether a list is complete in the whole cluster, and notes it if not.
func (t *cycle) covered(kind schema.GroupKind, plural string) bool {
	l := t.listing(kind, "")
	if l.State != snapshot.Complete {
		t.noteGap(plural, l)
	}
	return l.State == snapshot.Complete
}

// rulesOut reports whether an object that the snapshot lacks did not exist, and notes it if that is unknown.
func (t *cycle) rulesOut(kind schema.GroupKind, plural, namespace, name string) bool {
	l := t.listing(kind, namespace)
	if !l.RulesOut(name) {
		t.noteGap(plural, l)
	}
	return l.RulesOut(name)
}

func (t *cycle) noteGap(plural string, l snapshot.Listing) {
	t.noteUnknown(fmt.Sprintf("%s may be missing from the snapshot (%s)", plural, l.Why()))
}

func (t *cycle) addGates() {
	var names []string
	for _, gate := range t.pod.Spec.SchedulingGates {
		names = append(names, gate.Name)
	}
	if len(names) > 0 {
		t.rejectAll(Gate, "", "held back by the scheduling gate "+strings.Join(names, " and "))
	}
}

func (t *cycle) selectsNode(n *node) bool {
	return !slices.ContainsFunc(t.filters, func(f *filter) bool { return f.stage == selecting && f.rejects(n) })
}

func (t *cycle) meantFor(n *node) bool {
	return !slices.ContainsFunc(t.filters, func(f *filter) bool { return f.stage <= tolerating && f.rejects(n) })
}

func (t *cycle) fits(n *node) bool {
	return !slices.ContainsFunc(t.filters, func(f *filter) bool { return f.rejects(n) })
}

// affinity returns the pod's affinity, never nil.
func (t *cycle) affinity() *corev1.Affinity {
	return cmp.Or(t.pod.Spec.Affinity, &corev1.Affinity{})
}
