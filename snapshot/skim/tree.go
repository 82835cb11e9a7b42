package skim

import (
	"iter"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// A Tree indexes a JSON text, so that a field's siblings can be looked at, and a
// value replaced where it lies. Its nodes are numbered in the order of the text,
// from the root's zero. Schemas and managedFields have none below them: they are
// bulky, and hold only other fields' names.
type Tree struct {
	text  string
	nodes []node
	memo  Memo
}

type node struct {
	key        string
	start, end int // in the text
	next       int // the first node that is not below this one
}

// None is the number of a node that isn't there.
const None = -1

// maxDepth is the nesting at which JSON decoders give up, too.
const maxDepth = 10_000

// Parse indexes text, in place of the last. It trusts the text to be valid JSON,
// and reports only that it ended too soon or is nested too deeply.
func (t *Tree) Parse(text string) bool {
	t.text, t.nodes = text, t.nodes[:0]
	return t.add("", t.next(0), 0) <= len(text)
}

// add indexes the value at text[start]. It returns the value's end, which on
// failure lies beyond the text's.
func (t *Tree) add(key string, start, depth int) (end int) {
	if start >= len(t.text) || depth > maxDepth {
		return len(t.text) + 1
	}
	i := len(t.nodes)
	t.nodes = append(t.nodes, node{key: key, start: start})
	switch rest := t.text[start:]; {
	case rest[0] == '"':
		end = start + StringLen(rest)
	case rest[0] != '{' && rest[0] != '[', key == "openAPIV3Schema":
		end = start + valueLen(rest)
	case key == "fieldsV1":
		end = start + t.memo.valueLen(rest)
	default:
		end = t.addChildren(start, depth+1)
	}
	if key == "managedFields" {
		t.nodes = t.nodes[:i+1]
	}
	t.nodes[i].end, t.nodes[i].next = end, len(t.nodes)
	return end
}

func (t *Tree) addChildren(open, depth int) (end int) {
	i := t.next(open + 1)
	for i < len(t.text) && t.text[i] != '}' && t.text[i] != ']' {
		var key string
		if t.text[open] == '{' {
			if end = i + StringLen(t.text[i:]); end > len(t.text) {
				return end
			}
			key, i = Unquote(t.text[i:end]), t.next(end)
		}
		i = t.next(t.add(key, i, depth))
	}
	return i + 1
}

// next passes the separators at text[i].
func (t *Tree) next(i int) int {
	for i < len(t.text) && isSeparator(t.text[i]) {
		i++
	}
	return i
}

// Key returns a node's key, which is empty in a list.
func (t *Tree) Key(i int) string { return t.nodes[i].key }

// Bounds returns where a node lies in the text.
func (t *Tree) Bounds(i int) (start, end int) { return t.nodes[i].start, t.nodes[i].end }

// Raw returns a node's JSON.
func (t *Tree) Raw(i int) string { return t.text[t.nodes[i].start:t.nodes[i].end] }

// IsBlank reports whether a node has neither a string nor a number, in it or below it.
func (t *Tree) IsBlank(i int) bool {
	switch n := &t.nodes[i]; t.text[n.start] {
	case 't', 'f', 'n':
		return true
	case '{', '[':
		return n.next == i+1
	}
	return false
}

// Children yields the fields of an object or the items of a list.
func (t *Tree) Children(i int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for child := i + 1; child < t.nodes[i].next && yield(child); {
			child = t.nodes[child].next
		}
	}
}

// Str returns the string at a node, or "" if it holds something else.
func (t *Tree) Str(i int) string {
	if i == None || t.text[t.nodes[i].start] != '"' {
		return ""
	}
	return Unquote(t.Raw(i))
}

// Field returns one field of an object, or None.
func (t *Tree) Field(i int, key string) int {
	if i != None {
		for child := range t.Children(i) {
			if t.nodes[child].key == key {
				return child
			}
		}
	}
	return None
}

// The errors of AppendUnquote and AppendQuote report invalid UTF-8, which they
// have replaced.

// Unquote returns the text of a JSON string.
func Unquote(raw string) string {
	if strings.IndexByte(raw, '\\') < 0 {
		return raw[1 : len(raw)-1]
	}
	s, _ := jsontext.AppendUnquote(make([]byte, 0, len(raw)), raw)
	return string(s)
}

// Quote returns s as a JSON string.
func Quote(s string) string {
	raw, _ := jsontext.AppendQuote(nil, s)
	return string(raw)
}
