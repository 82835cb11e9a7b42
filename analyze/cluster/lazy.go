package cluster

import "sync"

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

// peek returns the value if there is one.
func (l *lazy[K, T]) peek() (T, bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.value, l.known
}

func (l *lazy[K, T]) forget() {
	l.mu.Lock()
	defer l.mu.Unlock()
	var zero T
	l.known, l.value = false, zero
}
