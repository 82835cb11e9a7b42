package scheduling

import (
	"context"
	"slices"

	"github.com/go-json-experiment/json"
	corev1 "k8s.io/api/core/v1"

	"cmt/snapshot"
)

// The methods in this file change the Scheduler, and never its snapshot.

// Cordon closes a node to new pods.
func (c *Scheduler) Cordon(name string) {
	if n := c.byName[name]; n != nil {
		c.taint(n, cordonTaint)
		clear(c.explained)
		clear(c.domains)
	}
}

// Down reports whether a node is not ready.
func (c *Scheduler) Down(name string) bool {
	n := c.byName[name]
	return n != nil && slices.ContainsFunc(n.taints, func(t corev1.Taint) bool { return classOf(t.Key) == down })
}

// Label returns a label of a node, or "" if there is no such node or label.
func (c *Scheduler) Label(name, key string) string {
	if n := c.byName[name]; n != nil {
		return n.Labels[key]
	}
	return ""
}

// Remove takes a pod of the snapshot off its node.
func (c *Scheduler) Remove(ctx context.Context, pod snapshot.Pod) error {
	n := c.byName[pod.Node]
	if err := c.readBoundPods(ctx); err != nil || n == nil {
		return err
	}
	isPod := func(r *boundPod) bool { return r.Namespace == pod.Namespace && r.Name == pod.Name }
	if i := slices.IndexFunc(n.boundPods, isPod); i >= 0 {
		c.unbind(n.boundPods[i])
	}
	return nil
}

func (c *Scheduler) unbind(r *boundPod) {
	c.charge(r, -1)
	r.node.boundPods = slices.DeleteFunc(r.node.boundPods, func(other *boundPod) bool { return other == r })
	r.node = nil
	clear(c.explained)
}

// rebind puts on a node a pod that is in the indexes.
func (c *Scheduler) rebind(r *boundPod, n *node) {
	r.node = n
	n.boundPods = append(n.boundPods, r)
	c.charge(r, 1)
}

// AddClaim creates a claim, unless one of that name exists. It returns the new
// claim with its class filled in, or nil.
func (c *Scheduler) AddClaim(
	ctx context.Context, pvc *corev1.PersistentVolumeClaim,
) (*corev1.PersistentVolumeClaim, error) {
	key := keyOf(pvc)
	if err := c.readStorage(ctx); err != nil || c.storage.claims[key] != nil {
		return nil, err
	}
	c.storage.claims[key] = c.storage.plan(pvc)
	clear(c.explained)
	return c.storage.claims[key].PersistentVolumeClaim, nil
}

// Place puts a pod on a node that takes it, and returns the node's name with an
// explanation that holds only Unknown. If none does, the name is empty and the
// explanation is that of [Scheduler.Explain].
func (c *Scheduler) Place(ctx context.Context, pod *corev1.Pod) (string, Explanation, error) {
	a, err := newPendingPod(pod)
	if err != nil {
		return "", Explanation{}, err
	}
	if e, known := c.explained[string(a.json)]; known && len(e.Fits) == 0 {
		return "", e, nil
	}
	t, err := c.newCycle(ctx, a)
	if err != nil {
		return "", Explanation{}, err
	}
	n, choices := t.choose((*cycle).leastAllocated)
	if n == nil {
		return "", c.remember(t.explain(), string(a.json)), nil
	}
	t.covered(snapshot.PodKind, "pods")
	t.noteUnsized(n)
	t.noteSharedDisks()
	bound, err := t.bind(pod.Name, n)
	if err != nil {
		return "", Explanation{}, err
	}
	c.placed = append(c.placed, &placement{a, pod.Name, choices, bound})
	return n.Name, Explanation{Unknown: t.unknown}, nil
}

// enoughChoices is how many nodes that fit the scheduler looks for.
const enoughChoices = 100

// choose returns the best node that fits, and how many do. Like the scheduler,
// it looks only until it has found enough, and starts where it last stopped.
func (t *cycle) choose(score scorer) (best *node, found int) {
	bestScore := 0.0
	for range t.candidates {
		t.next = (t.next + 1) % len(t.candidates)
		n := t.candidates[t.next]
		if !t.fits(n) {
			continue
		}
		if s := score(t, n); best == nil || s > bestScore || s == bestScore && n.index < best.index {
			best, bestScore = n, s
		}
		if found++; found == enoughChoices {
			break
		}
	}
	return best, found
}

func (t *cycle) bind(name string, n *node) (*boundPod, error) {
	placed := &snapshot.Pod{PodFacts: snapshot.PodFacts{PodState: new(snapshot.PodState)}}
	placed.Namespace, placed.Name, placed.Labels = t.pod.Namespace, name, snapshot.LabelsOf(t.pod.Labels)
	r := &boundPod{Pod: placed, node: n, footprint: &footprint{requests: t.requests, ports: hostPorts(&t.pod.Spec)}}
	for _, c := range t.claims {
		r.claims = append(r.claims, c.Name)
		t.storage.claims[keyOf(c)] = c
	}
	if len(t.unbound) > 0 {
		for i, pv := range t.spareVolumes(n) {
			if c := t.unbound[i]; pv != nil {
				c.Spec.VolumeName, c.Status.Phase, pv.Status.Phase = pv.Name, corev1.ClaimBound, corev1.VolumeBound
			}
		}
	}
	for _, term := range t.pod.admitted(t.antiAffinity()) {
		text, err := json.Marshal(term, snapshot.Tolerant, json.Deterministic(true))
		if err != nil {
			return nil, err
		}
		r.antiAffinity = append(r.antiAffinity, t.boundPods.intern(r.Namespace, string(text)))
	}
	t.addBoundPod(r)
	clear(t.explained)
	return r, nil
}
