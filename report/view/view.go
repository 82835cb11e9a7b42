// Package view prints the results of analyzers for people: as text for a terminal
// or a pipe, and as Markdown. It has a file for each question, and decides only
// how to say things.
//
// A result's JSON is its own type, which [term.JSON] prints. The exceptions here
// are logs, rules and SQL rows. A failed write is left for the writer to report.
package view

import (
	"strings"

	"cmt/report/term"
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

// brief puts a controller's message on one line, and cuts off a very long one.
func brief(message string) string {
	const longest = 400
	letters := []rune(strings.Join(strings.Fields(message), " "))
	if len(letters) > longest {
		return string(letters[:longest]) + "..."
	}
	return string(letters)
}
