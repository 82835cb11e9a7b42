package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"cmt/analyze/triage"
	"cmt/report/term"
	"cmt/snapshot"
	"cmt/snapshot/words"
)

// isPart reports whether users think of an object as part of its workload.
func isPart(r snapshot.Ref, ofDeployment bool) bool {
	switch r.GroupKind() {
	case snapshot.PodKind:
		return true
	case snapshot.ReplicaSetKind:
		return ofDeployment
	}
	return false
}

func isWorkload(r snapshot.Ref) bool {
	return slices.Contains([]string{"Deployment", "StatefulSet", "DaemonSet", "ReplicationController", "Job", "CronJob"}, r.Kind)
}

// faceOf returns the object by which a user knows a finding: the one workload
// that it has broken, or else its subject.
func faceOf(f triage.Finding) triage.Step {
	face := triage.Step{Object: f.Subject}
	var workloads []triage.Step
	for _, step := range f.Chain {
		if step.Object == f.Subject {
			face = step
		} else if isWorkload(step.Object) && step.State != "" {
			workloads = append(workloads, step)
		}
	}
	if len(workloads) == 1 && !isWorkload(f.Subject) && f.Subject.GroupKind() != snapshot.NodeKind {
		return workloads[0]
	}
	return face
}

// ratio keeps a state that is a count of replicas, which fits in a column.
func ratio(state string) string {
	if strings.Trim(state, "0123456789") != "/" {
		return ""
	}
	return state
}

// impact lists the rest of what a finding breaks, the worst first.
func impact(f triage.Finding) []string {
	face := faceOf(f).Object
	ofDeployment := slices.ContainsFunc(f.Chain, func(s triage.Step) bool {
		return s.Object.GroupKind() == snapshot.DeploymentKind
	})
	steps := slices.DeleteFunc(slices.Clone(f.Chain), func(s triage.Step) bool {
		return s.Object == face || s.Object == f.Subject || isPart(s.Object, ofDeployment)
	})
	rank := func(s triage.Step) int {
		return slices.Index([]bool{isWorkload(s.Object) && s.Severity == triage.Critical, true}, true)
	}
	slices.SortStableFunc(steps, func(a, b triage.Step) int { return rank(a) - rank(b) })
	names := make([]string, len(steps))
	for i, step := range steps {
		names[i] = strings.TrimSpace(qualifiedName(step.Object, face.Namespace) + " " + ratio(step.State))
	}
	return names
}

func headline(f triage.Finding) string {
	text := brief(f.Message)
	if names := impact(f); len(names) > 0 {
		text += " -> " + words.Some(names, 3)
	}
	if text += onsetNote(f); f.Link != "" {
		text += "; see " + f.Link
	}
	return text
}

// printBrief gives each finding a row. On a terminal it has enough of the id for "cmt why".
func printBrief(s term.Screen, findings []triage.Finding) {
	const shortID = 6
	table := term.Table{Wrap: true, Loose: true}
	for _, f := range findings {
		face := faceOf(f)
		row := []term.Cell{
			{Text: cmp.Or(face.Object.Namespace, "-")},
			{Text: ShortName(face.Object), Color: term.Bold},
			{Text: ratio(face.State), Color: severityColors[f.Severity]},
			{Text: headline(f)},
		}
		if s.Width > 0 {
			row = slices.Insert(row, 0, term.Cell{Text: fmt.Sprintf("%.*s", shortID, f.ID), Color: term.Dim})
		}
		table.AddCells(row...)
	}
	table.Print(s)
}

func printTitle(s term.Screen, f triage.Finding) {
	face := faceOf(f)
	title := s.Paint(term.Bold, term.Safe(ShortName(face.Object)))
	if face.Object.Namespace != "" {
		title = term.Safe(face.Object.Namespace) + "  " + title
	}
	fmt.Fprintln(s, strings.TrimSpace(title+"  "+s.Paint(severityColors[f.Severity], ratio(face.State))))
}

func printDetailed(s term.Screen, findings []triage.Finding) {
	for i, f := range findings {
		if i > 0 {
			fmt.Fprintln(s)
		}
		printTitle(s, f)
		s.Indented("  ", term.Plain, quoted(f.Message))
		printParticulars(s, f, nil, affected(f))
	}
}

// affected names all that a finding breaks, counting the pods.
func affected(f triage.Finding) []string {
	names, pods := impact(f), 0
	for _, r := range f.Affected {
		if r.GroupKind() == snapshot.PodKind {
			pods++
		}
	}
	text := words.Some(names, 8)
	if pods > 0 {
		text = strings.TrimSuffix(words.Count(pods, "pod")+", "+text, ", ")
	}
	if text == "" {
		return nil
	}
	return []string{text}
}

// present returns a text as its only line, or if it is empty, none.
func present(text string) []string {
	if text == "" {
		return nil
	}
	return []string{text}
}

func printParticulars(s term.Screen, f triage.Finding, chain, affects []string) {
	table := term.Table{Wrap: true}
	add := func(label string, c term.Color, lines ...string) {
		for _, line := range lines {
			table.AddCells(term.Cell{Text: "  " + label, Color: term.Dim}, term.Cell{Text: line, Color: c})
			label = ""
		}
	}
	add("Chain", term.Plain, quotedUnder(f.Message, chain)...)
	add("Affects", term.Plain, affects...)
	add("Since", term.Plain, sinceLines(f)...)
	add("Changed", term.Yellow, suspectLines(f)...)
	add("Evidence", term.Plain, quotedUnder(f.Message, f.Evidence)...)
	add("Fix", term.Green, present(f.Fix)...)
	add("Link", term.Plain, present(f.Link)...)
	add("Rule", term.Dim, f.Rule+", id "+f.ID)
	table.Print(s)
}

// A Gist is a finding as every format introduces it.
type Gist struct {
	// Face is the object by which a user knows the finding, and Name is that
	// object as in "deploy/web".
	Face snapshot.Ref
	Name string
	// Replicas is "0/2" for a workload.
	Replicas string
	// Impact names what else is broken, the worst first and without pods.
	Impact []string
}

// GistOf returns the gist of a finding.
func GistOf(f triage.Finding) Gist {
	face := faceOf(f)
	return Gist{Face: face.Object, Name: ShortName(face.Object), Replicas: ratio(face.State), Impact: impact(f)}
}
