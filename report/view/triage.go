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
	"cmt/snapshot/words"
)

var severityColors = map[triage.Severity]term.Color{triage.Critical: term.Red, triage.Warning: term.Yellow, triage.Info: term.Dim}

// TriageStyle says how much of a report to show.
type TriageStyle struct {
	// WhyCommand begins the command that is suggested, as in "cmt why 'my.db'".
	WhyCommand string
	// Details adds each finding's evidence and fix, which a few get anyway.
	Details bool
	// All shows info findings, and every one of a long run of the same rule.
	All bool
}

const (
	fewFindings = 3
	// fewLists are named of those that rules lacked.
	fewLists = 3
	// mostAlike findings of one rule are shown, so that a hundred dead nodes
	// don't push all else off the screen.
	mostAlike = 10
)

// Triage prints what a snapshot is, and one line per cause.
func Triage(s term.Screen, m *snapshot.Manifest, r *triage.Report, style TriageStyle) {
	s.Paragraph(term.Bold, summary.Headline(m))
	for _, line := range vitals(r) {
		s.Paragraph(term.Plain, line)
	}
	fmt.Fprintln(s)
	s.Paragraph(term.Bold, Verdict(r))

	shown, leftOut := visible(r.Findings, style.All)
	details := style.Details || len(shown) <= fewFindings
	for _, group := range bySeverity(shown) {
		fmt.Fprintln(s)
		s.Paragraph(severityColors[group[0].Severity], strings.ToUpper(string(group[0].Severity)))
		if details {
			printDetailed(s, group)
		} else {
			printBrief(s, group)
		}
	}

	footer := slices.Concat(leftOut, caveats(m, r, style.Details))
	if !details {
		footer = append(footer, "Evidence, ids and next steps: -v, or ask why of an object or an id:")
	}
	if len(footer) > 0 {
		fmt.Fprintln(s)
	}
	for _, line := range footer {
		s.Footnote(line)
	}
	if !details { // Wrapped, it could not be pasted.
		fmt.Fprintln(s, "  "+term.Safe(style.WhyCommand+" "+term.Command(arguments(faceOf(shown[0]).Object)...)))
	}
}

// vitals sums up nodes, pods and requests, as far as the snapshot has any.
func vitals(r *triage.Report) (lines []string) {
	if r.Nodes.Total > 0 {
		lines = append(lines, fmt.Sprintf("Nodes: %s of %s ready", words.Number(r.Nodes.Ready), words.Number(r.Nodes.Total)))
	}
	if r.Pods.Total > 0 {
		lines = append(lines, "Pods: "+podHealth(r.Pods))
	}
	var requested []string
	for _, name := range r.Resources.Names() {
		part, whole := r.Resources.Requests[name], r.Resources.Allocatable[name]
		switch {
		case part.IsZero() && (whole.IsZero() || name != corev1.ResourceCPU && name != corev1.ResourceMemory):
		case whole.IsZero():
			requested = append(requested, fmt.Sprintf("%s %s", name, words.Quantity(name, part)))
		default:
			requested = append(requested, fmt.Sprintf("%s %s of %s (%d%%)", name, words.Quantity(name, part), words.Quantity(name, whole), resources.Percent(part, whole)))
		}
	}
	if label := "Requested: "; len(requested) > 0 {
		if r.LowerBound {
			label = "Requested, at least: "
		}
		lines = append(lines, label+strings.Join(requested, ", "))
	}
	return lines
}

func podHealth(p triage.PodCounts) string {
	const mostNamed = 3
	if p.Known() == 0 {
		return words.Number(p.Unknown) + " known by name only"
	}
	text := fmt.Sprintf("%s of %s ready", words.Number(p.Ready), words.Number(p.Known()))
	if p.Completed > 0 && p.Ready+p.Completed == p.Known() {
		text = words.Number(p.Ready) + " ready" // "29 of 41" would sound like trouble.
	}
	if p.Completed > 0 {
		text += ", " + words.Number(p.Completed) + " completed"
	}
	statuses := slices.SortedFunc(maps.Keys(p.FailingAs), func(a, b string) int {
		return cmp.Or(p.FailingAs[b]-p.FailingAs[a], cmp.Compare(a, b))
	})
	for i, status := range statuses {
		statuses[i] = words.Number(p.FailingAs[status]) + " " + status
	}
	if p.Failing > 0 {
		if len(statuses) > mostNamed {
			statuses = append(statuses[:mostNamed], "...")
		}
		text += fmt.Sprintf(", %s failing (%s)", words.Number(p.Failing), strings.Join(statuses, ", "))
	}
	if p.Unknown > 0 {
		text += fmt.Sprintf(" (and %s known by name only)", words.Number(p.Unknown))
	}
	return text
}

