package kubetext

import (
	"cmp"
	"iter"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"cmt/snapshot"
	"cmt/snapshot/bundle/internal/kubetext/draft"
	"cmt/snapshot/bundle/internal/kubetext/kinds"
)

// StandInTime is what ages count from where nothing in a source has a date.
var StandInTime = time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)

// An interval is when a command can have run. Either end is zero if it is not known.
type interval struct{ from, to time.Time }

// An ago is a time that is known as an age in the output of some command.
type ago struct {
	age time.Duration
	in  *section
}

const startTime = "status.startTime"

// boundMoments works out when each command ran. Where the text has both the date of
// something and its age, their sum is that moment, as closely as the age is rounded.
func (c *Collection) boundMoments() {
	born := map[key]time.Time{}
	for k, id := range c.Full.objects {
		born[k] = id.created
	}
	for s := range c.sections {
		for _, d := range s.drafts {
			at := birthOf(d)
			if k := keyOf(d.Ref); !at.IsZero() && born[k].IsZero() {
				born[k] = at
			}
		}
	}
	for _, f := range c.files {
		for _, s := range f.sections {
			s.moment = mostAgreed(c.sums(s, born))
			for _, d := range s.drafts {
				s.moment.from = snapshot.MaxTime(s.moment.from, newestIn(d))
			}
		}
		f.orderMoments()
	}
}

// orderMoments narrows the moments of a transcript's commands by those of their neighbours.
func (f *File) orderMoments() {
	const precise = time.Minute
	// A command that tells little of its own moment is taken to follow at once on one that does.
	var last interval
	for _, s := range f.sections {
		switch m := s.moment; {
		case !m.to.IsZero() && m.to.Sub(m.from) <= precise:
			last = m
		case !last.to.IsZero() && (m.to.IsZero() || m.to.After(last.from)):
			from := snapshot.MaxTime(last.from, m.from)
			last = interval{from, snapshot.MaxTime(last.to, from.Add(time.Second))}
			s.moment = last
		}
	}
	// None ran after one that follows it.
	var next time.Time
	for _, s := range slices.Backward(f.sections) {
		if !next.IsZero() && s.typed && (s.moment.to.IsZero() || s.moment.to.After(next)) {
			s.moment.to = next
		}
		next = cmp.Or(s.moment.to, next)
	}
}

func (c *Collection) sums(s *section, born map[key]time.Time) []interval {
	var all []interval
	for _, d := range s.drafts {
		path := kinds.Created
		if kinds.IsEvent(d) {
			if draft.Get[string](d, "reason") != "Scheduled" {
				continue
			}
			path = kinds.LastSeen
		}
		age, isAge := d.Field(path).Value.(draft.Age)
		if at := born[c.subjectOf(d)]; isAge && age.Step > 0 && !at.IsZero() {
			all = append(all, interval{at.Add(age.Least), at.Add(age.Least + age.Step)})
		}
	}
	return all
}

// mostAgreed returns the earliest span that lies within the most of the intervals,
// so that a pod which waited long, or was replaced, doesn't count.
func mostAgreed(all []interval) (best interval) {
	type edge struct {
		at   time.Time
		step int
	}
	var edges []edge
	for _, i := range all {
		edges = append(edges, edge{i.from, +1}, edge{i.to, -1})
	}
	slices.SortFunc(edges, func(a, b edge) int { return cmp.Or(a.at.Compare(b.at), b.step-a.step) })
	open, most := 0, 0
	for i, e := range edges {
		if open += e.step; open > most {
			most, best = open, interval{e.at, edges[i+1].at}
		}
	}
	return best
}

// Newest returns the latest moment at which the text shows that the cluster ran, or zero.
func (c *Collection) Newest() (newest time.Time) {
	for s := range c.sections {
		newest = snapshot.MaxTime(newest, s.moment.from)
	}
	return newest
}

func newestIn(d *draft.Draft) (newest time.Time) {
	if renewed, err := time.Parse(time.RFC3339, draft.Get[string](d, "spec.renewTime")); err == nil {
		newest = renewed
	}
	for path, f := range d.Fields {
		switch value := f.Value.(type) {
		case time.Time:
			if path != kinds.Deleted {
				newest = snapshot.MaxTime(newest, value)
			}
		case []kinds.Condition:
			for _, condition := range value {
				newest = snapshot.MaxTime(newest, condition.Newest())
			}
		case []corev1.ContainerStatus:
			for _, status := range value {
				newest = snapshot.MaxTime(newest, newestOf(status.State))
				newest = snapshot.MaxTime(newest, newestOf(status.LastTerminationState))
			}
		}
	}
	return newest
}

func newestOf(s corev1.ContainerState) time.Time {
	switch {
	case s.Running != nil:
		return s.Running.StartedAt.Time
	case s.Terminated != nil:
		return s.Terminated.FinishedAt.Time
	}
	return time.Time{}
}

// HasAges reports whether any object needs a moment to count from.
func (c *Collection) HasAges() bool {
	for _, d := range c.objects {
		for _, f := range d.Fields {
			if _, isAge := f.Value.(ago); isAge {
				return true
			}
		}
	}
	return false
}

// Objects yields the objects, and lets go of their drafts, which are far larger. A command is taken
// to have run as late as it can have, and no later than the capture. With a zero time, ages are left out.
func (c *Collection) Objects(captured time.Time) iter.Seq2[snapshot.Object, error] {
	return func(yield func(snapshot.Object, error) bool) {
		c.byKey = nil
		for i, d := range c.objects {
			if c.objects[i] = nil; !yield(dated(d, captured).Object()) {
				return
			}
		}
	}
}

// Sketches yields the objects as far as they can be written before the time is
// known. All but pods and nodes, to which logs are matched, have only their names.
func (c *Collection) Sketches(yield func(snapshot.Object, error) bool) {
	for _, d := range c.objects {
		o, err := snapshot.Object{Ref: d.Ref, JSON: []byte("{}")}, error(nil)
		if kind := d.GroupKind(); kind == snapshot.PodKind || kind == snapshot.NodeKind {
			sketch := dated(d, time.Time{})
			for path := range sketch.Fields {
				sketch.Doubt(path) // which spares listing them
			}
			o, err = sketch.Object()
		}
		if !yield(o, err) {
			return
		}
	}
}

func dated(undated *draft.Draft, captured time.Time) *draft.Draft {
	d := undated.Clone()
	for path, f := range undated.Fields {
		a, isAge := f.Value.(ago)
		if !isAge {
			continue
		}
		if d.Delete(path); !captured.IsZero() {
			// The end of an interval is no part of it.
			last := snapshot.MaxTime(a.in.moment.from, a.in.moment.to.Add(-time.Second))
			if a.in.moment.to.IsZero() || last.After(captured) {
				last = captured
			}
			d.Estimate(path, last.Add(-a.age).UTC().Truncate(time.Second))
		}
	}
	created, started := d.Field(kinds.Created), draft.Get[time.Time](d, startTime)
	if created.Estimate && !started.IsZero() {
		created.Value = snapshot.MinTime(draft.Get[time.Time](d, kinds.Created), started)
		d.Put(kinds.Created, created)
	}
	return d
}
