package logs

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"cmt/analyze/logs/internal/template"
	"cmt/analyze/logs/record"
	"cmt/snapshot"
)

// A tally is what is kept of the records of one template.
type tally struct {
	count       int
	first, last time.Time
	// example and reason are those of the first record that was read.
	example, reason string
	// unjudged is what the records share of the part of their messages for which [unjudgedMark] stands.
	unjudged  string
	trace     bool
	histogram histogram
	// files has each file that holds such records, in no order, and perhaps twice.
	files []fileTally
}

type fileTally struct {
	// index is the file's place among those that were read.
	index, count int
	first        time.Time
}

func (t *tally) Absorb(other *tally) {
	t.count += other.count
	t.first, t.last = earlier(t.first, other.first), snapshot.MaxTime(t.last, other.last)
	t.trace = t.trace || other.trace
	t.unjudged = template.Shared(t.unjudged, other.unjudged)
	t.histogram.absorb(other.histogram)
	t.files = append(t.files, other.files...)
}

// byFile returns one entry for each file, in their order.
func (t *tally) byFile() []fileTally {
	slices.SortFunc(t.files, func(a, b fileTally) int { return cmp.Compare(a.index, b.index) })
	var merged []fileTally
	for _, f := range t.files {
		if last := len(merged) - 1; last >= 0 && merged[last].index == f.index {
			merged[last].count += f.count
			merged[last].first = earlier(merged[last].first, f.first)
		} else {
			merged = append(merged, f)
		}
	}
	return merged
}

// A census is the tallies of some files. Each level has its own, so that no flood
// of chatter can crowd out the errors.
type census struct {
	levels [record.Fatal - record.Debug + 1]template.Set[tally, *tally]
	// files has an entry for each that was read.
	files []fileFacts
}

type fileFacts struct {
	// began is the time of the first record, whether the filter let that pass or not.
	began time.Time
	// undated says that the file has lines, and no times.
	undated bool
}

func (c *census) absorb(other *census) {
	for i := range c.levels {
		c.levels[i].Absorb(&other.levels[i])
	}
	c.files = append(c.files, other.files...)
}

// add reads files on several cores, and counts them in their order, so that the
// result is the same every time.
func (c *census) add(ctx context.Context, r snapshot.Reader, files []Origin, f Filter) error {
	// Each worker holds a whole log.
	const mostWorkers, largeLog = 4, 16 << 20
	workers, ctx := errgroup.WithContext(ctx)
	workers.SetLimit(min(runtime.GOMAXPROCS(0), mostWorkers))
	turn := make(chan struct{})
	close(turn)
	offset := len(c.files)
	for i, file := range files {
		mine, next := turn, make(chan struct{})
		turn = next
		workers.Go(func() error {
			defer close(next)
			text, err := Open(ctx, r, file.File)
			if file.IsDocument() && text.undated() {
				text = Text{}
			}
			large := len(text.data) > largeLog
			own := text.census(offset+i, f)
			if large {
				runtime.GC() // The next log then takes this one's memory.
			}
			<-mine
			c.absorb(own)
			return cmp.Or(err, ctx.Err())
		})
		if ctx.Err() != nil {
			break
		}
	}
	return workers.Wait()
}

func (t Text) census(index int, f Filter) *census {
	c := &census{files: make([]fileFacts, 1)}
	facts := &c.files[0]
	for r := range t.Records() {
		if facts.began.IsZero() {
			facts.began, facts.undated = r.Time, r.Time.IsZero()
		}
		if facts.undated && !f.Since.IsZero() {
			break
		}
		if !t.passes(r, f) {
			continue
		}
		judged, unjudged := summary(r)
		tally := c.levels[r.Level-record.Debug].Add(beginning(judged, longestText))
		if tally.count == 0 {
			tally.example = strings.Clone(beginning(t.line(0, tellingLine(r)).Text, longestText))
			tally.reason = strings.Clone(beginning(r.Error, longestText))
			tally.unjudged = strings.Clone(unjudged)
			tally.files = []fileTally{{index: index}}
		}
		tally.count++
		tally.unjudged = template.Shared(tally.unjudged, unjudged)
		tally.trace = tally.trace || r.Trace
		tally.first, tally.last = earlier(tally.first, r.Time), snapshot.MaxTime(tally.last, r.Time)
		tally.files[0].count, tally.files[0].first = tally.count, tally.first
		tally.histogram.count(r.Time, t.captured)
	}
	return c
}

// tellingLine returns the line of a record that has its message, which is mostly the first.
func tellingLine(r record.Record) string {
	first, _, _ := strings.Cut(r.Raw, "\n")
	for line := range strings.Lines(r.Raw) {
		if strings.Contains(line, beginning(r.Message, longestMessage)) {
			return line
		}
	}
	return first
}

const (
	// longestText bounds what is kept of a record. More is nothing for anyone to read.
	longestText = 32 << 10
	// longestMessage leaves room for the error after the message, in what a template is judged by.
	longestMessage = 300
	// unjudgedMark is no word, and so has no part in grouping.
	unjudgedMark = "\x00"
)

// summary returns what a record is grouped by, and the end of its message if that had to give way to its error.
func summary(r record.Record) (judged, unjudged string) {
	most := longestMessage
	if r.Trace {
		most /= 3 // The root exception says more.
	}
	if r.Error != "" && len(r.Message) > most {
		kept := beginning(r.Message, most)
		unjudged = strings.TrimSuffix(beginning(r.Message[len(kept):], longestText), r.Error)
		r.Message = kept + unjudgedMark
	}
	return r.Summary(), strings.TrimRight(unjudged, ":. ")
}

// beginning cuts text to so many bytes, between words if it can.
func beginning(text string, most int) string {
	if len(text) <= most {
		return text
	}
	if space := strings.LastIndexByte(text[:most], ' '); space > most/2 {
		return text[:space]
	}
	return strings.ToValidUTF8(text[:most], "")
}
