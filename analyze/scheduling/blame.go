package scheduling

import (
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"cmt/snapshot"
)

// blame finds the constraint that matters for a pod that fits nowhere.
func (t *cycle) blame(e *Explanation, groups []*group) {
	if len(t.nodes) == 0 && (len(t.filters) == 0 || t.filters[0].stage > eligibility) {
		if t.covered(snapshot.NodeKind, "nodes") {
			e.Constraint, e.Summary = NoNodes, "the cluster has no nodes"
		}
		return
	}
	var meant, suspects []*group
	for _, g := range groups {
		if g.failed[0].stage == availability {
			suspects = append(suspects, g)
		} else if g.meant() {
			meant = append(meant, g)
		}
	}
	available, unavailable := nodesOf(meant), nodesOf(suspects)
	if f, blocked := t.blocked(suspects, len(available) == 0); f != nil {
		if others := t.besideControlPlane(f, blocked, available); len(others) > 0 {
			f, last := t.narrow(others)
			last.unavailable = true
			e.Constraint, e.Claim, e.TaintKey = f.constraint, f.claim, f.taint
			e.Summary = f.summary(last) + "; control plane " + nodesThat(blocked, "is", "are") + " cordoned"
			return
		}
		e.Constraint, e.Blocked = f.constraint, nodeNames(blocked)
		e.Otherwise = t.elsewhere(available, f.constraint, len(unavailable) > len(blocked))
		e.Summary = f.summary(shortlist{nodes: blocked}) + "; " + e.Otherwise.Summary
		return
	}
	left := available
	if len(left) == 0 {
		left = unavailable
	}
	if len(left) == 0 {
		left = t.candidates
	}
	f, last := t.narrow(left)
	last.unavailable = len(available) > 0 && len(unavailable) > 0
	e.Constraint, e.Claim, e.TaintKey, e.Summary = f.constraint, f.claim, f.taint, f.summary(last)
}

// besideControlPlane returns the nodes on which the blame lies if only a cordon of the control plane
// blocks the pod. Some installers keep pods from it that way, in place of a taint.
func (t *cycle) besideControlPlane(f *filter, blocked, available []*node) []*node {
	isWorker := func(n *node) bool { return !IsControlPlane(labels.Set(n.Labels)) }
	if f.constraint != Cordon || slices.ContainsFunc(blocked, isWorker) {
		return nil
	}
	if len(available) > 0 {
		return available
	}
	return slices.DeleteFunc(slices.Clone(t.candidates), func(n *node) bool {
		return !isWorker(n) || !t.selectsNode(n) || t.meantFor(n)
	})
}

// IsControlPlane reports whether a node's labels give it that role.
func IsControlPlane(node labels.Labels) bool {
	return slices.ContainsFunc([]string{"control-plane", "master"}, func(role string) bool {
		return node.Has("node-role.kubernetes.io/"+role) || node.Get("kubernetes.io/role") == role
	})
}

// blocked returns the nodes that would take the pod if they were available, and
// the filter that rejects them. Nodes that are down come before cordoned ones.
func (t *cycle) blocked(suspects []*group, noOthers bool) (*filter, []*node) {
	byFilter := map[*filter][]*node{}
	for _, g := range suspects {
		for _, n := range g.nodes {
			if !g.fails(suitability) && (!g.fails(crowding) || noOthers || t.replacesPodOn(n)) {
				byFilter[g.failed[0]] = append(byFilter[g.failed[0]], n)
			}
		}
	}
	for _, f := range t.filters {
		if nodes := byFilter[f]; len(nodes) > 0 {
			return f, inOrder(nodes)
		}
	}
	return nil, nil
}

// replacesPodOn reports whether a sibling of the pod is stuck terminating on n,
// as on a dead node. What crowds the pod out there is its own predecessor.
func (t *cycle) replacesPodOn(n *node) bool {
	owner := metav1.GetControllerOfNoCopy(t.pod)
	isOwner := func(o metav1.OwnerReference) bool { return o.UID == owner.UID }
	return owner != nil && slices.ContainsFunc(n.boundPods, func(r *boundPod) bool {
		return r.Terminating && slices.ContainsFunc(r.Owners, isOwner)
	})
}

// elsewhere says why the nodes other than the blocked ones are no help.
func (t *cycle) elsewhere(available []*node, blockedBy Constraint, moreUnavailable bool) Obstacle {
	if len(available) > 0 {
		f, last := t.narrow(available)
		last.others = true
		return Obstacle{f.constraint, f.summary(last)}
	}
	selected := t.selection()
	switch {
	case moreUnavailable:
		return Obstacle{blockedBy, "no other node that it may use is available"}
	case len(t.candidates) < len(t.nodes):
		return Obstacle{Selector, "it is meant for no other node"}
	case slices.ContainsFunc(t.nodes, func(n *node) bool { return t.selectsNode(n) && !t.meantFor(n) }):
		return Obstacle{Taint, "it does not tolerate the taints of the other nodes" + prefixed(" with ", selected)}
	case selected != "":
		return Obstacle{Selector, "no other node has " + selected}
	}
	return Obstacle{blockedBy, "there is no other node"}
}

func prefixed(prefix, text string) string {
	if text == "" {
		return ""
	}
	return prefix + text
}

// selection names what the pod selects nodes by, or is empty.
func (t *cycle) selection() string {
	var names []string
	for _, f := range t.filters {
		if f.stage == selecting {
			names = append(names, f.name)
		}
	}
	return strings.Join(names, " and ")
}
