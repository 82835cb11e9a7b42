package listing

import (
	"testing"

	"cmt/fixtures/build"
)

func FuzzFieldSelector(f *testing.F) {
	r := build.FromYAML(f, `{"apiVersion":"v1","kind":"Pod","metadata":{"name":"a"},"spec":{"nodeName":"w","containers":[{"name":"c"}]}}`)
	for _, seed := range []string{`spec.nodeName=w,status.phase!=Running`, `spec.containers[*].name==c`, `metadata.labels['a,b']=x\,y`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		selector, err := ParseFieldSelector(text)
		if err != nil {
			return
		}
		// A path that no pod has is an error too.
		if found, err := Find(t.Context(), r, []string{"pods"}, Query{Fields: selector}); err == nil && len(found.Items) > 1 {
			t.Errorf("found %d of one pod", len(found.Items))
		}
	})
}
