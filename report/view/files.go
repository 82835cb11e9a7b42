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
	if len(list.Files) == 0 {
		return
	}
	list.Files = unreadLast(list.Files)
	table := fileTable(list.Files, "", false)
	if s.Width > 0 && !table.Fits(s) {
		folder := commonFolder(list.Files)
		if folder != "" {
			s.Paragraph(term.Dim, elidedFolder+" is "+folder)
		}
		table = fileTable(list.Files, folder, true)
	}
	table.Print(s)
}

// unreadLast keeps on the screen what other commands send the user here for.
func unreadLast(files []ask.File) []ask.File {
	var read, unread []ask.File
	for _, f := range files {
		if f.Use == snapshot.NotRead {
			unread = append(unread, f)
		} else {
			read = append(read, f)
		}
	}
	return slices.Concat(read, unread)
}

const elidedFolder = "…/"

// fileTable elides a folder, if there is one. A terse table doesn't repeat whose log a path names.
func fileTable(files []ask.File, folder string, terse bool) *term.Table {
	table := &term.Table{Header: []string{"USE", "SIZE", "PATH", "DETAIL"}, Right: []int{1}}
	for _, f := range files {
		use := term.Cell{Text: string(f.Use)}
		if f.Use == snapshot.NotRead {
			use.Color = term.Yellow
		}
		path, detail := f.Path, fileDetail(f)
		if rest, found := strings.CutPrefix(path, folder); found && folder != "" {
			path = elidedFolder + rest
		}
		if terse && f.Pod != "" && strings.Contains(path, "/"+f.Pod+"/"+f.Container) {
			detail = ""
		}
		size := term.Cell{Text: words.Bytes(float64(f.Bytes))}
		table.AddCells(use, size, term.Cell{Text: path}, term.Cell{Text: detail, Color: term.Dim})
	}
	return table
}

// commonFolder returns the folder, with its slash, whose eliding saves the most, or "" if all are short.
func commonFolder(files []ask.File) (folder string) {
	const shortest = 20
	saved := map[string]int{}
	for _, f := range files {
		for end := shortest; end < len(f.Path); end++ {
			if f.Path[end] != '/' {
				continue
			}
			above := f.Path[:end+1]
			if saved[above] += len(above); saved[above] > saved[folder] {
				folder = above
			}
		}
	}
	return folder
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
