package bundle

import (
	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/snapshot"
	"cmt/snapshot/catalog"
)

// Collectors write a list either as one file, or as a folder of its objects.

// listOf describes a file that holds the list of t in a namespace.
func listOf(t catalog.Type, namespace string) objectFile {
	return objectFile{typ: t, cover: func(r *reading, c *contents) {
		r.cover(r.typeOfList(t, c), namespace, r.listVerdict(c))
	}}
}

// objectOf describes a file that holds one object of the list of t in a namespace.
func objectOf(t catalog.Type, namespace string) objectFile {
	return objectFile{typ: t, single: true, cover: func(r *reading, c *contents) {
		if !c.damaged() {
			r.damage(c.file.Name, 0, "holds no object")
		}
		r.cover(t, namespace, damagedVerdict(c))
	}}
}

// typeOfList lets the content of a file correct and complete what its path says.
func (r *reading) typeOfList(t catalog.Type, c *contents) catalog.Type {
	t = r.types.complete(t)
	if len(c.lists) == 0 {
		return t
	}
	kind, typed := itemType(c.lists[0].Header)
	if kinds := c.lists[0].kinds; !typed && len(kinds) == 1 {
		kind, typed = kinds[0], true
	}
	if !typed || snapshot.Canonical(kind.GroupKind()) == t.GroupKind() {
		return t
	}
	actual := r.types.kind(kind)
	if t.Kind == "" && t.Plural != "" && t.Group == actual.Group {
		actual.Plural = t.Plural
	}
	return actual
}

// listVerdict judges a file that should hold one list.
func (r *reading) listVerdict(c *contents) verdict {
	switch {
	case c.damaged():
		return damagedVerdict(c)
	case len(c.lists) > 0:
		return c.lists[len(c.lists)-1].verdict(c)
	case c.objects > 0:
		return filtered(c.file.Name + " holds single objects and no list")
	case c.file.Size == 0:
		r.remark(c.file.Name, 0, "the file is empty, as a failed query leaves it")
		return verdict{state: snapshot.Failed, reason: c.file.Name + " is empty", indirect: true}
	}
	r.damage(c.file.Name, 0, "holds no list of objects")
	return damagedVerdict(c)
}

// A resourceFolder holds one file for each object.
type resourceFolder struct {
	resource  schema.GroupResource
	namespace string
}

// resourceFolders gathers them in the order in which they are met.
type resourceFolders struct {
	all  []resourceFolder
	seen map[resourceFolder]bool
}

func (fs *resourceFolders) add(t catalog.Type, namespace string) {
	f := resourceFolder{schema.GroupResource{Group: t.Group, Resource: t.Plural}, namespace}
	if fs.seen == nil {
		fs.seen = map[resourceFolder]bool{}
	}
	if !fs.seen[f] {
		fs.seen[f], fs.all = true, append(fs.all, f)
	}
}

func (f resourceFolder) typ(r *reading) catalog.Type {
	return r.types.resource(f.resource.Group, f.resource.Resource)
}
