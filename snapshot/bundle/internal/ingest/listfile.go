package ingest

import (
	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/snapshot"
	"cmt/snapshot/bundle/internal/coverage"
	"cmt/snapshot/catalog"
)

// Collectors write a list either as one file, or as a folder of its objects.

// ListOf describes a file that holds the list of t in a namespace.
func ListOf(t catalog.Type, namespace string) ObjectFile {
	return ObjectFile{Type: t, Cover: func(r *Reading, c *Contents) {
		r.Cover(r.TypeOfList(t, c), namespace, r.ListVerdict(c))
	}}
}

// ObjectOf describes a file that holds one object of the list of t in a namespace.
func ObjectOf(t catalog.Type, namespace string) ObjectFile {
	return ObjectFile{Type: t, Single: true, Cover: func(r *Reading, c *Contents) {
		if !c.Damaged() {
			r.Damage(c.File.Name, 0, "holds no object")
		}
		r.Cover(t, namespace, DamagedVerdict(c))
	}}
}

// TypeOfList lets the content of a file correct and complete what its path says.
func (r *Reading) TypeOfList(t catalog.Type, c *Contents) catalog.Type {
	t = r.Types.Complete(t)
	if len(c.Lists) == 0 {
		return t
	}
	kind, typed := ItemType(c.Lists[0].Header)
	if kinds := c.Lists[0].Kinds; !typed && len(kinds) == 1 {
		kind, typed = kinds[0], true
	}
	if !typed || snapshot.Canonical(kind.GroupKind()) == t.GroupKind() {
		return t
	}
	actual := r.Types.Kind(kind)
	if t.Kind == "" && t.Plural != "" && t.Group == actual.Group {
		actual.Plural = t.Plural
	}
	return actual
}

// ListVerdict judges a file that should hold one list.
func (r *Reading) ListVerdict(c *Contents) coverage.Verdict {
	switch {
	case c.Damaged():
		return DamagedVerdict(c)
	case len(c.Lists) > 0:
		return c.Lists[len(c.Lists)-1].Verdict(c)
	case c.Objects > 0:
		return coverage.Filtered(c.File.Name + " holds single objects and no list")
	case c.File.Size == 0:
		r.Remark(c.File.Name, 0, "the file is empty, as a failed query leaves it")
		return coverage.Verdict{State: snapshot.Failed, Reason: c.File.Name + " is empty", Indirect: true}
	}
	r.Damage(c.File.Name, 0, "holds no list of objects")
	return DamagedVerdict(c)
}

// A ResourceFolder holds one file for each object.
type ResourceFolder struct {
	Resource  schema.GroupResource
	Namespace string
}

// ResourceFolders gathers them in the order in which they are met.
type ResourceFolders struct {
	All  []ResourceFolder
	seen map[ResourceFolder]bool
}

// Add notes the folder of t in a namespace, unless it is known.
func (fs *ResourceFolders) Add(t catalog.Type, namespace string) {
	f := ResourceFolder{schema.GroupResource{Group: t.Group, Resource: t.Plural}, namespace}
	if fs.seen == nil {
		fs.seen = map[ResourceFolder]bool{}
	}
	if !fs.seen[f] {
		fs.seen[f], fs.All = true, append(fs.All, f)
	}
}

// Type returns the type of the folder's objects.
func (f ResourceFolder) Type(r *Reading) catalog.Type {
	return r.Types.Resource(f.Resource.Group, f.Resource.Resource)
}
