package graph_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"cmt/analyze/graph"
	"cmt/fixtures/build"
)

// TestReferences takes the "# want" lines of each file for all of its edges.
func TestReferences(t *testing.T) {
	files, err := filepath.Glob("testdata/references/*.yaml")
	if err != nil || len(files) == 0 {
		t.Fatalf("no files: %v", err)
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			text, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			var want []string
			for line := range strings.Lines(string(text)) {
				if edge, found := strings.CutPrefix(strings.TrimSpace(line), "# want "); found {
					want = append(want, edge)
				}
			}
			wantEdges(t, mustBuild(t, build.FromPath(t, file), graph.Options{}), want...)
		})
	}
}
