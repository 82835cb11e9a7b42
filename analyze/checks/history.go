package checks

import (
	"context"
	"errors"
	"reflect"
	"time"

	"cmt/analyze/cluster"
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

// RunOverHistory is [List.Run] with one result for each entry, which has the
// entry's changes over the snapshots up to latest. It calls progress before each.
func (l *List) RunOverHistory(
	ctx context.Context, latest *cluster.Cluster, progress func(next snapshot.Meta, done, total int),
) (*Report, error) {
	past, err := latest.Past(ctx)
	if err != nil {
		return nil, err
	}
	results := make([]Result, len(l.entries))
	for done, meta := range past {
		progress(meta, done, len(past))
		c, err := latest.At(ctx, meta)
		if err != nil {
			return nil, err
		}
		var noType error
		for i, e := range l.entries {
			r, err := l.run(ctx, c, e)
			if errors.As(err, new(noTypeError)) {
				noType = errors.Join(noType, err)
			} else if err != nil {
				return nil, err
			}
			before := results[i]
			r.History = before.History
			if r.Outcome != before.Outcome || !reflect.DeepEqual(r.Found, before.Found) {
				r.History = append(r.History, Change{meta.Number, meta.CapturedAt, r.Outcome, r.Found, r.Message})
			}
			results[i] = r
		}
		// In earlier snapshots, a type may not have been installed yet.
		if noType != nil && c == latest {
			return nil, noType
		}
	}
	return newReport(results), nil
}
