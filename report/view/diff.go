package view

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/duration"

	"cmt/analyze/diff"
	"cmt/analyze/triage"
	"cmt/report/term"
	"cmt/snapshot/words"
)

// DiffStyle says how much of a diff to show.
type DiffStyle struct {
	// Stat only counts.
	Stat bool
	// Whole cuts no value short, and shows info findings too.
	Whole bool
}

// Diff prints what broke, then what changed.
func Diff(s term.Screen, r *diff.Report, style DiffStyle) {
	for _, line := range diffSides(r) {
		s.Paragraph(term.Dim, line)
	}
	fmt.Fprintln(s)
	s.Paragraph(term.Bold, DiffVerdict(r))
	if style.Stat {
		printCounts(s, r.Counts.Kinds)
	} else {
		printDiffBody(s, r, style)
	}
	if totals := totalLines(r.Totals); len(totals) > 0 {
		fmt.Fprintln(s)
		for _, line := range totals {
			s.Hanging("", "    ", term.Plain, line)
		}
	}
	for i, line := range diffCaveats(r) {
		if i == 0 {
			fmt.Fprintln(s)
		}
		s.Footnote(line)
	}
}

func printDiffBody(s term.Screen, r *diff.Report, style DiffStyle) {
	for _, section := range findingSections(r, style) {
		fmt.Fprintln(s)
		s.Paragraph(section.color, strings.ToUpper(section.title))
		for _, f := range section.findings {
			s.Hanging("", underSeverity, term.Plain, findingLine(f))
			for _, line := range suspectLines(f)[min(1, len(f.Suspects)):] {
				s.Indented("    ", term.Dim, "also, "+line)
			}
			if f.Link != "" {
				s.Indented("    ", term.Dim, "see "+f.Link)
			}
		}
	}
	for _, section := range logSections(r, style) {
		fmt.Fprintln(s)
		s.Paragraph(section.color, strings.ToUpper(section.title))
		for _, line := range section.lines {
			s.Hanging("", underSeverity, term.Plain, line)
		}
	}
	for i, c := range r.Changes {
		if i == 0 {
			fmt.Fprintln(s)
			s.Paragraph(term.Bold, "CHANGES")
		}
		printChange(s, "", c, style.Whole)
	}
}

// Heading names a count of objects, which claims no more than the least certain of them.
func Heading(action diff.Action, tallies []diff.Tally) string {
	for _, t := range tallies {
		switch {
		case action == diff.Added && t.OnlyAfter > 0:
			return "only after"
		case action == diff.Removed && t.OnlyBefore > 0:
			return "only before"
		}
	}
	return string(action)
}

func printCounts(s term.Screen, tallies []diff.Tally) {
	added, removed := strings.ToUpper(Heading(diff.Added, tallies)), strings.ToUpper(Heading(diff.Removed, tallies))
	table := term.Table{Header: []string{"KIND", added, removed, "MODIFIED"}, Right: []int{1, 2, 3}}
	for _, t := range tallies {
		table.Add(t.Kind, words.Number(t.Added), words.Number(t.Removed), words.Number(t.Modified))
	}
	if table.Len() > 0 {
		fmt.Fprintln(s)
		table.Print(s)
	}
}

func diffSides(r *diff.Report) []string {
	describe := func(side diff.Side) string {
		text := side.Source
		if side.Name != "" {
			text += fmt.Sprintf(" %q", side.Name)
		}
		if !side.CapturedAt.IsZero() {
			text += ", taken " + words.Time(side.CapturedAt)
		}
		return text
	}
	before, after := "Before: "+describe(r.Before), "After:  "+describe(r.After)
	switch gap := r.After.CapturedAt.Sub(r.Before.CapturedAt); {
	case r.DifferentClusters:
		return []string{before, after, "These are different clusters: UIDs, addresses, times, nodes and the pods of workloads are left out."}
	case r.Before.CapturedAt.IsZero() || r.After.CapturedAt.IsZero() || gap == 0:
	case gap > 0:
		after += ", " + duration.HumanDuration(gap) + " later"
	default:
		after += ", " + duration.HumanDuration(-gap) + " earlier"
	}
	return []string{before, after}
}

// DiffVerdict sums up a diff in a sentence or two.
func DiffVerdict(r *diff.Report) string {
	var sum diff.Tally
	for _, t := range r.Counts.Kinds {
		sum.Add(t)
	}
	text := fmt.Sprintf("%s: %s.", words.Count(len(r.Changes), "change"), actionCounts(sum))
	switch {
	case len(r.Changes) == 0 && (len(r.NotCompared) > 0 || r.Partial):
		text = "No changes in what could be compared."
	case len(r.Changes) == 0:
		text = "No changes."
	}
	fresh, resolved := len(Problems(r.Findings.New)), len(Problems(r.Findings.Resolved))
	if fresh+resolved > 0 && r.DifferentClusters {
		text += fmt.Sprintf(" %s only after, %s only before.", words.Count(fresh, "finding"), words.Number(resolved))
	} else if fresh+resolved > 0 {
		text += fmt.Sprintf(" %s, %s resolved.", words.Count(fresh, "new finding"), words.Number(resolved))
	}
	if n := len(r.LogErrors.New); n > 0 {
		text += " " + words.Count(n, "new error pattern") + " in logs."
	}
	return text
}

