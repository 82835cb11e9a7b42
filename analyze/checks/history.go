package checks

import (
	"context"
	"errors"
	"reflect"
	"time"

	"cmt/snapshot"
)

// A Change is a snapshot at which an entry's outcome, or the value found, is
// not what it was in the one before.
type Change struct {
	Snapshot   int64     `json:"snapshot"`
	CapturedAt time.Time `json:"capturedAt,omitzero"`
	Outcome    Outcome   `json:"result"`
	Found      any       `json:"found"`
	Message    string    `json:"message"`
}

// A History gathers the changes of a list's entries, snapshot by snapshot.
type History struct {
	list    *List
	results []Result
	// noType is about the last snapshot. In those before, a type may not have
	// been installed yet.
	noType error
}

// NewHistory returns the history of l over no snapshots.
func (l *List) NewHistory() *History {
	return &History{list: l, results: make([]Result, len(l.entries))}
}

// Add runs the list on the next snapshot.
func (h *History) Add(ctx context.Context, at snapshot.Meta, s Subject) error {
	h.noType = nil
	for i, e := range h.list.entries {
		r, err := h.list.run(ctx, s, e)
		if errors.As(err, new(noTypeError)) {
			h.noType = errors.Join(h.noType, err)
		} else if err != nil {
			return err
		}
		before := h.results[i]
		if r.History = before.History; r.Outcome != before.Outcome || !reflect.DeepEqual(r.Found, before.Found) {
			r.History = append(r.History, Change{at.Number, at.CapturedAt, r.Outcome, r.Found, r.Message})
		}
		h.results[i] = r
	}
	return nil
}

// Report returns what [List.Run] would of the last snapshot added, with one
// result for each entry, and its history.
func (h *History) Report() (*Report, error) {
	if h.noType != nil {
		return nil, h.noType
	}
	return newReport(h.results), nil
}