// Verdict sums up a report in one sentence.
func Verdict(r *triage.Report) string {
	counts := map[triage.Severity]int{}
	for _, f := range r.Findings {
		counts[f.Severity]++
	}
	critical, warnings := counts[triage.Critical], counts[triage.Warning]
	switch {
	case r.NewSince != nil:
		return fmt.Sprintf("%s since %s; %s not shown.", words.Count(critical+warnings, "new problem"), r.NewSince.Source, words.Count(r.NewSince.Known, "older finding"))
	case critical+warnings > 0:
		return fmt.Sprintf("%s: %s critical, %s.", words.Count(critical+warnings, "problem"), words.Number(critical), words.Count(warnings, "warning"))
	case len(r.Only) > 0:
		return "No problem is found by " + strings.Join(r.Only, ", ") + "; no other rule was run."
	case len(r.Undecided) > 0:
		return fmt.Sprintf("No problem is certain, but %s may be stuck.", words.Count(len(r.Undecided), "object"))
	case r.Pods.Failing > 0:
		return whyNoAlarm(r)
	case r.Scope == triage.UnknownScope:
		return "No problem shows in what was captured; the rest is unknown."
	case r.Scope == triage.PartScope:
		return "No problems found in the namespaces that were captured."
	}
	return "No problems found."
}

// whyNoAlarm accounts for failing pods in a report with no serious finding.
func whyNoAlarm(r *triage.Report) string {
	failing := words.Count(r.Pods.Failing, "failing pod")
	switch {
	case r.Pods.Starting == r.Pods.Failing:
		return fmt.Sprintf("Too early to tell: %s may still start.", failing)
	case len(r.Ignored) > 0:
		return fmt.Sprintf("Nothing needs action but what is ignored, with %s.", failing)
	}
	return fmt.Sprintf("Nothing needs action now, despite %s; --all has the notes.", failing)
}

// visible returns the findings to show, and lines that account for the rest.
func visible(findings []triage.Finding, all bool) (shown []triage.Finding, leftOut []string) {
	seen, hidden, notes := map[string]int{}, map[string]int{}, 0
	for _, f := range findings {
		switch seen[f.Rule]++; {
		case !all && f.Severity == triage.Info:
			notes++
		case !all && seen[f.Rule] > mostAlike:
			hidden[f.Rule]++
		default:
			shown = append(shown, f)
		}
	}
	var parts []string
	for _, rule := range slices.Sorted(maps.Keys(hidden)) {
		parts = append(parts, fmt.Sprintf("%s more of %s", words.Number(hidden[rule]), rule))
	}
	if notes > 0 {
		parts = append(parts, words.Count(notes, "note"))
	}
	if len(parts) > 0 {
		leftOut = []string{"Not shown: " + strings.Join(parts, ", ") + " (--all)."}
	}
	return shown, leftOut
}

func bySeverity(findings []triage.Finding) (groups [][]triage.Finding) {
	for i, f := range findings {
		if i == 0 || f.Severity != findings[i-1].Severity {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], f)
	}
	return groups
}

// caveats say what the report has not looked at.
func caveats(m *snapshot.Manifest, r *triage.Report, whole bool) (lines []string) {
	if len(r.Ignored) > 0 {
		lines = append(lines, "Ignored: "+words.Count(len(r.Ignored), "finding")+".")
	}
	if len(r.Undecided) > 0 {
		var names []string
		for _, object := range r.Undecided {
			names = append(names, typeAndName(object))
		}
		const mostNamed = 5
		some := words.Some(names, mostNamed)
		lines = append(lines, "Under way, and the source has no clock to say since when: "+some+".")
	}
	for _, gap := range m.Coverage.Gaps(snapshot.Listing.Missed) {
		lines = append(lines, "Not captured, "+gap.String()+".")
	}
	switch {
	case whole:
		return append(lines, skippedRules(r.Skipped, len(r.Skipped))...)
	case len(r.Skipped) > 0 && r.Scope != triage.UnknownScope: // Hardly any collector takes every kind.
		return append(lines, "Skipped "+words.Count(len(r.Skipped), "rule")+" whose data was not collected (-v).")
	}
	return append(lines, skippedRules(r.Skipped, fewLists)...)
}

// Lacking names, once each, the lists for want of which rules were skipped.
func Lacking(skipped []triage.Skipped) (lists []string) {
	for _, rule := range skipped {
		if rule.Field == "" && !slices.Contains(lists, rule.Lacks) {
			lists = append(lists, rule.Lacks)
		}
	}
	return lists
}

func skippedRules(skipped []triage.Skipped, mostNamed int) (lines []string) {
	var unshown []string
	for _, rule := range skipped {
		if rule.Field != "" {
			unshown = append(unshown, rule.Rule)
		}
	}
	if count := len(skipped) - len(unshown); count > 0 {
		lines = append(lines, fmt.Sprintf("Skipped %s, for lack of complete lists of %s.",
			words.Count(count, "rule"), words.Some(Lacking(skipped), mostNamed)))
	}
	if len(unshown) > 0 {
		lines = append(lines, "Skipped where the text shows too little: "+words.Some(unshown, mostNamed)+".")
	}
	return lines
}
