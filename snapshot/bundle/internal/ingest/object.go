package ingest

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/snapshot"
	"cmt/snapshot/bundle/internal/apitypes"
	"cmt/snapshot/bundle/internal/decode"
	"cmt/snapshot/bundle/internal/parts"
	"cmt/snapshot/bundle/internal/pipeline"
	"cmt/snapshot/catalog"
)

// A conversion makes objects of one item.
type conversion struct {
	item decode.Item
	// list is nil for a loose document.
	list *decode.Header
	typ  catalog.Type
	file *fileReader
	// part is nil where the source has no other.
	part *parts.Part

	// objects has one element, unless the item is itself a list.
	objects   []found
	faults    []decode.Fault
	manifests int
	// other is a document that is no object, and may say something else.
	other gjson.Result
}

func (c *conversion) convert() error {
	data, err := c.item.JSON(c.file.Options)
	if flaw, ok := errors.AsType[*decode.SyntaxError](err); ok {
		c.fault(flaw.Line, flaw.Error()+"; one object was lost")
		return nil
	} else if err != nil {
		return c.file.reading.in(c.file.contents.File, err)
	}
	var header decode.Header
	if c.list != nil {
		header = *c.list
	}
	c.add(data, header)
	for _, o := range c.objects {
		if err := c.file.reading.limits.CheckValues(o.JSON); err != nil {
			return c.file.reading.in(c.file.contents.File, fmt.Errorf("line %d: %w", c.item.Line, err))
		}
	}
	return nil
}

func (c *conversion) fault(line int, message string) {
	c.faults = append(c.faults, decode.Fault{Line: line, Message: message, Plausible: c.item.Plausible()})
}

func (c *conversion) add(data []byte, list decode.Header) {
	if repair := c.file.Repair; repair != nil {
		var err error
		if data, err = repair(data); err != nil {
			c.fault(c.item.Line, err.Error())
		}
		if data == nil {
			return
		}
	}
	listType, typed := ItemType(list)
	if !typed || listType.Version == "" {
		listType = schema.GroupVersionKind{}
	}
	o, err := snapshot.NewObject(data, listType)
	if err != nil {
		doc := gjson.ParseBytes(data)
		kind := c.guessType(doc, list)
		if converted, t, isInternal := apitypes.FromInternal(doc); isInternal {
			data, kind = converted, t.GroupVersionKind()
		}
		if o, err = snapshot.NewObject(data, kind); err != nil {
			c.reject(doc)
			return
		}
	}
	if c.list != nil && list.Kind == "" {
		o = markStripped(o)
	}
	switch {
	case strings.HasPrefix(o.APIVersion, DiscoveryGroup):
	case c.file.LiveOnly && !isLive(o):
		c.manifests++
	default:
		c.checkKind(o)
		c.objects = append(c.objects, c.file.reading.examine(o, c.part, c.file.Options.Verbatim))
	}
}

// checkKind warns of a kind that somebody mistyped, since no question about the right one will find its object.
// A tarball, which is read verbatim, has the warning from when it was made.
func (c *conversion) checkKind(o snapshot.Object) {
	kind := schema.FromAPIVersionAndKind(o.APIVersion, o.Kind)
	if meant := apitypes.Builtin().Meant(kind); meant != "" && !isLive(o) && !c.file.Options.Verbatim {
		c.fault(c.item.Line, fmt.Sprintf("%s has no kind %s; did you mean %s?", o.APIVersion, o.Kind, meant))
	}
}

// markStripped is for an item of a list that a program other than kubectl wrote.
// It may have taken out a Secret's data, as ECK's diagnostics do.
func markStripped(o snapshot.Object) snapshot.Object {
	if o.GroupKind() == snapshot.SecretKind && isLive(o) && !o.Partial() && !o.Get("data").Exists() {
		const mark = `{"` + snapshot.PartialKey + `":{"shows":"immutable,metadata,type"},`
		o.JSON = slices.Concat([]byte(mark), o.JSON[1:])
	}
	return o
}

// guessType is for an item whose type is not given in full by itself or its list.
func (c *conversion) guessType(doc gjson.Result, list decode.Header) schema.GroupVersionKind {
	listType, typed := ItemType(list)
	kind := doc.Get("kind").Str
	if kind == "" && typed {
		kind = listType.Kind
	}
	linked, _ := apitypes.ParseURL(doc.Get("metadata.selfLink").Str)
	if linked.Kind != "" && cmp.Or(kind, linked.Kind) == linked.Kind {
		return linked.GroupVersionKind()
	}
	switch {
	case kind != "" && kind != c.typ.Kind:
		return apitypes.Builtin().ByKindName[kind].GroupVersionKind()
	case kind != "" || c.typ.Plural != "" && !c.file.Incidental:
		return c.typ.GroupVersionKind()
	}
	// The name of a file that may hold anything is a weaker sign than the object's shape.
	folder := apitypes.OfFolder(c.file.contents.File.Name, doc.Get("metadata.namespace").Str)
	return cmp.Or(apitypes.OfShape(doc).GroupVersionKind(), c.typ.GroupVersionKind(), folder.GroupVersionKind())
}

