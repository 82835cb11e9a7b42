package store

import (
	"context"
	"os"
	"slices"

	"cmt/snapshot"
)

var _ snapshot.Series = (*Snapshot)(nil)

// History implements [snapshot.Series].
func (s *Snapshot) History(ctx context.Context) ([]snapshot.Moment, error) {
	all, err := readHistory(ctx, s.db)
	if err != nil {
		return nil, s.db.explain(err)
	}
	at := slices.IndexFunc(all, func(m snapshot.Moment) bool { return m.Number == s.Number })
	if at < 0 {
		return nil, s.db.explain(prunedError(s.Number))
	}
	all[at].Selected = true
	return all, nil
}

// At implements [snapshot.Series].
func (s *Snapshot) At(ctx context.Context, number int64) (snapshot.Series, error) {
	other := &Snapshot{Format: s.Format, Number: number, Total: s.Total, db: s.db}
	if err := other.vouch(ctx, other.read(ctx)); err != nil {
		return nil, err
	}
	return other, nil
}

// Except implements [snapshot.Series]. Within one database its cost goes by
// what has changed, and between two by the number of objects.
func (s *Snapshot) Except(ctx context.Context, other snapshot.Reader) ([]snapshot.Entry, error) {
	shared := map[string]bool{}
	o, stored := other.(*Snapshot)
	if stored {
		// Even within one database, an object that changed back has a new version.
		err := o.eachCandidate(ctx, s, func(_ int64, hash []byte) { shared[string(hash)] = true })
		if err := o.vouch(ctx, err); err != nil {
			return nil, err
		}
	}
	var ids []int64
	err := s.eachCandidate(ctx, o, func(id int64, hash []byte) {
		if !shared[string(hash)] {
			ids = append(ids, id)
		}
	})
	var entries []snapshot.Entry
	if err == nil {
		entries, err = s.entriesOf(ctx, ids)
	}
	return entries, s.vouch(ctx, err)
}

// eachCandidate visits the versions of s, but for those that other, which may
// be nil, is known to share. Each statement repeats the condition of its
// partial index, for SQLite to use that.
func (s *Snapshot) eachCandidate(ctx context.Context, other *Snapshot, visit func(id int64, hash []byte)) error {
	const selectWhere = "SELECT id, hash FROM version WHERE "
	var query statement
	switch {
	case other == nil || !s.sharesFileWith(other):
		query = stmt(selectWhere+inSnapshot, s.Number)
	case other.Number > s.Number:
		query = stmt(selectWhere+"removed IS NOT NULL AND removed > ?1 AND removed <= ?2 AND added <= ?1", s.Number, other.Number)
	default:
		query = stmt(selectWhere+"added > 1 AND added > ?2 AND "+inSnapshot, s.Number, other.Number)
	}
	var id int64
	var hash []byte
	return query.each(ctx, s.db, func() error {
		visit(id, hash)
		return nil
	}, &id, &hash)
}

func (s *Snapshot) sharesFileWith(other *Snapshot) bool {
	if s.db == other.db {
		return true
	}
	mine, err := os.Stat(s.db.path)
	theirs, otherErr := os.Stat(other.db.path)
	return err == nil && otherErr == nil && os.SameFile(mine, theirs)
}

// entriesOf returns the entries of versions, in the order of their ids.
func (s *Snapshot) entriesOf(ctx context.Context, ids []int64) ([]snapshot.Entry, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	rows, err := s.scan(ctx, stmt("SELECT "+entryColumns+" FROM version v WHERE v.id"+inList, idList(ids)), len(ids), nil)
	if err != nil {
		return nil, err
	}
	return s.entries(ctx, rows)
}

// LastChange implements [snapshot.Series].
func (s *Snapshot) LastChange(ctx context.Context, ref snapshot.Ref) (int64, error) {
	var number int64
	err := s.db.QueryRowContext(ctx, `SELECT coalesce(max(iif(removed <= ?1, removed, added)), 0) FROM version
		WHERE +added <= ?1 AND name = ?2 AND namespace = (SELECT id FROM namespace WHERE value = ?3) AND kind`+inList,
		s.Number, ref.Name, ref.Namespace, idList(s.typeIDs(ref.GroupKind()))).Scan(&number)
	return number, s.vouch(ctx, err)
}
