package bundle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/tidwall/gjson"

	"cmt/snapshot"
	"cmt/snapshot/bundle/internal/archive"
	"cmt/snapshot/bundle/internal/decode"
	"cmt/snapshot/bundle/internal/limit"
	"cmt/snapshot/bundle/internal/spool"
	"cmt/snapshot/catalog"
	"cmt/snapshot/textfile"
)

// A reading is one run of a plan. While files are being read, its state belongs
// to the recording steps of the pipeline.
type reading struct {
	*Bundle
	ctx  context.Context
	pipe *pipeline
	// done counts the bytes read, and belongs to the goroutine that reads.
	done int64

	manifest  snapshot.Manifest
	discovery catalog.Discovery
	facts     facts
	clock     clock
	// twins are the objects from the older of two groups that serve them. They
	// wait to see whether the other turns up.
	twins    spool.Spool[snapshot.Object]
	deferred []func()
	// hint says why a file held no objects, in case no other does.
	hint string
	// final is set by a source that has a manifest of its own.
	final bool

	// types and ledger are ready once all objects have been read.
	types  *typeIndex
	ledger ledger
}

func newReading(ctx context.Context, b *Bundle, w snapshot.Writer) *reading {
	return &reading{
		Bundle: b, ctx: ctx, pipe: newPipeline(ctx, w), facts: newFacts(), ledger: ledger{},
		manifest: snapshot.Manifest{Origin: b.plan.format},
	}
}

func (r *reading) run() (*snapshot.Manifest, error) {
	for _, jobs := range r.plan.stages {
		if err := r.finishStage(r.runJobs(jobs)); err != nil {
			return nil, err
		}
	}
	if err := r.finishStage(errors.Join(r.twins.Drain(r.addLoneTwin), r.addDiscovery())); err != nil {
		return nil, err
	}
	r.advance(r.plan.size - r.done)
	r.conclude()
	if len(r.facts.kinds) == 0 && !r.provesEmpty() {
		return nil, r.nothingFound()
	}
	return &r.manifest, nil
}

func (r *reading) runJobs(jobs []job) error {
	for _, j := range jobs {
		if err := cmp.Or(r.pipe.failed(), j.run(r)); err != nil {
			return r.in(j.file, err)
		}
	}
	return nil
}

// finishStage prefers the pipeline's error, of which err may be just the echo.
func (r *reading) finishStage(err error) error { return cmp.Or(r.pipe.drain(), err) }

// in says in which file an error arose, unless the source has just that one.
func (r *reading) in(f *archive.File, err error) error {
	if r.tree.Single {
		return err
	}
	return fmt.Errorf("%s: %w", f.Name, err)
}

func (r *reading) conclude() {
	r.types = r.facts.typeIndex(r.discovery)
	for _, gap := range r.tree.Gaps {
		r.damage(cmp.Or(gap.Name, r.baseName()), 0, gap.Err.Error()+"; files may be missing")
	}
	for _, use := range r.deferred {
		use()
	}
	for _, conclude := range r.plan.conclusions {
		conclude(r)
	}
	if r.final {
		return
	}
	m := &r.manifest
	m.Coverage = r.coverage()
	m.Cluster.ID = r.facts.clusterID
	m.CapturedAt, m.TimeInferred = r.clock.captureTime()
	slices.SortStableFunc(m.Problems, func(a, b snapshot.Problem) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
	})
	m.Problems = slices.Compact(m.Problems)
}

// inOrder runs record when all that was queued before it has been recorded.
func (r *reading) inOrder(record func()) {
	r.pipe.add(0, step{record: func(*batch) error { record(); return nil }})
}

// addFile queues a file for the Writer.
func (r *reading) addFile(file snapshot.File) {
	r.pipe.add(len(file.Data), step{record: func(out *batch) error {
		out.putFile(file)
		return nil
	}})
}

// later runs use once the types are known.
func (r *reading) later(use func()) {
	r.inOrder(func() { r.deferred = append(r.deferred, use) })
}

func (r *reading) report(p snapshot.Problem) { r.manifest.Problems = append(r.manifest.Problems, p) }

// damage reports input that could not be read.
func (r *reading) damage(file string, line int, message string) {
	r.report(snapshot.Problem{File: file, Line: line, Message: message, Damage: true})
}

// remark reports something that the collector could not get.
func (r *reading) remark(file string, line int, message string) {
	r.report(snapshot.Problem{File: file, Line: line, Message: message})
}

func (r *reading) advance(n int64) {
	if r.done += max(n, 0); r.progress != nil {
		r.progress(min(r.done, cmp.Or(r.plan.size, r.done)), r.plan.size)
	}
}

// A meter counts the bytes of a file as they are read, and ends the file early
// if the reading as a whole must end.
type meter struct {
	io.Reader
	reading *reading
}

func (m meter) Read(p []byte) (int, error) {
	if err := m.reading.mustStop(); err != nil {
		return 0, err
	}
	n, err := m.Reader.Read(p)
	m.reading.advance(int64(n))
	return n, err
}

func (r *reading) mustStop() error {
	if r.done > r.limits.UnpackedBytes {
		return r.limits.TooLarge()
	}
	return r.pipe.failed()
}

// consume passes the content of f to use. A fault is damage to this file alone.
func (r *reading) consume(f *archive.File, use func(io.Reader) error) (fault, err error) {
	content, fault := f.Open(r.ctx)
	if fault == nil {
		defer content.Close()
		fault = use(meter{content, r})
	}
	if limit.Exceeded(fault) {
		return nil, fault
	}
	return fault, r.mustStop()
}

// readText returns as much of a small file as can be read.
func (r *reading) readText(f *archive.File) ([]byte, error) {
	data, _, err := r.readAll(f)
	return textfile.Decode(data), err
}

// readAll has reported the damage if the data is not whole.
func (r *reading) readAll(f *archive.File) (data []byte, whole bool, err error) {
	if f.Size > r.limits.ObjectBytes {
		return nil, false, r.limits.ObjectTooLarge()
	}
	fault, err := r.consume(f, func(content io.Reader) (err error) {
		data, err = io.ReadAll(content)
		return err
	})
	if fault != nil {
		r.inOrder(func() { r.damage(f.Name, 0, fault.Error()) })
	}
	return data, fault == nil, err
}

// readDocument returns a result that does not exist if f is empty or damaged.
func (r *reading) readDocument(f *archive.File) (gjson.Result, error) {
	text, whole, err := r.readAll(f)
	if err != nil || !whole || len(text) == 0 {
		return gjson.Result{}, err
	}
	data, err := decode.Document(textfile.Decode(text), decode.Options{Limits: r.limits})
	if flaw, ok := errors.AsType[*decode.SyntaxError](err); ok {
		r.inOrder(func() { r.damage(f.Name, flaw.Line, flaw.Error()) })
		return gjson.Result{}, nil
	}
	return gjson.ParseBytes(data), err
}
