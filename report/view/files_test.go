package view

import (
	"strings"
	"testing"

	"cmt/analyze/ask"
	"cmt/report/term"
	"cmt/snapshot"
)

func TestFilesElideALongFolderOnlyOnATerminal(t *testing.T) {
	folder := "must-gather/quay-io-sha256-" + strings.Repeat("0", 40) + "/"
	list := ask.FileList{Files: []ask.File{
		{SourceFile: snapshot.SourceFile{Path: "timestamp", Use: snapshot.NotRead}},
		{SourceFile: snapshot.SourceFile{Path: folder + "nodes.yaml", Use: snapshot.UsedForObjects, Objects: 3}},
		{
			SourceFile: snapshot.SourceFile{Path: folder + "pods/web-0/app/current.log", Use: snapshot.UsedAsLog},
			Namespace:  "shop", Pod: "web-0", Container: "app",
		},
	}}
	var narrow, pipe strings.Builder
	Files(term.Screen{Writer: &narrow, Width: 80}, list)
	want := "…/ is " + folder + `
USE        SIZE   PATH                           DETAIL
objects       0   …/nodes.yaml                   3 objects
log           0   …/pods/web-0/app/current.log
not-read      0   timestamp
`
	if narrow.String() != want {
		t.Errorf("got\n%swant\n%s", &narrow, want)
	}
	Files(term.Screen{Writer: &pipe}, list)
	if !strings.Contains(pipe.String(), folder+"pods/web-0/app/current.log   shop/web-0/app\n") {
		t.Errorf("a pipe got\n%s", &pipe)
	}
}
