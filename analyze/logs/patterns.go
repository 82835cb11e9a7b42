package logs

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"cmt/analyze/logs/record"
	"cmt/snapshot"
)

// Patterns are the records of some logs, grouped by their templates.
type Patterns struct {
	// Patterns is complete, and has first what a person should read first.
	Patterns []Pattern `json:"patterns"`
	Records  int       `json:"records"`
	Logs     int       `json:"logs"`
	// Undated counts the logs with no times, which a filter by time leaves out.
	Undated int `json:"undatedLogs"`
	// All histograms begin at HistogramStart, and each of their bars is HistogramStep seconds wide.
	HistogramStart time.Time `json:"histogramStart,omitzero"`
	HistogramStep  int64     `json:"histogramStep,omitzero"`
	// End is what ages count from: the capture, or the last record if that is later.
	End time.Time `json:"end,omitzero"`
}

// A Pattern is the records of one level that one statement of a program wrote.
type Pattern struct {
	// Pattern is the message and the error, with <*> for what varies.
	Pattern   string       `json:"pattern"`
	Level     record.Level `json:"level"`
	Count     int          `json:"count"`
	First     time.Time    `json:"first,omitzero"`
	Last      time.Time    `json:"last,omitzero"`
	Histogram []int        `json:"histogram,omitempty"`
	// Example is a whole line of one record, and Error that record's error or root exception.
	Example string `json:"example"`
	Error   string `json:"error,omitempty"`
	// Trace says that records have a stack trace.
	Trace bool `json:"trace,omitzero"`
	// Objects are the workloads and nodes that wrote it, the one that wrote most first.
	Objects []snapshot.Ref `json:"objects"`
	// Files are the paths of the kept files that hold it.
	Files []string `json:"files,omitempty"`
	// Ongoing says that it had not stopped at the end, and New that it began in the
	// last hour, in logs that had been going without it.
	Ongoing bool `json:"ongoing,omitzero"`
	New     bool `json:"new,omitzero"`
	// OnlyPod is set if one pod wrote it, and the others of so many Replicas did not.
	OnlyPod  string `json:"onlyPod,omitempty"`
	Replicas int    `json:"replicas,omitzero"`
	// Writers has an entry for each file that holds it.
	Writers []Writer `json:"-"`
}

// A Writer is the part that one file has in a [Pattern].
type Writer struct {
	*Origin
	Count int
	First time.Time
}

// IsError reports whether p tells of an error, by its level or with a stack trace.
func (p Pattern) IsError() bool { return p.Level >= record.Error || p.Trace }

// Group finds the patterns of the records that pass f, leaving aside its Tail and Context.
func Group(ctx context.Context, r snapshot.Reader, origins []Origin, f Filter) (*Patterns, error) {
	var c census
	if err := c.add(ctx, r, origins, f); err != nil {
		return nil, err
	}
	return c.patterns(origins, r.Manifest().CapturedAt, func(*tally) bool { return true }), nil
}

// patterns ranks the groups that are wanted.
func (c *census) patterns(origins []Origin, captured time.Time, wanted func(*tally) bool) *Patterns {
	all := &Patterns{Logs: len(origins), End: captured}
	for i, facts := range c.files[:len(origins)] {
		if origins[i].began = facts.began; facts.undated {
			all.Undated++
		}
	}
	var tallies []*tally
	var axis histogram
	for i := range c.levels {
		for _, g := range c.levels[i].Groups() {
			if t := &g.Tally; wanted(t) {
				all.Patterns = append(all.Patterns, t.pattern(g.Template(), record.Debug+record.Level(i), origins))
				all.Records += t.count
				tallies = append(tallies, t)
				axis.absorb(t.histogram)
				all.End = snapshot.MaxTime(all.End, credible(t.last, captured))
			}
		}
	}
	if axis.used {
		axis.add(all.End.Unix(), 0)
		all.HistogramStart, all.HistogramStep = time.Unix(axis.first<<axis.shift, 0).UTC(), 1<<axis.shift
	}
	// That one log was taken late does not mean that the others fell silent.
	watchedUntil := cmp.Or(captured, all.End)
	for i, t := range tallies {
		all.Patterns[i].Histogram = t.histogram.on(axis)
		all.Patterns[i].judge(snapshot.MaxTime(watchedUntil, t.last))
	}
	slices.SortStableFunc(all.Patterns, byUrgency(watchedUntil))
	return all
}

func (t *tally) pattern(template string, level record.Level, origins []Origin) Pattern {
	p := Pattern{
		Pattern: strings.Replace(template, unjudgedMark, t.unjudged, 1),
		Level:   level, Count: t.count, First: t.first, Last: t.last,
		Example: t.example, Error: t.reason, Trace: t.trace,
	}
	written := map[snapshot.Ref]int{}
	for _, f := range t.byFile() {
		origin := &origins[f.index]
		p.Writers = append(p.Writers, Writer{origin, f.count, f.first})
		if origin.IsKept() {
			p.Files = append(p.Files, origin.Path)
		}
		if origin.Workload != (snapshot.Ref{}) && written[origin.Workload] == 0 {
			p.Objects = append(p.Objects, origin.Workload)
		}
		written[origin.Workload] += f.count
	}
	slices.SortStableFunc(p.Objects, func(a, b snapshot.Ref) int { return written[b] - written[a] })
	return p
}
