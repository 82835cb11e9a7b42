// Package backlog holds a snapshot back until all of it has been seen: a Secret
// may be the last object of a stream that can't be read twice.
package backlog

import (
	"context"
	"fmt"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"

	"cmt/snapshot"
)

const (
	batchBytes = 512 << 10
	// Memory is how many bytes a Backlog holds before it takes a temporary file.
	Memory = 8 << 20
)

// A Backlog is a [snapshot.Writer]. The zero value is empty, and must be closed.
type Backlog struct {
	overflow overflow

	mu      sync.Mutex
	slots   []*slot
	filling Batch
	// filled counts the bytes of filling, and held those of all batches.
	filled, held int
}

// A Batch is a run of writes.
type Batch struct {
	Objects []snapshot.Object
	Files   []snapshot.File
}

// A slot has a full batch, or says where in the overflow it lies.
type slot struct {
	batch  Batch
	extent extent
}

// WriteObject implements [snapshot.Writer].
func (b *Backlog) WriteObject(o snapshot.Object) error {
	b.mu.Lock()
	b.filling.Objects = append(b.filling.Objects, o)
	excess := b.count(len(o.JSON))
	b.mu.Unlock()
	return b.moveOut(excess)
}

// WriteFile implements [snapshot.Writer].
func (b *Backlog) WriteFile(f snapshot.File) error {
	b.mu.Lock()
	b.filling.Files = append(b.filling.Files, f)
	excess := b.count(len(f.Data))
	b.mu.Unlock()
	return b.moveOut(excess)
}

// count notes a write. If that fills a batch for which memory has no room, it returns its slot.
func (b *Backlog) count(size int) (excess *slot) {
	b.filled += size
	b.held += size
	if b.filled < batchBytes {
		return nil
	}
	full := &slot{batch: b.filling}
	b.slots = append(b.slots, full)
	b.filling, b.filled = Batch{}, 0
	if b.held <= Memory {
		return nil
	}
	return full
}

func (b *Backlog) moveOut(s *slot) error {
	if s == nil || !b.overflow.available() {
		return nil
	}
	where, err := b.overflow.write(s.batch)
	if err != nil {
		return fmt.Errorf("redacting a source this large takes a temporary file (TMPDIR says where): %w", err)
	}
	*s = slot{extent: where}
	return nil
}

// Drain lets finish change each batch, on all cores, and writes the results to
// w in their original order. All writes must have returned.
func (b *Backlog) Drain(ctx context.Context, finish func(Batch), w snapshot.Writer) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	turn := make(chan struct{})
	close(turn)
	for _, s := range append(b.slots, &slot{batch: b.filling}) {
		mine, next := turn, make(chan struct{})
		turn = next
		group.Go(func() error {
			batch, err := b.take(ctx, s)
			if err != nil {
				return err
			}
			finish(batch)
			select {
			case <-mine:
			case <-ctx.Done():
				return ctx.Err()
			}
			defer close(next)
			return batch.writeTo(w)
		})
	}
	return group.Wait()
}

func (b *Backlog) take(ctx context.Context, s *slot) (Batch, error) {
	if err := ctx.Err(); err != nil {
		return Batch{}, err
	}
	if s.extent.size > 0 {
		return b.overflow.read(s.extent)
	}
	batch := s.batch
	s.batch = Batch{}
	return batch, nil
}

func (b Batch) writeTo(w snapshot.Writer) error {
	for _, o := range b.Objects {
		if err := w.WriteObject(o); err != nil {
			return err
		}
	}
	for _, f := range b.Files {
		if err := w.WriteFile(f); err != nil {
			return err
		}
	}
	return nil
}

// Close removes the temporary file.
func (b *Backlog) Close() { b.overflow.close() }
