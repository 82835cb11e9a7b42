package view

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"cmt/report/term"
)

// printFitting prints one table of the whole, or if a terminal would break its
// lines and not those of the parts, a table of each part. Bars go where they fit.
func printFitting[T any](s term.Screen, whole T, parts []T, table func(of T, bars bool) *term.Table) {
	for _, layout := range [][]T{{whole}, parts} {
		for _, bars := range []bool{true, false} {
			if s.Width == 0 || slices.ContainsFunc(layout, func(of T) bool { return widthOf(table(of, bars)) > s.Width }) {
				continue
			}
			for i, of := range layout {
				if i > 0 {
					fmt.Fprintln(s)
				}
				table(of, bars).Print(s)
			}
			return
		}
	}
	table(whole, false).Print(s)
}

func widthOf(t *term.Table) (widest int) {
	var text strings.Builder
	t.Print(term.Screen{Writer: &text})
	for line := range strings.SplitSeq(text.String(), "\n") {
		widest = max(widest, utf8.RuneCountInString(line))
	}
	return widest
}
