package ingest

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync/atomic"

	"cmt/snapshot"
	"cmt/snapshot/bundle/internal/archive"
	"cmt/snapshot/bundle/internal/decode"
	"cmt/snapshot/bundle/internal/kubetext"
	"cmt/snapshot/bundle/internal/layout"
	"cmt/snapshot/bundle/internal/limit"
	"cmt/snapshot/bundle/internal/parts"
	"cmt/snapshot/bundle/internal/pipeline"
	"cmt/snapshot/bundle/internal/podlog"
	"cmt/snapshot/catalog"
	"cmt/snapshot/textfile"
)

// An ObjectFile is what a format knows about a file of objects before it is read.
type ObjectFile struct {
	// Type is what the path says of the objects' type. Any field may be empty.
	Type catalog.Type
	// Following, if set, gives Type anew after each list, from that list's kind.
	Following func(listKind string) catalog.Type
	// Incidental says that the file may be something else altogether.
	Incidental bool
	// LiveOnly leaves out the objects that no API server has stored, such as install
	// manifests and static pod files. Damage counts only beside one that it has.
	LiveOnly bool
	// Command is the collector's kubectl command line, in case the file is a table or a description.
	Command string
	// Single says that the file holds one object, and so has nothing to say
	// about coverage unless that is lost.
	Single  bool
	Options decode.Options
	// Repair, if set, undoes what the collector did to the JSON of an object.
	// It returns nil for one that should be left out, and with an error, what
	// could be made of it.
	Repair func([]byte) ([]byte, error)
	// Cover records what the file proves, once all types are known.
	Cover func(*Reading, *Contents)
}

// A fileReader turns the parts of a file into steps of the pipeline.
type fileReader struct {
	ObjectFile
	reading  *Reading
	contents *Contents
	text     *kubetext.File
	// nonObjects counts the documents, items and lists that brought no object. Past
	// a point the file is abandoned, being a log or a trap; recording stops
	// there, and the reading soon after.
	nonObjects int
	abandoned  atomic.Bool
	// spent says that the file is a pipe, which can't be read again.
	spent bool
	// part takes the items of one list, or if loose, a run of documents.
	part  *parts.Part
	loose bool
}

var errAbandoned = errors.New("holds too much that is no object; the rest was not read")

func (fr *fileReader) countNonObject() {
	const most = 100_000
	if fr.nonObjects++; fr.nonObjects > most+fr.contents.Objects {
		fr.abandoned.Store(true)
	}
}

