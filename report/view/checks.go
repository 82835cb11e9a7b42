package view

import (
	"fmt"
	"strings"

	"cmt/analyze/checks"
	"cmt/report/term"
	"cmt/snapshot/words"
)

var outcomeColors = map[checks.Outcome]term.Color{
	checks.Pass: term.Green, checks.Fail: term.Red, checks.Unknown: term.Yellow, checks.Skipped: term.Dim,
}

// Checks prints each result with what was found, and then the totals.
func Checks(s term.Screen, report *checks.Report) {
	table := term.Table{Wrap: true}
	for _, r := range report.Results {
		table.AddCells(term.Cell{Text: string(r.Outcome), Color: outcomeColors[r.Outcome]}, term.Cell{Text: r.Name})
		for _, line := range checkDetails(r) {
			table.AddCells(term.Cell{}, term.Cell{Text: brief(line), Color: term.Dim})
		}
	}
	table.Print(s)
	if len(report.Results) > 1 {
		fmt.Fprintln(s)
		printTotals(s, "check", report.Count, checks.Pass, checks.Fail, checks.Unknown, checks.Skipped)
	}
	if report.Stage != "" {
		s.Paragraph(term.Plain, "Stage reached: "+report.Stage)
	}
}

// checkDetails has nothing to add to a pass that speaks for itself.
func checkDetails(r checks.Result) []string {
	const mostObjects = 5
	var lines []string
	for _, c := range r.History {
		lines = append(lines, fmt.Sprintf("@%d %s %s: %s", c.Snapshot, words.Time(c.CapturedAt), c.Outcome, c.Message))
	}
	if r.History != nil || r.Outcome == checks.Skipped || r.Outcome == checks.Pass && r.Warning == "" && r.Found != nil {
		return lines
	}
	lines = append(lines, r.Message)
	others := 0
	for _, member := range r.Objects {
		if member.Outcome == checks.Pass || member.Object == r.Object {
			continue
		}
		if others++; others <= mostObjects {
			lines = append(lines, strings.TrimPrefix(member.Object.Name+": "+member.Message, ": "))
		}
	}
	if others > mostObjects {
		lines = append(lines, fmt.Sprintf("and %s more", words.Number(others-mostObjects)))
	}
	return lines
}
