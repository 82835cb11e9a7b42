package view

import (
	"fmt"
	"slices"
	"strings"

	"cmt/analyze/graph"
	"cmt/analyze/health"
	"cmt/analyze/reach"
	"cmt/analyze/triage"
	"cmt/report/term"
	"cmt/snapshot"
	"cmt/snapshot/words"
)

// Why prints an object's health, and for each finding that concerns it the
// chain from the cause to the object.
func Why(s term.Screen, e *triage.Explanation) {
	switch {
	case e.Presence == graph.Present && e.Health == health.Healthy && len(e.Findings) > 0:
		s.Paragraph(term.Bold, fmt.Sprintf("%s has %s, though by its own state it is Healthy", e.Object, words.Count(len(e.Findings), "finding")))
	case e.Presence == graph.Present:
		s.Paragraph(term.Bold, fmt.Sprintf("%s is %s: %s", e.Object, e.Health, brief(e.Message)))
	case e.Presence == graph.Missing:
		s.Paragraph(term.Bold, e.Object.String()+" is referred to, and does not exist")
	default:
		s.Paragraph(term.Bold, e.Object.String()+" is referred to, and is not in the snapshot")
	}
	for _, f := range e.Findings {
		fmt.Fprintln(s)
		s.Paragraph(severityColors[f.Severity], strings.ToUpper(string(f.Severity)))
		s.Indented("  ", term.Bold, quoted(f.Message))
		printParticulars(s, f, chain(f, e.Object), affectedWithFace(f))
	}
	if len(e.Findings) == 0 && len(e.Skipped) > 0 {
		s.Paragraph(term.Plain, "No finding lies in it or affects it, as far as the snapshot shows.")
	} else if len(e.Findings) == 0 {
		s.Paragraph(term.Plain, "No finding lies in it or affects it.")
	}
	if len(e.Related) > 0 {
		fmt.Fprintln(s)
		s.Paragraph(term.Bold, "In what it relies on")
		printBrief(s, e.Related)
	}
	printCalls(s, "Calls", e.Calls, func(c reach.Call) string { return callTarget(c, e.Object.Namespace) })
	printCalls(s, "Called by", e.CalledBy, func(c reach.Call) string { return describeCall(c, e.Object.Namespace) })
	if len(e.Findings) == 0 && len(e.Events) > 0 {
		fmt.Fprintln(s)
		for _, event := range e.Events {
			s.Paragraph(term.Plain, event)
		}
	}
	for _, line := range skippedRules(e.Skipped, fewLists) {
		fmt.Fprintln(s)
		s.Footnote(line)
	}
}

// chain gives a line per object on the way from a cause to one that it affects.
func chain(f triage.Finding, to snapshot.Ref) []string {
	steps := f.Path(to)
	if len(steps) == 0 || steps[0].Object != f.Subject && !strings.EqualFold(steps[len(steps)-1].Object.String(), f.Subject.String()) && !isWorkload(f.Subject) {
		steps = append([]triage.Step{{Object: f.Subject}}, steps...)
	}
	if len(steps) == 1 {
		return nil // The cause lies in the object itself.
	}
	lines := make([]string, len(steps))
	for i, step := range steps {
		if lines[i] = qualifiedName(step.Object, to.Namespace); step.State != "" {
			lines[i] += ": " + step.State
		}
		if i > 0 {
			lines[i] = "-> " + lines[i]
		}
	}
	return lines
}

// affectedWithFace adds the workload that a list of findings has in its title.
func affectedWithFace(f triage.Finding) []string {
	all := affected(f)
	if face := faceOf(f); face.Object != f.Subject {
		all = slices.Insert(all, 0, strings.TrimSpace(ShortName(face.Object)+" "+ratio(face.State)))
	}
	if len(all) == 0 {
		return nil
	}
	return []string{strings.Join(all, ", ")}
}
