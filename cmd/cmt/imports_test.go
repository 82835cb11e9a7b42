package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// mayImport lists, for each top-level folder, the others that it may import.
var mayImport = map[string][]string{
	"snapshot": {},
	"store":    {"snapshot"},
	"analyze":  {"snapshot"},
	"report":   {"snapshot", "analyze"},
	"fixtures": {"snapshot", "store"},
	"cmd":      {"snapshot", "store", "analyze", "report", "fixtures"},
}

// onlyIn lists the libraries that give a capability, with the folders that may have it.
var onlyIn = map[string][]string{
	"database/sql":                {"store"},
	"modernc.org/sqlite":          {"store"},
	"k8s.io/client-go/rest":       {"snapshot/capture", "report/describe", "fixtures"},
	"k8s.io/client-go/kubernetes": {"fixtures"},
	"github.com/spf13/cobra":      {"cmd"},
}

func topFolder(name string) string {
	top, _, _ := strings.Cut(name, "/")
	return top
}

// TestImportOrder holds the layers of docs/architecture.md. Tests are exempt,
// since they need the store and the fixtures.
func TestImportOrder(t *testing.T) {
	root := os.DirFS("../..")
	checked := 0
	err := fs.WalkDir(root, ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") || strings.HasPrefix(name, ".") {
			return err
		}
		source, err := fs.ReadFile(root, name)
		if err != nil {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, source, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			if !allowed(name, imported) {
				t.Errorf("%s must not import %s", name, imported)
			}
			checked++
		}
		return nil
	})
	if err != nil || checked == 0 {
		t.Fatalf("checked %d imports: %v", checked, err)
	}
}

func allowed(file, imported string) bool {
	if folders, restricted := onlyIn[imported]; restricted {
		return slices.ContainsFunc(folders, func(folder string) bool { return strings.HasPrefix(file, folder+"/") })
	}
	own, isOwn := strings.CutPrefix(imported, "cmt/")
	others, known := mayImport[topFolder(file)]
	return known && (!isOwn || topFolder(own) == topFolder(file) || slices.Contains(others, topFolder(own)))
}
