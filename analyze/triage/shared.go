package triage

import "sync"

// Shared returns a function that gives compute's result, and works it out only
// once in a pass, whichever rules ask. Keep it in a package-level variable.
func Shared[T any](compute func(*Pass) T) func(*Pass) T {
	key := &compute
	return func(p *Pass) T {
		cell := cellOf[T](p, key)
		cell.once.Do(func() { cell.value = compute(p) })
		return cell.value
	}
}

// SharedBy is [Shared] for work that is done once for each argument.
func SharedBy[K comparable, T any](compute func(*Pass, K) T) func(*Pass, K) T {
	type key struct {
		compute  *func(*Pass, K) T
		argument K
	}
	return func(p *Pass, argument K) T {
		cell := cellOf[T](p, key{&compute, argument})
		cell.once.Do(func() { cell.value = compute(p, argument) })
		return cell.value
	}
}

type cell[T any] struct {
	once  sync.Once
	value T
}

func cellOf[T any, K comparable](p *Pass, key K) *cell[T] {
	stored, known := p.shared.Load(key)
	if !known {
		stored, _ = p.shared.LoadOrStore(key, new(cell[T]))
	}
	return stored.(*cell[T]) // Only one function has this key.
}
