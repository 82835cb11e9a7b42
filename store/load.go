package store

import (
	"context"
	"iter"
	"sync"

	"cmt/snapshot"
	"cmt/store/internal/block"
	"cmt/store/internal/sqlfile"
)

// Load implements [snapshot.Reader].
func (s *Snapshot) Load(
	ctx context.Context, entries []snapshot.Entry, detail snapshot.Detail,
) iter.Seq2[snapshot.Object, error] {
	objects := func(yield func(snapshot.Object, error) bool) {
		if len(entries) == 0 {
			return
		}
		ids := make([]int64, len(entries))
		for i := range entries {
			ids[i] = entries[i].ID
		}
		blocks := s.idle.take(ids[0])
		defer s.idle.put(blocks)
		bodies := newLoader(s.db, blocks, ids, detail)
		for i := range entries {
			body, err := bodies.load(ctx, i)
			o := snapshot.Object{Ref: entries[i].Ref, JSON: body}
			if err != nil {
				err = s.vouch(ctx, err)
			}
			if !yield(o, err) || err != nil {
				return
			}
		}
	}
	if len(entries) <= block.MaxObjects {
		return objects
	}
	return prefetched(objects)
}

// prefetched reads objects on another core, a few batches ahead of their use.
func prefetched(objects iter.Seq2[snapshot.Object, error]) iter.Seq2[snapshot.Object, error] {
	return func(yield func(snapshot.Object, error) bool) {
		var reading sync.WaitGroup
		defer reading.Wait()
		batches, stop := make(chan batch, 4), make(chan struct{})
		defer close(stop)
		var err error
		reading.Go(func() {
			defer close(batches)
			err = sendBatches(objects, batches, stop)
		})
		for b := range batches {
			for _, o := range b.objects {
				if !yield(o, nil) {
					return
				}
			}
		}
		if err != nil {
			yield(snapshot.Object{}, err)
		}
	}
}

// sendBatches sends all objects up to the first error, unless stop is closed.
func sendBatches(objects iter.Seq2[snapshot.Object, error], batches chan<- batch, stop <-chan struct{}) error {
	var b batch
	send := func() bool {
		select {
		case batches <- b:
			b = batch{objects: make([]snapshot.Object, 0, block.MaxObjects)}
			return true
		case <-stop:
			return false
		}
	}
	defer send()
	for o, err := range objects {
		if err != nil {
			return err
		}
		if b.add(o); b.full() && !send() {
			break
		}
	}
	return nil
}

// maxBytesAhead bounds what a loader holds for later. Past it, blocks are
// inflated more than once, which happens only if their order is far from the
// order asked for.
const maxBytesAhead = 128 << 20

// A loader returns the bodies of objects one by one. Knowing all that will be
// asked for, it takes from a block everything that it will need of it.
type loader struct {
	q      sqlfile.Querier
	blocks *inflater
	ids    []int64
	detail snapshot.Detail
	// waiting holds, per block, the positions in ids that are still to be read.
	waiting    map[int64][]int
	ahead      map[int][]byte
	bytesAhead int
}

func newLoader(q sqlfile.Querier, blocks *inflater, ids []int64, detail snapshot.Detail) *loader {
	l := &loader{q: q, blocks: blocks, ids: ids, detail: detail, waiting: map[int64][]int{}, ahead: map[int][]byte{}}
	for i, id := range ids {
		blockID, _ := splitID(id)
		l.waiting[blockID] = append(l.waiting[blockID], i)
	}
	return l
}

// load returns the body of ids[position]. Positions must be asked for in order.
func (l *loader) load(ctx context.Context, position int) ([]byte, error) {
	if _, ready := l.ahead[position]; !ready {
		blockID, _ := splitID(l.ids[position])
		if err := l.readAhead(ctx, blockID); err != nil {
			return nil, err
		}
	}
	body := l.ahead[position]
	delete(l.ahead, position)
	l.bytesAhead -= len(body)
	return body, nil
}

func (l *loader) readAhead(ctx context.Context, blockID int64) error {
	waiting := l.waiting[blockID]
	for len(waiting) > 0 {
		body, err := l.blocks.object(ctx, l.q, l.ids[waiting[0]], l.detail)
		if err != nil {
			return err
		}
		l.ahead[waiting[0]] = body
		waiting = waiting[1:]
		if l.bytesAhead += len(body); l.bytesAhead > maxBytesAhead {
			break
		}
	}
	l.waiting[blockID] = waiting
	return nil
}

// Scan implements [snapshot.Reader]. Each block is inflated once, however its
// objects are scattered among entries.
func (s *Snapshot) Scan(
	ctx context.Context, entries []*snapshot.Entry, work func(iter.Seq2[int, snapshot.Borrowed]),
) error {
	blocks := positionsByBlock(entries)
	err := shareOut(ctx, len(blocks), func(ctx context.Context, next func() (int, bool)) (err error) {
		in := s.idle.take(entries[0].ID)
		defer s.idle.put(in)
		work(func(yield func(int, snapshot.Borrowed) bool) {
			var body []byte
			for i, more := next(); more; i, more = next() {
				for _, at := range blocks[i] {
					body, err = in.lean(ctx, s.db, entries[at].ID)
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
