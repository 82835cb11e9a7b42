package history

import (
	"cmp"
	"context"
	"slices"

	"cmt/analyze/cluster"
	"cmt/snapshot"
)

// A past is the snapshots up to the one that is open, known by their positions.
type past struct {
	latest    *cluster.Cluster
	snapshots []snapshot.Meta
	opened    map[int]*cluster.Cluster
}

func pastOf(ctx context.Context, c *cluster.Cluster) (*past, error) {
	snapshots, err := c.Past(ctx)
	return &past{latest: c, snapshots: snapshots, opened: map[int]*cluster.Cluster{}}, err
}

func (p *past) last() int { return len(p.snapshots) - 1 }

func (p *past) at(ctx context.Context, i int) (*cluster.Cluster, error) {
	const mostKept = 256 // A manifest can run to hundreds of kilobytes.
	if c := p.opened[i]; c != nil {
		return c, nil
	}
	if len(p.opened) >= mostKept {
		clear(p.opened)
	}
	c, err := p.latest.At(ctx, p.snapshots[i])
	p.opened[i] = c
	return c, err
}

// lastChange returns the last position up to i at which any of the objects is
// not as it was at the one before, or 0.
func (p *past) lastChange(ctx context.Context, i int, objects ...snapshot.Ref) (int, error) {
	s, err := p.at(ctx, i)
	if err != nil {
		return 0, err
	}
	var latest int64
	for _, ref := range objects {
		number, err := s.Series().LastChange(ctx, ref)
		if err != nil {
			return 0, err
		}
		latest = max(latest, number)
	}
	// Where that snapshot was pruned, the change shows in the next.
	at, _ := slices.BinarySearchFunc(p.snapshots, latest, func(m snapshot.Meta, n int64) int {
		return cmp.Compare(m.Number, n)
	})
	return at, nil
}

// read returns an object as it was at a position, with no JSON if it wasn't there.
func (p *past) read(ctx context.Context, i int, ref snapshot.Ref) (snapshot.Object, error) {
	s, err := p.at(ctx, i)
	if err != nil {
		return snapshot.Object{}, err
	}
	entries, err := s.List(ctx, snapshot.Query{Kind: ref.GroupKind(), Namespaces: []string{ref.Namespace}, Name: ref.Name})
	if len(entries) == 0 {
		return snapshot.Object{}, err
	}
	return snapshot.LoadOne(ctx, s, entries[0], snapshot.Lean)
}
