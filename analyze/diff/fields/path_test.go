package fields

import (
	"strings"
	"testing"
)

func TestGlob(t *testing.T) {
	for _, test := range []struct {
		pattern, text string
		want          bool
	}{
		{"", "", true},
		{"a", "ab", false},
		{"*", "", true},
		{"a*a", "a", false},
		{"a*a", "aa", true},
		{"*ab", "abab", true},
		{"*b*a*", "ab", false},
		{"a**/*c", "a.b/c", true},
		{"b*", "ab", false},
		{strings.Repeat("*a", 40) + "*b", strings.Repeat("a", 80), false}, // endless for one that backtracks
	} {
		if got := glob(test.pattern, test.text); got != test.want {
			t.Errorf("glob(%q, %q) = %t", test.pattern, test.text, got)
		}
	}
}
