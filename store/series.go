package store

import (
	"context"
	"slices"

	"cmt/snapshot"
	"cmt/store/internal/block"
	"cmt/store/internal/match"
)

var _ snapshot.Series = (*Snapshot)(nil)

// History implements [snapshot.Series].
func (s *Snapshot) History(ctx context.Context) ([]snapshot.Meta, error) {
	now, err := readRoot(ctx, s.db)
	if err != nil {
		return nil, s.db.Explain(err)
	}
	at, found := now.history.from(s.Number)
	if !found {
		return nil, s.db.Explain(prunedError(s.Number))
	}
	now.history[at].Selected = true
	return now.history, nil
}

// At implements [snapshot.Series].
func (s *Snapshot) At(ctx context.Context, number int64) (snapshot.Series, error) {
	other, err := s.at(ctx, number)
	if err != nil {
		return nil, err
	}
	return other, nil
}

func (s *Snapshot) at(ctx context.Context, number int64) (*Snapshot, error) {
	other := &Snapshot{
		Format: s.Format, Number: number, Total: s.Total,
		db: s.db, index: s.index, complete: s.complete, idle: s.idle,
	}
	var err error
	if number > s.index.root.lastSnapshot {
		other.index, err = readIndex(ctx, s.db)
	}
	if err == nil {
		err = other.readManifest(ctx)
	}
	if err := other.vouch(ctx, err); err != nil {
		return nil, err
	}
	return other, nil
}

// Except implements [snapshot.Series]. Within one database its cost goes by
// what has changed, and between two by the number of objects.
func (s *Snapshot) Except(ctx context.Context, other snapshot.Reader) ([]snapshot.Entry, error) {
	o, stored := other.(*Snapshot)
	var theirs hashIndex
	if stored {
		// Even within one database, an object that changed back is stored anew.
		selections, err := o.unshared(ctx, s)
		if err == nil {
			theirs, err = indexHashes(ctx, o.db, selections)
		}
		if err := o.vouch(ctx, err); err != nil {
			return nil, err
		}
	}
	var entries []snapshot.Entry
	mine, err := s.unshared(ctx, o)
	if err == nil {
		err = theirs.cancelOut(ctx, s.db, mine)
	}
	if err == nil {
		entries, err = s.entriesOf(ctx, mine)
	}
	return entries, s.vouch(ctx, err)
}

// unshared selects the objects of s, but for those that other, which may be nil,
// is known to have in the same place.
func (s *Snapshot) unshared(ctx context.Context, other *Snapshot) ([]selection, error) {
	x, pick := s.index, func(b *blockInfo) block.Lines { return b.in(s.Number) }
	if other != nil && s.db.SameFile(other.db) {
		if other.Number > x.root.lastSnapshot {
			x = other.index
		}
		pick = func(b *blockInfo) block.Lines { return b.in(s.Number).Without(b.in(other.Number)) }
	}
	var selections []selection
	for _, t := range sortedTypes(x.root.directories) {
		d, err := x.directory(ctx, t)
		if err != nil {
			return nil, err
		}
		selections = append(selections, d.choose(t, pick)...)
	}
	return selections, nil
}

// entriesOf returns the entries of the selected objects, in their order.
func (s *Snapshot) entriesOf(ctx context.Context, selections []selection) ([]snapshot.Entry, error) {
	selections = slices.DeleteFunc(slices.Clone(selections), func(s selection) bool { return s.lines.Len() == 0 })
	return gather(ctx, s.db, search{selections: selections, withEntries: true, dense: true}, entryConverter)
}

// LastChange implements [snapshot.Series].
func (s *Snapshot) LastChange(ctx context.Context, ref snapshot.Ref) (int64, error) {
	number, err := s.index.lastChange(ctx, ref, s.Number, func(b *blockInfo) block.Lines { return b.in(s.Number) })
	if number == 0 && err == nil {
		number, err = s.lastRemoval(ctx, ref)
	}
	return number, s.vouch(ctx, err)
}

// lastRemoval reads what only earlier snapshots have. A prune could take that at
// any moment, so it does so in a transaction.
func (s *Snapshot) lastRemoval(ctx context.Context, ref snapshot.Ref) (int64, error) {
	tx, err := s.db.Transaction(ctx)
	if err != nil {
		return 0, err
	}
	defer tx.Rollback()
	x, err := readIndex(ctx, tx)
	if err != nil {
		return 0, err
	}
	return x.lastChange(ctx, ref, s.Number, func(b *blockInfo) block.Lines { return b.in(b.added) })
}

// lastChange returns when an object last came or went up to a snapshot, as far
// as the lines that pick gives tell.
func (x *index) lastChange(
	ctx context.Context, ref snapshot.Ref, upTo int64, pick func(*blockInfo) block.Lines,
) (last int64, err error) {
	q := snapshot.Query{Namespaces: []string{ref.Namespace}, Name: ref.Name}
	for _, t := range x.types[ref.GroupKind()] {
		d, err := x.directory(ctx, t)
		if err != nil {
			return 0, err
		}
		for _, s := range slices.Backward(d) {
			lines := pick(&s)
			if s.added > upTo || lines.Len() == 0 || !s.mayHold(q) {
				continue
			}
			var entries block.Entries
			if err := s.entries(ctx, x.q, &entries); err != nil {
				return 0, err
			}
			narrow(&lines, entries[:], match.Entries(q)())
			for line := range lines.All() {
				if last = max(last, s.added); s.removed(line) <= upTo {
					last = max(last, s.removed(line))
				}
			}
			if lines.Len() > 0 {
				break // Any other block that has it is older.
			}
		}
	}
	return last, nil
}
