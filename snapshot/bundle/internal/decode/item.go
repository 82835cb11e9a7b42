package decode

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"cmt/snapshot"
	"cmt/snapshot/bundle/internal/limit"
)

// An Item is the text of a document or of an item of a list, not yet parsed.
// All its fields are exported, since a spool keeps no others.
type Item struct {
	// Line is where the item begins.
	Line   int
	Text   []byte
	Syntax syntax
	// Borrowed counts the lines at the start of Text that were copied from
	// earlier in the document, for the anchors in them.
	Borrowed int
}

type syntax uint8

const (
	strictJSON syntax = iota
	nearlyJSON
	yamlMapping
	yamlEntry // a sequence, of which the last entry is the item
)

func jsonItem(line int, text []byte, strict bool) Item {
	item := Item{Line: line, Text: bytes.Clone(text), Syntax: nearlyJSON}
	if strict {
		item.Syntax = strictJSON
	}
	return item
}

// Plausible reports whether the text looks like a Kubernetes object.
func (it Item) Plausible() bool { return plausible(it.Text) }

// A SyntaxError says where an item could not be read.
type SyntaxError struct {
	Line     int
	Language string
}

func (e *SyntaxError) Error() string { return "not valid " + e.Language }

// JSON converts the item. If that took giving up a line or its syntax, mended
// says where. The error is a [*SyntaxError] or a refusal for a limit.
func (it Item) JSON(opts Options) (data []byte, mended *SyntaxError, err error) {
	data, badLine, err := it.convert(opts)
	var flaw *SyntaxError
	if badLine > 0 {
		flaw = &SyntaxError{it.Line + max(0, badLine-1-it.Borrowed), "YAML"}
		if it.Syntax == nearlyJSON {
			flaw.Language = "JSON"
		}
	}
	if err == nil && depthExceeds(data, opts.Limits.Nesting) {
		err = opts.Limits.TooDeep()
	}
	switch {
	case limit.Exceeded(err):
		return nil, nil, fmt.Errorf("line %d: %w", it.Line, err)
	case err != nil:
		return nil, nil, flaw
	}
	return data, flaw, nil
}

// convert also returns the first line of Text that was at fault, or zero.
func (it Item) convert(opts Options) (data []byte, badLine int, err error) {
	switch it.Syntax {
	case strictJSON:
		return it.Text, 0, nil
	case nearlyJSON:
		return convertNearlyJSON(it.Text, opts)
	}
	data, badLine, err = convertMending(validUTF8(it.Text), false, opts)
	if err == nil && it.Syntax == yamlEntry {
		entries := gjson.ParseBytes(data).Array()
		if len(entries) == 0 {
			return nil, max(badLine, 1), errors.New("nothing is left")
		}
		data = []byte(entries[len(entries)-1].Raw)
	}
	return data, badLine, err
}

func (it Item) hasKind(opts Options) bool {
	data, _, err := it.JSON(opts)
	return err == nil && gjson.GetBytes(data, "kind").Str != ""
}

// convertNearlyJSON deals with comments, stray bytes and repeated keys. The
// rest (trailing commas, single quotes, bare words) is YAML in flow style.
func convertNearlyJSON(text []byte, opts Options) ([]byte, int, error) {
	if opts.Verbatim && jsontext.Value(text).IsValid(snapshot.Tolerant) {
		return text, 0, nil
	}
	text = withoutComments(validUTF8(text))
	switch {
	case depthExceeds(text, opts.Limits.Nesting):
		return nil, 0, opts.Limits.TooDeep()
	case jsontext.Value(text).IsValid():
		return text, 0, nil
	case !json.Valid(text):
		return convertMending(text, true, opts)
	}
	// Of a repeated key the last counts, as for kubectl; gjson would find the first.
	var value any
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(&value); err != nil {
		return nil, 1, err
	}
	data, err := json.Marshal(value)
	if err != nil {
		return nil, 1, err
	}
	return data, 0, nil
}
