package bundle

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"cmt/snapshot"
	"cmt/snapshot/bundle/internal/archive"
	"cmt/snapshot/bundle/internal/decode"
	"cmt/snapshot/catalog"
)

// plainName is the format of kubectl output, raw API lists and manifests: of
// whatever is in no other.
const plainName = "kubectl"

// A plainDump gathers lists that don't say which namespaces they were taken from.
type plainDump struct {
	lists   []plainList
	folders map[string]bool
}

type plainList struct {
	typ catalog.Type
	verdict
	// namespace is one that the list has items from.
	namespace string
}

// planPlain reads files that may hold anything. One that is alone is read
// whatever its name.
func planPlain(p *plan, files []*archive.File, alone bool) {
	dump := &plainDump{folders: map[string]bool{}}
	for _, f := range files {
		as := objectFile{typ: hintedType(f.Name), cover: dump.add}
		as.incidental = !isDataName(f.Name) || resourceIn(builtin(), f.Name).Kind == ""
		switch ext := strings.ToLower(path.Ext(f.Name)); {
		case alone:
			as.incidental = false
		case slices.Contains([]string{".md", ".html", ".sh", ".tpl"}, ext): // examples, not the cluster
			continue
		case ext == ".log":
			as.options = decode.Options{Preamble: 5}
		}
		p.objects(f, as)
	}
	p.then(dump.conclude)
}

// resourceIn returns the resource that a file is named for, as in
// "jobs.batch.json". Its Kind is empty if there is none that is known.
func resourceIn(types *typeIndex, fileName string) catalog.Type {
	return types.named(lowerStem(fileName))
}

func lowerStem(fileName string) string { return strings.ToLower(parts{path.Base(fileName)}.stem()) }

// hintedType is for items with no type. It also goes by singular and short
// names, and by a plural among other words.
func hintedType(fileName string) catalog.Type {
	if t := resourceIn(builtin(), fileName); t.Kind != "" {
		return t
	}
	words := strings.FieldsFunc(lowerStem(fileName), func(r rune) bool { return !unicode.IsLetter(r) })
	name := strings.Join(words, "")
	for _, t := range builtin().all {
		if name == t.Plural || name == t.Singular || slices.Contains(t.ShortNames, name) {
			return t
		}
	}
	for _, word := range words {
		if t, found := builtin().byPlural[word]; found {
			return t
		}
	}
	return catalog.Type{}
}

func (d *plainDump) add(r *reading, c *contents) {
	named := resourceIn(r.types, c.file.Name)
	// A group has a dot in it, unlike the rest of "pods.old.json".
	if named.Kind == "" && !strings.Contains(named.Group, ".") {
		named = catalog.Type{}
	}
	for _, list := range c.lists {
		// kubectl prints an empty List even when it was refused.
		if len(list.kinds) == 0 && len(c.remarks.errors) > 0 {
			continue
		}
		d.folders[path.Dir(c.file.Name)] = true
		for _, t := range listedTypes(r, list, named) {
			d.lists = append(d.lists, plainList{t, list.verdict(c), list.namespace})
		}
	}
	if c.relevant || named.Kind != "" {
		addKubectlErrors(r, c, named)
	}
	switch {
	case named.Kind == "" || !isDataName(c.file.Name):
	case c.damaged():
		d.lists = append(d.lists, plainList{typ: named, verdict: damagedVerdict(c)})
	case c.file.Size == 0 && !r.tree.Single:
		d.lists = append(d.lists, plainList{typ: named, verdict: r.listVerdict(c)})
	}
	if c.objects == 0 {
		explainFile(r, c, named)
	}
}

// listedTypes returns the resources for which a list stands.
func listedTypes(r *reading, list listed, named catalog.Type) []catalog.Type {
	if kind, typed := itemType(list.Header); typed {
		if strings.HasPrefix(list.APIVersion, discoveryGroup) || !isName(kind.Kind) {
			return nil
		}
		return []catalog.Type{r.types.kind(kind)}
	}
	if len(list.kinds) == 0 && named.Plural != "" {
		return []catalog.Type{named}
	}
	var types []catalog.Type
	for _, kind := range list.kinds {
		t := r.types.kind(kind)
		if named.Kind == "" && named.Plural != "" && named.Group == t.Group && len(list.kinds) == 1 {
			t.Plural, named = named.Plural, t
		}
		// A bare array is the work of jq or the like, which may have chosen from it.
		if !list.Bare || t.GroupKind() == named.GroupKind() {
			types = append(types, t)
		}
	}
	return types
}

// addKubectlErrors deals with what kubectl said on standard error.
func addKubectlErrors(r *reading, c *contents, named catalog.Type) {
	for _, e := range c.remarks.errors {
		t, namespace, found := forbiddenList(e.message)
		switch {
		case found:
			r.listFailed(c.file.Name, e.line, t, namespace, e.message)
		case named.Kind != "" && c.objects == 0:
			r.listFailed(c.file.Name, e.line, named, "", e.message)
		default:
			r.failed(c.file.Name, e.line, "kubectl reports an error", e.message)
		}
	}
}

// explainFile speaks up about a file that the user would expect to be read.
func explainFile(r *reading, c *contents, named catalog.Type) {
	why := r.explain(c)
	switch {
	case why != "" && r.tree.Single:
		r.hint = why
	case why != "":
		missed := c.remarks.table > 0 && (named.Kind != "" || isDataName(c.file.Name)) && r.facts.kinds[named.GroupKind()] == nil
		r.report(snapshot.Problem{File: c.file.Name, Line: c.remarks.table, Message: why, Damage: missed})
		if r.hint == "" {
			r.hint = c.file.Name + ": " + why
		}
	case c.remarks.binary && archive.IsPacked(c.file.Head(r.ctx, 512)):
		r.remark(c.file.Name, 0, "this archive was not opened; name it to read it")
	}
}

// conclude has each list cover the source's namespaces: all, if it has the list
// of them or shows none, and otherwise those that occur in it.
func (d *plainDump) conclude(r *reading) {
	namespaced := func(l plainList) bool { return l.typ.Namespaced || l.typ.Kind == "" }
	for _, l := range d.lists {
		if !namespaced(l) {
			r.cover(l.typ, "", l.verdict)
		}
	}
	namespaces := r.facts.seenNamespaces()
	if r.hasNamespaceList() || len(namespaces) == 0 {
		namespaces = []string{""}
	}
	// In a dump with a folder for each namespace, the lost files were the others'.
	scattered := len(d.folders) > 1 && len(r.tree.Gaps) > 0
	merged := ledger{}
	for _, l := range d.lists {
		switch {
		case !namespaced(l):
		case scattered && l.state == snapshot.Complete:
			if l.namespace != "" {
				r.cover(l.typ, l.namespace, l.verdict)
			}
		default:
			merged.add(l.typ, "", l.verdict)
		}
	}
	for _, a := range merged {
		if refused := r.ledger.verdict(a.typ, ""); refused.state != "" && !refused.indirect && refused.outranks(a.verdicts[""]) {
			continue
		}
		for _, namespace := range namespaces {
			r.cover(a.typ, namespace, a.verdicts[""])
		}
	}
}
