package bundle

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/snapshot"
	"cmt/snapshot/bundle/internal/archive"
	"cmt/snapshot/bundle/internal/decode"
	"cmt/snapshot/catalog"
)

// An objectFile is what a format knows about a file of objects before it is read.
type objectFile struct {
	// typ is what the path says of the objects' type. Any field may be empty.
	typ catalog.Type
	// following, if set, gives typ anew after each list, from that list's kind.
	following func(listKind string) catalog.Type
	// incidental says that the file may be something else altogether.
	incidental bool
	// single says that the file holds one object, and so has nothing to say
	// about coverage unless that is lost.
	single  bool
	options decode.Options
	// repair, if set, undoes what the collector did to the JSON of an object.
	// It returns nil for one that should be left out, and with an error, what
	// could be made of it.
	repair func([]byte) ([]byte, error)
	// cover records what the file proves, once all types are known.
	cover func(*reading, *contents)
}

// contents sums up what was found in a file.
type contents struct {
	file  *archive.File
	lists []listed
	// open takes in the items of the list that is being read.
	open listed
	// objects counts those in lists too.
	objects int
	damage  []snapshot.Problem
	// unreported counts the damage past mostProblems.
	unreported int
	// relevant says that some of the text looked like Kubernetes.
	relevant bool
	remarks  remarks
}

// A listed is one list in a file.
type listed struct {
	decode.List
	// kinds is in the order of first appearance.
	kinds []schema.GroupVersionKind
	// namespace is that of the first item.
	namespace string
	// lost says that an item, or a part of one, could not be read.
	lost bool
}

// mostProblems is how many are listed for one file.
const mostProblems = 10

func (c *contents) damaged() bool { return len(c.damage) > 0 }

func (c *contents) addDamage(line int, message string) {
	if len(c.damage) == mostProblems {
		c.unreported++
		return
	}
	c.damage = append(c.damage, snapshot.Problem{File: c.file.Name, Line: line, Message: message, Damage: true})
}

// itemType returns the type that a typed list gives its items.
func itemType(h decode.Header) (schema.GroupVersionKind, bool) {
	kind, isList := strings.CutSuffix(h.Kind, "List")
	return schema.FromAPIVersionAndKind(h.APIVersion, kind), isList && kind != ""
}

// verdict says how far a list can be trusted.
func (l listed) verdict(c *contents) verdict {
	switch {
	case l.Broken || l.lost:
		return damagedVerdict(c)
	case l.Continue != "" && l.Continue != bundleKitBlank:
		return verdict{state: snapshot.Failed, reason: c.file.Name + " holds only one page of the list"}
	}
	return verdict{state: snapshot.Complete, resourceVersion: l.resourceVersion()}
}

// resourceVersion lets nothing but a number from the file into the manifest.
func (l listed) resourceVersion() string {
	if strings.Trim(l.ResourceVersion, "0123456789") != "" {
		return ""
	}
	return l.ResourceVersion
}

func damagedVerdict(c *contents) verdict {
	return verdict{state: snapshot.Failed, reason: c.file.Name + " is damaged"}
}

// A fileReader turns the parts of a file into steps of the pipeline.
type fileReader struct {
	objectFile
	reading  *reading
	contents *contents
}

func (r *reading) readObjects(f *archive.File, as objectFile) error {
	as.options.Limits = r.limits
	fr := &fileReader{as, r, &contents{file: f, relevant: !as.incidental}}
	fault, err := r.consume(f, func(content io.Reader) error { return decode.Read(content, as.options, fr) })
	r.inOrder(func() { fr.finish(fault) })
	return err
}

func (fr *fileReader) finish(fault error) {
	r, c := fr.reading, fr.contents
	if fault != nil {
		c.addDamage(0, fault.Error())
		c.remarks.binary = errors.Is(fault, decode.ErrBinary)
		c.relevant = c.relevant || !c.remarks.binary && isDataName(c.file.Name)
	}
	if !c.relevant {
		c.damage, c.unreported = nil, 0
	}
	r.manifest.Problems = append(r.manifest.Problems, c.damage...)
	if c.unreported > 0 {
		r.damage(c.file.Name, c.damage[len(c.damage)-1].Line, fmt.Sprintf("and %d more faults after this one", c.unreported))
	}
	if fr.cover != nil && (!fr.single || c.damaged() || c.objects == 0) {
		r.deferred = append(r.deferred, func() { fr.cover(r, c) })
	}
}

// Item implements [decode.Handler], as do the methods after it.
func (fr *fileReader) Item(item decode.Item, in *decode.Header) error {
	c := &conversion{item: item, list: in, typ: fr.typ, file: fr}
	fr.reading.pipe.add(len(item.Text), step{c.convert, c.record})
	return fr.reading.pipe.failed()
}

func (fr *fileReader) List(list decode.List) error {
	if fr.following != nil {
		fr.typ = fr.following(list.Kind)
	}
	fr.reading.inOrder(func() {
		c := fr.contents
		c.open.List = list
		c.relevant = c.relevant || strings.HasSuffix(list.Kind, "List")
		c.lists, c.open = append(c.lists, c.open), listed{}
	})
	return fr.reading.pipe.failed()
}

func (fr *fileReader) Log(log decode.Log) error {
	fr.reading.inOrder(func() { fr.contents.relevant = true })
	name := snapshot.Log{Namespace: log.Namespace, Pod: log.Pod, Container: log.Container}
	fr.reading.addLog(fr.contents.file.Name, log.Line, name, &log.Tail)
	return fr.reading.pipe.failed()
}

func (fr *fileReader) Stray(line int, text []byte) error {
	if note := remarkOn(line, text); note != nil {
		fr.reading.inOrder(func() { note(&fr.contents.remarks) })
	}
	return nil
}

func (fr *fileReader) Fault(fault decode.Fault) error {
	fr.reading.inOrder(func() {
		fr.contents.relevant = fr.contents.relevant || fault.Plausible
		fr.contents.addDamage(fault.Line, fault.Message)
	})
	return nil
}

func (l *listed) add(o snapshot.Object) {
	if len(l.kinds) == 0 {
		l.namespace = o.Namespace
	}
	if kind := kindOf(o); !slices.Contains(l.kinds, kind) {
		l.kinds = append(l.kinds, kind)
	}
}

// kindOf returns an object's type as it gives it, not folded.
func kindOf(o snapshot.Object) schema.GroupVersionKind {
	return schema.FromAPIVersionAndKind(o.APIVersion, o.Kind)
}
