package store

import (
	"bytes"
	"context"
	"slices"
	"sync"

	"cmt/snapshot"
	"cmt/store/internal/block"
	"cmt/store/internal/sqlfile"
)

// An inflater reads objects out of blocks. It holds the last block, and uses
// its memory again for the next. The zero value holds none.
type inflater struct{ bodies, managed half }

// A half is the bodies or the managedFields of one block.
type half struct {
	blockID int64
	lines   [][]byte // nil if there is no block
	buffer  []byte
}

// object returns a copy of an object's JSON.
func (in *inflater) object(ctx context.Context, q sqlfile.Querier, id int64, detail snapshot.Detail) ([]byte, error) {
	blockID, line := splitID(id)
	if detail == snapshot.Whole && !in.managed.holds(blockID) {
		if err := in.managed.read(ctx, q, sqlfile.ManagedFields, blockID); err != nil {
			return nil, err
		}
		// Only bodies that are read afterwards show that a prune has emptied a line.
		in.bodies.lines = nil
	}
	body, err := in.lean(ctx, q, id)
	if err != nil || detail == snapshot.Lean {
		return bytes.Clone(body), err
	}
	if line >= len(in.managed.lines) {
		return nil, errNoLine(id)
	}
	if body, err = block.Join(body, in.managed.lines[line]); err != nil {
		return nil, sqlfile.ManagedFields.Damaged(blockID, err)
	}
	return body, nil
}

// lean returns an object's JSON without managedFields, which is valid until another block is read.
func (in *inflater) lean(ctx context.Context, q sqlfile.Querier, id int64) ([]byte, error) {
	blockID, line := splitID(id)
	if !in.bodies.holds(blockID) {
		if err := in.bodies.read(ctx, q, sqlfile.Bodies, blockID); err != nil {
			return nil, err
		}
	}
	if line >= len(in.bodies.lines) || len(in.bodies.lines[line]) == 0 {
		return nil, errNoLine(id)
	}
	return in.bodies.lines[line], nil
}

func errNoLine(id int64) error {
	blockID, line := splitID(id)
	return sqlfile.Damaged("block %d has no line %d", blockID, line)
}

func (h *half) holds(blockID int64) bool { return h.lines != nil && h.blockID == blockID }

func (h *half) read(ctx context.Context, q sqlfile.Querier, part sqlfile.Table, blockID int64) error {
	h.blockID, h.lines = blockID, nil
	return part.Read(ctx, q, blockID, func(value block.Sealed) (err error) {
		if h.buffer, err = value.Open(h.buffer); err == nil {
			h.lines, err = block.Split(h.buffer)
		}
		return err
	})
}

// idleInflaters are those last used, the oldest first. Analyzers read the
// neighbours of one object after another, which mostly lie in the same few blocks.
type idleInflaters struct {
	mu  sync.Mutex
	all []*inflater
}

// Some inflaters are in use at any time. Were new ones made until all the room is
// taken, there would be no end of making them.
const enoughInflaters, mostIdleInflaters = 8, 16

// take returns an inflater, if possible one that holds an object's block.
func (idle *idleInflaters) take(id int64) *inflater {
	idle.mu.Lock()
	defer idle.mu.Unlock()
	blockID, _ := splitID(id)
	i := slices.IndexFunc(idle.all, func(in *inflater) bool { return in.bodies.holds(blockID) })
	if i < 0 && len(idle.all) < enoughInflaters {
		return new(inflater)
	}
	i = max(i, 0)
	in := idle.all[i]
	idle.all = slices.Delete(idle.all, i, i+1)
	return in
}

func (idle *idleInflaters) put(in *inflater) {
	idle.mu.Lock()
	defer idle.mu.Unlock()
	if len(idle.all) < mostIdleInflaters && cap(in.bodies.buffer)+cap(in.managed.buffer) <= 4*block.MaxBytes {
		idle.all = append(idle.all, in)
	}
}
