package scheduling

import (
	"cmp"
	"encoding/binary"
	"slices"

	"cmt/snapshot"
)

// A group is the nodes that fail the same filters, which are in order of stage.
type group struct {
	nodes  []*node
	size   int
	failed []*filter
}

func (g *group) meant() bool { return len(g.failed) == 0 || g.failed[0].stage > tolerating }

func (g *group) fails(s stage) bool {
	return slices.ContainsFunc(g.failed, func(f *filter) bool { return f.stage == s })
}

// nodesOf may return a group's own list.
func nodesOf(groups []*group) []*node {
	if len(groups) == 1 {
		return groups[0].nodes
	}
	var nodes []*node
	for _, g := range groups {
		nodes = append(nodes, g.nodes...)
	}
	return nodes
}

func (t *cycle) explain() Explanation {
	var e Explanation
	groups := t.groups()
	if slices.ContainsFunc(groups, (*group).meant) {
		t.covered(snapshot.PodKind, "pods")
	}
	if i := slices.IndexFunc(groups, func(g *group) bool { return len(g.failed) == 0 }); i >= 0 {
		e.Fits = nodeNames(groups[i].nodes)
		t.noteUnsized(groups[i].nodes...)
		groups = slices.Delete(groups, i, i+1)
	} else {
		t.blame(&e, groups)
	}
	e.Nodes, e.Unknown = rejections(groups), t.unknown
	return e
}

func (t *cycle) groups() []*group {
	var groups []*group
	byKey := map[string]*group{}
	var key []byte
	var failed []*filter
	// Most nodes are in one group, whose list would be made anew many times as it grew.
	t.groupOf = t.groupOf[:0]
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
		g.size++
		t.groupOf = append(t.groupOf, g)
	}
	for i, g := range t.groupOf {
		g.nodes = append(slices.Grow(g.nodes, g.size-len(g.nodes)), t.candidates[i])
	}
	return groups
}

// rejections words the groups, nearest first. While the pod is meant for only a
// few nodes, each gets its own figures.
func rejections(groups []*group) []Rejection {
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
	var all []Rejection
	for _, g := range groups {
		size := len(g.nodes)
		if g.meant() && meant <= mostApart || !g.meant() && size <= mostNamed {
			size = 1
		}
		first := len(all)
		for nodes := range slices.Chunk(g.nodes, size) {
			m := Rejection{Nodes: nodeNames(nodes)}
			for _, f := range g.failed {
				if reason := f.reason(nodes); !slices.Contains(m.Reasons, reason) {
					m.Reasons, m.Constraints = append(m.Reasons, reason), append(m.Constraints, f.constraint)
				}
			}
			i := slices.IndexFunc(all[first:], func(o Rejection) bool { return slices.Equal(o.Reasons, m.Reasons) })
			if i >= 0 {
				all[first+i].Nodes = append(all[first+i].Nodes, m.Nodes...)
			} else {
				all = append(all, m)
			}
		}
	}
	return all
}
