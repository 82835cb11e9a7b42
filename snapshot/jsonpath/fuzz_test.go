package jsonpath

import (
	"errors"
	"testing"
)

func FuzzPath(f *testing.F) {
	const doc = `{"a":{"b.c":[1,{"d":null},"x",[]]},"items":[{"n":1.5,"type":"Ready"},{"n":1e400}]}`
	for _, seed := range []string{`a['b.c'][-1:0:2]`, `{.items[?(@.n>=1 || @.type=~/r/i)].n}`, `$..*`, `a.b\.c[0,1]`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		path, err := Parse(text)
		if _, pointed := errors.AsType[*SyntaxError](err); pointed {
			return
		} else if err != nil {
			t.Fatalf("the error points nowhere: %v", err)
		}
		again, err := Parse(path.String())
		if err != nil {
			t.Fatalf("%q is shown as %q: %v", text, path, err)
		}
		if got, want := Text(again.Find([]byte(doc))), Text(path.Find([]byte(doc))); got != want {
			t.Errorf("%q finds %s, but %q finds %s", text, want, path, got)
		}
	})
}
