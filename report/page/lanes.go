package page

import (
	"cmp"
	"slices"
	"time"

	"cmt/analyze/timeline"
	"cmt/analyze/triage"
	"cmt/report/view"
	"cmt/snapshot"
)

// A lane is a workload or node in trouble, or with no Object, the changes to all else.
type lane struct {
	Object snapshot.Ref
	Name   string
	// Mood is the severity of its finding, if it has one.
	Mood  string
	Marks []*mark
	// Caption has the marks that tell its story.
	Caption []*mark

	// finding is the one for which it was chosen, if any.
	finding triage.Finding
}

// A mark is a lane's part in an entry.
type mark struct {
	// Row is the ID of the entry's row.
	Row, Shape, When, Text string
	// X and EndX are SVG lengths, and Y and Shift, from X, are in pixels.
	X, EndX  string
	Y, Shift int

	// shared says that the entry is of other workloads too.
	shared, deliberate bool
	position           int
	first, last        time.Time
}

// laneKey leaves out the API version, which Events don't always state.
func laneKey(r snapshot.Ref) snapshot.Ref {
	r.APIVersion = ""
	return r
}

// chooseLanes gives a lane to each workload or node with trouble on record: first those of findings, in their order.
func chooseLanes(s Subject, t *timeline.Timeline, ranked []int) (lanes []*lane) {
	var troubled []snapshot.Ref
	waiting := map[snapshot.Ref]bool{}
	for _, position := range ranked {
		if e := t.Entries[position]; e.Warning {
			for _, object := range lanesOf(e) {
				troubled, waiting[laneKey(object)] = append(troubled, object), true
			}
		}
	}
	add := func(object snapshot.Ref, f triage.Finding) {
		if waiting[laneKey(object)] {
			delete(waiting, laneKey(object))
			name := view.ShortName(object)
			lanes = append(lanes, &lane{Object: object, Name: name, Mood: string(f.Severity), finding: f})
		}
	}
	for _, f := range view.Problems(s.Report.Findings) {
		const mostOfOne = 4
		before := len(lanes)
		add(f.Subject, f)
		for _, object := range f.Affected {
			if len(lanes)-before < mostOfOne {
				add(object, f)
			}
		}
	}
	for _, object := range troubled {
		add(object, triage.Finding{})
	}
	return lanes
}

// lanesOf returns the workloads that an entry concerns, and the node if it is told of one. Some may repeat.
func lanesOf(e timeline.Entry) (objects []snapshot.Ref) {
	if e.Object.GroupKind() == snapshot.NodeKind {
		objects = append(objects, e.Object)
	}
	for _, o := range e.Occurrences {
		objects = append(objects, o.Workload)
	}
	return slices.Compact(objects)
}

// newLanes returns the lanes, below one for the changes that belong to none.
func newLanes(s Subject, t *timeline.Timeline, ranked []int, room room) part[*lane] {
	const mostElsewhere = 8
	lanes := first(chooseLanes(s, t, ranked), room.lanes())
	elsewhere := &lane{Name: "Changes elsewhere"}
	byObject := map[snapshot.Ref]*lane{}
	suspects := s.suspects()
	blamed := map[int]bool{}
	for _, l := range lanes.Items {
		byObject[laneKey(l.Object)] = l
		from, until := onset(s, t, l.finding)
		for _, suspect := range suspects[l.finding.ID] {
			l.blame(t, suspect, from, until)
		}
		for _, m := range l.Marks {
			blamed[m.position] = true
		}
	}
	for rank, position := range ranked {
		taken := offer(byObject, t, position) || blamed[position]
		isChange := shapeOf(t.Entries[position]) == shapeChange
		if !taken && isChange && len(elsewhere.Marks) < mostElsewhere && rank < room.moments() {
			elsewhere.Marks = append(elsewhere.Marks, newMark(t, position, elsewhere))
		}
	}
	for _, l := range lanes.Items {
		l.caption()
		l.arrange()
	}
	// Those that no finding explains go by time, which shows what failed together.
	if plain := slices.IndexFunc(lanes.Items, func(l *lane) bool { return l.Mood == "" }); plain >= 0 {
		slices.SortStableFunc(lanes.Items[plain:], func(a, b *lane) int {
			return a.Caption[0].first.Compare(b.Caption[0].first)
		})
	}
	if len(elsewhere.Marks) > 0 {
		elsewhere.Caption = []*mark{elsewhere.Marks[0]}
		elsewhere.arrange()
		lanes.Items = slices.Insert(lanes.Items, 0, elsewhere)
	}
	return lanes
}

// onset returns the times of the snapshots between which a finding began.
func onset(s Subject, t *timeline.Timeline, f triage.Finding) (from, until time.Time) {
	switch {
	case s.Comparison != nil:
		return s.Comparison.Before.CapturedAt, t.End
	case f.Since != nil && f.Since.Absent != nil:
		return f.Since.Absent.CapturedAt, f.Since.CapturedAt
	}
	return time.Time{}, t.End
}

