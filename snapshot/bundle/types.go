package bundle

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/snapshot"
	"cmt/snapshot/catalog"
)

// A typeIndex completes the little that a path or an error says about a type.
type typeIndex struct {
	all        catalog.Catalog
	byKind     map[schema.GroupKind]catalog.Type
	byResource map[schema.GroupResource]catalog.Type
	// byPlural and byKindName ignore the group; the earliest type has the name.
	byPlural, byKindName map[string]catalog.Type
}

var builtin = sync.OnceValue(func() *typeIndex { return indexTypes(catalog.Builtin()) })

func indexTypes(types catalog.Catalog) *typeIndex {
	x := &typeIndex{
		all: types, byKind: map[schema.GroupKind]catalog.Type{}, byResource: map[schema.GroupResource]catalog.Type{},
		byPlural: map[string]catalog.Type{}, byKindName: map[string]catalog.Type{},
	}
	for _, t := range slices.Backward(types) {
		x.byKind[t.GroupKind()], x.byPlural[t.Plural], x.byKindName[t.Kind] = t, t, t
		x.byResource[schema.GroupResource{Group: t.GroupKind().Group, Resource: t.Plural}] = t
	}
	return x
}

// typeIndex returns the types that are built in, discovered or defined, and a
// guess at each other kind that was seen.
func (f *facts) typeIndex(discovery catalog.Discovery) *typeIndex {
	var guessed []catalog.Type
	for _, k := range slices.SortedFunc(maps.Values(f.kinds), func(a, b *snapshot.KindCount) int {
		return cmp.Or(cmp.Compare(a.Group, b.Group), cmp.Compare(a.Kind, b.Kind))
	}) {
		guessed = append(guessed, catalog.Guess(k.GroupKind().WithVersion(k.Version), k.Namespaced))
	}
	return indexTypes(catalog.Builtin().With(discovery.Types()...).With(f.defined...).With(guessed...))
}

// resource returns the type that group serves under plural. Its Kind is empty
// if it is not known. An old group keeps its name, as the objects from it do.
func (x *typeIndex) resource(group, plural string) catalog.Type {
	if t, found := x.byResource[schema.GroupResource{Group: group, Resource: plural}]; found {
		return t
	}
	if t := x.byPlural[plural]; t.Kind != "" && snapshot.Canonical(schema.GroupKind{Group: group, Kind: t.Kind}) == t.GroupKind() {
		t.Group = group
		if group == "extensions" {
			t.Version = "v1beta1"
		}
		return t
	}
	return catalog.Type{Group: group, Plural: plural}
}

// named is resource for "jobs.batch". With no group, any will do, as for kubectl.
func (x *typeIndex) named(name string) catalog.Type {
	plural, group, _ := strings.Cut(name, ".")
	if t, found := x.byPlural[plural]; found && group == "" {
		return t
	}
	return x.resource(group, plural)
}

// kind returns the type of objects that say they are of the given one.
func (x *typeIndex) kind(gvk schema.GroupVersionKind) catalog.Type {
	t, found := x.byKind[snapshot.Canonical(gvk.GroupKind())]
	if !found && gvk.Version == "" {
		if t, found = x.byKindName[gvk.Kind]; found {
			return t
		}
	}
	if !found {
		return catalog.Guess(gvk, true)
	}
	t.Group = gvk.Group
	return t
}

// complete fills in a type that was taken from a path.
func (x *typeIndex) complete(t catalog.Type) catalog.Type {
	if t.Kind != "" {
		return t
	}
	return x.resource(t.Group, t.Plural)
}

// typeAt returns the type that a path gives by group, version and plural. The
// core group may be spelled "core", and the version may be empty.
func typeAt(group, version, plural string) catalog.Type {
	if group == "core" {
		group = ""
	}
	t := builtin().resource(group, plural)
	t.Version = cmp.Or(version, t.Version)
	return t
}

func typeFromURL(url string) catalog.Type {
	t, _ := parseURL(url)
	return t
}

// parseURL reads the path of an object or a list in the Kubernetes API.
func parseURL(url string) (t catalog.Type, namespace string) {
	p := parts(strings.Split(url, "/"))
	var group string
	switch {
	case p.under("", "api", "*", "*"):
		p = p[2:]
	case p.under("", "apis", "*", "*", "*"):
		group, p = p[2], p[3:]
	default:
		return catalog.Type{}, ""
	}
	if p.under("*", "namespaces", "*", "*") {
		return typeAt(group, p[0], p[3]), p[2]
	}
	return typeAt(group, p[0], p[1]), ""
}

// isVersion recognises "v1" and "v2beta1".
func isVersion(s string) bool { return len(s) > 1 && s[0] == 'v' && '1' <= s[1] && s[1] <= '9' }

// isName reports whether s could name a namespace, a resource, a pod or a
// container. Nothing else from a bundle gets into a path or a message.
func isName(s string) bool {
	const longest = 253
	return len(s) <= longest && strings.Trim(s, ".") != "" && !strings.ContainsFunc(s, func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && !strings.ContainsRune("-._*", r)
	})
}
