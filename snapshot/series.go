package snapshot

import (
	"context"
	"errors"
	"iter"
	"slices"
	"time"
)

// ErrPruned is wrapped by the error of any read of a snapshot that has been
// pruned since it was opened or listed.
var ErrPruned = errors.New("pruned while it was being read")

// A Meta identifies one snapshot among those of a database.
type Meta struct {
	Number     int64     `json:"snapshot"`
	Name       string    `json:"name,omitempty"`
	CapturedAt time.Time `json:"capturedAt,omitzero"`
	// Selected marks the one that is open.
	Selected bool `json:"-"`
}

// A Series is a [Reader] that knows the other snapshots of its source, and
// what it shares with them. Most sources are a series of one.
type Series interface {
	Reader
	// History lists the snapshots in the order in which they were added.
	History(ctx context.Context) ([]Meta, error)
	// At opens one of them, which can be read for as long as this one can.
	At(ctx context.Context, number int64) (Series, error)
	// Except returns, in no order, the objects that other does not hold byte for
	// byte. It reads no bodies, and returns all where it can't tell without.
	Except(ctx context.Context, other Reader) ([]Entry, error)
	// LastChange returns the number of the last snapshot up to this one in which
	// an object came, went or had any byte changed, or 0 if none has held it.
	// That snapshot may have been pruned since.
	LastChange(ctx context.Context, ref Ref) (int64, error)
}

// Past lists the snapshots of s's source up to s itself, which comes last.
func Past(ctx context.Context, s Series) ([]Meta, error) {
	all, err := s.History(ctx)
	return all[:1+slices.IndexFunc(all, func(m Meta) bool { return m.Selected })], err
}

// Earlier yields the snapshots that were added before s, the latest first.
func Earlier(ctx context.Context, s Series) iter.Seq2[Reader, error] {
	return func(yield func(Reader, error) bool) {
		past, err := Past(ctx, s)
		if err != nil {
			yield(nil, err)
			return
		}
		for _, meta := range slices.Backward(past) {
			if !meta.Selected && !yield(s.At(ctx, meta.Number)) {
				return
			}
		}
	}
}