// blame marks a change next to the lane's finding: its object's last edit
// between two times. If the timeline has none, the change is only a caption.
func (l *lane) blame(t *timeline.Timeline, s triage.Suspect, from, until time.Time) {
	const mostCaptions = 2
	m := &mark{When: "by " + view.Moment(t, until)}
	for position, e := range slices.Backward(t.Entries) {
		within := e.Time.Unix() >= from.Unix() && !e.Time.After(until)
		if within && e.IsEdit() && keyOf(e.Object) == keyOf(s.Object) {
			m = newMark(t, position, l)
			l.Marks = append(l.Marks, m)
			break
		}
	}
	m.Shape = shapeChange
	m.Text = view.ShortName(s.Object) + " " + s.Summary
	if len(l.Caption) < mostCaptions {
		l.Caption = append(l.Caption, m)
	}
}

// offer marks an entry in the lanes that it concerns and that have room, and reports whether it concerns any.
func offer(lanes map[snapshot.Ref]*lane, t *timeline.Timeline, position int) bool {
	const mostMarks = 12
	e := t.Entries[position]
	seen := map[*lane]bool{}
	for _, object := range lanesOf(e) {
		l := lanes[laneKey(object)]
		if l == nil || seen[l] || e.IsRoutine() {
			continue
		}
		seen[l] = true
		if len(l.Marks) < mostMarks || e.Warning && !slices.ContainsFunc(l.Marks, (*mark).isTrouble) {
			l.Marks = append(l.Marks, newMark(t, position, l))
		}
	}
	return len(seen) > 0
}

func (m *mark) isTrouble() bool { return m.Shape != shapeChange && m.Shape != shapeRoutine }

// caption adds the trouble that tells most and the last words of a container, and unless one is blamed, a change.
func (l *lane) caption() {
	find := func(test func(*mark) bool) *mark {
		if i := slices.IndexFunc(l.Marks, test); i >= 0 {
			return l.Marks[i]
		}
		return nil
	}
	// What many workloads say alike is mostly a symptom.
	lead := cmp.Or(find(func(m *mark) bool { return m.isTrouble() && !m.shared }), find((*mark).isTrouble))
	shortlyBefore := func(m *mark, limit time.Duration) bool {
		return m.first.Unix() <= lead.first.Unix() && lead.first.Sub(m.first) <= limit
	}
	if len(l.Caption) == 0 {
		l.Caption = []*mark{find(func(m *mark) bool { return m.deliberate && shortlyBefore(m, 10*time.Minute) })}
	}
	lastWords := find(func(m *mark) bool {
		return lead.Shape == shapeEnded && m.Shape == shapeLogged && shortlyBefore(m, time.Minute)
	})
	l.Caption = slices.DeleteFunc(append(l.Caption, lead, lastWords), func(m *mark) bool { return m == nil })
}

// arrange puts the marks of one second side by side, one of each shape.
func (l *lane) arrange() {
	const width, upper, lower = 12, 29, 41
	shapes := []string{shapeChange, shapeRoutine, shapeEnded, shapeTrouble, shapeLogged}
	order := func(a, b *mark) int {
		byShape := slices.Index(shapes, a.Shape) - slices.Index(shapes, b.Shape)
		return cmp.Or(cmp.Compare(a.first.Unix(), b.first.Unix()), byShape)
	}
	slices.SortStableFunc(l.Marks, order)
	l.Marks = slices.CompactFunc(l.Marks, func(a, b *mark) bool { return order(a, b) == 0 })
	for i, m := range l.Marks {
		m.Y = upper
		if m.Shape == shapeLogged {
			m.Y = lower
		} else if i > 0 && l.Marks[i-1].first.Unix() == m.first.Unix() {
			m.Shift = l.Marks[i-1].Shift + width
		}
	}
}

func newMark(t *timeline.Timeline, position int, l *lane) *mark {
	e := t.Entries[position]
	row := view.TimelineRowOf(t, e)
	m := &mark{Row: rowID(position), Shape: shapeOf(e), Text: row.What, position: position, first: e.Time, last: e.Last}
	m.shared, m.deliberate = e.Others > 0 && e.Type != timeline.Log, e.IsDeliberate()
	own := slices.DeleteFunc(slices.Clone(e.Occurrences), func(o *timeline.Occurrence) bool {
		return laneKey(o.Workload) != laneKey(l.Object)
	})
	switch {
	case l.Object.Name == "":
		m.Text = row.Who + ": " + row.What
	case len(own) > 0:
		m.first = own[0].Time
		m.last = slices.MaxFunc(own, func(a, b *timeline.Occurrence) int { return a.Last.Compare(b.Last) }).Last
		if m.shared {
			m.Text = own[0].Message
		}
	}
	m.When = view.Moment(t, m.first)
	return m
}
