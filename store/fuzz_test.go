package store

import (
	"slices"
	"testing"
	"time"

	"cmt/snapshot"
)

func FuzzSelector(f *testing.F) {
	noon := time.Date(2026, 12, 25, 12, 0, 0, 0, time.UTC)
	h := history{{Number: 2, Name: "a@b"}, {Number: 5, CapturedAt: noon}, {Number: 6, Name: "latest", CapturedAt: noon.Add(-time.Hour)}}
	for _, seed := range []string{"", "5", "-1", "-0", "-9223372036854775808", "a@b", "2026-12-25T11:30Z", "2026-12-26"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		path, selector := splitSource("fuzz_test.go@" + text)
		if path == "fuzz_test.go" && selector != text {
			t.Fatalf("the selector is %q", selector)
		}
		if n, err := h.pick(text); err == nil && !slices.ContainsFunc(h, func(m snapshot.Meta) bool { return m.Number == n }) {
			t.Errorf("picked %d, which is not there", n)
		}
	})
}
