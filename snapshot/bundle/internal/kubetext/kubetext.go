// Package kubetext reads what kubectl prints for people, and makes partial objects
// of it: descriptions, tables, and transcripts that hold them and logs.
//
// A [File] divides text into the output of each command, which package kinds turns
// into drafts. Once all files are read, a [Collection] gives each draft its type
// and its namespace, merges those of one object, links them, and dates them.
package kubetext

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/snapshot"
	"cmt/snapshot/bundle/internal/kubetext/draft"
	"cmt/snapshot/bundle/internal/kubetext/kinds"
	"cmt/snapshot/catalog"
)

// A Collection is all the text of a source. Its zero value is empty.
type Collection struct {
	files []*File
	// Full is told of the source's other objects, which win over the text's.
	Full Full

	types  catalog.Catalog
	byKind map[schema.GroupKind]catalog.Type
	// asked holds what each command proves.
	asked []Listing
	// objects are in the order of their first sighting.
	objects []*draft.Draft
	byKey   map[key]*draft.Draft
}

// A key is the identity of an object.
type key struct {
	kind            schema.GroupKind
	namespace, name string
}

func keyOf(ref snapshot.Ref) key { return key{ref.GroupKind(), ref.Namespace, ref.Name} }

// Add takes a file that has been closed.
func (c *Collection) Add(f *File) {
	if len(f.sections) > 0 {
		c.files = append(c.files, f)
	}
}

// Empty reports whether no file had any text of kubectl's.
func (c *Collection) Empty() bool { return len(c.files) == 0 }

// sections yields all, in the order of the files and their lines.
func (c *Collection) sections(yield func(*section) bool) {
	for _, f := range c.files {
		for _, s := range f.sections {
			if !yield(s) {
				return
			}
		}
	}
}

// Assemble puts the objects together, given the types that the source knows otherwise.
// It fails if they are of two clusters or two days.
func (c *Collection) Assemble(types catalog.Catalog) error {
	slices.SortStableFunc(c.files, func(a, b *File) int { return cmp.Compare(a.name, b.name) })
	c.resolveTypes(types)
	c.typeEvents()
	c.resolveNamespaces()
	if mix := c.mix(); mix != nil {
		return mix
	}
	c.nameEvents()
	c.boundMoments()
	c.merge()
	c.link()
	return nil
}

// resolveTypes gives a kind to what has only the user's word for one, or drops it.
func (c *Collection) resolveTypes(known catalog.Catalog) {
	var described []catalog.Type
	seen := map[schema.GroupKind]bool{}
	for s := range c.sections {
		for _, d := range s.drafts {
			if kind := d.GroupKind(); d.Kind != "" && d.Rank == draft.Described && !seen[kind] {
				seen[kind] = true
				gvk := schema.FromAPIVersionAndKind(d.APIVersion, d.Kind)
				described = append(described, catalog.Guess(gvk, d.Namespace != ""))
			}
		}
	}
	c.types = known.With(described...).With(catalog.Customary()...)
	for s := range c.sections {
		before := len(s.drafts)
		var t catalog.Type
		resource := ""
		s.drafts = slices.DeleteFunc(s.drafts, func(d *draft.Draft) bool {
			if d.Kind != "" {
				return false
			}
			if d.Resource != resource {
				resource = d.Resource
				t = c.typeCalled(resource, d.Namespace != "" || s.Namespace != "")
			}
			d.APIVersion, d.Kind = t.GroupVersionKind().GroupVersion().String(), t.Kind
			return d.Kind == ""
		})
		s.unread += before - len(s.drafts)
	}
	c.byKind = map[schema.GroupKind]catalog.Type{}
	for _, t := range c.types {
		c.byKind[t.GroupKind()] = t
	}
}

