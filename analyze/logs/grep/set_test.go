package grep_test

import (
	"regexp/syntax"
	"slices"
	"testing"

	"cmt/analyze/logs/grep"
)

func TestASetKeepsAllThatMayMatch(t *testing.T) {
	var trees []*syntax.Regexp
	for _, expression := range []string{`(?i)connection (refused|reset)`, `relation "\w+" is gone`, `\d+`, `disk_full$`} {
		tree, err := syntax.Parse(expression, syntax.Perl)
		if err != nil {
			t.Fatal(err)
		}
		trees = append(trees, tree)
	}
	// The third has no word to go by.
	for text, want := range map[string][]int{
		"":                              {2},
		"connection closed":             {2},
		"Connection RESET":              {0, 2},
		`"relation \"a\" is gone"`:      {1, 2},
		"disk_full\nconnection refused": {0, 2, 3},
	} {
		if got := grep.NewSet(trees).Candidates(text); !slices.Equal(got, want) {
			t.Errorf("%q gives %v, want %v", text, got, want)
		}
	}
}
