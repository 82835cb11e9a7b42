package decode

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"cmt/snapshot"
	"cmt/snapshot/bundle/internal/limit"
	"cmt/snapshot/textfile"
)

// An Item is the text of a document or of an item of a list, not yet parsed.
// All its fields are exported, since a spool keeps no others.
type Item struct {
	// Line is where the item begins.
	Line   int
	Text   []byte
	Syntax syntax
	// Borrowed counts the lines at the start of Text that define anchors from
	// earlier in the document.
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

// A SyntaxError says where and why an item could not be read.
type SyntaxError struct {
	Line    int
	Message string
}

func (e *SyntaxError) Error() string { return e.Message }

// JSON converts the item. The error is a [*SyntaxError] or a refusal for a limit.
func (it Item) JSON(opts Options) ([]byte, error) {
	data, err := it.convert(opts)
	if err == nil && depthExceeds(data, opts.Limits.Nesting) {
		err = opts.Limits.TooDeep()
	}
	switch {
	case err == nil:
		return data, nil
	case limit.Exceeded(err):
		return nil, fmt.Errorf("line %d: %w", it.Line, err)
	}
	return nil, it.syntaxError(err)
}

// depthExceeds reports whether valid JSON is nested more than most levels deep.
func depthExceeds(text []byte, most int) bool {
	if bytes.Count(text, []byte("{"))+bytes.Count(text, []byte("[")) <= most {
		return false
	}
	d := jsontext.NewDecoder(bytes.NewBuffer(text), snapshot.Tolerant)
	for d.StackDepth() <= most {
		if _, err := d.ReadToken(); err != nil {
			return false
		}
	}
	return true
}

// syntaxError takes only the line from a parser's error, which may quote the input.
func (it Item) syntaxError(err error) *SyntaxError {
	line, message := 1, "not valid YAML"
	_, _ = fmt.Sscanf(err.Error(), "yaml: line %d:", &line) // some errors name no line
	own, isOwn := errors.AsType[*SyntaxError](err)
	switch {
	case isOwn:
		message = own.Message
	case errors.Is(err, textfile.ErrEncoding):
		lines := bytes.Split(it.Text, []byte("\n"))
		line = 1 + slices.IndexFunc(lines, func(line []byte) bool { return !utf8.Valid(line) })
		message = err.Error()
	case it.Syntax == nearlyJSON:
		message = "not valid JSON"
	}
	return &SyntaxError{Line: it.Line + max(0, line-1-it.Borrowed), Message: message}
}

func (it Item) convert(opts Options) ([]byte, error) {
	switch {
	case it.Syntax == strictJSON:
		return it.Text, nil
	case it.Syntax == nearlyJSON && opts.Verbatim && jsontext.Value(it.Text).IsValid(snapshot.Tolerant):
		return it.Text, nil
	case !utf8.Valid(it.Text):
		return nil, textfile.ErrEncoding
	case it.Syntax == nearlyJSON:
		return convertNearlyJSON(it.Text, opts)
	}
	data, err := convertYAML(it.Text, opts)
	if err != nil || it.Syntax == yamlMapping {
		return data, err
	}
	entries := gjson.ParseBytes(data).Array()
	if len(entries) == 0 {
		return nil, errors.New("no entry")
	}
	return []byte(entries[len(entries)-1].Raw), nil
}

func (it Item) hasKind(opts Options) bool {
	data, err := it.JSON(opts)
	return err == nil && gjson.GetBytes(data, "kind").Str != ""
}

// convertNearlyJSON deals with comments and repeated keys. The rest (trailing
// commas, single quotes, bare words) is YAML in flow style.
func convertNearlyJSON(text []byte, opts Options) ([]byte, error) {
	text = withoutComments(text)
	switch {
	case jsontext.Value(text).IsValid():
		return text, nil
	case !json.Valid(text):
		return convertYAML(text, opts)
	}
	// Of a repeated key the last counts, as for kubectl; gjson would find the first.
	var value any
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(&value); err != nil {
		return nil, err
	}
	return json.Marshal(value)
}

// Document converts a small file that holds one JSON or YAML value, such as a
// collector's notes about itself.
func Document(data []byte, opts Options) ([]byte, error) {
	text := bytes.Trim(data, blanks)
	item := Item{Line: 1, Text: text, Syntax: yamlMapping}
	if hasPrefix(text, "{") || hasPrefix(text, "[") {
		item.Syntax = nearlyJSON
	}
	return item.JSON(opts)
}
