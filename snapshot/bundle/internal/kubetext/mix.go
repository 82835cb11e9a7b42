package kubetext

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"cmt/snapshot"
	"cmt/snapshot/bundle/internal/kubetext/draft"
	"cmt/snapshot/bundle/internal/kubetext/kinds"
	"cmt/snapshot/bundle/internal/parts"
)

// This file notices text of two clusters or two days. Text has no UIDs, so it goes by contexts, dates and ages.

func (c *Collection) mix() *parts.MixError {
	return cmp.Or(c.mixOfContexts(), c.mixOfDates(), c.mixOfAges())
}

func (s *section) part() *parts.Part { return &parts.Part{Path: s.file.name, Line: s.line, Text: true} }

func (c *Collection) mixOfContexts() *parts.MixError {
	var first *section
	for s := range c.sections {
		if s.Context == "" || len(s.drafts)+len(s.lists) == 0 {
			continue
		}
		if first = cmp.Or(first, s); first.Context != s.Context {
			why := fmt.Sprintf("kubectl's context is %s, and then %s", first.Context, s.Context)
			return &parts.MixError{Clusters: true, Why: why, Parts: []*parts.Part{first.part(), s.part()}}
		}
	}
	return nil
}

// isPlaced reports whether a draft is surely of the same name as others with its key.
func isPlaced(d *draft.Draft) bool {
	return d.Rank != draft.Mentioned && !kinds.IsEvent(d) && !d.Field("metadata.namespace").Estimate
}

// birthOf is zero if the draft has no date. Most pods start as they are created.
func birthOf(d *draft.Draft) time.Time {
	return cmp.Or(draft.Get[time.Time](d, kinds.Created), draft.Get[time.Time](d, startTime))
}

// beats reports whether a draft is of a node that is ready, whose newest date is then that of the command.
func beats(d *draft.Draft) bool {
	return d.GroupKind() == snapshot.NodeKind &&
		slices.ContainsFunc(draft.Get[[]kinds.Condition](d, kinds.Conditions), func(c kinds.Condition) bool {
			return c["type"] == string(corev1.NodeReady) && c["status"] == string(corev1.ConditionTrue)
		})
}

// succeeds reports whether d describes another object of the same name as before, or the same on another day.
func succeeds(d, before *draft.Draft) bool {
	return before != nil && (!birthOf(before).Equal(birthOf(d)) ||
		beats(before) && newestIn(d).Sub(newestIn(before)).Abs() > parts.LongestDump)
}

// mixOfDates compares descriptions. A part is a file, up to where one succeeds another.
func (c *Collection) mixOfDates() *parts.MixError {
	var comparer parts.Comparer
	var part *parts.Part
	var file *File
	var met map[key]*draft.Draft
	for s := range c.sections {
		for _, d := range s.drafts {
			if birthOf(d).IsZero() || !isPlaced(d) {
				continue
			}
			if s.file != file || succeeds(d, met[keyOf(d.Ref)]) {
				file, part, met = s.file, s.part(), map[key]*draft.Draft{}
			}
			met[keyOf(d.Ref)] = d
			newest := newestIn(d)
			part.Clock.See(newest)
			comparer.Add(part, d.Ref, parts.SightText(d.Ref, birthOf(d), newest, beats(d)))
		}
	}
	return comparer.Mix()
}

// mixOfAges looks for a name with two ages that neither the time that a dump
// takes explains, nor that the object was made again in that time.
func (c *Collection) mixOfAges() *parts.MixError {
	type sighting struct {
		draft.Age
		text string
		in   *section
	}
	first := map[key]sighting{}
	for s := range c.sections {
		for _, d := range s.drafts {
			age := draft.Get[draft.Age](d, kinds.Created)
			if age.Least <= parts.LongestDump || !isPlaced(d) {
				continue
			}
			a, met := first[keyOf(d.Ref)]
			b := sighting{age, d.Columns["AGE"], s}
			if !met {
				first[keyOf(d.Ref)] = b
			} else if a.in != s && max(a.Least-b.Least-b.Step, b.Least-a.Least-a.Step) > parts.LongestDump {
				why := fmt.Sprintf("%s is both %s and %s old", d.Ref, a.text, b.text)
				both := []*parts.Part{a.in.part(), s.part()}
				return &parts.MixError{Clusters: true, OrTimes: true, Why: why, Parts: both}
			}
		}
	}
	return nil
}
