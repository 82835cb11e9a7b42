package store

import (
	"bytes"
	"context"
	"slices"

	"cmt/snapshot"
	"cmt/store/internal/block"
	"cmt/store/internal/sqlfile"
)

// removeSnapshots deletes snapshots, and all that no other one has.
func (e *edit) removeSnapshots(ctx context.Context, expired history) error {
	for _, m := range expired {
		e.tx.Delete(sqlfile.Manifests, m.Number)
	}
	e.root.history = slices.DeleteFunc(e.root.history, func(m snapshot.Meta) bool { return expired.has(m.Number) })
	e.files = slices.DeleteFunc(e.files, func(f file) bool {
		return len(e.root.history.between(f.added, f.removed)) == 0
	})
	for t, d := range e.directories {
		for i := range d {
			if err := e.sweep(ctx, t, &d[i], expired); err != nil {
				return err
			}
		}
		e.directories[t] = slices.DeleteFunc(d, func(s blockInfo) bool { return s.lines.Len() == 0 })
		if len(e.directories[t]) == 0 {
			e.tx.Delete(sqlfile.Directories, e.root.directories[t])
			delete(e.root.directories, t)
			delete(e.directories, t)
		}
	}
	return e.tx.Err
}

// sweep erases the lines of a block that no snapshot has. A block only ever
// loses lines, so the first snapshot since it came has all that any does.
func (e *edit) sweep(ctx context.Context, t objectType, s *blockInfo, expired history) error {
	before := s.lines
	if since := e.root.history.between(s.added, never); len(since) > 0 {
		s.lines = s.in(since[0].Number)
		s.removals = slices.DeleteFunc(s.removals, func(r removal) bool { return r.snapshot <= since[0].Number })
	} else {
		s.lines = block.Lines{}
	}
	// The snapshot that brought a block may have left duplicates in unused lines.
	mayHoldMore := expired.has(s.added) && before.Len() < block.MaxObjects
	switch {
	case s.lines.Len() == 0:
		for _, part := range sqlfile.BlockTables {
			e.tx.Delete(part, s.block)
		}
	case s.lines != before || mayHoldMore:
		return e.thin(ctx, t, s)
	}
	return nil
}

// thin empties the lines that are not in use. The others keep their place, since
// an open reader may hold their ids.
func (e *edit) thin(ctx context.Context, t objectType, s *blockInfo) error {
	var all, kept block.Entries
	if err := s.entries(ctx, e.tx, &all); err != nil {
		return err
	}
	end := 0
	for line := range s.lines.All() {
		kept[line], end = all[line], line+1
	}
	s.bound(kept[:end])
	e.tx.Put(sqlfile.Entries, s.block, block.SealEntries(kept[:end]))

	hashes := make([]byte, end*digestSize)
	err := s.hashes(ctx, e.tx, func(line int, hash digest) { copy(hashes[line*digestSize:], hash[:]) })
	if err != nil {
		return err
	}
	e.tx.Put(sqlfile.Hashes, s.block, block.Seal(hashes))

	for _, part := range []sqlfile.Table{sqlfile.Bodies, sqlfile.ManagedFields} {
		var h half
		if err := h.read(ctx, e.tx, part, s.block); err != nil {
			return err
		}
		for line := range h.lines {
			if !s.lines.Has(line) {
				h.lines[line] = nil
			}
		}
		e.tx.Put(part, s.block, block.Seal(append(bytes.Join(h.lines, []byte("\n")), '\n')))
	}
	if t.groupKind() == snapshot.PodKind {
		return e.putFacts(ctx, s.block)
	}
	return e.tx.Err
}
