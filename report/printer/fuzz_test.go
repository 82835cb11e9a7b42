package printer

import (
	"strings"
	"testing"

	"cmt/analyze/listing"
	"cmt/fixtures/build"
	"cmt/report/term"
)

func FuzzCustomColumns(f *testing.F) {
	r := build.FromYAML(f, `{"apiVersion":"v1","kind":"Pod","metadata":{"name":"a\u001b[0m"},"spec":{"containers":[{"name":"c"}]}}`)
	found, err := listing.Find(f.Context(), r, []string{"pods"}, listing.Query{})
	if err != nil {
		f.Fatal(err)
	}
	f.Add(`NAME:.metadata.name,ALL:{..name},C:spec.containers[?(@.name=="a,b")]`)
	f.Fuzz(func(t *testing.T, text string) {
		format, err := ParseFormat("custom-columns=" + text)
		if err != nil {
			return
		}
		var out strings.Builder
		if Print(t.Context(), term.Screen{Writer: &out}, found.List, Options{Format: format}) == nil && strings.Contains(out.String(), "\x1b") {
			t.Errorf("printed %q", out.String())
		}
	})
}
