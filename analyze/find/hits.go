package find

import (
	"context"
	"iter"
	"regexp"

	"cmt/analyze/logs"
	"cmt/analyze/logs/grep"
	"cmt/snapshot"
)

// Hits are the places where a text occurs. Those in logs can be millions, so they
// are found as they are read.
type Hits struct {
	inObjects []Hit
	// files begin with the first that has a hit.
	files  []logs.File
	needle *needle
	// filter lets through the lines that may hold the needle.
	filter logs.Filter
	reader snapshot.Reader
}

// Empty reports whether the text occurs nowhere.
func (h *Hits) Empty() bool { return len(h.inObjects) == 0 && len(h.files) == 0 }

// All yields the hits, by their place. A hit in a log shares the memory of the whole log.
func (h *Hits) All(ctx context.Context) iter.Seq2[Hit, error] {
	return func(yield func(Hit, error) bool) {
		for _, hit := range h.inObjects {
			if !yield(hit, nil) {
				return
			}
		}
		for _, file := range h.files {
			if !h.search(ctx, file, yield) {
				return
			}
		}
	}
}

func (h *Hits) findFirstFile(ctx context.Context, namespaces []string) (err error) {
	if h.filter.Pattern, err = grep.Compile("(?i)" + regexp.QuoteMeta(h.needle.sieve())); err != nil {
		return err
	}
	if h.files, err = logs.Files(ctx, h.reader, namespaces); err != nil {
		return err
	}
	stop := func(_ Hit, failure error) bool {
		err = failure
		return false
	}
	for len(h.files) > 0 && h.search(ctx, h.files[0], stop) {
		h.files = h.files[1:]
	}
	return err
}

// search yields the hits in one file, and reports whether to go on.
func (h *Hits) search(ctx context.Context, file logs.File, yield func(Hit, error) bool) bool {
	text, err := logs.Open(ctx, h.reader, file)
	if err != nil {
		yield(Hit{}, err)
		return false
	}
	hit := Hit{
		Where: InLog, Object: file.Object(), Container: file.Container, Previous: file.Previous,
		Node: file.Node, File: file.Path,
	}
	if file.IsKept() {
		hit.Where = InFile
	}
	for line := range text.Lines(h.filter) {
		var found bool
		hit.Line = line.Number
		if hit.Value, hit.Excerpt, found = h.needle.lineOf(line.Text); found && !yield(hit, nil) {
			return false
		}
	}
	return true
}
