package history

import (
	"cmp"
	"context"
	"slices"

	"cmt/snapshot"
)

// A past is the snapshots up to the one that is open, known by their positions.
type past struct {
	latest    snapshot.Series
	snapshots []snapshot.Meta
	opened    map[int]snapshot.Series
}

func pastOf(ctx context.Context, s snapshot.Series) (*past, error) {
	snapshots, err := snapshot.Past(ctx, s)
	return &past{latest: s, snapshots: snapshots, opened: map[int]snapshot.Series{}}, err
}

func (p *past) last() int { return len(p.snapshots) - 1 }

func (p *past) at(ctx context.Context, i int) (s snapshot.Series, err error) {
	const mostKept = 256 // A manifest can run to hundreds of kilobytes.
	if i == p.last() {
		return p.latest, nil
	}
	if s = p.opened[i]; s != nil {
		return s, nil
	}
	if len(p.opened) >= mostKept {
		clear(p.opened)
	}
	if s, err = p.latest.At(ctx, p.snapshots[i].Number); err == nil {
		p.opened[i] = s
	}
	return s, err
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
		number, err := s.LastChange(ctx, ref)
		if err != nil {
			return 0, err
		}
		latest = max(latest, number)
	}
	// Where that snapshot was pruned, the change shows in the next.
	at, _ := slices.BinarySearchFunc(p.snapshots, latest, func(m snapshot.Meta, n int64) int { return cmp.Compare(m.Number, n) })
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
