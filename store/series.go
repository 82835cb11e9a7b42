package store

import (
	"context"
	"os"
	"slices"

	"cmt/snapshot"
)

var _ snapshot.Series = (*Snapshot)(nil)

// History implements [snapshot.Series]. It fails if s has been pruned since it
// was opened, in which case what was read of s can't be trusted.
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
	if err := other.read(ctx); err != nil {
		return nil, s.db.explain(err)
	}
	return other, nil
}

// Except implements [snapshot.Series]. Within one database its cost goes by
// what has changed, and between two by the number of objects.
func (s *Snapshot) Except(ctx context.Context, other snapshot.Reader) ([]snapshot.Entry, error) {
	var ids []int64
	var err error
	switch o, stored := other.(*Snapshot); {
	case !stored:
		ids, err = s.withOtherHashes(ctx, nil)
	case s.sharesFileWith(o):
		ids, err = s.outsideInterval(ctx, o.Number)
	default:
		ids, err = s.withOtherHashes(ctx, o)
	}
	if err != nil {
		return nil, err
	}
	entries, err := s.entriesOf(ctx, ids)
	return entries, s.db.explain(err)
}

func (s *Snapshot) sharesFileWith(other *Snapshot) bool {
	if s.db == other.db {
		return true
	}
	mine, err := os.Stat(s.db.path)
	theirs, otherErr := os.Stat(other.db.path)
	return err == nil && otherErr == nil && os.SameFile(mine, theirs)
}

// outsideInterval returns the versions of s that another snapshot lacks. Each
// statement repeats the condition of its partial index, for SQLite to use that.
func (s *Snapshot) outsideInterval(ctx context.Context, other int64) ([]int64, error) {
	query := "SELECT id FROM version WHERE added > 1 AND added > ?2 AND " + inSnapshot
	if other > s.Number {
		query = "SELECT id FROM version WHERE removed IS NOT NULL AND removed > ?1 AND removed <= ?2 AND added <= ?1"
	}
	ids, err := column[int64](ctx, s.db, stmt(query, s.Number, other))
	return ids, s.db.explain(err)
}

// withOtherHashes returns the versions of s whose hash other, if any, lacks.
func (s *Snapshot) withOtherHashes(ctx context.Context, other *Snapshot) ([]int64, error) {
	shared := map[string]bool{}
	if other != nil {
		if err := other.eachHash(ctx, func(_ int64, hash []byte) { shared[string(hash)] = true }); err != nil {
			return nil, err
		}
	}
	var ids []int64
	err := s.eachHash(ctx, func(id int64, hash []byte) {
		if !shared[string(hash)] {
			ids = append(ids, id)
		}
	})
	return ids, err
}

func (s *Snapshot) eachHash(ctx context.Context, visit func(id int64, hash []byte)) error {
	var id int64
	var hash []byte
	return s.db.explain(stmt("SELECT id, hash FROM version WHERE "+inSnapshot, s.Number).each(ctx, s.db, func() error {
		visit(id, hash)
		return nil
	}, &id, &hash))
}

// entriesOf returns the entries of versions, in the order of their ids.
func (s *Snapshot) entriesOf(ctx context.Context, ids []int64) ([]snapshot.Entry, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	rows, err := s.scan(ctx, stmt("SELECT "+entryColumns+" FROM version v WHERE v.id"+inList, idList(ids)), nil)
	if err != nil {
		return nil, err
	}
	return s.entries(ctx, rows)
}

// LastChange implements [snapshot.Series].
func (s *Snapshot) LastChange(ctx context.Context, ref snapshot.Ref) (int64, error) {
	var kinds []int64
	for id, t := range s.types {
		if t.ref().GroupKind() == ref.GroupKind() {
			kinds = append(kinds, id)
		}
	}
	var number int64
	err := s.db.QueryRowContext(ctx, `SELECT coalesce(max(iif(removed <= ?1, removed, added)), 0) FROM version
		WHERE +added <= ?1 AND name = ?2 AND namespace = (SELECT id FROM namespace WHERE value = ?3) AND kind`+inList,
		s.Number, ref.Name, ref.Namespace, idList(kinds)).Scan(&number)
	return number, s.db.explain(err)
}