// record queues a change to the contents, and returns an error if the reading
// of the file should stop.
func (fr *fileReader) record(change func(*Contents)) error {
	fr.reading.InOrder(func() {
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
	return fr.reading.pipe.Failed()
}

// ReadObjects reads the objects in f.
func (r *Reading) ReadObjects(f *archive.File, as ObjectFile) error {
	as.Options.Limits, as.Options.Incidental = r.limits, as.Incidental
	fr := &fileReader{ObjectFile: as, reading: r, contents: &Contents{File: f, Relevant: !as.Incidental}}
	if fr.text = kubetext.NewFile(f.Name, as.Type, r.limits.ObjectBytes); !as.Options.Verbatim {
		as.Options.Text = fr.text
	}
	fault, err := r.consume(f, func(content io.Reader) error {
		text := bufio.NewReaderSize(content, headSize)
		head, _ := text.Peek(headSize) // an error comes again
		if isOnlyLog(f, head) && (!r.Tree.Single || !kubetext.IsTranscript(head)) {
			return nil
		}
		fr.spent = r.Tree.Single && f.Size == 0
		if !bytes.HasPrefix(head, []byte("{")) && !bytes.HasPrefix(head, []byte("apiVersion:")) {
			fr.text.Ran(as.Command)
		}
		return decode.Read(text, as.Options, fr)
	})
	// A huge file of something else must not cost the bundle.
	if as.LiveOnly && limit.Exceeded(err) && r.mustStop() == nil {
		fault, err = err, nil
	}
	r.InOrder(func() { fr.finish(fault) })
	return err
}

// isOnlyLog spares a log the search for objects, which would also use up a long pipe.
func isOnlyLog(f *archive.File, head []byte) bool {
	if f.Size > 0 && !layout.IsLogName(f.Name) || bytes.Contains(head, []byte("apiVersion")) {
		return false
	}
	// A transcript begins with a prompt, however much of it is a log.
	firstLine := head[:bytes.IndexByte(head, '\n')+1]
	return podlog.IsFramed(head) || podlog.LooksLikeLog(firstLine) && podlog.LooksLikeLog(head)
}

func (fr *fileReader) finish(fault error) {
	r, c := fr.reading, fr.contents
	if fr.abandoned.Load() {
		c.damage = append(c.damage, snapshot.Problem{File: c.File.Name, Message: errAbandoned.Error(), Damage: true})
	} else if fault != nil {
		c.addDamage(0, fault.Error())
		c.Remarks.Binary = errors.Is(fault, textfile.ErrEncoding)
		c.plausible = c.plausible || !c.Remarks.Binary || layout.IsDataName(c.File.Name)
	}
	fr.closeText()
	// Logs and descriptions quote objects too.
	c.Relevant = c.Relevant ||
		c.plausible && (layout.IsDataName(c.File.Name) || fr.Type.Kind != "" && c.Remarks.Table == 0)
	if fr.LiveOnly {
		c.Relevant = c.Objects > 0 || len(c.Lists) > 0 && strings.HasSuffix(c.Lists[0].Kind, "List")
	}
	if !c.Relevant {
		c.damage, c.unreported = nil, 0
	}
	fate := c.fate()
	fate.open = (fate.open || fr.text.Stamped()) && !fr.spent
	r.fates[c.File] = fate
	r.Manifest.Problems = append(r.Manifest.Problems, c.damage...)
	if c.unreported > 0 {
		r.Damage(c.File.Name, c.damage[mostProblems-1].Line,
			fmt.Sprintf("and %d more faults after this one", c.unreported))
	}
	if fr.Cover != nil && (!fr.Single || c.Damaged() || c.Objects == 0) {
		cover := fr.Cover // and not all of fr, for each of very many files
		r.deferred = append(r.deferred, func() { cover(r, c) })
	}
}

// Item implements [decode.Handler], as do the methods after it.
func (fr *fileReader) Item(item decode.Item, in *decode.Header) error {
	if fr.text.Prompted() {
		fr.reading.InOrder(func() { fr.reading.Facts.inTranscript = true })
	}
	c := &conversion{item: item, list: in, typ: fr.Type, file: fr, part: fr.partOf(item, in)}
	fr.reading.pipe.Add(len(item.Text), pipeline.Step{Convert: c.convert, Record: c.record})
	return fr.mustStop()
}

func (fr *fileReader) List(list decode.List) error {
	fr.part = nil
	if fr.Following != nil {
		fr.Type = fr.Following(list.Kind)
	}
	return fr.record(func(c *Contents) {
		if c.open.List = list; len(c.open.Kinds) == 0 {
			fr.countNonObject()
		}
		c.Relevant = c.Relevant || strings.HasSuffix(list.Kind, "List")
		c.Lists, c.open = append(c.Lists, c.open), List{}
	})
}

func (fr *fileReader) Log(log decode.Log) error {
	name := snapshot.Log{Namespace: log.Namespace, Pod: log.Pod, Container: log.Container}
	fate := fr.reading.addLog(fr.contents.File.Name, log.Line, name, &log.Tail)
	return fr.record(func(c *Contents) {
		c.Relevant, c.stored = true, ""
		if c.logs++; c.logs == 1 {
			c.stored = fate.stored
		}
	})
}

func (fr *fileReader) Stray(line int, text []byte) error {
	if note := remarkOn(line, text); note != nil {
		return fr.record(func(c *Contents) { note(&c.Remarks) })
	}
	return nil
}

func (fr *fileReader) Fault(fault decode.Fault) error {
	return fr.record(func(c *Contents) {
		c.plausible = c.plausible || fault.Plausible
		c.addDamage(fault.Line, fault.Message)
		fr.countNonObject()
	})
}
