package store

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"runtime"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/version"

	"cmt/snapshot"
	"cmt/store/internal/block"
)

// maxBatchedBytes bounds the unfinished batches of a source with many kinds.
const maxBatchedBytes = 16 << 20

// spoolInto fills an empty, private database with src as its only snapshot.
// Everything enters the store this way, so a slow source holds no lock that
// anyone else is waiting for.
func spoolInto(ctx context.Context, db *database, src snapshot.Source) (*snapshot.Manifest, error) {
	tx, err := begin(ctx, db)
	if err != nil {
		return nil, db.explain(err)
	}
	defer tx.Rollback()
	if err := createTables(ctx, tx.Tx); err != nil {
		return nil, db.explain(err)
	}
	in, err := newInserter(ctx, tx, 1)
	if err != nil {
		return nil, db.explain(err)
	}

	s := newSpool(ctx, in)
	manifest, err := src(ctx, s)
	if cause := s.close(); ctx.Err() != nil {
		return nil, ctx.Err()
	} else if cause != nil {
		return nil, db.explain(cause)
	}
	if err != nil {
		return nil, sourceError{err}
	}
	manifest.Kinds = s.kindCounts()
	if manifest.Checksum, err = checksumOfSpool(ctx, tx, manifest); err != nil {
		return nil, db.explain(err)
	}
	if err := in.manifest(manifest); err != nil {
		return nil, db.explain(err)
	}
	// Building the indexes last takes half the time of keeping them up to date.
	if _, err := tx.ExecContext(ctx, indexesSQL); err != nil {
		return nil, db.explain(err)
	}
	return manifest, db.explain(tx.commit(ctx))
}

// A sourceError is a failure of what was being read, not of the store.
type sourceError struct{ error }

func (e sourceError) Unwrap() error { return e.error }

// A spool is the [snapshot.Writer] of a new database. Batches are packed on
// all cores, and inserted by one goroutine in the order in which they filled.
type spool struct {
	mu           sync.Mutex
	batches      map[objectType]*batch
	batchedBytes int

	// queue holds one promise per unit of work: the insertion that it ends in.
	queue   chan chan func()
	drained chan struct{}
	failed  context.Context
	fail    context.CancelCauseFunc

	// These belong to the inserting goroutine until the queue has drained.
	in     *inserter
	seen   map[digest]seenObject
	counts map[schema.GroupKind]*snapshot.KindCount
}

type seenObject struct {
	id              int64
	resourceVersion uint64
}

func newSpool(ctx context.Context, in *inserter) *spool {
	s := &spool{
		batches: map[objectType]*batch{},
		queue:   make(chan chan func(), 2*runtime.GOMAXPROCS(0)),
		drained: make(chan struct{}),
		in:      in,
		seen:    map[digest]seenObject{},
		counts:  map[schema.GroupKind]*snapshot.KindCount{},
	}
	s.failed, s.fail = context.WithCancelCause(ctx)
	go func() {
		defer close(s.drained)
		for promise := range s.queue {
			insert := <-promise
			if insert(); in.tx.err != nil {
				s.fail(in.tx.err)
			}
		}
	}()
	return s
}

// enqueue runs prepare concurrently, and the insertion that it returns in turn.
func (s *spool) enqueue(prepare func() (insert func())) {
	promise := make(chan func(), 1)
	s.queue <- promise
	go func() { promise <- prepare() }()
}

func (s *spool) WriteObject(o snapshot.Object) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	t := typeOf(o.Ref)
	if s.batches[t] == nil {
		s.batches[t] = new(batch)
	}
	s.batches[t].add(o)
	s.batchedBytes += len(o.JSON)
	switch {
	case s.batches[t].full():
		s.flush(t)
	case s.batchedBytes > maxBatchedBytes:
		s.flushAll()
	}
	return context.Cause(s.failed)
}

func (s *spool) WriteFile(f snapshot.File) error {
	if !fs.ValidPath(f.Name) {
		return fmt.Errorf("%q is not a valid name for a file in a snapshot", f.Name)
	}
	s.enqueue(func() func() {
		hash, content := digestOf(f.Data), block.Seal(f.Data)
		return func() { s.in.file(f.Name, hash, content) }
	})
	return context.Cause(s.failed)
}

func (s *spool) flush(t objectType) {
	b := s.batches[t]
	delete(s.batches, t)
	s.batchedBytes -= b.bytes
	s.enqueue(func() func() {
		p := b.pack()
		return func() { s.insert(p) }
	})
}

func (s *spool) flushAll() {
	for _, t := range slices.SortedFunc(maps.Keys(s.batches), func(a, b objectType) int {
		return cmp.Or(cmp.Compare(a.kind, b.kind), cmp.Compare(a.apiVersion, b.apiVersion))
	}) {
		s.flush(t)
	}
}

// close inserts what is left and returns the first error of the database.
func (s *spool) close() error {
	s.flushAll()
	close(s.queue)
	<-s.drained
	s.fail(nil)
	return s.in.tx.err
}

func (s *spool) insert(p packed) {
	first := s.in.block(p)
	for line := range p.rows {
		row, id := &p.rows[line], first+int64(line)
		kind := row.GroupKind()
		identity := digestOf([]byte(strings.Join([]string{kind.Group, kind.Kind, row.Namespace, row.Name}, "\x00")))
		earlier, repeated := s.seen[identity]
		switch {
		case !repeated:
			s.count(row.Ref)
		case earlier.resourceVersion > row.resourceVersion:
			continue
		default:
			s.in.tx.write("DELETE FROM version WHERE id = ?", earlier.id)
			s.in.tx.write("DELETE FROM pod WHERE id = ?", earlier.id)
		}
		s.seen[identity] = seenObject{id, row.resourceVersion}
		s.in.version(id, row)
	}
}

func (s *spool) count(r snapshot.Ref) {
	kind := r.GroupKind()
	count := s.counts[kind]
	if count == nil {
		count = &snapshot.KindCount{Group: kind.Group, Kind: kind.Kind}
		s.counts[kind] = count
	}
	count.Count++
	count.Namespaced = count.Namespaced || r.Namespace != ""
	v := r.APIVersion[strings.LastIndex(r.APIVersion, "/")+1:]
	if count.Version == "" || v != count.Version && version.CompareKubeAwareVersionStrings(v, count.Version) > 0 {
		count.Version = v
	}
}

func (s *spool) kindCounts() []snapshot.KindCount {
	counts := make([]snapshot.KindCount, 0, len(s.counts))
	for _, count := range s.counts {
		counts = append(counts, *count)
	}
	slices.SortFunc(counts, func(a, b snapshot.KindCount) int {
		return cmp.Or(cmp.Compare(a.Group, b.Group), cmp.Compare(a.Kind, b.Kind))
	})
	return counts
}
