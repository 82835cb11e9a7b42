package view

import (
	"cmp"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"cmt/analyze/timeline"
	"cmt/report/term"
	"cmt/snapshot/words"
)

// TimelineStyle adjusts [Timeline] and [TimelineMarkdown].
type TimelineStyle struct {
	// Limit is the most entries to show, or 0 for all.
	Limit int
	// Whole keeps long names and messages from being cut.
	Whole bool
}

// A TimelineRow is an entry in words.
type TimelineRow struct {
	timeline.Entry
	When, Who, What string
	// Repeats is empty, or as in "x12 until 14:32:07".
	Repeats string
}

// TimelineRowOf words one of t's entries.
func TimelineRowOf(t *timeline.Timeline, e timeline.Entry) TimelineRow {
	row := TimelineRow{
		Entry: e, When: Moment(t, e.Time), Who: ShortName(e.Object), Repeats: repeats(t, e),
		What: strings.Join(strings.Fields(e.Message), " "),
	}
	if e.Estimated {
		row.When = "~" + row.When
	}
	if e.Others > 0 {
		row.Who += " +" + words.Number(e.Others)
	}
	if e.Type == timeline.Log {
		row.What = "first logged: " + row.What
	}
	return row
}

// Moment gives a time of a timeline: with no date on its last day, and as an age if dates are unknown.
func Moment(t *timeline.Timeline, at time.Time) string {
	switch {
	case t.TimeStandIn:
		return ago(at, t.End)
	case at.UTC().Format(time.DateOnly) == t.End.UTC().Format(time.DateOnly):
		return at.UTC().Format(time.TimeOnly)
	}
	return at.UTC().Format(time.DateTime)
}

func repeats(t *timeline.Timeline, e timeline.Entry) string {
	var parts []string
	if e.Repeated {
		parts = append(parts, "x"+words.Number(e.Count))
	}
	if !e.First.IsZero() {
		parts = append(parts, "since "+Moment(t, e.First))
	}
	if e.Last.Sub(e.Time) >= time.Minute {
		parts = append(parts, "until "+Moment(t, e.Last))
	}
	return strings.Join(parts, " ")
}

// TimelineTitle says what time a timeline covers.
func TimelineTitle(t *timeline.Timeline) string {
	title := "What happened"
	if len(t.Entries) == 0 {
		title = "Nothing is on record"
	}
	if !t.Since.IsZero() && t.Since.Before(t.End) {
		title += " in the " + Age(t.Since, t.End)
	}
	switch {
	case t.TimeStandIn:
		return title + " before the capture."
	case t.End.IsZero():
		return title + "."
	}
	return title + " up to " + words.Time(t.End) + "."
}

func timelineNotes(t *timeline.Timeline, shown []timeline.Entry) (notes []string) {
	if slices.ContainsFunc(shown, func(e timeline.Entry) bool { return e.Estimated }) {
		notes = append(notes, "A time with ~ is an estimate.")
	}
	if more := len(t.Entries) - len(shown); more > 0 {
		notes = append(notes, fmt.Sprintf("Not shown: %s older or lesser, of %s. Narrow with --since, -n or "+
			"an object; --limit 0 shows all.", words.Number(more), words.Number(len(t.Entries))))
	}
	return notes
}

// Timeline prints what happened, the oldest first, with "!" before trouble.
func Timeline(s term.Screen, t *timeline.Timeline, style TimelineStyle) {
	s.Paragraph(term.Bold, TimelineTitle(t))
	shown := t.Top(style.Limit)
	if len(shown) == 0 {
		return
	}
	fmt.Fprintln(s)
	// In a terminal, a message gets about one line beside the other columns, or else two under them.
	const longestName, longestNamespace, beside, least, under, piped = 40, 24, 70, 90, 140, 200
	room := piped
	if s.Width >= beside+least {
		room = s.Width - beside
	} else if s.Width > 0 {
		room = under
	}
	table := term.Table{Header: []string{"TIME", "OBJECT", "WHAT"}, Wrap: true}
	spread := inSeveralNamespaces(shown)
	if spread {
		table.Header = slices.Insert(table.Header, 1, "NAMESPACE")
	}
	for _, e := range shown {
		row := TimelineRowOf(t, e)
		when, what := term.Cell{Text: row.When}, term.Cell{Text: row.What}
		if row.Warning {
			when = term.Cell{Text: row.When + " !", Color: term.Red}
		}
		if row.Repeats != "" {
			row.Repeats = " (" + row.Repeats + ")"
		}
		if !style.Whole {
			row.Object.Namespace = shortened(row.Object.Namespace, longestNamespace)
			row.Who = shortened(withoutDomain(row.Who, longestName), longestName)
			what.Text = shortened(row.What, max(least, room-len(row.Repeats)))
		}
		if what.Text += row.Repeats; row.IsDeliberate() {
			what.Color = term.Bold
		}
		cells := []term.Cell{when, {Text: row.Who}, what}
		if spread {
			cells = slices.Insert(cells, 1, term.Cell{Text: cmp.Or(row.Object.Namespace, "-")})
		}
		table.AddCells(cells...)
	}
	table.Print(s)
	if notes := timelineNotes(t, shown); len(notes) > 0 {
		fmt.Fprintln(s)
		s.Footnote(strings.Join(notes, " "))
	}
}

// withoutDomain cuts the domain out of a name that is too long. Nodes and their static pods differ before it.
func withoutDomain(name string, most int) string {
	if len(name) <= most {
		return name
	}
	return domain.ReplaceAllString(name, "…")
}

var domain = regexp.MustCompile(`(\.[a-z][a-z0-9-]*){2,}`)

func inSeveralNamespaces(entries []timeline.Entry) bool {
	namespaces := sets.New[string]()
	for _, e := range entries {
		namespaces.Insert(e.Object.Namespace)
	}
	return namespaces.Delete("").Len() > 1
}

// TimelineMarkdown prints a timeline for pasting into a ticket.
func TimelineMarkdown(w io.Writer, t *timeline.Timeline, style TimelineStyle) {
	fmt.Fprintf(w, "**%s**\n", markdownText(TimelineTitle(t)))
	shown := t.Top(style.Limit)
	if len(shown) > 0 {
		fmt.Fprint(w, "\n| Time | Type | Namespace | Object | What | Repeats |\n|---|---|---|---|---|---|\n")
	}
	for _, e := range shown {
		row := TimelineRowOf(t, e)
		entryType := string(row.Type)
		if row.Warning {
			entryType = "**" + entryType + " (!)**"
		}
		if !style.Whole {
			row.What = brief(row.What)
		}
		fmt.Fprintf(w, "| %s | %s | %s | %s | %s | %s |\n", markdownText(row.When), entryType,
			markdownText(row.Object.Namespace), markdownText(row.Who), markdownText(row.What), row.Repeats)
	}
	for _, note := range timelineNotes(t, shown) {
		fmt.Fprintf(w, "\n%s\n", markdownText(note))
	}
}
