package catalog

import (
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/snapshot"
)

// Excluded returns the types of c that are left out when only those named by
// include (all, if it is empty) and not by exclude are wanted.
func (c Catalog) Excluded(include, exclude []string) (Catalog, error) {
	// A built-in type is no misspelling just because this cluster lacks it.
	known := c.With(Builtin()...)
	included, err := known.Resolve(include...)
	if err != nil {
		return nil, err
	}
	excluded, err := known.Resolve(exclude...)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(slices.Clone(c), func(t Type) bool {
		return (len(include) == 0 || included.Has(t)) && !excluded.Has(t)
	}), nil
}

// Slice returns the part of a snapshot that is in the given namespaces and is
// not [Catalog.Excluded].
func (c Catalog) Slice(namespaces, include, exclude []string) (snapshot.Slice, error) {
	excluded, err := c.Excluded(include, exclude)
	slice := snapshot.Slice{
		Namespaces: namespaces,
		// A list of an unknown kind is taken to lose something to the slice.
		Namespaced: func(kind schema.GroupKind) bool {
			t, known := c.ByKind(kind)
			return t.Namespaced || !known && kind.Kind != ""
		},
	}
	for _, t := range excluded {
		slice.Excluded = append(slice.Excluded, t.GroupKind())
	}
	return slice, err
}

// Has reports whether c holds a type of t's kind.
func (c Catalog) Has(t Type) bool {
	_, found := c.ByKind(t.GroupKind())
	return found
}
