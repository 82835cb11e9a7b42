package view

import (
	"fmt"
	"slices"
	"strings"

	"cmt/analyze/ask"
	"cmt/report/term"
	"cmt/snapshot"
	"cmt/snapshot/words"
)

// Files prints the text of the file that was named, or else what became of each.
func Files(s term.Screen, list ask.FileList) {
	if list.Content != nil {
		fmt.Fprint(s, term.SafeLines(*list.Content))
		return
	}
	table := term.Table{Header: []string{"USE", "SIZE", "PATH", "DETAIL"}, Right: []int{1}}
	// What was not read comes last, where it stays on the screen: other commands send the user here for it.
	isUnread := func(f ask.File) bool { return f.Use == snapshot.NotRead }
	read := slices.DeleteFunc(slices.Clone(list.Files), isUnread)
	unread := slices.DeleteFunc(slices.Clone(list.Files), func(f ask.File) bool { return !isUnread(f) })
	for _, f := range append(read, unread...) {
		use := term.Cell{Text: string(f.Use)}
		if isUnread(f) {
			use.Color = term.Yellow
		}
		size := term.Cell{Text: words.Bytes(float64(f.Bytes))}
		table.AddCells(use, size, term.Cell{Text: f.Path}, term.Cell{Text: fileDetail(f), Color: term.Dim})
	}
	if table.Len() > 0 {
		table.Print(s)
	}
}

func fileDetail(f ask.File) string {
	switch {
	case f.Use == snapshot.UsedForObjects:
		return words.Count(f.Objects, "object")
	case f.Node != "":
		return "node " + f.Node
	case f.Pod == "":
		return f.Reason
	}
	detail := strings.TrimSuffix(f.Namespace+"/"+f.Pod+"/"+f.Container, "/"+snapshot.UnknownContainer)
	if f.Previous {
		detail += ", previous"
	}
	return detail
}
