// Package apitypes works out which API type a path, a URL or a kind stands for.
package apitypes

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/snapshot"
	"cmt/snapshot/bundle/internal/layout"
	"cmt/snapshot/catalog"
	"cmt/snapshot/spelling"
)

// An Index completes the little that a path or an error says about a type.
type Index struct {
	All        catalog.Catalog
	ByKind     map[schema.GroupKind]catalog.Type
	byResource map[schema.GroupResource]catalog.Type
	// ByPlural and ByKindName ignore the group; the earliest type has the name.
	ByPlural, ByKindName map[string]catalog.Type
}

// Builtin returns the index of the types that Kubernetes has itself.
var Builtin = sync.OnceValue(func() *Index { return New(catalog.Builtin()) })

// New indexes types.
func New(types catalog.Catalog) *Index {
	x := &Index{
		All: types, ByKind: map[schema.GroupKind]catalog.Type{}, byResource: map[schema.GroupResource]catalog.Type{},
		ByPlural: map[string]catalog.Type{}, ByKindName: map[string]catalog.Type{},
	}
	for _, t := range slices.Backward(types) {
		x.ByKind[t.GroupKind()], x.ByPlural[t.Plural], x.ByKindName[t.Kind] = t, t, t
		x.byResource[schema.GroupResource{Group: t.GroupKind().Group, Resource: t.Plural}] = t
	}
	return x
}

// Resource returns the type that group serves under plural. Its Kind is empty
// if it is not known. An old group keeps its name, as the objects from it do.
func (x *Index) Resource(group, plural string) catalog.Type {
	if t, found := x.byResource[schema.GroupResource{Group: group, Resource: plural}]; found {
		return t
	}
	t := x.ByPlural[plural]
	if t.Kind != "" && snapshot.Canonical(schema.GroupKind{Group: group, Kind: t.Kind}) == t.GroupKind() {
		t.Group = group
		if group == "extensions" {
			t.Version = "v1beta1"
		}
		return t
	}
	return catalog.Type{Group: group, Plural: plural}
}

// Named is [Index.Resource] for "jobs.batch". With no group, any will do, as for kubectl.
func (x *Index) Named(name string) catalog.Type {
	plural, group, _ := strings.Cut(name, ".")
	if t, found := x.ByPlural[plural]; found && group == "" {
		return t
	}
	return x.Resource(group, plural)
}

// Meant returns the kind that an unknown one is a slip for, or "". It must be of the same
// version, since earlier ones had kinds that are gone.
func (x *Index) Meant(kind schema.GroupVersionKind) string {
	if _, known := x.ByKind[kind.GroupKind()]; known || catalog.IsCustomGroup(kind.Group) {
		return ""
	}
	var kinds []string
	for _, t := range x.All {
		switch {
		case t.Group != kind.Group || t.Version != kind.Version:
		case strings.EqualFold(t.Kind, kind.Kind):
			return t.Kind
		default:
			kinds = append(kinds, t.Kind)
		}
	}
	return spelling.Nearest(kind.Kind, kinds)
}

// Kind returns the type of objects that say they are of the given one.
func (x *Index) Kind(gvk schema.GroupVersionKind) catalog.Type {
	t, found := x.ByKind[snapshot.Canonical(gvk.GroupKind())]
	if !found && gvk.Version == "" {
		if t, found = x.ByKindName[gvk.Kind]; found {
			return t
		}
	}
	if !found {
		return catalog.Guess(gvk, true)
	}
	t.Group = gvk.Group
	return t
}

// Complete fills in a type that was taken from a path.
func (x *Index) Complete(t catalog.Type) catalog.Type {
	if t.Kind != "" {
		return t
	}
	return x.Resource(t.Group, t.Plural)
}

// At returns the type that a path gives by group, version and plural. The
// core group may be spelled "core", and the version may be empty.
func At(group, version, plural string) catalog.Type {
	if group == "core" {
		group = ""
	}
	t := Builtin().Resource(group, plural)
	t.Version = cmp.Or(version, t.Version)
	return t
}

// ParseURL reads the path of an object or a list in the Kubernetes API.
func ParseURL(url string) (t catalog.Type, namespace string) {
	p := layout.Path(strings.Split(url, "/"))
	var group string
	switch {
	case p.Under("", "api", "*", "*"):
		p = p[2:]
	case p.Under("", "apis", "*", "*", "*"):
		group, p = p[2], p[3:]
	default:
		return catalog.Type{}, ""
	}
	if p.Under("*", "namespaces", "*", "*") {
		return At(group, p[0], p[3]), p[2]
	}
	return At(group, p[0], p[1]), ""
}

// IsVersion recognises "v1" and "v2beta1".
func IsVersion(s string) bool { return len(s) > 1 && s[0] == 'v' && '1' <= s[1] && s[1] <= '9' }

// IsName reports whether s could name a namespace, a resource, a pod or a
// container. Nothing else from a bundle gets into a path or a message.
func IsName(s string) bool {
	const longest = 253
	return len(s) <= longest && strings.Trim(s, ".") != "" && !strings.ContainsFunc(s, func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && !strings.ContainsRune("-._*", r)
	})
}
