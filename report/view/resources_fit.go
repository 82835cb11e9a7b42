package view

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"cmt/report/term"
)

// printFitting prints one table of the whole, or if a terminal would break its
// lines, a table of each part, split further if need be. Bars go where they fit.
func printFitting[T any](s term.Screen, whole T, parts []T, table func(of T, bars bool) *term.Table) {
	if s.Width == 0 {
		table(whole, false).Print(s)
		return
	}
	var tables []*term.Table
	tooWide := func(t *term.Table) bool { return widthOf(t) > s.Width }
	for _, layout := range [][]T{{whole}, parts} {
		for _, bars := range []bool{true, false} {
			tables = nil
			for _, of := range layout {
				tables = append(tables, table(of, bars))
			}
			if !slices.ContainsFunc(tables, tooWide) {
				printApart(s, tables)
				return
			}
		}
	}
	var split []*term.Table
	for _, t := range tables {
		split = append(split, t.Split(s.Width)...)
	}
	printApart(s, split)
}

func printApart(s term.Screen, tables []*term.Table) {
	for i, t := range tables {
		if i > 0 {
			fmt.Fprintln(s)
		}
		t.Print(s)
	}
}

func widthOf(t *term.Table) (widest int) {
	var text strings.Builder
	t.Print(term.Screen{Writer: &text})
	for line := range strings.SplitSeq(text.String(), "\n") {
		widest = max(widest, utf8.RuneCountInString(line))
	}
	return widest
}