// Problems returns the findings other than notes.
func Problems(findings []triage.Finding) []triage.Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f triage.Finding) bool { return f.Severity == triage.Info })
}

type findingSection struct {
	title    string
	color    term.Color
	findings []triage.Finding
}

func findingSections(r *diff.Report, style DiffStyle) (sections []findingSection) {
	fresh, resolved := "New findings", "Resolved"
	if r.DifferentClusters {
		fresh, resolved = "Findings only after", "Findings only before"
	}
	for _, section := range []findingSection{{fresh, term.Red, r.Findings.New}, {resolved, term.Green, r.Findings.Resolved}} {
		if !style.Whole {
			section.findings = Problems(section.findings)
		}
		if len(section.findings) > 0 {
			sections = append(sections, section)
		}
	}
	return sections
}

// underSeverity indents what a line has after its severity or level.
const underSeverity = "          "

// findingLine gives "critical  shop deploy/web: MESSAGE; its image went from ...".
func findingLine(f triage.Finding) string {
	face := faceOf(f).Object
	line := fmt.Sprintf("%-8s  %s: %s", f.Severity, strings.TrimSpace(face.Namespace+" "+ShortName(face)), brief(f.Message))
	if len(f.Suspects) > 0 {
		line += "; " + suspectLines(f)[0]
	}
	return line
}

func totalLines(totals []diff.Total) (lines []string) {
	for _, t := range totals {
		var parts []string
		for _, name := range t.Names() {
			before, after := t.Before[name], t.After[name]
			step, sign := after.DeepCopy(), "+"
			if step.Sub(before); step.Sign() < 0 {
				step.Neg()
				sign = "-"
			}
			parts = append(parts, fmt.Sprintf("%s %s -> %s (%s%s)", name, words.Quantity(name, before), words.Quantity(name, after), sign, words.Quantity(name, step)))
		}
		lines = append(lines, "Total "+t.Of+": "+strings.Join(parts, ", "))
	}
	return lines
}

// diffCaveats say what a diff does not count as a change.
func diffCaveats(r *diff.Report) (lines []string) {
	const mostShown = 5
	for _, a := range r.Routine[:min(len(r.Routine), mostShown)] {
		lines = append(lines, fmt.Sprintf("Routine work for %s: %s.", a.Object, Tallies(a.Consequences)))
	}
	if more := len(r.Routine) - mostShown; more > 0 {
		lines = append(lines, fmt.Sprintf("Routine work for %s; in all, %s.", words.Count(more, "more object"), Tallies(r.Counts.Routine)))
	}
	lines = append(lines, uncomparedLines(r.NotCompared, `"before"`, `"after"`)...)
	if n := len(Problems(r.Findings.NotCompared)); n > 0 {
		lines = append(lines, fmt.Sprintf("Not compared: %s that the other side holds too little to show.", words.Count(n, "finding")))
	}
	return lines
}

// DiffMarkdown prints a diff for pasting into a ticket.
func DiffMarkdown(w io.Writer, r *diff.Report, style DiffStyle) {
	fmt.Fprintf(w, "# What changed\n\n**%s**\n\n", DiffVerdict(r))
	for _, line := range append(diffSides(r), totalLines(r.Totals)...) {
		fmt.Fprintf(w, "- %s\n", markdownText(line))
	}
	if style.Stat {
		countsMarkdown(w, r.Counts.Kinds)
	} else {
		diffBodyMarkdown(w, r, style)
	}
	for _, line := range diffCaveats(r) {
		fmt.Fprintf(w, "\n%s\n", markdownText(line))
	}
}

func capital(heading string) string { return strings.ToUpper(heading[:1]) + heading[1:] }

func countsMarkdown(w io.Writer, tallies []diff.Tally) {
	for i, t := range tallies {
		if i == 0 {
			added, removed := Heading(diff.Added, tallies), Heading(diff.Removed, tallies)
			fmt.Fprintf(w, "\n| Kind | %s | %s | Modified |\n|---|--:|--:|--:|\n", capital(added), capital(removed))
		}
		fmt.Fprintf(w, "| %s | %d | %d | %d |\n", markdownText(t.Kind), t.Added, t.Removed, t.Modified)
	}
}

func diffBodyMarkdown(w io.Writer, r *diff.Report, style DiffStyle) {
	for _, section := range findingSections(r, style) {
		fmt.Fprintf(w, "\n## %s\n\n", section.title)
		for _, f := range section.findings {
			fmt.Fprintf(w, "- **%s** %s: %s\n", f.Severity, markdownText(qualifiedName(faceOf(f).Object, "")), markdownText(brief(f.Message)))
			for _, line := range suspectLines(f) {
				fmt.Fprintf(w, "  - %s\n", markdownText(line))
			}
			if f.Link != "" {
				fmt.Fprintf(w, "  - see %s\n", markdownLink(f))
			}
		}
	}
	for _, section := range logSections(r, style) {
		fmt.Fprintf(w, "\n## %s\n", section.title)
		codeBlock(w, section.lines)
	}
	for i, c := range r.Changes {
		if i == 0 {
			fmt.Fprint(w, "\n## Changes\n")
		}
		fmt.Fprintf(w, "\n**%s** %s\n", markdownText(c.Object.String()), markdownText(credit(c)))
		var lines []string
		for _, line := range changeLines(c, style.Whole) {
			lines = append(lines, line.Text)
		}
		if len(lines) > 0 {
			codeBlock(w, lines)
		}
	}
}
