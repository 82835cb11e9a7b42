package store

import (
	"context"
	"database/sql"
	"errors"
	"iter"

	"cmt/snapshot"
	"cmt/store/internal/block"
)

// Load implements [snapshot.Reader].
func (s *Snapshot) Load(ctx context.Context, entries []snapshot.Entry, detail snapshot.Detail) iter.Seq2[snapshot.Object, error] {
	return func(yield func(snapshot.Object, error) bool) {
		ids := make([]int64, len(entries))
		for i, entry := range entries {
			ids[i] = entry.ID
		}
		bodies := newLoader(s.db, ids, detail)
		for i, entry := range entries {
			body, err := bodies.load(ctx, i)
			o := snapshot.Object{Ref: entry.Ref, JSON: body}
			if err == nil {
				err = checkName(o)
			}
			if err != nil {
				err = s.vouch(ctx, err)
			}
			if !yield(o, err) || err != nil {
				return
			}
		}
	}
}

// maxBytesAhead bounds what a loader holds for later. Past it, blocks are
// inflated more than once, which happens only if their order is far from the
// order asked for.
const maxBytesAhead = 128 << 20

// A loader returns the bodies of versions one by one. Knowing all that will be
// asked for, it takes from a block everything that it will need of it.
type loader struct {
	q      querier
	ids    []int64
	detail snapshot.Detail
	// waiting holds, per block, the positions in ids that are still to be read.
	waiting    map[int64][]int
	ahead      map[int][]byte
	bytesAhead int
}

func newLoader(q querier, ids []int64, detail snapshot.Detail) *loader {
	l := &loader{q: q, ids: ids, detail: detail, waiting: map[int64][]int{}, ahead: map[int][]byte{}}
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
	bodies, managed, err := l.readBlock(ctx, blockID)
	if err != nil {
		return err
	}
	waiting := l.waiting[blockID]
	for len(waiting) > 0 {
		_, line := splitID(l.ids[waiting[0]])
		body, err := joinLine(blockID, line, bodies, managed)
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

// joinLine returns the object on one line of a block.
func joinLine(blockID int64, line int, bodies, managed [][]byte) ([]byte, error) {
	if line >= len(bodies) || line >= len(managed) || len(bodies[line]) == 0 {
		return nil, damaged("block %d has no line %d", blockID, line)
	}
	body, err := block.Join(bodies[line], managed[line])
	if err != nil {
		return nil, damaged("block %d: %v", blockID, err)
	}
	return body, nil
}

// readBlock returns the lines of both halves; for Lean, those of managed are empty.
func (l *loader) readBlock(ctx context.Context, id int64) (bodies, managed [][]byte, err error) {
	if l.detail == snapshot.Lean {
		bodies, err = l.readHalf(ctx, id, "bodies")
		return bodies, make([][]byte, len(bodies)), err
	}
	// The bodies come last, as only they show that a prune has emptied a line.
	if managed, err = l.readHalf(ctx, id, "managed"); err == nil {
		bodies, err = l.readHalf(ctx, id, "bodies")
	}
	return bodies, managed, err
}

func (l *loader) readHalf(ctx context.Context, id int64, half string) ([][]byte, error) {
	var sealed block.Sealed
	err := l.q.QueryRowContext(ctx, "SELECT "+half+"_checksum, "+half+" FROM block WHERE id = ?", id).
		Scan(&sealed.Checksum, &sealed.Data)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, damaged("block %d is missing", id)
	} else if err != nil {
		return nil, err
	}
	lines, err := sealed.Lines()
	if err != nil {
		return nil, damaged("block %d: %v", id, err)
	}
	return lines, nil
}
