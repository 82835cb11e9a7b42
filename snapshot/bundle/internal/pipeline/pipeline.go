// Package pipeline converts and writes objects on all cores, with the result
// that one core would give.
package pipeline

import (
	"context"
	"hash/maphash"
	"runtime"

	"golang.org/x/sync/errgroup"

	"cmt/snapshot"
)

// A Pipeline spreads the work on objects over the cores, and still gives the
// result that doing it in order would. Steps are grouped in batches. Batches
// are converted side by side, recorded one at a time in their order, and
// written side by side again.
type Pipeline struct {
	parent context.Context
	ctx    context.Context
	group  *errgroup.Group
	w      snapshot.Writer

	filling, previous *Batch
	// seen holds a hash of the name of all that was put out.
	seen map[uint64]struct{}
	seed maphash.Seed
}

// A Step is the work on one item.
type Step struct {
	// Convert may be nil. It runs on any core, and must touch nothing shared.
	Convert func() error
	Record  func(*Batch) error
}

// A Batch is a run of steps, and takes in what they put out.
type Batch struct {
	pipeline *Pipeline
	steps    []Step
	size     int

	objects []snapshot.Object
	files   []snapshot.File
	// repeats says that something here replaces what an earlier batch wrote.
	repeats           bool
	recorded, written chan struct{}
}

// A WriteError is the Writer's own, and no fault of the source.
type WriteError struct{ Err error }

func (e *WriteError) Error() string { return e.Err.Error() }

// New returns a pipeline that ends in w.
func New(ctx context.Context, w snapshot.Writer) *Pipeline {
	p := &Pipeline{parent: ctx, w: w, seen: map[uint64]struct{}{}, seed: maphash.MakeSeed()}
	p.start()
	return p
}

func (p *Pipeline) start() {
	const mostCores = 8 // one goroutine splits the input, and can feed no more
	p.group, p.ctx = errgroup.WithContext(p.parent)
	p.group.SetLimit(min(runtime.GOMAXPROCS(0), mostCores) + 1)
	p.filling, p.previous = p.newBatch(), p.newBatch()
	close(p.previous.recorded)
	close(p.previous.written)
}

func (p *Pipeline) newBatch() *Batch {
	return &Batch{pipeline: p, recorded: make(chan struct{}), written: make(chan struct{})}
}

// Add queues a step that holds size bytes.
func (p *Pipeline) Add(size int, s Step) {
	const batchBytes, batchSteps = 256 << 10, 512
	b := p.filling
	b.steps, b.size = append(b.steps, s), b.size+size
	if b.size >= batchBytes || len(b.steps) >= batchSteps {
		p.send()
	}
}

// Failed returns an error once there is no point in adding more; Drain has the cause.
func (p *Pipeline) Failed() error { return p.ctx.Err() }

func (p *Pipeline) send() {
	b, recorded, written := p.filling, p.previous.recorded, p.previous.written
	p.filling, p.previous = p.newBatch(), b
	p.group.Go(func() error { return b.run(p.ctx, recorded, written) })
}

// Drain waits until all steps are done. More can be added afterwards.
func (p *Pipeline) Drain() error {
	p.send()
	if err := p.group.Wait(); err != nil {
		return err
	}
	p.start()
	return p.parent.Err()
}

func (b *Batch) run(ctx context.Context, earlierRecorded, earlierWritten <-chan struct{}) error {
	for _, s := range b.steps {
		if s.Convert != nil {
			if err := s.Convert(); err != nil {
				return err
			}
		}
	}
	if err := await(ctx, earlierRecorded); err != nil {
		return err
	}
	for _, s := range b.steps {
		if err := s.Record(b); err != nil {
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
		return &WriteError{err}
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

func (b *Batch) write() error {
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

// Key hashes an object's group, kind, namespace and name.
func (p *Pipeline) Key(ref snapshot.Ref) uint64 {
	return maphash.Comparable(p.seed, [...]string{ref.GroupKind().Group, ref.Kind, ref.Namespace, ref.Name})
}

// Has reports whether the object was put out before.
func (b *Batch) Has(ref snapshot.Ref) bool {
	_, found := b.pipeline.seen[b.pipeline.Key(ref)]
	return found
}

// PutObject queues o for the Writer, and reports whether it is the first of its name.
func (b *Batch) PutObject(o snapshot.Object) bool {
	b.objects = append(b.objects, o)
	return b.claim(o.Ref)
}

// PutFile queues f for the Writer.
func (b *Batch) PutFile(f snapshot.File) {
	b.files = append(b.files, f)
	b.claim(snapshot.Ref{Name: f.Name})
}

func (b *Batch) claim(ref snapshot.Ref) bool {
	before := len(b.pipeline.seen)
	b.pipeline.seen[b.pipeline.Key(ref)] = struct{}{}
	first := len(b.pipeline.seen) > before
	b.repeats = b.repeats || !first
	return first
}
