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
	// fieldSets are recent "fieldsV1" values, which are half of a pod and alike in its replicas.
	fieldSets [8]string
	turn      int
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
	c := Over(text)
	return t.add("", &c, 0)
}

// add indexes the value at c, and moves past it.
func (t *Tree) add(key string, c *Cursor, depth int) bool {
	if c.rest == "" || depth > maxDepth {
		return false
	}
	i, start := len(t.nodes), len(t.text)-len(c.rest)
	t.nodes = append(t.nodes, node{key: key, start: start})
	var length int
	switch first := c.rest[0]; {
	case first == '"':
		length = StringLen(c.rest)
	case first != '{' && first != '[', key == "openAPIV3Schema":
		length = valueLen(c.rest)
	case key == "fieldsV1":
		length = t.fieldSetLen(c.rest)
	case !t.addChildren(c, depth+1):
		return false
	default:
		length = len("}")
	}
	if length > len(c.rest) {
		return false
	}
	if key == "managedFields" {
		t.nodes = t.nodes[:i+1]
	}
	t.nodes[i].end, t.nodes[i].next = len(t.text)-len(c.rest)+length, len(t.nodes)
	c.advance(length)
	return true
}

// addChildren moves from an opening bracket to the closing one.
func (t *Tree) addChildren(c *Cursor, depth int) bool {
	isObject := c.IsObject()
	c.advance(1)
	for c.rest != "" && c.rest[0] != '}' && c.rest[0] != ']' {
		var key string
		if isObject {
			length := StringLen(c.rest)
			if length > len(c.rest) {
				return false
			}
			key = Unquote(c.rest[:length])
			c.advance(length)
		}
		if !t.add(key, c, depth) {
			return false
		}
	}
	return true
}

func (t *Tree) fieldSetLen(text string) int {
	for _, recent := range &t.fieldSets {
		if recent != "" && strings.HasPrefix(text, recent) {
			return len(recent)
		}
	}
	length := valueLen(text)
	if length < len(text) { // or else it may be cut short
		t.turn++
		t.fieldSets[t.turn%len(t.fieldSets)] = strings.Clone(text[:length])
	}
	return length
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
