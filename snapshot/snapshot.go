// Package snapshot is the model that the rest of cmt shares: objects, the
// manifest that says when and how completely they were collected, and the
// interfaces through which they are written and read.
//
// Data flows one way. A [Source] (a live cluster, a bundle, another snapshot)
// writes to a [Writer]; analyzers see the result through a [Reader].
package snapshot

import (
	"context"
	"fmt"
	"io/fs"
	"iter"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
)

// A Source writes one snapshot's content to w, then describes it.
type Source func(ctx context.Context, w Writer) (*Manifest, error)

// A Writer receives the content of one snapshot. It is safe for concurrent
// use, and may keep the bytes that it is given.
type Writer interface {
	// WriteObject adds an object. Of two with the same group, kind, namespace
	// and name, a full one is kept before a partial one, then the one with the
	// higher resourceVersion, or else the later one.
	WriteObject(Object) error
	// WriteFile adds a log or a document, replacing one of the same name.
	WriteFile(File) error
}

// A Reader answers questions about one snapshot. It is safe for concurrent
// use. Entries come in the API server's order (see [CompareRefs]), and callers
// must not modify the maps and slices in them, which entries share.
type Reader interface {
	Manifest() *Manifest
	// List returns the objects that q selects, without reading their bodies.
	List(ctx context.Context, q Query) ([]Entry, error)
	// Pods is List for pods, with their facts; it ignores q.Kind. A non-nil
	// where narrows the result further, and may name only [PodFields].
	Pods(ctx context.Context, q Query, where fields.Selector) ([]Pod, error)
	// PodUsages returns all pods that have not finished, in no order. It is several
	// times quicker than Pods.
	PodUsages(ctx context.Context) ([]PodUsage, error)
	// Load yields the object behind each entry, in the order given.
	Load(ctx context.Context, entries []Entry, detail Detail) iter.Seq2[Object, error]
	// Scan is a quicker Load of lean objects, for work that needs no order and
	// little of each. It calls work on several goroutines, which between them get
	// each object with its position in entries, neighbours mostly together.
	Scan(ctx context.Context, entries []*Entry, work func(objects iter.Seq2[int, Borrowed])) error
	// Files returns the sorted names of the files that begin with prefix.
	Files(ctx context.Context, prefix string) ([]string, error)
	// ReadFile returns a file's content, or an error that wraps fs.ErrNotExist.
	ReadFile(ctx context.Context, name string) ([]byte, error)
}

// A Query selects objects of one kind. Other fields left at their zero value
// select everything.
type Query struct {
	Kind       schema.GroupKind
	Namespaces []string
	Name       string
	Labels     labels.Selector
	// Owners keeps the objects that have any of these among their owners.
	Owners []types.UID
}

// An Entry is what a snapshot's index knows about an object.
type Entry struct {
	Ref
	// ID lets the Reader that returned the entry find its body.
	ID      int64
	UID     types.UID
	Created time.Time
	// Deleting says that the object has a deletionTimestamp.
	Deleting bool
	// Partial is [Object.Partial]. Its UID, Created and Owners may then be estimates.
	Partial bool
	// LabelsUnknown says that the object is partial and does not show its labels.
	LabelsUnknown bool
	Labels        Labels
	Owners        []metav1.OwnerReference
}

// Applied reports whether the object comes from a cluster, and is no manifest that someone wrote.
func (e Entry) Applied() bool { return e.UID != "" || !e.Created.IsZero() || e.Partial }

// Pointers returns the address of each entry, for [Reader.Scan].
func Pointers(entries []Entry) []*Entry {
	pointers := make([]*Entry, len(entries))
	for i := range entries {
		pointers[i] = &entries[i]
	}
	return pointers
}

// ScanEach is [Reader.Scan] for work that keeps nothing from one object to the next.
// It calls visit concurrently.
func ScanEach(ctx context.Context, r Reader, entries []*Entry, visit func(i int, o Borrowed)) error {
	return r.Scan(ctx, entries, func(objects iter.Seq2[int, Borrowed]) {
		for i, o := range objects {
			visit(i, o)
		}
	})
}

// Detail says how much of an object to load.
type Detail int

const (
	// Whole is the object as it was written.
	Whole Detail = iota
	// Lean leaves out metadata.managedFields, often two fifths of the bytes.
	Lean
)

// DecodeAll returns the objects that q selects, each as [Decode] reads it.
func DecodeAll[T any](ctx context.Context, r Reader, q Query) ([]*T, error) {
	var all []*T
	for o, err := range Objects(ctx, r, q, Lean) {
		if err != nil {
			return nil, err
		}
		all = append(all, Decode[T](o))
	}
	return all, nil
}

// Objects yields the objects that q selects.
func Objects(ctx context.Context, r Reader, q Query, detail Detail) iter.Seq2[Object, error] {
	return func(yield func(Object, error) bool) {
		entries, err := r.List(ctx, q)
		if err != nil {
			yield(Object{}, err)
			return
		}
		r.Load(ctx, entries, detail)(yield)
	}
}

// LoadOne returns the object behind one entry.
func LoadOne(ctx context.Context, r Reader, entry Entry, detail Detail) (Object, error) {
	for o, err := range r.Load(ctx, []Entry{entry}, detail) {
		return o, err
	}
	return Object{}, fmt.Errorf("%s: %w", entry.Ref, fs.ErrNotExist)
}
