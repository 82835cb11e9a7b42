package view

import (
	"cmp"
	"fmt"
	"strconv"
	"time"

	"cmt/analyze/diff"
	"cmt/analyze/diff/fields"
	"cmt/analyze/rollout"
	"cmt/report/term"
)

// RolloutStatus prints kubectl's line, after the object's full name if that is wanted.
func RolloutStatus(s term.Screen, status rollout.Status, named bool) {
	color, text := term.Yellow, status.Message
	if status.Complete {
		color = term.Green
	}
	if named {
		text = status.Object.String() + ": " + text
	}
	s.Paragraph(color, text)
}

// RolloutHistory prints a table of revisions, and then what each changed.
func RolloutHistory(s term.Screen, h *rollout.History, now time.Time) {
	s.Paragraph(term.Bold, h.Object.String())
	if len(h.Revisions) == 0 {
		s.Paragraph(term.Plain, "No rollout history found.")
		return
	}
	table := term.Table{Header: []string{"REVISION", "NAME", "AGE", "CHANGE-CAUSE"}, Wrap: true}
	for _, r := range h.Revisions {
		table.Add(strconv.FormatInt(r.Number, 10), r.Object.Name, age(r.Created, now), cmp.Or(r.ChangeCause, "<none>"))
	}
	table.Print(s)
	for _, r := range h.Revisions {
		printRevisionChanges(s, r)
	}
}

// RolloutRevision prints one revision, given the description of its template.
func RolloutRevision(s term.Screen, h *rollout.History, r rollout.Revision, template string) {
	s.Paragraph(term.Bold, fmt.Sprintf("%s, revision %d", h.Object, r.Number))
	if r.ChangeCause != "" {
		s.Paragraph(term.Plain, "Change cause: "+r.ChangeCause)
	}
	fmt.Fprint(s, term.SafeLines(template))
	printRevisionChanges(s, r)
}

func printRevisionChanges(s term.Screen, r rollout.Revision) {
	if r.Previous == 0 {
		return
	}
	fmt.Fprintln(s)
	s.Paragraph(term.Bold, fmt.Sprintf("From revision %d to %d:", r.Previous, r.Number))
	if len(r.Changes) == 0 {
		s.Indented("  ", term.Dim, "no field differs")
	}
	printFieldChanges(s, r.Changes)
}

// Rollback prints what would change, and the commands that do it.
func Rollback(s term.Screen, plan *rollout.Rollback) {
	if len(plan.Changes) == 0 {
		s.Paragraph(term.Plain, fmt.Sprintf("%s already has the template of revision %d: nothing would change.", plan.Object, plan.ToRevision))
		return
	}
	s.Paragraph(term.Bold, fmt.Sprintf("Rolling %s back to revision %d would change:", plan.Object, plan.ToRevision))
	printFieldChanges(s, plan.Changes)
	if len(plan.Annotations) > 0 {
		s.Paragraph(term.Bold, "and among its own annotations:")
		printFieldChanges(s, plan.Annotations)
	}
	fmt.Fprintln(s)
	if plan.Paused {
		s.Paragraph(term.Yellow, "It is paused, and resuming it first starts to roll out its present template.")
	}
	s.Paragraph(term.Plain, "To do so, run this against the cluster:")
	for _, command := range plan.Commands {
		fmt.Fprintln(s, "  "+term.Safe(term.Command(command...)))
	}
}

func printFieldChanges(s term.Screen, changes []fields.Change) {
	printChangeLines(s, "  ", changeLines(diff.Change{Fields: changes}, true))
}
