package store

import (
	"context"
	"iter"

	"cmt/snapshot"
)

// Scan implements [snapshot.Reader]. Each block is inflated once, however its
// objects are scattered among entries.
func (s *Snapshot) Scan(ctx context.Context, entries []*snapshot.Entry, work func(iter.Seq2[int, snapshot.Borrowed])) error {
	blocks := positionsByBlock(entries)
	err := shareOut(ctx, len(blocks), func(ctx context.Context, next func() (int, bool)) (err error) {
		in := s.db.idle.take(entries[0].ID)
		defer s.db.idle.put(in)
		work(func(yield func(int, snapshot.Borrowed) bool) {
			var body []byte
			for i, more := next(); more; i, more = next() {
				for _, at := range blocks[i] {
					body, err = in.object(ctx, s.db, entries[at].ID, snapshot.Lean, body)
					if err != nil || !yield(int(at), snapshot.Borrow(entries[at].Ref, body)) {
						return
					}
				}
			}
		})
		return err
	})
	if err != nil {
		return s.vouch(ctx, err)
	}
	return nil
}

func positionsByBlock(entries []*snapshot.Entry) [][]int32 {
	var blocks [][]int32
	known := map[int64]int{}
	for at, e := range entries {
		blockID, _ := splitID(e.ID)
		i, found := known[blockID]
		if !found {
			i, known[blockID], blocks = len(blocks), len(blocks), append(blocks, nil)
		}
		blocks[i] = append(blocks[i], int32(at))
	}
	return blocks
}
