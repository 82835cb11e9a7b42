package store

import (
	"context"
	"errors"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/store/internal/sqlfile"
)

type groupKind = schema.GroupKind

// An index reads directories and file lists, each once. They hold for every
// snapshot in its root: a later write changes only what those don't have.
type index struct {
	q    sqlfile.Querier
	root *root
	// types holds the versions of each canonical kind.
	types map[groupKind][]objectType

	directories memo[objectType, directory]
	fileLists   memo[int64, fileList]
}

func readIndex(ctx context.Context, q sqlfile.Querier) (*index, error) {
	r, err := readRoot(ctx, q)
	x := &index{q: q, root: r, types: map[groupKind][]objectType{}}
	for _, t := range sortedTypes(r.directories) {
		x.types[t.groupKind()] = append(x.types[t.groupKind()], t)
	}
	return x, err
}

func (x *index) directory(ctx context.Context, t objectType) (directory, error) {
	return x.directories.get(t, func() (directory, error) {
		id := x.root.directories[t]
		d, err := readDirectory(ctx, x.q, id)
		if errors.Is(err, sqlfile.ErrMissing) {
			if now, err := readRoot(ctx, x.q); err != nil || now.directories[t] != id {
				return nil, err // A prune has taken the last objects of this type.
			}
		}
		return d, err
	})
}

func (x *index) files(ctx context.Context, id int64) (fileList, error) {
	return x.fileLists.get(id, func() (fileList, error) { return readFileList(ctx, x.q, id) })
}

// A memo keeps results, but no errors. The zero value is ready for concurrent use.
type memo[K comparable, V any] struct{ known sync.Map }

func (m *memo[K, V]) get(key K, compute func() (V, error)) (V, error) {
	known, found := m.known.Load(key)
	if !found {
		value, err := compute()
		if err != nil {
			return value, err
		}
		known, _ = m.known.LoadOrStore(key, value)
	}
	value, _ := known.(V)
	return value, nil
}
