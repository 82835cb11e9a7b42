package redact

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
	// backlogMemory is how much a backlog holds before it needs a file.
	backlogMemory = 8 << 20
)

// A backlog is a [snapshot.Writer] that holds a snapshot back until all of it
// has been seen: a Secret may be the last object of a stream that can't be read
// twice.
type backlog struct {
	overflow overflow

	mu      sync.Mutex
	batches []*batch // the last is being filled
	held    int
}

// A batch is a run of writes: its contents, or where in the overflow they lie.
type batch struct {
	contents contents
	bytes    int
	extent   extent
}

type contents struct {
	objects []snapshot.Object
	files   []snapshot.File
}

func newBacklog() *backlog {
	return &backlog{batches: []*batch{{}}}
}

func (b *backlog) WriteObject(o snapshot.Object) error {
	return b.add(len(o.JSON), func(c *contents) { c.objects = append(c.objects, o) })
}

func (b *backlog) WriteFile(f snapshot.File) error {
	return b.add(len(f.Data), func(c *contents) { c.files = append(c.files, f) })
}

func (b *backlog) add(size int, put func(*contents)) error {
	b.mu.Lock()
	last := b.batches[len(b.batches)-1]
	put(&last.contents)
	last.bytes += size
	b.held += size
	full := last.bytes >= batchBytes
	if full {
		b.batches = append(b.batches, &batch{})
	}
	overflows := full && b.held > backlogMemory
	b.mu.Unlock()
	if !overflows || !b.overflow.available() {
		return nil
	}
	where, err := b.overflow.write(last.contents)
	if err != nil {
		return fmt.Errorf("redacting a source this large takes a temporary file (TMPDIR says where): %w", err)
	}
	last.contents, last.extent = contents{}, where
	return nil
}

// drain lets finish change each batch, on all cores, and writes the results to
// w in their original order.
func (b *backlog) drain(ctx context.Context, finish func(*contents), w snapshot.Writer) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	turn := make(chan struct{})
	close(turn)
	for _, batch := range b.batches {
		mine, next := turn, make(chan struct{})
		turn = next
		group.Go(func() error {
			c, err := b.take(ctx, batch)
			if err != nil {
				return err
			}
			finish(&c)
			select {
			case <-mine:
			case <-ctx.Done():
				return ctx.Err()
			}
			defer close(next)
			return c.writeTo(w)
		})
	}
	return group.Wait()
}

func (b *backlog) take(ctx context.Context, batch *batch) (contents, error) {
	if err := ctx.Err(); err != nil {
		return contents{}, err
	}
	if batch.extent.size > 0 {
		return b.overflow.read(batch.extent)
	}
	c := batch.contents
	batch.contents = contents{}
	return c, nil
}

func (c contents) writeTo(w snapshot.Writer) error {
	for _, o := range c.objects {
		if err := w.WriteObject(o); err != nil {
			return err
		}
	}
	for _, f := range c.files {
		if err := w.WriteFile(f); err != nil {
			return err
		}
	}
	return nil
}
