// Package view prints the results of analyzers for people: as text for a terminal
// or a pipe, and as Markdown. It has a file for each question, and decides only
// how to say things.
//
// A result's JSON is its own type, which [term.JSON] prints. The exceptions here
// are rules and SQL rows. A failed write is left for the writer to report.
package view

import (
	"strings"

	"cmt/report/term"
	"cmt/snapshot"
	"cmt/snapshot/catalog"
	"cmt/snapshot/words"
)

// printTotals prints a line such as "7 checks: 6 pass, 1 fail.".
func printTotals[T ~string](s term.Screen, noun string, count func(T) int, outcomes ...T) {
	var total int
	var parts []string
	for _, outcome := range outcomes {
		if n := count(outcome); n > 0 {
			total, parts = total+n, append(parts, words.Number(n)+" "+string(outcome))
		}
	}
	s.Paragraph(term.Bold, words.Count(total, noun)+": "+strings.Join(parts, ", ")+".")
}

// typeAndName gives "deployment/web".
func typeAndName(r snapshot.Ref) string { return strings.ToLower(r.Kind) + "/" + r.Name }

// ShortName gives "deploy/web", as a kubectl user would type it.
func ShortName(r snapshot.Ref) string {
	t, _ := catalog.Builtin().ByKind(r.GroupKind())
	if len(t.ShortNames) == 0 || len(t.Singular) <= len("service") && r.GroupKind() != snapshot.ServiceKind {
		return typeAndName(r)
	}
	return t.ShortNames[0] + "/" + r.Name
}

// qualifiedName adds the namespace to an object that is not at home.
func qualifiedName(r snapshot.Ref, home string) string {
	if r.Namespace == "" || r.Namespace == home {
		return ShortName(r)
	}
	return ShortName(r) + " (" + r.Namespace + ")"
}

// arguments name an object on a command line. A custom resource needs its
// group, or Longhorn's Node would be taken for the cluster's.
func arguments(r snapshot.Ref) []string {
	args := []string{ShortName(r)}
	if _, builtin := catalog.Builtin().ByKind(r.GroupKind()); !builtin {
		args[0] = strings.ToLower(r.GroupKind().String()) + "/" + r.Name
	}
	if r.Namespace != "" {
		args = append(args, "-n", r.Namespace)
	}
	return args
}
