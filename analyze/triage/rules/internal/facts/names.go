package facts

import (
	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/analyze/triage"
	"cmt/snapshot"
	"cmt/snapshot/spelling"
)

// NamesAround returns the names of an absent object's neighbours: all if they are few, or else those most like its own.
func NamesAround(p *triage.Pass, absent snapshot.Ref) []string {
	return namesIn(p, listKey{absent.GroupKind(), absent.Namespace}).Around(absent.Name)
}

type listKey struct {
	kind      schema.GroupKind
	namespace string
}

var namesIn = triage.SharedBy(func(p *triage.Pass, list listKey) spelling.Index {
	return spelling.NewIndex(Names(p.ListIn(list.kind, list.namespace).Items))
})
