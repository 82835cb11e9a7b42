package view

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"cmt/analyze/diff"
	"cmt/analyze/diff/fields"
	"cmt/analyze/health"
	"cmt/report/term"
	"cmt/snapshot/words"
)

var changeMarks = map[diff.Action]term.Cell{
	diff.Added: {Text: "+", Color: term.Green}, diff.Removed: {Text: "-", Color: term.Red}, diff.Modified: {Text: "~", Color: term.Yellow},
}

// credit gives "modified by kubectl-set at 2026-12-25 10:45:34 UTC".
func credit(c diff.Change) string {
	text := strings.TrimSpace(c.Verb() + " " + c.Byline())
	if !c.At.IsZero() {
		text += " at " + words.Time(c.At)
	}
	return text
}

func printChange(s term.Screen, indent string, c diff.Change, whole bool) {
	mark := changeMarks[c.Action]
	name, by := term.Safe(c.Object.String()), term.Safe(credit(c))
	fmt.Fprint(s, indent+s.Paint(mark.Color, mark.Text)+" "+s.Paint(term.Bold, name))
	if s.Width > 0 && len(indent+"+ "+name+"  "+by) > s.Width {
		fmt.Fprintln(s)
		s.Indented(indent+"  ", term.Dim, by)
	} else {
		fmt.Fprintln(s, "  "+s.Paint(term.Dim, by))
	}
	printChangeLines(s, indent+"    ", changeLines(c, whole))
}

func printChangeLines(s term.Screen, indent string, lines []term.Cell) {
	for _, line := range lines {
		s.Hanging(indent, indent+"    ", line.Color, line.Text)
	}
}

// changeLines gives a change's fields, health and consequences. Unless whole,
// long values and line diffs are cut short.
func changeLines(c diff.Change, whole bool) (lines []term.Cell) {
	for _, f := range c.Fields {
		text := f.Path.String() + ": " + fieldValues(f, whole)
		if len(c.By) > 1 && f.By != "" {
			text += " (by " + f.By + ")"
		}
		lines = append(append(lines, term.Cell{Text: strings.TrimSpace(text)}), lineDiff(f.Lines, whole)...)
	}
	if h := c.Health; h != nil {
		text := h.Transition("->")
		if h.Message != "" {
			text += " (" + brief(h.Message) + ")"
		}
		lines = append(lines, term.Cell{Text: "health: " + text, Color: map[health.Status]term.Color{health.Healthy: term.Green, health.Degraded: term.Red}[h.After]})
	}
	for _, cut := range Cuts(c, whole) {
		lines = append(lines, term.Cell{Text: "cuts: " + cut, Color: term.Red})
	}
	for _, gain := range Excesses(c.Gained, whole) {
		lines = append(lines, term.Cell{Text: "gained: " + gain, Color: term.Yellow})
	}
	for _, loss := range Excesses(c.Lost, whole) {
		lines = append(lines, term.Cell{Text: "lost: " + loss, Color: term.Red})
	}
	if len(c.Consequences) > 0 {
		lines = append(lines, term.Cell{Text: "then: " + Tallies(c.Consequences), Color: term.Dim})
	}
	return lines
}

// Cuts gives a line for each call that a change blocks. Unless whole, it counts all but the first few.
func Cuts(c diff.Change, whole bool) []string {
	const most = 10
	var lines []string
	for i, call := range c.Cuts {
		if i == most && !whole {
			return append(lines, words.Count(len(c.Cuts)-most, "more call"))
		}
		name := describeCall(call, c.Object.Namespace)
		lines = append(lines, fmt.Sprintf("%s (%s), at %s", name, call.Origin(), call.Walk.Refusal().Check))
	}
	return lines
}

func fieldValues(f fields.Change, whole bool) string {
	const room = 120
	before, after := f.Texts()
	if !whole {
		before, after = fields.Excerpts(before, after, room)
	}
	switch {
	case f.Lines != nil:
		return ""
	case f.IsWithheld() && f.Before != nil && f.After != nil:
		return "changed (value hidden)"
	case f.Before == nil:
		return "added " + after
	case f.After == nil:
		return "removed " + before
	}
	return before + " -> " + after
}

func lineDiff(lines []string, whole bool) (cells []term.Cell) {
	const most = 40
	for i, line := range lines {
		if i == most && !whole {
			return append(cells, term.Cell{Text: fmt.Sprintf("  ... %s (-v)", words.Count(len(lines)-most, "more line")), Color: term.Dim})
		}
		color := map[string]term.Color{"+": term.Green, "-": term.Red, "@": term.Dim}[line[:min(1, len(line))]]
		cells = append(cells, term.Cell{Text: "  " + strings.ReplaceAll(line, "\t", "    "), Color: color})
	}
	return cells
}

// Tallies gives "Pod 2 added, 2 removed; ReplicaSet 1 added".
func Tallies(tallies []diff.Tally) string {
	parts := make([]string, len(tallies))
	for i, t := range tallies {
		parts[i] = t.Kind + " " + actionCounts(t)
	}
	return strings.Join(parts, "; ")
}

func actionCounts(t diff.Tally) string {
	var parts []string
	add := func(n int, c diff.Change) {
		if n > 0 {
			parts = append(parts, words.Number(n)+" "+c.Verb())
		}
	}
	add(t.Added-t.OnlyAfter, diff.Change{Action: diff.Added})
	add(t.Removed-t.OnlyBefore, diff.Change{Action: diff.Removed})
	add(t.OnlyBefore, diff.Change{OnlyIn: "before"})
	add(t.OnlyAfter, diff.Change{OnlyIn: "after"})
	add(t.Modified, diff.Change{Action: diff.Modified})
	return strings.Join(parts, ", ")
}

// uncomparedLines gives one line for each reason why objects were not compared,
// with the given names for the two sides.
func uncomparedLines(all []diff.Uncompared, before, after string) (lines []string) {
	const mostNamed = 6
	type cause struct{ onlyIn, reason string }
	groups := map[cause][]diff.Uncompared{}
	for _, u := range all {
		groups[cause{u.OnlyIn, u.Reason}] = append(groups[cause{u.OnlyIn, u.Reason}], u)
	}
	for c, group := range groups {
		var names []string
		if c.onlyIn == "" {
			for _, u := range group {
				names = append(names, u.Object.String()+" "+words.Some(pathTexts(u.Fields), 1))
			}
			lines = append(lines, fmt.Sprintf("Values in %s are %s (%s).", words.Count(len(group), "object"), c.reason, words.Some(names, mostNamed/2)))
			continue
		}
		counts := map[string]int{}
		for _, u := range group {
			counts[u.Object.Kind]++
		}
		for _, kind := range slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) }) {
			names = append(names, kind+" "+words.Number(counts[kind]))
		}
		if len(group) == 1 {
			names[0] = group[0].Object.String()
		}
		other := map[string]string{"before": after, "after": before}[c.onlyIn]
		lines = append(lines, fmt.Sprintf("Not compared: %s that %s does not cover (%s): %s.",
			words.Count(len(group), "object"), other, c.reason, words.Some(names, mostNamed)))
	}
	slices.Sort(lines)
	return lines
}

func pathTexts(paths []fields.Path) []string {
	texts := make([]string, len(paths))
	for i, path := range paths {
		texts[i] = path.String()
	}
	return texts
}
