package view

import (
	"fmt"

	"cmt/analyze/history"
	"cmt/report/term"
	"cmt/snapshot/words"
)

// History prints what changed with each snapshot, the oldest first. Unless
// whole, long values are cut short.
func History(s term.Screen, t *history.Timeline, whole bool) {
	title := words.Count(t.Snapshots, "snapshot") + ", " + snapshotName(t.First)
	if t.Snapshots > 1 {
		title += " to " + snapshotName(t.Last)
	}
	if t.Object != nil {
		title = t.Object.String() + " in " + title
	}
	s.Paragraph(term.Bold, title)
	if t.Initial != nil {
		fmt.Fprintln(s)
		s.Paragraph(term.Yellow, snapshotName(t.First))
		if !t.Initial.Created.IsZero() {
			s.Indented("  ", term.Plain, "created at "+words.Time(t.Initial.Created))
		}
		verdict := "health: " + string(t.Initial.Health)
		if t.Initial.Message != "" {
			verdict += " (" + brief(t.Initial.Message) + ")"
		}
		s.Indented("  ", term.Plain, verdict)
	}
	for _, step := range t.Steps {
		fmt.Fprintln(s)
		s.Paragraph(term.Yellow, snapshotName(step.Meta))
		for _, c := range step.Changes {
			printChange(s, "  ", c, whole)
		}
		for _, line := range uncomparedLines(step.NotCompared, "the earlier snapshot", "this snapshot") {
			s.Indented("  ", term.Dim, line)
		}
	}
	switch {
	case t.Snapshots == 1:
		fmt.Fprintln(s, "\nOne snapshot has no history. Each capture or import into a database adds one.")
	case len(t.Steps) == 0:
		fmt.Fprintln(s, "\nNo changes.")
	}
}
