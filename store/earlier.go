package store

import (
	"context"
	"iter"
	"slices"
	"strconv"

	"cmt/snapshot"
)

// Earlier yields the snapshots that were added to s's database before s, the
// latest first. They can be read for as long as s is open.
func (s *Snapshot) Earlier(ctx context.Context) iter.Seq2[snapshot.Reader, error] {
	return func(yield func(snapshot.Reader, error) bool) {
		all, err := s.History(ctx)
		if err != nil {
			yield(nil, err)
			return
		}
		for _, moment := range slices.Backward(all) {
			if moment.Number >= s.Number {
				continue
			}
			earlier := &Snapshot{Format: s.Format, db: s.db}
			if err := earlier.read(ctx, strconv.FormatInt(moment.Number, 10)); err != nil {
				yield(nil, s.db.explain(err))
				return
			}
			if !yield(earlier, nil) {
				return
			}
		}
	}
}
