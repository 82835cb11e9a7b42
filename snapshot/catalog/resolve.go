package catalog

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/snapshot"
	"cmt/snapshot/spelling"
)

// Resolve returns the types that names stand for, each once. A name is a
// plural, singular, short name or kind, in any letter case, with or without a
// version and group; or a category such as "all"; or "*.GROUP".
func (c Catalog) Resolve(names ...string) (Catalog, error) {
	var resolved Catalog
	for _, name := range names {
		types := c.lookUp(strings.ToLower(strings.TrimSpace(name)))
		if len(types) == 0 {
			return nil, &UnknownTypeError{Name: name, Suggestion: c.nearest(strings.ToLower(name))}
		}
		resolved = resolved.With(types...)
	}
	return resolved, nil
}

// UnknownTypeError reports a name that fits no type.
type UnknownTypeError struct {
	Name       string
	Suggestion string
	// MayExist says that the cluster may have had types that the snapshot doesn't know.
	MayExist bool
}

func (e *UnknownTypeError) Error() string {
	text := fmt.Sprintf("there is no resource type %q", e.Name)
	switch {
	case e.Suggestion != "":
		return fmt.Sprintf("%s; did you mean %q?", text, e.Suggestion)
	case e.MayExist:
		return text + " in this source, which does not list all of its cluster's types"
	}
	return text
}

// NotCaptured reports whether the name is more likely a type that was left out
// than a slip: it has a group, and resembles no known one.
func (e *UnknownTypeError) NotCaptured() bool {
	return e.MayExist && e.Suggestion == "" && strings.Contains(e.Name, ".")
}

func (c Catalog) lookUp(name string) []Type {
	base, qualifier, _ := strings.Cut(name, ".")
	if base == "*" {
		return slices.DeleteFunc(slices.Clone(c), func(t Type) bool { return t.Group != qualifier })
	}
	// Full names come before short ones, and a whole group before its prefix.
	for _, named := range []func(Type, string) bool{Type.hasName, Type.hasShortName} {
		for _, within := range []func(Type, string) bool{Type.inGroup, Type.inGroupWithPrefix} {
			for _, t := range c {
				if named(t, base) && (qualifier == "" || within(t, qualifier)) {
					return []Type{t}
				}
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(c), func(t Type) bool { return !slices.Contains(t.Categories, name) })
}

func (t Type) hasName(name string) bool {
	return name == t.Plural || name == t.Singular || strings.EqualFold(name, t.Kind)
}

func (t Type) hasShortName(name string) bool { return slices.Contains(t.ShortNames, name) }

// inGroup takes "apps", "v1.apps" and, for the core group, "v1" or "v1.". Any
// version will do, since a snapshot holds each object in just one.
func (t Type) inGroup(qualifier string) bool {
	groups := []string{qualifier}
	if version, group, _ := strings.Cut(qualifier, "."); isVersion(version) {
		groups = append(groups, group)
	}
	return slices.ContainsFunc(groups, func(group string) bool {
		return snapshot.Canonical(schema.GroupKind{Group: group, Kind: t.Kind}) == t.GroupKind()
	})
}

// inGroupWithPrefix lets "ingresses.networking" stand for the full name.
func (t Type) inGroupWithPrefix(qualifier string) bool { return strings.HasPrefix(t.Group, qualifier) }

func isVersion(s string) bool { return len(s) > 1 && s[0] == 'v' && '0' <= s[1] && s[1] <= '9' }

// nearest returns the name of the type that the user most likely meant.
func (c Catalog) nearest(name string) string {
	base, _, _ := strings.Cut(name, ".")
	var names []string
	for _, t := range c {
		names = append(append(names, t.Plural, t.Singular), t.ShortNames...)
	}
	if nearest := spelling.Nearest(base, names); nearest != "" {
		for _, t := range c.lookUp(nearest) {
			return t.String()
		}
	}
	return ""
}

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
