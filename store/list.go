package store

import (
	"context"
	"slices"

	"cmt/snapshot"
	"cmt/store/internal/block"
	"cmt/store/internal/match"
	"cmt/store/internal/sqlfile"
)

// List implements [snapshot.Reader].
func (s *Snapshot) List(ctx context.Context, q snapshot.Query) ([]snapshot.Entry, error) {
	search, err := s.searchFor(ctx, q)
	if err != nil {
		return nil, s.vouch(ctx, err)
	}
	entries, err := gather(ctx, s.db, search, entryConverter)
	sortByRef(entries, func(e *snapshot.Entry) *snapshot.Ref { return &e.Ref })
	return entries, s.vouch(ctx, err)
}

func (s *Snapshot) searchFor(ctx context.Context, q snapshot.Query) (search, error) {
	kind := snapshot.Canonical(q.Kind)
	found, held := search{withEntries: true, entryTest: match.Entries(q)}, 0
	found.dense = found.entryTest == nil
	for _, t := range s.index.types[kind] {
		d, err := s.index.directory(ctx, t)
		if err != nil {
			return found, err
		}
		found.selections = append(found.selections, d.choose(t, func(b *blockInfo) block.Lines {
			lines := b.in(s.Number)
			if held += lines.Len(); !b.mayHold(q) {
				return block.Lines{}
			}
			return lines
		})...)
	}
	if want := s.manifest.Count(kind); held != want {
		return found, sqlfile.Damaged("its index has %d objects of the kind %s, and its manifest %d",
			held, q.Kind, want)
	}
	return found, nil
}

// sortByRef puts items in the API server's order. They are large, so it sorts
// their positions, and then moves each only once.
func sortByRef[T any](items []T, ref func(*T) *snapshot.Ref) {
	from := make([]int, len(items))
	for i := range from {
		from[i] = i
	}
	slices.SortFunc(from, func(a, b int) int { return snapshot.CompareRefs(*ref(&items[a]), *ref(&items[b])) })
	for start := range from {
		if from[start] == start {
			continue
		}
		first, at := items[start], start
		for next := from[at]; next != start; next = from[at] {
			items[at], from[at], at = items[next], at, next
		}
		items[at], from[at] = first, at
	}
}
