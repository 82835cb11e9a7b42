package reach

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"

	"cmt/fixtures/build"
	"cmt/snapshot"
)

func TestIndexAnswersAsTheSnapshotDoes(t *testing.T) {
	var text strings.Builder
	for i := range 30 {
		fmt.Fprintf(&text, "---\n{apiVersion: v1, kind: Pod, metadata: {name: p%d, namespace: n%d, labels: {app: a%d},"+
			" ownerReferences: [{uid: u%[3]d}, {uid: u%d}]}}\n", i, i%2, i%5, i%3)
	}
	plain := build.FromYAML(t, text.String())
	indexing := &indexingReader{Reader: plain}
	for i := range 40 {
		q := snapshot.Query{Kind: snapshot.PodKind, Namespaces: []string{"n1"}}
		if i%2 == 0 {
			q.Labels = labels.SelectorFromSet(labels.Set{"app": fmt.Sprint("a", i%5)})
		} else {
			q.Owners = []types.UID{"u1", types.UID(fmt.Sprint("u", i%5))}
		}
		want, _ := plain.Pods(t.Context(), q, nil)
		if got, err := indexing.Pods(t.Context(), q, nil); len(want) == 0 || !reflect.DeepEqual(got, want) {
			t.Fatalf("pods of %v: got %v, %v, want %v", q, got, err, want)
		}
		entries, _ := plain.List(t.Context(), q)
		if got, err := indexing.List(t.Context(), q); !reflect.DeepEqual(got, entries) {
			t.Fatalf("entries of %v: got %v, %v, want %v", q, got, err, entries)
		}
	}
}
