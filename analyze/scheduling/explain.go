package scheduling

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"cmt/analyze/internal/words"
	"cmt/snapshot"
)

// A group is the nodes that fail the same filters, which are in order of stage.
type group struct {
	nodes  []*node
	failed []*filter
}

func (g *group) meant() bool { return len(g.failed) == 0 || g.failed[0].stage > tolerating }

func (t *trial) explain() Explanation {
	var e Explanation
	groups := t.groups()
	if slices.ContainsFunc(groups, (*group).meant) {
		t.covered(snapshot.PodKind, "pods", "")
	}
	if i := slices.IndexFunc(groups, func(g *group) bool { return len(g.failed) == 0 }); i >= 0 {
		e.Fits = nodeNames(groups[i].nodes)
		t.doubtSize(groups[i].nodes...)
		groups = slices.Delete(groups, i, i+1)
	} else {
		t.blame(&e, groups)
	}
	e.Nodes, e.Unknown = misfits(groups), t.unknown
	return e
}

func (t *trial) groups() []*group {
	var groups []*group
	byKey := map[string]*group{}
	var key []byte
	var failed []*filter
	for _, n := range t.candidates {
		key, failed = key[:0], failed[:0]
		for i, f := range t.filters {
			// Nothing more is of interest about a node that the pod isn't meant for.
			if len(failed) > 0 && failed[0].stage <= tolerating && f.stage > failed[0].stage {
				break
			}
			if f.rejects(n) {
				key, failed = binary.AppendUvarint(key, uint64(i)), append(failed, f)
			}
		}
		g := byKey[string(key)]
		if g == nil {
			g = &group{failed: slices.Clone(failed)}
			groups, byKey[string(key)] = append(groups, g), g
		}
		g.nodes = append(g.nodes, n)
	}
	return groups
}

// blame finds the constraint that matters for a pod that fits nowhere.
func (t *trial) blame(e *Explanation, groups []*group) {
	if len(t.nodes) == 0 && (len(t.filters) == 0 || t.filters[0].stage > eligibility) {
		if t.covered(snapshot.NodeKind, "nodes", "") {
			e.Constraint, e.Summary = NoNodes, "the cluster has no nodes"
		}
		return
	}
	var available, unavailable []*node
	var suspects []*group
	for _, g := range groups {
		if g.failed[0].stage == availability {
			unavailable, suspects = append(unavailable, g.nodes...), append(suspects, g)
		} else if g.meant() {
			available = append(available, g.nodes...)
		}
	}
	if f, blocked := t.blocked(suspects, len(available) == 0); f != nil {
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
	e.Constraint, e.Claim, e.Summary = f.constraint, f.claim, f.summary(last)
}

// blocked returns the nodes that would take the pod if they were available, and
// the filter that rejects them. Nodes that are down come before cordoned ones.
func (t *trial) blocked(suspects []*group, noOthers bool) (*filter, []*node) {
	byFilter := map[*filter][]*node{}
	for _, g := range suspects {
		fails := func(s stage) bool { return slices.ContainsFunc(g.failed, func(f *filter) bool { return f.stage == s }) }
		for _, n := range g.nodes {
			if !fails(suitability) && (!fails(crowding) || noOthers || t.replacesPodOn(n)) {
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
func (t *trial) replacesPodOn(n *node) bool {
	owner := metav1.GetControllerOfNoCopy(t.pod)
	return owner != nil && slices.ContainsFunc(n.residents, func(r *resident) bool {
		return r.terminating && slices.ContainsFunc(r.owners, func(o metav1.OwnerReference) bool { return o.UID == owner.UID })
	})
}

// elsewhere says why the nodes other than the blocked ones are no help.
func (t *trial) elsewhere(available []*node, blockedBy Constraint, moreUnavailable bool) Obstacle {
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
func (t *trial) selection() string {
	var names []string
	for _, f := range t.filters {
		if f.stage == selecting {
			names = append(names, f.name)
		}
	}
	return strings.Join(names, " and ")
}

// narrow applies the filters in turn, and returns the one that leaves no node.
// Availability is passed over: the caller has dealt with it.
func (t *trial) narrow(nodes []*node) (*filter, shortlist) {
	s := shortlist{nodes: inOrder(nodes)}
	for _, f := range t.filters {
		if f.stage == availability {
			continue
		}
		left := slices.DeleteFunc(slices.Clone(s.nodes), f.rejects)
		if len(left) == 0 {
			return f, s
		}
		if len(left) < len(s.nodes) && f.stage > availability && !slices.Contains(s.leftBy, f.name) {
			s.leftBy = append(s.leftBy, f.name)
		}
		s.nodes = left
	}
	panic("scheduling: a node that was refused passes every filter")
}

func inOrder(nodes []*node) []*node {
	slices.SortFunc(nodes, func(a, b *node) int { return cmp.Compare(a.index, b.index) })
	return nodes
}

// A shortlist is the nodes that were still in question when the last filter
// rejected them all.
type shortlist struct {
	nodes []*node
	// leftBy names the demands that ruled out other nodes that the pod may use.
	leftBy []string
	// unavailable says that nodes which are down or cordoned were left out, and
	// others that the sentence has named them already.
	unavailable, others bool
}

// describe gives "node that it may use" or "nodes left by host port 80".
func (s shortlist) describe(noun string) string {
	if s.others {
		noun = "other " + noun
	} else if s.unavailable {
		noun = "available " + noun
	}
	if len(s.leftBy) > 0 {
		return noun + " left by " + strings.Join(s.leftBy, " and ")
	}
	return noun + " that it may use"
}

// String gives "n1, the only node that it may use" or "all 3 nodes that it may use".
func (s shortlist) String() string {
	switch len(s.nodes) {
	case 1:
		return s.nodes[0].Name + ", the only " + s.describe("node")
	case 2:
		return "both " + s.describe("nodes")
	}
	return fmt.Sprintf("all %s %s", words.Number(len(s.nodes)), s.describe("nodes"))
}

// misfits words the groups, nearest first. While the pod is meant for only a
// few nodes, each gets its own figures.
func misfits(groups []*group) []Misfit {
	const mostApart = 6
	slices.SortStableFunc(groups, func(a, b *group) int {
		return cmp.Or(cmp.Compare(b.failed[0].stage, a.failed[0].stage), cmp.Compare(len(a.failed), len(b.failed)))
	})
	meant := 0
	for _, g := range groups {
		if g.meant() {
			meant += len(g.nodes)
		}
	}
	var all []Misfit
	for _, g := range groups {
		size := len(g.nodes)
		if g.meant() && meant <= mostApart || !g.meant() && size <= mostNamed {
			size = 1
		}
		first := len(all)
		for nodes := range slices.Chunk(g.nodes, size) {
			m := Misfit{Nodes: nodeNames(nodes)}
			for _, f := range g.failed {
				if reason := f.reason(nodes); !slices.Contains(m.Reasons, reason) {
					m.Reasons, m.Constraints = append(m.Reasons, reason), append(m.Constraints, f.constraint)
				}
			}
			if i := slices.IndexFunc(all[first:], func(o Misfit) bool { return slices.Equal(o.Reasons, m.Reasons) }); i >= 0 {
				all[first+i].Nodes = append(all[first+i].Nodes, m.Nodes...)
			} else {
				all = append(all, m)
			}
		}
	}
	return all
}
