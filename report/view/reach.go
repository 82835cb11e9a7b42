package view

import (
	"fmt"
	"slices"
	"strings"

	"cmt/analyze/netpol"
	"cmt/analyze/reach"
	"cmt/report/term"
	"cmt/snapshot/words"
)

var resultColors = map[netpol.Result]term.Color{
	netpol.Allowed: term.Green, netpol.Blocked: term.Red, netpol.Unknown: term.Yellow,
}

// Reach prints the result of a walk, and then its steps.
func Reach(s term.Screen, w *reach.Walk) {
	title := fmt.Sprintf("%s: %s to %s", strings.ToUpper(string(w.Result)), w.From, w.To)
	if w.Port != nil {
		title += " on " + w.Port.String()
	}
	if w.Partly() {
		title += ", for some of the pods"
	}
	s.Paragraph(resultColors[w.Result], title)
	if len(w.Open) > 0 {
		s.Paragraph(term.Bold, "Open ports: "+joinRanges(w.Open))
	}
	if len(w.MaybeOpen) > 0 {
		s.Paragraph(term.Plain, "May be open: "+joinRanges(w.MaybeOpen))
	}
	fmt.Fprintln(s)
	table := term.Table{Header: []string{"STEP", "RESULT", "WHY"}, Wrap: true}
	for _, step := range w.Steps {
		result := term.Cell{Text: string(step.Result), Color: resultColors[step.Result]}
		switch {
		case step.Assumed:
			result = term.Cell{Text: "assumed", Color: term.Dim}
		case step.Result == netpol.Allowed:
			result.Text = "ok"
		}
		name := strings.TrimSpace(step.Port + " " + string(step.Check))
		table.AddCells(term.Cell{Text: name}, result, term.Cell{Text: step.Message})
	}
	table.Print(s)
	if w.Result == netpol.Allowed {
		fmt.Fprintln(s)
		s.Footnote(reach.Scope)
	}
}

func joinRanges(ranges []netpol.Range) string {
	texts := make([]string, len(ranges))
	for i, r := range ranges {
		texts[i] = r.String()
	}
	return strings.Join(texts, ", ")
}

// callTarget gives "svc/db:5432".
func callTarget(c reach.Call, home string) string {
	if c.To == nil {
		return c.Address.String()
	}
	to := *c.To
	if port := c.Address.EffectivePort(); port != 0 {
		to.Name += fmt.Sprintf(":%d", port)
	}
	return qualifiedName(to, home)
}

// describeCall gives "deploy/web -> svc/db:5432".
func describeCall(c reach.Call, home string) string {
	return qualifiedName(c.From, home) + " -> " + callTarget(c, home)
}

// printCalls lists calls, those in trouble first, and says what stops each.
func printCalls(s term.Screen, title string, calls []reach.Call, name func(reach.Call) string) {
	const mostShown = 15
	if len(calls) == 0 {
		return
	}
	var troubled, others []reach.Call
	for _, c := range calls {
		if c.Result == netpol.Blocked || c.Failure != nil {
			troubled = append(troubled, c)
		} else {
			others = append(others, c)
		}
	}
	fmt.Fprintln(s)
	s.Paragraph(term.Bold, title)
	for _, c := range slices.Concat(troubled, others)[:min(len(calls), mostShown)] {
		s.Indented("  ", term.Plain, name(c)+", by "+c.Origin())
		if c.Result == netpol.Blocked {
			s.Indented("      ", term.Red, "blocked at "+c.Reason)
		} else if c.To == nil {
			s.Indented("      ", term.Yellow, c.Reason)
		}
		if c.Failure != nil {
			s.Indented("      ", term.Dim, c.Failure.Pod+" logged: "+brief(c.Failure.Line))
		}
	}
	if more := len(calls) - mostShown; more > 0 {
		s.Indented("  ", term.Dim, "and "+words.Number(more)+" more; -o json has all")
	}
}
