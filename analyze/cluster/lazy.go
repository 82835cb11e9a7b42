package cluster

import (
	"context"
	"sync"

	"k8s.io/apimachinery/pkg/fields"

	"cmt/snapshot"
)

// A lazy keeps the value for the latest key. It keeps no error, so that one
// cancelled question does not spoil the next.
type lazy[K comparable, T any] struct {
	mu    sync.Mutex
	known bool
	key   K
	value T
}

// none is the key of a lazy that has only one value.
type none struct{}

func (l *lazy[K, T]) get(key K, compute func() (T, error)) (T, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.known && l.key == key {
		return l.value, nil
	}
	value, err := compute()
	if err == nil {
		l.known, l.key, l.value = true, key, value
	}
	return value, err
}

func (l *lazy[K, T]) forget() {
	l.mu.Lock()
	defer l.mu.Unlock()
	var zero T
	l.known, l.value = false, zero
}

// sharedPods reads the list of all pods once. It is only for callers that leave
// the list as it is.
type sharedPods struct {
	snapshot.Reader
	all lazy[none, []snapshot.Pod]
}

func (r *sharedPods) Pods(ctx context.Context, q snapshot.Query, where fields.Selector) ([]snapshot.Pod, error) {
	if len(q.Namespaces)+len(q.Owners)+len(q.Name) > 0 || q.Labels != nil || where != nil {
		return r.Reader.Pods(ctx, q, where)
	}
	return r.all.get(none{}, func() ([]snapshot.Pod, error) { return r.Reader.Pods(ctx, q, nil) })
}