// typeCalled guesses at a type that is unknown, if the word has its group.
func (c *Collection) typeCalled(resource string, namespaced bool) catalog.Type {
	t, found := kinds.Find(c.types, resource)
	name, group, _ := strings.Cut(resource, ".")
	if found || name == "" || !strings.Contains(group, ".") {
		return t
	}
	kind := strings.ToUpper(name[:1]) + name[1:]
	if stem, found := strings.CutSuffix(kind, "ies"); found {
		kind = stem + "y"
	} else if !strings.HasSuffix(kind, "ss") {
		kind = strings.TrimSuffix(kind, "s")
	}
	t = catalog.Guess(schema.GroupVersionKind{Group: group, Version: "v1", Kind: kind}, namespaced)
	c.types = append(c.types, t)
	return t
}

func (c *Collection) isNamespaced(kind schema.GroupKind) bool { return c.byKind[kind].Namespaced }

// merge makes one draft of each object's sightings, unless the source has the full one.
func (c *Collection) merge() {
	listed := map[key]bool{}
	for s := range c.sections {
		s.listings = c.listings(s)
		c.asked = append(c.asked, s.listings...)
	}
	for _, f := range c.files {
		f.dropGone()
	}
	for _, l := range c.asked {
		if l.State == snapshot.Complete {
			listed[key{l.Type.GroupKind(), l.Namespace, ""}] = true
		}
	}
	c.byKey = map[key]*draft.Draft{}
	for rank := draft.Mentioned; rank <= draft.Described; rank++ {
		for s := range c.sections {
			s.drafts = slices.DeleteFunc(s.drafts, func(d *draft.Draft) bool {
				if d.Rank == rank && !c.Full.has(d) {
					c.add(d, s)
				}
				return d.Rank == rank
			})
		}
	}
	// What is only mentioned, and missing from its list, came or went between two commands.
	c.objects = slices.DeleteFunc(c.objects, func(d *draft.Draft) bool {
		list := key{d.GroupKind(), d.Namespace, ""}
		passing := d.Rank == draft.Mentioned && (listed[list] || listed[key{kind: list.kind}] || c.Full.lists[list])
		if passing {
			delete(c.byKey, keyOf(d.Ref))
		}
		return passing
	})
}

// dropGone leaves out the objects that a later list of the transcript lacks.
func (f *File) dropGone() {
	var next *section
	lasting, listed := map[key]bool{}, map[key]bool{}
	for _, s := range slices.Backward(f.sections) {
		// Another program, such as ssh, may have changed the cluster that kubectl talks to.
		if s.Foreign || next != nil && (next.Context != s.Context || next.Kubeconfig != s.Kubeconfig) {
			listed = map[key]bool{}
		}
		next = s
		s.drafts = slices.DeleteFunc(s.drafts, func(d *draft.Draft) bool {
			if d.Rank == draft.Mentioned || kinds.IsEvent(d) {
				return false
			}
			k := keyOf(d.Ref)
			lasting[k] = lasting[k] || !listed[key{k.kind, k.namespace, ""}] && !listed[key{kind: k.kind}]
			return !lasting[k]
		})
		for _, l := range s.listings {
			if l.State == snapshot.Complete && s.Lists() && len(s.lists) == 0 && (len(s.drafts) > 0 || s.saysEmpty) {
				listed[key{l.Type.GroupKind(), l.Namespace, ""}] = true
			}
		}
	}
}

func (c *Collection) add(d *draft.Draft, in *section) {
	for path, f := range d.Fields {
		if age, isAge := f.Value.(draft.Age); isAge {
			d.Put(path, draft.Field{Value: ago{age.Least, in}, Estimate: true})
		}
	}
	merged := c.byKey[keyOf(d.Ref)]
	if merged == nil {
		c.byKey[keyOf(d.Ref)], c.objects = d, append(c.objects, d)
		return
	}
	lastSeen := merged.Field(kinds.LastSeen)
	merged.Merge(d)
	// An Event may have happened again between its description and a table.
	if before, found := lastSeen.Value.(ago); found && before.in.file == in.file && before.in.line > in.line {
		merged.Put(kinds.LastSeen, lastSeen)
	}
}
