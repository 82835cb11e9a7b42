package page

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"cmt/analyze/history"
	"cmt/analyze/triage"
	"cmt/report/view"
)

// A trend is findings and requests from snapshot to snapshot.
type trend struct {
	Points      []trendPoint
	First, Last history.Point
	Lines       []trendLine
	// Recent are the findings that began within the history, the latest first.
	Recent deck
}

// A trendPoint is one snapshot, with its bar of findings. Places are SVG lengths.
type trendPoint struct {
	history.Point
	CPU, Memory             *meter
	X, Middle, Width        string
	CriticalBar, WarningBar span
	Total                   int
	Labelled                bool
}

// A trendLine is the requests of one resource, below what is allocatable.
type trendLine struct {
	First, Last *meter
	Dots        []dot
}

// A dot is one point of a line, and the stretch that leads to it.
type dot struct {
	Point                     history.Point
	Meter                     *meter
	X, Y, Ceiling             string
	FromX, FromY, FromCeiling string
}

func newTrend(s Subject, room room) *trend {
	if len(s.Trend) < 2 {
		return nil
	}
	t := &trend{First: s.Trend[0], Last: s.Trend[len(s.Trend)-1], Recent: newDeck(recent(s.Report.Findings), "recent-", room/8)}
	const mostLabels = 8
	peak := 1
	for _, p := range s.Trend {
		peak = max(peak, p.Critical+p.Warnings)
	}
	slot := 100 / float64(len(s.Trend))
	width := min(0.6*slot, 12)
	every := (len(s.Trend) + mostLabels - 1) / mostLabels
	for i, p := range s.Trend {
		middle, total := (float64(i)+0.5)*slot, p.Critical+p.Warnings
		t.Points = append(t.Points, trendPoint{
			Point: p, Total: total, X: percent(middle - width/2), Middle: percent(middle), Width: percent(width),
			CPU:         newMeter(corev1.ResourceCPU, p.Resources, p.Resources, p.LowerBound),
			Memory:      newMeter(corev1.ResourceMemory, p.Resources, p.Resources, p.LowerBound),
			CriticalBar: newSpan(0, p.Critical, peak),
			WarningBar:  newSpan(p.Critical, total, peak),
			Labelled:    (len(s.Trend)-1-i)%every == 0,
		})
	}
	t.Lines = []trendLine{t.line(corev1.ResourceCPU), t.line(corev1.ResourceMemory)}
	return t
}

// Sampled says that there are, or were, snapshots between the points.
func (t *trend) Sampled() bool {
	return int(t.Last.Number-t.First.Number) >= len(t.Points)
}

func (t *trend) line(name corev1.ResourceName) trendLine {
	amounts := func(p trendPoint) (requested, allocatable float64) {
		r, a := p.Resources.Requests[name], p.Resources.Allocatable[name]
		return approximate(r), approximate(a)
	}
	top := 1e-9
	for _, p := range t.Points {
		requested, allocatable := amounts(p)
		top = max(top, requested, allocatable)
	}
	var l trendLine
	for i, p := range t.Points {
		requested, allocatable := amounts(p)
		d := dot{
			Point: p.Point, Meter: newMeter(name, p.Resources, p.Resources, p.LowerBound), X: p.Middle,
			Y: percent(100 - chartHeight*requested/top), Ceiling: percent(100 - chartHeight*allocatable/top),
		}
		if i > 0 {
			d.FromX, d.FromY, d.FromCeiling = l.Dots[i-1].X, l.Dots[i-1].Y, l.Dots[i-1].Ceiling
		}
		l.Dots = append(l.Dots, d)
	}
	l.First, l.Last = l.Dots[0].Meter, l.Dots[len(l.Dots)-1].Meter
	return l
}

func recent(findings []triage.Finding) []triage.Finding {
	began := slices.DeleteFunc(view.Problems(findings), func(f triage.Finding) bool {
		return f.Since == nil || f.Since.Absent == nil
	})
	slices.SortStableFunc(began, func(a, b triage.Finding) int { return int(b.Since.Number - a.Since.Number) })
	return began
}
