package view

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"cmt/analyze/diff"
	"cmt/analyze/logs"
	"cmt/analyze/logs/record"
	"cmt/report/term"
	"cmt/snapshot/words"
)

// Patterns prints the patterns that matter most, at most limit of them, or all if that is 0.
func Patterns(s term.Screen, all *logs.Patterns, limit int) {
	var classes [logs.Others + 1]int
	for _, p := range all.Patterns {
		classes[p.Class()]++
	}
	s.Paragraph(term.Bold, fmt.Sprintf("%s in %s of %s: %s of errors, %s of warnings.",
		words.Count(len(all.Patterns), "pattern"), words.Count(all.Records, "record"), words.Count(all.Logs, "log"),
		words.Number(classes[logs.Errors]), words.Number(classes[logs.Warnings])))
	if len(all.Patterns) == 0 {
		return
	}
	fmt.Fprintln(s)
	shown := all.Top(limit)
	header := []string{"LEVEL", "COUNT", "FIRST", "LAST", historyTitle(all), "FROM"}
	table := term.Table{Header: header, Right: []int{1}, Wrap: true}
	for _, p := range shown {
		table.AddCells(term.Cell{Text: p.Level.String(), Color: patternColor(p)}, term.Cell{Text: words.Number(p.Count)},
			term.Cell{Text: ago(p.First, all.End)}, term.Cell{Text: ago(p.Last, all.End)},
			term.Cell{Text: Sparkline(p.Histogram)}, term.Cell{Text: Writers(p) + remarks(p)})
	}
	lines := slices.Collect(table.Rows(s))
	fmt.Fprint(s, lines[0])
	// A pattern may take two lines of a terminal, and its example one.
	const indent, narrowest, piped = "  ", 40, 200
	room := max(narrowest, cmp.Or(s.Width, piped)) - len(indent)
	for i, p := range shown {
		fmt.Fprint(s, lines[i+1])
		s.Indented(indent, term.Bold, shortened(p.Pattern, room*7/4))
		if example := strings.TrimSpace(p.Example); example != p.Pattern {
			s.Indented(indent, term.Dim, shortened("e.g. "+example, room))
		}
	}
	if more := len(all.Patterns) - len(shown); more > 0 {
		fmt.Fprintln(s)
		s.Footnote("and " + words.Number(more) + " more; --limit 0 shows all, and -o json their whole text")
	}
}

func historyTitle(all *logs.Patterns) string {
	if all.HistogramStart.IsZero() {
		return ""
	}
	return "PAST " + Age(all.HistogramStart, all.End)
}

func ago(t, end time.Time) string {
	switch {
	case t.IsZero():
		return "-"
	case !t.Before(end):
		return "now"
	}
	return Age(t, end) + " ago"
}

func patternColor(p logs.Pattern) term.Color {
	switch {
	case p.IsError():
		return term.Red
	case p.Level == record.Warning:
		return term.Yellow
	}
	return term.Plain
}

// Sparkline draws counts with one character each, against the greatest.
func Sparkline(counts []int) string {
	bars := []rune("·▁▂▃▄▅▆▇█")
	var line strings.Builder
	for _, n := range counts {
		most := max(1, slices.Max(counts))
		line.WriteRune(bars[(n*(len(bars)-1)+most-1)/most])
	}
	return line.String()
}

// Writers names the one that wrote most of a pattern, and counts the others.
func Writers(p logs.Pattern) string {
	const longestName = 48
	var names []string
	for _, object := range p.Objects {
		object.Name = words.Shorten(object.Name, longestName)
		names = append(names, qualifiedName(object, ""))
	}
	for _, w := range p.Writers {
		if w.IsKept() && w.Node == "" {
			names = append(names, path.Base(w.Path))
		}
	}
	if len(p.Writers) == 1 && p.Writers[0].Node != "" {
		return p.Writers[0].String()
	}
	return words.Some(names, 1)
}

// Remarks says what raises a pattern above others, as in "new" and "ongoing".
func Remarks(p logs.Pattern) (said []string) {
	if p.New {
		said = append(said, "new")
	}
	if p.Ongoing {
		said = append(said, "ongoing")
	}
	if p.OnlyPod != "" && p.OnlyPod == p.Objects[0].Name {
		said = append(said, fmt.Sprintf("only this of %d pods", p.Replicas))
	} else if p.OnlyPod != "" {
		said = append(said, fmt.Sprintf("only %s of %d pods", p.OnlyPod, p.Replicas))
	}
	return said
}

func remarks(p logs.Pattern) string {
	said := Remarks(p)
	if len(said) == 0 {
		return ""
	}
	return "  [" + strings.Join(said, ", ") + "]"
}

func shortened(text string, most int) string {
	return words.Shorten(term.Safe(strings.ReplaceAll(WithoutBase64(text), "\t", " ")), most)
}

// A logSection is a part of a diff.
type logSection struct {
	title string
	color term.Color
	lines []string
}

func logSections(r *diff.Report, style DiffStyle) []logSection {
	sections := []logSection{
		{"New errors in logs", term.Red, patternLines(r.LogErrors.New, style.Whole)},
		{"Errors with no earlier log to compare", term.Bold, patternLines(r.LogErrors.NotCompared, style.Whole)},
	}
	return slices.DeleteFunc(sections, func(s logSection) bool { return len(s.lines) == 0 })
}

func patternLines(patterns []logs.Pattern, whole bool) (lines []string) {
	const mostShown, longest = 5, 200
	for i, p := range patterns {
		if !whole && i == mostShown {
			return append(lines, fmt.Sprintf("and %s more; -v shows all", words.Number(len(patterns)-i)))
		}
		if !whole {
			p.Pattern = words.Shorten(p.Pattern, longest)
		}
		times := words.Count(p.Count, "time")
		lines = append(lines, fmt.Sprintf("%-8s  %s: %s (%s)", p.Level, Writers(p), p.Pattern, times))
	}
	return lines
}
