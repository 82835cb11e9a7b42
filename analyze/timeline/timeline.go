// Package timeline says what happened when, from the traces that it left in a snapshot.
//
// Each source of times (objects, Events, logs, earlier snapshots) gives occurrences.
// Those that repeat, or that came together, are folded into one entry.
package timeline

import (
	"context"
	"slices"
	"time"
	"unique"

	"cmt/analyze/cluster"
	"cmt/analyze/logs"
	"cmt/snapshot"
)

// Options narrow a timeline.
type Options struct {
	// Namespaces keeps their objects, and what matters of the nodes that their pods are on.
	Namespaces []string
	// Objects, if any, keeps these, with what they own and rely on. They need not exist.
	Objects []snapshot.Ref
	// Calls counts the Services that they call among what they rely on.
	Calls bool
	// Since drops what was over before it.
	Since time.Time
	// Snapshots is the most that are read, counting back from this one, or 0 for all.
	Snapshots int
	// Patterns, if set, are used instead of reading the logs.
	Patterns *logs.Patterns
}

// A Timeline is what happened, and the JSON of "cmt timeline".
type Timeline struct {
	// Entries has the oldest first.
	Entries []Entry   `json:"entries"`
	Since   time.Time `json:"since,omitzero"`
	// End is the time of the capture, or failing that of the last entry.
	End time.Time `json:"end,omitzero"`
	// TimeStandIn says that the source has no dates, so that only the distance from End has a meaning.
	TimeStandIn bool `json:"timeStandIn,omitzero"`
}

// A Type says what sort of thing happened.
type Type string

// The types. Their spelling is part of the JSON output.
const (
	Event     Type = "event"
	Restart   Type = "restart" // a container's start or end
	Condition Type = "condition"
	Rollout   Type = "rollout"
	Created   Type = "created"
	Deleted   Type = "deleted"
	Log       Type = "log"
	Change    Type = "change"
)

// An Entry is one thing that happened, however often and to however many.
type Entry struct {
	Time time.Time `json:"time"`
	Type Type      `json:"type"`
	// Object is the one object, or what several share: their workload or node. Failing that, it is the first.
	Object  snapshot.Ref `json:"object"`
	Message string       `json:"message"`
	Count   int          `json:"count"`
	// First is set if it began before the timeline does, and Last if it went on after Time.
	First time.Time `json:"first,omitzero"`
	Last  time.Time `json:"last,omitzero"`
	// Warning says that it tells of trouble.
	Warning bool `json:"warning,omitzero"`
	// Estimated says that the time comes from an age, or is only the latest possible.
	Estimated bool `json:"estimated,omitzero"`
	// Objects lists all, if there are several.
	Objects []snapshot.Ref `json:"objects,omitempty"`
	// Others counts the workloads that it concerns and that Object doesn't stand for.
	Others int `json:"-"`
	// Repeated says that Count is more than the objects or containers that Message counts.
	Repeated bool `json:"-"`
	// Occurrences are what was folded into it, the earliest first.
	Occurrences []*Occurrence `json:"-"`

	weight weight
}

// IsDeliberate reports whether e is a rollout, a deletion, or an edit that is not known to be a controller's.
func (e Entry) IsDeliberate() bool { return e.weight == deliberate }

// IsRoutine reports whether e tells only that things went their usual way.
func (e Entry) IsRoutine() bool { return e.weight == routine }

// An Occurrence is what happened to one object.
type Occurrence struct {
	*Subject
	// Last is Time, unless it repeated.
	Time, Last time.Time
	Message    string
	Warning    bool

	entryType Type
	first     time.Time
	count     int
	estimated bool
	weight    weight
	// key is the same for occurrences that say the same, of whichever object.
	key string
	// gist tells apart the messages of one key that differ in more than numbers and IDs.
	gist string
	// reason is an Event's, or in a few words why a container ended.
	reason string
	// verb says what container did, as in "ended".
	container, verb string
}

// A builder gathers occurrences.
type builder struct {
	*cluster.Cluster
	Options
	*scope
	occurrences []*Occurrence
	// told holds what a source with more to say has covered.
	told map[fact]bool
	// lives has, by node, the time in which each container may have run.
	lives map[string][]life
}

// A fact is known by its time or by its message.
type fact struct {
	object  id
	second  int64
	message string
}

// Of returns the timeline of a cluster.
func Of(ctx context.Context, c *cluster.Cluster, opts Options) (*Timeline, error) {
	s, err := newScope(ctx, c, opts)
	if err != nil {
		return nil, err
	}
	b := &builder{Cluster: c, Options: opts, scope: s, told: map[fact]bool{}, lives: map[string][]life{}}
	for _, add := range []func(context.Context) error{b.addHistory, b.addEvents, b.addObjects, b.addLogs} {
		if err := add(ctx); err != nil {
			return nil, err
		}
	}
	t := &Timeline{Entries: b.fold(), Since: opts.Since, End: c.Clock.Now, TimeStandIn: c.Manifest().TimeStandIn}
	if t.End.IsZero() && len(b.occurrences) > 0 {
		t.End = group(b.occurrences).last()
	}
	return t, nil
}

// add keeps an occurrence if it has a time, and belongs in the timeline.
func (b *builder) add(o Occurrence) {
	o.Time = o.Time.UTC()
	if o.Last = o.Last.UTC(); o.Last.Before(o.Time) {
		o.Last = o.Time
	}
	// A container that never started has the start of 1970 as its time.
	if o.Time.Unix() <= 0 || o.Last.Before(b.Since) || o.bystander && !o.Warning && o.weight < deliberate {
		return
	}
	if o.Time.Before(b.Since) {
		o.first, o.Time = o.Time, o.Last
	}
	if o.key == "" {
		o.key = o.Message
	}
	if o.Warning && o.weight == routine {
		o.weight = trouble
	}
	o.count = max(o.count, 1)
	// A part of an object's JSON would keep all of it in memory.
	for _, text := range []*string{&o.Message, &o.key, &o.gist, &o.reason, &o.container} {
		*text = unique.Make(*text).Value()
	}
	b.occurrences = append(b.occurrences, &o)
}

func sortByTime(entries []Entry) {
	// Within a second, causes mostly come in this order.
	order := []Type{Change, Deleted, Rollout, Created, Event, Log, Restart, Condition}
	slices.SortStableFunc(entries, func(a, b Entry) int {
		if !a.Time.Equal(b.Time) {
			return a.Time.Compare(b.Time)
		}
		return slices.Index(order, a.Type) - slices.Index(order, b.Type)
	})
}
