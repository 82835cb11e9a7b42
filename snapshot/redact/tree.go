package redact

import (
	"bytes"
	"iter"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"cmt/snapshot"
)

// A tree indexes a JSON text, so that a rule can look at a field's siblings,
// and a value can be replaced where it lies.
type tree struct {
	text  string
	nodes []node // in the order of the text; the root is first
}

// A node is one JSON value.
type node struct {
	key        string // empty in a list
	start, end int    // in the text
	next       int    // the first node that is not below this one
}

// isOpaque names the bulky fields that hold only other fields' names and schemas.
func isOpaque(key string) bool { return key == "managedFields" || key == "openAPIV3Schema" }

func (t *tree) parse(text string) bool {
	t.text, t.nodes = text, t.nodes[:0]
	return t.add(jsontext.NewDecoder(bytes.NewBufferString(text), snapshot.Tolerant), "")
}

func (t *tree) add(d *jsontext.Decoder, key string) bool {
	i := len(t.nodes)
	t.nodes = append(t.nodes, node{key: key})
	kind := d.PeekKind()
	if kind != '{' && kind != '[' || isOpaque(key) {
		v, err := d.ReadValue()
		t.nodes[i].start = int(d.InputOffset()) - len(v)
		t.nodes[i].end, t.nodes[i].next = int(d.InputOffset()), i+1
		return err == nil
	}
	d.ReadToken()
	t.nodes[i].start = int(d.InputOffset()) - 1
	for d.PeekKind() != kind+2 {
		key = ""
		if kind == '{' {
			v, err := d.ReadValue()
			if err != nil {
				return false
			}
			end := int(d.InputOffset())
			key = unquote(t.text[end-len(v) : end])
		}
		if !t.add(d, key) {
			return false
		}
	}
	d.ReadToken()
	t.nodes[i].end, t.nodes[i].next = int(d.InputOffset()), len(t.nodes)
	return true
}

func (t *tree) raw(i int) string { return t.text[t.nodes[i].start:t.nodes[i].end] }

// children yields the fields of an object or the items of a list.
func (t *tree) children(i int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for child := i + 1; child < t.nodes[i].next && yield(child); {
			child = t.nodes[child].next
		}
	}
}

// str returns the string at a node, or "" if it holds something else.
func (t *tree) str(i int) string {
	if raw := t.raw(i); raw[0] == '"' {
		return unquote(raw)
	}
	return ""
}

// field returns the string in one field of an object, or "".
func (t *tree) field(i int, key string) string {
	for child := range t.children(i) {
		if t.nodes[child].key == key {
			return t.str(child)
		}
	}
	return ""
}

// The errors of AppendUnquote and AppendQuote report invalid UTF-8, which they
// have replaced.

func unquote(raw string) string {
	if strings.IndexByte(raw, '\\') < 0 {
		return raw[1 : len(raw)-1]
	}
	s, _ := jsontext.AppendUnquote(make([]byte, 0, len(raw)), raw)
	return string(s)
}

func quote(s string) string {
	raw, _ := jsontext.AppendQuote(nil, s)
	return string(raw)
}
