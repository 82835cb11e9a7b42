package fields

import "testing"

func FuzzPattern(f *testing.F) {
	for _, seed := range []string{"spec.containers[name=*].image", `metadata.annotations['a.b/*']`, "*.status"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if pattern, err := ParsePattern(text); err == nil {
			path := PathOf("metadata", "annotations", "a.b/c")
			if pattern.Matches(path[:2]) && !pattern.Matches(path) {
				t.Error("it matches a field, but not what lies below it")
			}
		}
	})
}
