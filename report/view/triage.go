package view

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"cmt/analyze/resources"
	"cmt/analyze/triage"
	"cmt/report/summary"
	"cmt/report/term"
	"cmt/snapshot"
)

var severityColors = map[triage.Severity]term.Color{triage.Critical: term.Red, triage.Warning: term.Yellow, triage.Info: term.Dim}

// Triage prints what a snapshot is, how its nodes and pods are doing, and what is wrong.
func Triage(s term.Screen, m *snapshot.Manifest, r *triage.Report) {
	s.Paragraph(term.Bold, summary.Headline(m))
	s.Paragraph(term.Plain, fmt.Sprintf("Nodes: %s of %s ready.", term.Number(r.Nodes.Ready), term.Number(r.Nodes.Total)))
	s.Paragraph(term.Plain, "Pods:  "+podHealth(r.Pods)+".")
	fmt.Fprintln(s)
	sums := &resources.Report{Total: r.Resources, LowerBound: r.LowerBound}
	names := slices.DeleteFunc(r.Resources.Names(), func(name corev1.ResourceName) bool {
		return name != corev1.ResourceCPU && name != corev1.ResourceMemory && new(requests(r.Resources, name)).IsZero()
	})
	figures{screen: s, report: sums}.totals(names).Print(s)
	fmt.Fprintln(s)

	s.Paragraph(term.Bold, verdictOf(r))
	table := term.Table{Wrap: true}
	for _, f := range r.Findings {
		table.AddCells(term.Cell{Text: string(f.Severity), Color: severityColors[f.Severity]},
			term.Cell{Text: f.Subject.Namespace}, term.Cell{Text: typeAndName(f.Subject)}, term.Cell{Text: f.Message})
	}
	table.Print(s)
	for _, gap := range summary.Gaps(m.Coverage, snapshot.Listing.Missed) {
		s.Paragraph(term.Yellow, "Not captured, "+gap.String())
	}
	for _, skipped := range r.Skipped {
		s.Paragraph(term.Dim, fmt.Sprintf("Skipped %s: %s", skipped.Rule, skipped.Reason))
	}
}

func podHealth(p triage.PodCounts) string {
	text := fmt.Sprintf("%s in all, %s ready, %s completed, %s failing",
		term.Number(p.Total), term.Number(p.Ready), term.Number(p.Completed), term.Number(p.Failing))
	statuses := slices.SortedFunc(maps.Keys(p.FailingAs), func(a, b string) int {
		return cmp.Or(p.FailingAs[b]-p.FailingAs[a], cmp.Compare(a, b))
	})
	for i, status := range statuses {
		statuses[i] = term.Number(p.FailingAs[status]) + " " + status
	}
	if len(statuses) > 0 {
		text += " (" + strings.Join(statuses, ", ") + ")"
	}
	return text
}

func verdictOf(r *triage.Report) string {
	switch {
	case len(r.Findings) > 0:
		return term.Count(len(r.Findings), "problem") + ":"
	case len(r.Skipped) > 0 || r.LowerBound || len(r.Snapshot.Missed) > 0:
		return "No problems in what was captured; the rest is unknown."
	}
	return "No problems found."
}
