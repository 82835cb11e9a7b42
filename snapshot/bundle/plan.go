package bundle

import (
	"slices"

	"github.com/tidwall/gjson"

	"cmt/snapshot"
	"cmt/snapshot/bundle/internal/archive"
)

// A plan is what formats want done with the files of a source. It lets the
// files be read in the order of the archive, whatever that is. Its methods
// ignore a nil file.
type plan struct {
	format string
	size   int64
	// stages run one after another.
	stages      [stageCount][]job
	conclusions []func(*reading)
	mentioned   map[*archive.File]bool
}

type stage int

const (
	beforeObjects stage = iota
	withObjects
	afterObjects
	stageCount
)

type job struct {
	file *archive.File
	run  func(*reading) error
}

func (p *plan) add(when stage, f *archive.File, run func(*reading) error) {
	if f != nil {
		p.stages[when] = append(p.stages[when], job{f, run})
		p.mentioned[f] = true
		p.size += f.Size
	}
}

// objects reads the objects in f.
func (p *plan) objects(f *archive.File, as objectFile) {
	p.add(withObjects, f, func(r *reading) error { return r.readObjects(f, as) })
}

// log reads f as the output of a container.
func (p *plan) log(f *archive.File, log snapshot.Log) {
	p.add(withObjects, f, func(r *reading) error { return r.readLog(f, log) })
}

// settings reads a JSON or YAML file on which the reading of others depends.
func (p *plan) settings(f *archive.File, use func(*reading, gjson.Result)) {
	p.add(beforeObjects, f, func(r *reading) error {
		doc, err := r.readDocument(f)
		if doc.Exists() {
			use(r, doc)
		}
		return err
	})
}

// document reads one of the collector's own JSON or YAML files. It is used once
// the objects and their types are known, and does not exist if it is damaged.
func (p *plan) document(f *archive.File, use func(*reading, gjson.Result)) {
	p.add(withObjects, f, func(r *reading) error {
		doc, err := r.readDocument(f)
		r.later(func() { use(r, doc) })
		return err
	})
}

// text is like document, for a file of free text.
func (p *plan) text(f *archive.File, use func(*reading, string)) {
	p.add(withObjects, f, func(r *reading) error {
		data, err := r.readText(f)
		r.later(func() { use(r, string(data)) })
		return err
	})
}

// then runs last, when every file has had its say.
func (p *plan) then(conclude func(*reading)) { p.conclusions = append(p.conclusions, conclude) }

// skip keeps a file outside the root from being read as a plain dump.
func (p *plan) skip(f *archive.File) { p.mentioned[f] = true }

func (p *plan) sort(order []*archive.File) {
	position := make(map[*archive.File]int, len(order))
	for i, f := range order {
		position[f] = i
	}
	for _, jobs := range p.stages {
		slices.SortStableFunc(jobs, func(a, b job) int { return position[a.file] - position[b.file] })
	}
	p.mentioned = nil
}
