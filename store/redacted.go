package store

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"cmt/snapshot"
	"cmt/snapshot/redact"
)

// A Redacted is a source through which no plaintext can be reached. Each snapshot
// that was stored unredacted is redacted into memory when it is first wanted.
type Redacted struct {
	source   *Snapshot
	redactor *redact.Redactor

	mu     sync.Mutex
	copies map[int64]*Snapshot
}

// OpenRedacted is [Open] for a reader who must see no secret. It needs a Redactor.
func OpenRedacted(ctx context.Context, source string, opts Options) (*Redacted, error) {
	s, err := Open(ctx, source, opts)
	if err != nil {
		return nil, err
	}
	return &Redacted{source: s, redactor: opts.Redactor, copies: map[int64]*Snapshot{}}, nil
}

// Pick returns the snapshot that a selector such as "3", "-1" or "NAME" means among
// the one that was opened and those before it. With none, that is the one opened.
func (r *Redacted) Pick(ctx context.Context, selector string) (snapshot.Series, error) {
	past := slices.DeleteFunc(slices.Clone(r.source.index.root.history), func(m snapshot.Meta) bool {
		return m.Number > r.source.Number
	})
	number, err := past.pick(selector)
	if err != nil {
		return nil, err
	}
	return r.at(ctx, number)
}

func (r *Redacted) at(ctx context.Context, number int64) (snapshot.Series, error) {
	stored, err := r.source.at(ctx, number)
	if err != nil {
		return nil, err
	}
	if stored.manifest.Redaction != nil {
		return redactedSeries{stored, stored, r}, nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.copies[number] == nil {
		redacted, err := InMemory(ctx, r.redactor.Source(snapshot.Copy(stored, snapshot.Slice{})))
		if err != nil {
			return nil, fmt.Errorf("redacting snapshot @%d: %w", number, err)
		}
		r.copies[number] = redacted
	}
	return redactedSeries{r.copies[number], stored, r}, nil
}

// Close releases the source and the copies.
func (r *Redacted) Close() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	err := r.source.Close()
	for _, s := range r.copies {
		err = errors.Join(err, s.Close())
	}
	return err
}

// A redactedSeries has the content of one snapshot, and the place in history of
// another, which it may be a copy of.
type redactedSeries struct {
	*Snapshot
	stored *Snapshot
	all    *Redacted
}

func (s redactedSeries) History(ctx context.Context) ([]snapshot.Meta, error) {
	return s.stored.History(ctx)
}

func (s redactedSeries) At(ctx context.Context, number int64) (snapshot.Series, error) {
	return s.all.at(ctx, number)
}

func (s redactedSeries) Except(ctx context.Context, other snapshot.Reader) ([]snapshot.Entry, error) {
	if o, wrapped := other.(redactedSeries); wrapped {
		other = o.Snapshot
	}
	return s.Snapshot.Except(ctx, other)
}

func (s redactedSeries) LastChange(ctx context.Context, ref snapshot.Ref) (int64, error) {
	return s.stored.LastChange(ctx, ref)
}
