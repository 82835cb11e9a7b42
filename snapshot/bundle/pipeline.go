package bundle

import (
	"context"
	"hash/maphash"
	"runtime"

	"golang.org/x/sync/errgroup"

	"cmt/snapshot"
)

// A pipeline spreads the work on objects over the cores, and still gives the
// result that doing it in order would. Steps are grouped in batches. Batches
// are converted side by side, recorded one at a time in their order, and
// written side by side again.
type pipeline struct {
	parent context.Context
	ctx    context.Context
	group  *errgroup.Group
	w      snapshot.Writer

	filling, previous *batch
	// seen holds a hash of the name of all that was put out.
	seen map[uint64]struct{}
	seed maphash.Seed
}

type step struct {
	// convert may be nil. It runs on any core, and must touch nothing shared.
	convert func() error
	record  func(*batch) error
}

type batch struct {
	pipeline *pipeline
	steps    []step
	size     int

	objects []snapshot.Object
	files   []snapshot.File
	// repeats says that something here replaces what an earlier batch wrote.
	repeats           bool
	recorded, written chan struct{}
}

// A writeError is the Writer's own, and no fault of the source.
type writeError struct{ err error }

func (e *writeError) Error() string { return e.err.Error() }

func newPipeline(ctx context.Context, w snapshot.Writer) *pipeline {
	p := &pipeline{parent: ctx, w: w, seen: map[uint64]struct{}{}, seed: maphash.MakeSeed()}
	p.start()
	return p
}

func (p *pipeline) start() {
	const mostCores = 8 // one goroutine splits the input, and can feed no more
	p.group, p.ctx = errgroup.WithContext(p.parent)
	p.group.SetLimit(min(runtime.GOMAXPROCS(0), mostCores) + 1)
	p.filling, p.previous = p.newBatch(), p.newBatch()
	close(p.previous.recorded)
	close(p.previous.written)
}

func (p *pipeline) newBatch() *batch {
	return &batch{pipeline: p, recorded: make(chan struct{}), written: make(chan struct{})}
}

// add queues a step that holds size bytes.
func (p *pipeline) add(size int, s step) {
	const batchBytes, batchSteps = 256 << 10, 512
	b := p.filling
	b.steps, b.size = append(b.steps, s), b.size+size
	if b.size >= batchBytes || len(b.steps) >= batchSteps {
		p.send()
	}
}

// failed returns an error once there is no point in adding more; drain has the cause.
func (p *pipeline) failed() error { return p.ctx.Err() }

func (p *pipeline) send() {
	b, recorded, written := p.filling, p.previous.recorded, p.previous.written
	p.filling, p.previous = p.newBatch(), b
	p.group.Go(func() error { return b.run(p.ctx, recorded, written) })
}

// drain waits until all steps are done. More can be added afterwards.
func (p *pipeline) drain() error {
	p.send()
	if err := p.group.Wait(); err != nil {
		return err
	}
	p.start()
	return p.parent.Err()
}

func (b *batch) run(ctx context.Context, earlierRecorded, earlierWritten <-chan struct{}) error {
	for _, s := range b.steps {
		if s.convert != nil {
			if err := s.convert(); err != nil {
				return err
			}
		}
	}
	if err := await(ctx, earlierRecorded); err != nil {
		return err
	}
	for _, s := range b.steps {
		if err := s.record(b); err != nil {
			return err
		}
	}
	b.steps = nil
	close(b.recorded)
	if b.repeats {
		if err := await(ctx, earlierWritten); err != nil {
			return err
		}
	}
	if err := b.write(); err != nil {
		return &writeError{err}
	}
	if err := await(ctx, earlierWritten); err != nil {
		return err
	}
	close(b.written)
	return nil
}

func await(ctx context.Context, done <-chan struct{}) error {
	select {
	case <-done:
	case <-ctx.Done():
	}
	return ctx.Err()
}

func (b *batch) write() error {
	for _, o := range b.objects {
		if err := b.pipeline.w.WriteObject(o); err != nil {
			return err
		}
	}
	for _, f := range b.files {
		if err := b.pipeline.w.WriteFile(f); err != nil {
			return err
		}
	}
	return nil
}

func (p *pipeline) key(ref snapshot.Ref) uint64 {
	return maphash.Comparable(p.seed, [...]string{ref.GroupKind().Group, ref.Kind, ref.Namespace, ref.Name})
}

// has reports whether the object was put out before.
func (b *batch) has(ref snapshot.Ref) bool {
	_, found := b.pipeline.seen[b.pipeline.key(ref)]
	return found
}

// putObject reports whether o is the first of its name.
func (b *batch) putObject(o snapshot.Object) bool {
	b.objects = append(b.objects, o)
	return b.claim(o.Ref)
}

func (b *batch) putFile(f snapshot.File) {
	b.files = append(b.files, f)
	b.claim(snapshot.Ref{Name: f.Name})
}

func (b *batch) claim(ref snapshot.Ref) bool {
	before := len(b.pipeline.seen)
	b.pipeline.seen[b.pipeline.key(ref)] = struct{}{}
	first := len(b.pipeline.seen) > before
	b.repeats = b.repeats || !first
	return first
}
