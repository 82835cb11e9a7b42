package reach

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"cmt/analyze/pods"
	"cmt/snapshot"
)

// An indexingReader answers from memory once a namespace has been searched often. Each search
// by owner or label goes through all of it, which is too slow for the calls of a thousand workloads.
type indexingReader struct {
	snapshot.Reader
	searches      atomic.Int64
	entries, pods sync.Map
}

// usesIndex reports whether q is a search of one namespace, and not one of the first few.
func (r *indexingReader) usesIndex(q snapshot.Query) bool {
	const few = 16
	byOwner, byLabel := len(q.Owners) > 0, q.Labels != nil
	return len(q.Namespaces) == 1 && q.Name == "" && byOwner != byLabel && r.searches.Add(1) > few
}

// An ownerIndex finds items by the UIDs of their owners.
type ownerIndex[T any] struct {
	items     []T
	positions map[types.UID][]int
}

func indexOwners[T any](items []T, entry func(T) snapshot.Entry) ownerIndex[T] {
	x := ownerIndex[T]{items, map[types.UID][]int{}}
	for i, item := range items {
		for _, owner := range entry(item).Owners {
			x.positions[owner.UID] = append(x.positions[owner.UID], i)
		}
	}
	return x
}

func (x ownerIndex[T]) ownedBy(owners []types.UID) (owned []T) {
	var positions []int
	for _, uid := range owners {
		positions = append(positions, x.positions[uid]...)
	}
	slices.Sort(positions)
	for _, at := range slices.Compact(positions) {
		owned = append(owned, x.items[at])
	}
	return owned
}

// List implements [snapshot.Reader].
func (r *indexingReader) List(ctx context.Context, q snapshot.Query) ([]snapshot.Entry, error) {
	if q.Labels != nil || !r.usesIndex(q) {
		return r.Reader.List(ctx, q)
	}
	type key struct {
		kind      schema.GroupKind
		namespace string
	}
	x, err := remembered(&r.entries, key{q.Kind, q.Namespaces[0]}, func() (ownerIndex[snapshot.Entry], error) {
		all, err := r.Reader.List(ctx, snapshot.Query{Kind: q.Kind, Namespaces: q.Namespaces})
		return indexOwners(all, func(e snapshot.Entry) snapshot.Entry { return e }), err
	})
	return x.ownedBy(q.Owners), err
}

// Pods implements [snapshot.Reader].
func (r *indexingReader) Pods(ctx context.Context, q snapshot.Query, where fields.Selector) ([]snapshot.Pod, error) {
	if where != nil || !r.usesIndex(q) {
		return r.Reader.Pods(ctx, q, where)
	}
	type index struct {
		ownerIndex[snapshot.Pod]
		byLabel *pods.Index
	}
	namespace := q.Namespaces[0]
	x, err := remembered(&r.pods, namespace, func() (index, error) {
		all, err := r.Reader.Pods(ctx, snapshot.Query{Namespaces: q.Namespaces}, nil)
		return index{indexOwners(all, func(p snapshot.Pod) snapshot.Entry { return p.Entry }), pods.NewIndex(all)}, err
	})
	switch {
	case q.Labels == nil:
		return x.ownedBy(q.Owners), err
	case x.byLabel.LacksLabels(namespace):
		return r.Reader.Pods(ctx, q, nil)
	}
	return x.byLabel.Matching(namespace, q.Labels), err
}
