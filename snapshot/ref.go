package snapshot

import (
	"cmp"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
)

// A Ref names an object. Its identity is the group, kind, namespace and name;
// the version is no part of it.
type Ref struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Namespace  string `json:"namespace,omitempty"`
	Name       string `json:"name"`
}

// GroupKind returns the [Canonical] kind of the object.
func (r Ref) GroupKind() schema.GroupKind {
	group, _, found := strings.Cut(r.APIVersion, "/")
	if !found {
		group = ""
	}
	return Canonical(schema.GroupKind{Group: group, Kind: r.Kind})
}

// String gives "Pod shop/web-1", or "Node worker-1" outside any namespace.
func (r Ref) String() string {
	if r.Namespace == "" {
		return r.Kind + " " + r.Name
	}
	return r.Kind + " " + r.Namespace + "/" + r.Name
}

// CompareRefs orders objects of one kind as the API server lists them: by the
// bytes of "namespace/name", which puts "shop-eu/a" before "shop/a".
func CompareRefs(a, b Ref) int {
	if a.Namespace == b.Namespace {
		return cmp.Compare(a.Name, b.Name)
	}
	shared := min(len(a.Namespace), len(b.Namespace))
	if order := cmp.Compare(a.Namespace[:shared], b.Namespace[:shared]); order != 0 {
		return order
	}
	return cmp.Compare(a.Namespace[shared:]+"/", b.Namespace[shared:]+"/")
}