// reject deals with JSON that is no object.
func (c *conversion) reject(doc gjson.Result) {
	kind, named := doc.Get("kind").Str, doc.Get("metadata.name").String() != ""
	switch {
	case !named && doc.Get("items").Exists(): // as `jq --slurp` makes
		header := decode.Header{APIVersion: doc.Get("apiVersion").Str, Kind: kind}
		for _, item := range doc.Get("items").Array() {
			c.add([]byte(item.Raw), header)
		}
	case doc.Type == gjson.Null, doc.Get("versions").Exists() && !named:
	case named:
		c.fault(c.item.Line, "an object was lost, as nothing tells its kind and apiVersion")
	case isNamelessObject(doc):
		c.fault(c.item.Line, "an object was lost, as it has no name")
	case c.list != nil && (*c.list != decode.Header{} || c.typ.Plural != ""):
		c.fault(c.item.Line, "an item was lost, as it is no object with a name")
	case c.list == nil:
		c.other = doc
	}
}

// isNamelessObject tells an object that was cut short, or is yet to be given a
// name, from the other things that have an apiVersion: kubeconfigs, Helm
// charts, Kustomizations, audit events.
func isNamelessObject(doc gjson.Result) bool {
	apiVersion, kind := doc.Get("apiVersion").Str, doc.Get("kind").Str
	if apiVersion == "" || doc.Get("name").Exists() {
		return false
	}
	_, isBuiltin := apitypes.Builtin().ByKind[snapshot.Ref{APIVersion: apiVersion, Kind: kind}.GroupKind()]
	return isBuiltin || kind == "" || doc.Get("metadata.generateName").Exists() ||
		doc.Get("metadata.creationTimestamp").Str != ""
}

func (c *conversion) record(out *pipeline.Batch) error {
	r, contents := c.file.reading, c.file.contents
	if c.file.abandoned.Load() {
		return nil
	}
	if len(c.objects) == 0 {
		c.file.countNonObject()
	}
	for _, fault := range c.faults {
		contents.plausible = contents.plausible || fault.Plausible
		contents.open.lost = contents.open.lost || c.list != nil
		contents.addDamage(fault.Line, fault.Message)
	}
	if c.other.Exists() {
		r.noteOther(c.other, c.item.Line, &contents.Remarks)
	}
	contents.manifests += c.manifests
	for _, o := range c.objects {
		if o.pod != nil && c.list == nil && contents.Objects == 0 {
			r.Facts.Pods.AddFile(contents.File.Name, o.pod)
		}
		contents.Objects++
		contents.Relevant = true
		if c.list != nil {
			contents.open.add(o.Object)
		}
		if o.isTwin {
			if err := r.twins.Add(o.Object); err != nil {
				return err
			}
			continue
		}
		r.comparer.Add(c.part, o.Ref, o.sighting)
		r.put(out, o)
	}
	return nil
}

func (r *Reading) put(out *pipeline.Batch, o found) {
	o.Object = r.Facts.unmask(o.Object)
	if out.PutObject(o.Object) {
		r.Facts.add(o)
		r.text.Full.Add(o.Object)
	}
}

// addLoneTwin adds an object from an old group, unless the new one had it too.
func (r *Reading) addLoneTwin(twin snapshot.Object) error {
	r.pipe.Add(len(twin.JSON), pipeline.Step{Record: func(out *pipeline.Batch) error {
		key := r.pipe.Key(twin.Ref)
		if !out.Has(twin.Ref) || r.Facts.loneTwins[key] {
			r.Facts.loneTwins[key] = true
			r.put(out, found{Object: twin})
		}
		return nil
	}})
	return r.pipe.Failed()
}

// unmask tells apart objects whose names troubleshoot.sh has masked alike, as
// it does to nodes that are named by their addresses. The second and later get
// the start of their UID added, or they would replace the first.
func (f *Facts) unmask(o snapshot.Object) snapshot.Object {
	const uidPrefix = 8
	if !strings.Contains(o.Name, "***") && !strings.Contains(o.Namespace, "***") {
		return o
	}
	uid := o.Get("metadata.uid").Str
	first, seen := f.masked[o.Ref]
	if !seen {
		f.masked[o.Ref] = uid
	}
	name := o.Get("metadata.name")
	if !seen || first == uid || len(uid) < uidPrefix || !apitypes.IsName(uid) || name.Type != gjson.String {
		return o
	}
	suffix := "-" + uid[:uidPrefix]
	o.Name += suffix
	o.JSON = slices.Insert(bytes.Clone(o.JSON), name.Index+len(name.Raw)-1, []byte(suffix)...)
	return o
}
