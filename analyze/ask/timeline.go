package ask

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"cmt/analyze/cluster"
	"cmt/analyze/events"
	"cmt/analyze/history"
	"cmt/analyze/listing"
	"cmt/analyze/timeline"
	"cmt/snapshot"
)

// TimelineOptions adjust [Timeline].
type TimelineOptions struct {
	timeline.Options
	// Args is empty, or names one object.
	Args []string
	// Within, if positive, sets Since to so long before the capture.
	Within time.Duration
}

// Timeline says what happened, in order: in the cluster, or to one object and what
// it owns and relies on. That object may be gone, as long as it left a trace.
func Timeline(ctx context.Context, c *cluster.Cluster, opts TimelineOptions) (Answer[*timeline.Timeline], error) {
	return answer(ctx, c, opts.Namespaces, func(q *question) (t *timeline.Timeline, err error) {
		if opts.Within > 0 {
			if opts.Since, err = q.beforeCapture(opts.Within); err != nil {
				return nil, err
			}
		}
		var found *listing.Result
		if len(opts.Args) > 0 {
			opts.Calls = true
			if found, err = q.aim(ctx, &opts); err != nil {
				return nil, err
			}
		}
		if t, err = timeline.Of(ctx, c, opts.Options); err != nil {
			return nil, err
		}
		if len(t.Entries) == 0 && found != nil {
			if err := q.require(found); err != nil {
				return nil, err
			}
		}
		if coverage := c.Coverage(snapshot.EventKind, opts.Namespaces...); coverage.State != snapshot.Complete {
			q.note("events may be incomplete: %s", coverage.Why())
			q.incomplete = len(t.Entries) == 0 && coverage.Lacking()
		}
		return t, nil
	})
}

// aim narrows a timeline to the object that its arguments name.
func (q *question) aim(ctx context.Context, opts *TimelineOptions) (*listing.Result, error) {
	s := Selection{opts.Args, listing.Query{Namespaces: opts.Namespaces}}
	if err := s.checkTyped(); err != nil {
		return nil, err
	}
	found, err := q.find(ctx, s)
	if err != nil {
		return nil, err
	}
	if len(found.Items)+len(found.Misses) != 1 {
		return nil, UsageError(fmt.Sprintf("%q must name one object", strings.Join(opts.Args, " ")))
	}
	if len(found.Items) == 1 {
		opts.Objects = []snapshot.Ref{found.Items[0].Ref}
	} else if opts.Objects, err = q.traces(ctx, found.Misses[0], *opts); err != nil {
		return nil, err
	}
	switch {
	case len(opts.Objects) == 0:
		return nil, q.require(found)
	case opts.Objects[0].GroupKind() == snapshot.NamespaceKind:
		opts.Namespaces, opts.Objects = []string{opts.Objects[0].Name}, nil
	case opts.Objects[0].Namespace != "":
		opts.Namespaces = []string{opts.Objects[0].Namespace}
	}
	return found, nil
}

// traces returns the object that a name which was not found stood for, if an
// earlier snapshot or an Event tells. Pods are trace enough of a node or a namespace.
func (q *question) traces(ctx context.Context, miss listing.Miss, opts TimelineOptions) ([]snapshot.Ref, error) {
	ref := snapshot.Ref{
		APIVersion: miss.Type.GroupVersionKind().GroupVersion().String(), Kind: miss.Type.Kind, Name: miss.Name,
	}
	if !miss.Type.Namespaced {
		return []snapshot.Ref{ref}, nil
	}
	if earlier, err := history.Locate(ctx, q.Cluster, opts.Args, opts.Namespaces); err == nil {
		return []snapshot.Ref{earlier}, nil
	}
	list, err := events.For(ctx, q.Cluster, &listing.Result{List: new(listing.List), Misses: []listing.Miss{miss}},
		events.Query{Namespaces: opts.Namespaces})
	if len(list) == 0 {
		return nil, err
	}
	ref.Namespace = list[len(list)-1].Subjects()[0].Namespace
	return []snapshot.Ref{ref}, nil
}

// beforeCapture returns the time from which --since counts.
func (q *question) beforeCapture(d time.Duration) (time.Time, error) {
	if q.Clock.Now.IsZero() {
		return time.Time{}, incomplete("--since needs the time of the capture, which this source doesn't tell")
	}
	return q.Clock.Now.Add(-d), nil
}

// ParseTime reads RFC 3339, and takes a time with no zone for UTC.
func ParseTime(text string) (time.Time, error) {
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", time.DateTime, time.DateOnly} {
		if t, err := time.Parse(layout, text); err == nil {
			return t, nil
		}
	}
	return time.Time{}, errors.New("want a time such as 2026-01-02T15:04:05Z")
}
