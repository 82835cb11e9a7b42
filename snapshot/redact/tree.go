package redact

import (
	"iter"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"cmt/snapshot/skim"
)

// A tree indexes a JSON text, so that a rule can look at a field's siblings,
// and a value can be replaced where it lies.
type tree struct {
	text  string
	nodes []node // in the order of the text; the root is first
	// fieldSets are recent "fieldsV1" values, which are half of a pod and alike in its replicas.
	fieldSets [8]string
	turn      int
}

// A node is one JSON value.
type node struct {
	key        string // empty in a list
	start, end int    // in the text
	next       int    // the first node that is not below this one
}

// maxDepth is the nesting at which JSON decoders give up, too.
const maxDepth = 10_000

var (
	separators = charsOf(" \t\r\n,:")
	scalarEnds = charsOf(" \t\r\n,]}")
)

// parse indexes text. It trusts the text to be valid JSON, and reports only
// that it ended too soon or is nested too deeply. That makes it twice as
// fast as jsontext, which takes as long to read an object as all the rules take.
func (t *tree) parse(text string) bool {
	t.text, t.nodes = text, t.nodes[:0]
	return t.add("", spaces.skip(text, 0), 0) <= len(text)
}

// add indexes the value at text[start]. It returns the value's end, which on
// failure lies beyond the text's. Schemas and managedFields get no nodes below
// them: they are bulky, and hold only other fields' names.
func (t *tree) add(key string, start, depth int) int {
	if start >= len(t.text) || depth > maxDepth {
		return len(t.text) + 1
	}
	i := len(t.nodes)
	t.nodes = append(t.nodes, node{key: key, start: start})
	var end int
	switch c := t.text[start]; {
	case c == '"':
		end = t.stringEnd(start)
	case c != '{' && c != '[':
		end = scalarEnds.find(t.text, start+1)
	case key == "openAPIV3Schema":
		end = start + len(valueAt(t.text[start:]))
	case key == "fieldsV1":
		end = start + t.fieldSetLen(t.text[start:])
	default:
		end = t.addChildren(start, depth+1)
	}
	if key == "managedFields" {
		t.nodes = t.nodes[:i+1]
	}
	t.nodes[i].end, t.nodes[i].next = end, len(t.nodes)
	return end
}

func valueAt(text string) string {
	cursor := skim.Over(text)
	return cursor.Value().Raw
}

func (t *tree) fieldSetLen(text string) int {
	for _, recent := range &t.fieldSets {
		if recent != "" && strings.HasPrefix(text, recent) {
			return len(recent)
		}
	}
	value := valueAt(text)
	if len(value) < len(text) { // or else it may be cut short
		t.turn++
		t.fieldSets[t.turn%len(t.fieldSets)] = strings.Clone(value)
	}
	return len(value)
}

func (t *tree) addChildren(open, depth int) int {
	i := separators.skip(t.text, open+1)
	for i < len(t.text) && t.text[i] != '}' && t.text[i] != ']' {
		var key string
		if t.text[open] == '{' {
			end := t.stringEnd(i)
			if end > len(t.text) {
				return end
			}
			key, i = unquote(t.text[i:end]), separators.skip(t.text, end)
		}
		i = separators.skip(t.text, t.add(key, i, depth))
	}
	return i + 1
}

func (t *tree) stringEnd(open int) int { return open + skim.StringLen(t.text[open:]) }

func (t *tree) raw(i int) string { return t.text[t.nodes[i].start:t.nodes[i].end] }

// isBlank reports whether a node has neither a string nor a number, in it or below it.
func (t *tree) isBlank(i int) bool {
	switch n := &t.nodes[i]; t.text[n.start] {
	case 't', 'f', 'n':
		return true
	case '{', '[':
		return n.next == i+1
	}
	return false
}

// children yields the fields of an object or the items of a list.
func (t *tree) children(i int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for child := i + 1; child < t.nodes[i].next && yield(child); {
			child = t.nodes[child].next
		}
	}
}

// none is the index of a node that isn't there.
const none = -1

// str returns the string at a node, or "" if it holds something else.
func (t *tree) str(i int) string {
	if i == none || t.text[t.nodes[i].start] != '"' {
		return ""
	}
	return unquote(t.raw(i))
}

// field returns one field of an object, or none.
func (t *tree) field(i int, key string) int {
	if i != none {
		for child := range t.children(i) {
			if t.nodes[child].key == key {
				return child
			}
		}
	}
	return none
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
