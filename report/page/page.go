// Package page writes a report as one HTML file that loads nothing.
//
// Findings, charts and changes are plain HTML and SVG. Objects are data, which
// the scripts in assets show on demand. Each has a budget, so that no cluster
// makes a page of more than 15 MB.
package page

import (
	"context"
	"io"
	"slices"

	"cmt/analyze/cluster"
	"cmt/analyze/diff"
	"cmt/analyze/history"
	"cmt/analyze/triage"
	"cmt/analyze/upgrade"
	"cmt/snapshot"
)

// A Subject is what a page is about.
type Subject struct {
	Cluster *cluster.Cluster
	// Report is the analysis of Cluster, and Namespaces are those that it was limited to.
	Report     *triage.Report
	Namespaces []string
	// Trend leads up to Cluster. It is shown if it has two points or more.
	Trend []history.Point
	// Upgrade, if set, follows the findings.
	Upgrade *upgrade.Verdict
	// Comparison, if set, leads the page.
	Comparison *Comparison
}

// suspects returns the changes next to each finding, by its ID.
func (s Subject) suspects() map[string][]triage.Suspect {
	suspects := map[string][]triage.Suspect{}
	for _, f := range s.Report.Findings {
		suspects[f.ID] = f.Suspects
	}
	if s.Comparison != nil {
		for _, f := range s.Comparison.Findings.New {
			suspects[f.ID] = f.Suspects
		}
	}
	return suspects
}

// causes returns the subjects of the findings, and the objects that changed next to them.
func (s Subject) causes() (objects []snapshot.Ref) {
	suspects := s.suspects()
	for _, f := range s.Report.Findings {
		objects = append(objects, f.Subject)
		for _, suspect := range suspects[f.ID] {
			objects = append(objects, suspect.Object)
		}
	}
	return objects
}

// covers reports whether the page is about a namespace.
func (s Subject) covers(namespace string) bool {
	return len(s.Namespaces) == 0 || slices.Contains(s.Namespaces, namespace)
}

// A Comparison is what changed from an earlier snapshot to the subject.
type Comparison struct {
	Before *snapshot.Manifest
	*diff.Report
}

// TrendPoints says how many points a trend should have. Each costs an
// analysis, so a large cluster gets fewer.
func TrendPoints(m *snapshot.Manifest) int {
	const least, most, objectsInAll = 3, 24, 1_000_000
	return max(least, min(most, objectsInAll/(m.Objects()+1)))
}

// Budgets, in bytes.
const (
	markupBudget = 4_500_000
	// dataBudget includes indexBudget, and plainBudget, which is not compressed.
	dataBudget  = 10_300_000
	indexBudget = 5_000_000
	plainBudget = 1_200_000
)

// room says how long the lists in the markup may be. It is halved until they fit.
type room int

const fullRoom room = 1024

func (r room) findings() int { return int(r) }
func (r room) pictures() int { return int(r) / 8 }
func (r room) changes() int  { return int(r) * 2 }
func (r room) loads() int    { return int(r) / 4 }
func (r room) notes() int    { return int(r) / 8 }
func (r room) lanes() int    { return int(r) / 80 }
func (r room) moments() int  { return int(r) / 16 }
func (r room) cells() int    { return int(r) * 40 }

// Write writes the page. One subject always gives the same bytes.
func Write(ctx context.Context, w io.Writer, s Subject) error {
	inv, err := readInventory(ctx, s)
	if err != nil {
		return err
	}
	c, err := readCapacity(ctx, s)
	if err != nil {
		return err
	}
	d, err := readData(ctx, s, inv, c)
	if err != nil {
		return err
	}
	p, err := readPast(ctx, s)
	if err != nil {
		return err
	}
	for room := fullRoom; ; room /= 2 {
		r, err := newRenderer(newModel(s, inv, c, d, p, room))
		if err != nil {
			return err
		}
		markup, err := r.markup()
		if err != nil {
			return err
		}
		if len(markup) <= markupBudget || room == 0 {
			return r.document(w, markup)
		}
	}
}
