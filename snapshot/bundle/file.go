package bundle

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"sync/atomic"

	"cmt/snapshot"
	"cmt/snapshot/bundle/internal/archive"
	"cmt/snapshot/bundle/internal/decode"
	"cmt/snapshot/catalog"
	"cmt/snapshot/textfile"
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

// A fileReader turns the parts of a file into steps of the pipeline.
type fileReader struct {
	objectFile
	reading  *reading
	contents *contents
	// barren counts the documents, items and lists that brought no object. Past
	// a point the file is abandoned, being a log or a trap; recording stops
	// there, and the reading soon after.
	barren    int
	abandoned atomic.Bool
}

var errAbandoned = errors.New("holds too much that is no object; the rest was not read")

func (fr *fileReader) noteBarren() {
	const most = 100_000
	if fr.barren++; fr.barren > most+fr.contents.objects {
		fr.abandoned.Store(true)
	}
}

// record queues a change to the contents, and returns an error if the reading
// of the file should stop.
func (fr *fileReader) record(change func(*contents)) error {
	fr.reading.inOrder(func() {
		if !fr.abandoned.Load() {
			change(fr.contents)
		}
	})
	return fr.mustStop()
}

func (fr *fileReader) mustStop() error {
	if fr.abandoned.Load() {
		return errAbandoned
	}
	return fr.reading.pipe.failed()
}

func (r *reading) readObjects(f *archive.File, as objectFile) error {
	as.options.Limits, as.options.Incidental = r.limits, as.incidental
	fr := &fileReader{objectFile: as, reading: r, contents: &contents{file: f, relevant: !as.incidental}}
	fault, err := r.consume(f, func(content io.Reader) error { return decode.Read(content, as.options, fr) })
	r.inOrder(func() { fr.finish(fault) })
	return err
}

func (fr *fileReader) finish(fault error) {
	r, c := fr.reading, fr.contents
	if fr.abandoned.Load() {
		c.damage = append(c.damage, snapshot.Problem{File: c.file.Name, Message: errAbandoned.Error(), Damage: true})
	} else if fault != nil {
		c.addDamage(0, fault.Error())
		c.remarks.binary = errors.Is(fault, textfile.ErrEncoding)
		c.plausible = c.plausible || !c.remarks.binary || isDataName(c.file.Name)
	}
	// Logs and descriptions quote objects too.
	c.relevant = c.relevant || c.plausible && (isDataName(c.file.Name) || fr.typ.Kind != "" && c.remarks.table == 0)
	if !c.relevant {
		c.damage, c.unreported = nil, 0
	}
	r.manifest.Problems = append(r.manifest.Problems, c.damage...)
	if c.unreported > 0 {
		r.damage(c.file.Name, c.damage[mostProblems-1].Line, fmt.Sprintf("and %d more faults after this one", c.unreported))
	}
	if fr.cover != nil && (!fr.single || c.damaged() || c.objects == 0) {
		r.deferred = append(r.deferred, func() { fr.cover(r, c) })
	}
}

// Item implements [decode.Handler], as do the methods after it.
func (fr *fileReader) Item(item decode.Item, in *decode.Header) error {
	c := &conversion{item: item, list: in, typ: fr.typ, file: fr}
	fr.reading.pipe.add(len(item.Text), step{c.convert, c.record})
	return fr.mustStop()
}

func (fr *fileReader) List(list decode.List) error {
	if fr.following != nil {
		fr.typ = fr.following(list.Kind)
	}
	return fr.record(func(c *contents) {
		if c.open.List = list; len(c.open.kinds) == 0 {
			fr.noteBarren()
		}
		c.relevant = c.relevant || strings.HasSuffix(list.Kind, "List")
		c.lists, c.open = append(c.lists, c.open), listed{}
	})
}

func (fr *fileReader) Log(log decode.Log) error {
	name := snapshot.Log{Namespace: log.Namespace, Pod: log.Pod, Container: log.Container}
	fr.reading.addLog(fr.contents.file.Name, log.Line, name, &log.Tail)
	return fr.record(func(c *contents) { c.relevant = true })
}

func (fr *fileReader) Stray(line int, text []byte) error {
	if note := remarkOn(line, text); note != nil {
		return fr.record(func(c *contents) { note(&c.remarks) })
	}
	return nil
}

func (fr *fileReader) Fault(fault decode.Fault) error {
	return fr.record(func(c *contents) {
		c.plausible = c.plausible || fault.Plausible
		c.addDamage(fault.Line, fault.Message)
		fr.noteBarren()
	})
}
