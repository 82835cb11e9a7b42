package page

import (
	"context"
	"slices"
	"strconv"

	"cmt/analyze/logs"
	"cmt/analyze/timeline"
	"cmt/report/view"
	"cmt/snapshot"
)

// A past is what the Timeline and Logs views are made of.
type past struct {
	timeline *timeline.Timeline
	patterns *logs.Patterns
	// narrowed says that the cluster is so large that the timeline is only of the findings' objects.
	narrowed bool
}

func readPast(ctx context.Context, s Subject) (p past, _ error) {
	files, err := logs.Files(ctx, s.Cluster, s.Namespaces)
	if err != nil {
		return p, err
	}
	if p.patterns, err = s.Cluster.Patterns(ctx, files, logs.Filter{}); err != nil {
		return p, err
	}
	opts := timeline.Options{Namespaces: s.Namespaces, Patterns: p.patterns, Snapshots: max(1, len(s.Trend))}
	if p.narrowed = len(s.Namespaces) == 0 && s.Cluster.Manifest().Objects() > largeCluster; p.narrowed {
		const mostFindings = 50
		for _, f := range first(view.Problems(s.Report.Findings), mostFindings).Items {
			opts.Objects = append(opts.Objects, f.Subject)
		}
		if len(opts.Objects) == 0 {
			p.timeline = new(timeline.Timeline)
			return p, nil
		}
	}
	if p.timeline, err = timeline.Of(ctx, s.Cluster, opts); err != nil {
		return p, err
	}
	var changed []snapshot.Ref
	for _, suspects := range s.suspects() {
		for _, suspect := range suspects {
			changed = append(changed, suspect.Object)
		}
	}
	p.timeline.Unfold(changed)
	return p, nil
}

// A story is a timeline as lanes above a list.
type story struct {
	Title    string
	Narrowed bool
	Axis     timeAxis
	Lanes    part[*lane]
	Rows     part[storyRow]
}

type storyRow struct {
	view.TimelineRow
	ID, Shape string
}

// The shapes of marks, as the style sheet and the icons name them.
const (
	shapeChange  = "change"
	shapeEnded   = "ended"
	shapeTrouble = "trouble"
	shapeLogged  = "logged"
	shapeRoutine = "routine"
)

func shapeOf(e timeline.Entry) string {
	switch {
	case e.Type == timeline.Log:
		return shapeLogged
	case e.Warning && e.Type == timeline.Restart:
		return shapeEnded
	case e.Warning:
		return shapeTrouble
	case e.IsDeliberate(), !e.IsRoutine() && (e.Type == timeline.Change || e.Type == timeline.Created):
		return shapeChange
	}
	return shapeRoutine
}

func rowID(position int) string { return "moment-" + strconv.Itoa(position) }

func newStory(s Subject, p past, room room) *story {
	t := p.timeline
	ranked := t.Ranked()
	st := &story{Title: view.TimelineTitle(t), Narrowed: p.narrowed, Lanes: newLanes(s, t, ranked, room)}
	shown := slices.Clone(first(ranked, room.moments()).Items)
	var marks []*mark
	for _, l := range st.Lanes.Items {
		for _, m := range l.Marks {
			marks, shown = append(marks, m), append(shown, m.position)
		}
	}
	st.Axis = placeMarks(marks, t)
	slices.Sort(shown)
	for _, position := range slices.Compact(shown) {
		e := t.Entries[position]
		st.Rows.Items = append(st.Rows.Items, storyRow{view.TimelineRowOf(t, e), rowID(position), shapeOf(e)})
	}
	st.Rows.More = len(t.Entries) - len(st.Rows.Items)
	return st
}
