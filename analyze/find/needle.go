package find

import (
	"bytes"
	"net/netip"
	"slices"
	"strings"
	"unicode/utf8"
)

// A needle is the text to find. Letter case is ignored for ASCII.
type needle struct {
	text string
	// core is the longest part of text that JSON never escapes.
	core []byte
	// continues holds the characters that would make an address another one.
	continues string
	separator byte
	scratch   []byte
}

func newNeedle(text string) *needle {
	n := &needle{}
	n.text = string(n.lower([]byte(text)))
	parts := strings.FieldsFunc(n.text, func(r rune) bool { return !strings.ContainsRune("abcdefghijklmnopqrstuvwxyz0123456789.-_:", r) })
	n.core = []byte(slices.MaxFunc(append(parts, ""), func(a, b string) int { return len(a) - len(b) }))
	if address, err := netip.ParseAddr(text); err == nil && address.Is4() {
		n.continues, n.separator = "0123456789", '.'
	} else if err == nil {
		n.continues, n.separator = "0123456789abcdef", ':'
	}
	return n
}

// lower returns data in lower case, at the same offsets, valid until the next call.
func (n *needle) lower(data []byte) []byte {
	n.scratch = append(n.scratch[:0], data...)
	for i, c := range n.scratch {
		if 'A' <= c && c <= 'Z' {
			n.scratch[i] = c + 'a' - 'A'
		}
	}
	return n.scratch
}

// sieve returns a short part of the text to look for first.
func (n *needle) sieve() string {
	const longest = 64
	if len(n.core) == 0 && utf8.ValidString(n.text) {
		return n.text
	}
	return string(n.core[:min(len(n.core), longest)])
}

// mayOccurIn rules out most objects without parsing them.
func (n *needle) mayOccurIn(json []byte) bool { return bytes.Contains(n.lower(json), n.core) }

// index is like strings.Index, but 10.0.0.1 is not found in 10.0.0.12.
func (n *needle) index(value string) int {
	haystack := n.lower([]byte(value))
	for from := 0; ; {
		at := bytes.Index(haystack[from:], []byte(n.text))
		if at < 0 {
			return -1
		}
		at += from
		if !n.goesOn(haystack, at-1, -1) && !n.goesOn(haystack, at+len(n.text), 1) {
			return at
		}
		from = at + 1
	}
}

// goesOn reports whether an address continues at position i, in direction step.
func (n *needle) goesOn(text []byte, i, step int) bool {
	if i >= 0 && i < len(text) && text[i] == n.separator {
		i += step
	}
	return i >= 0 && i < len(text) && strings.IndexByte(n.continues, text[i]) >= 0
}

// lineOf returns the line of value that holds the needle, and of a long one the part around it.
func (n *needle) lineOf(value string) (line, excerpt string, found bool) {
	const margin = 60
	at := n.index(value)
	if at < 0 {
		return "", "", false
	}
	after := at + len(n.text)
	lineStart, lineEnd := strings.LastIndexByte(value[:at], '\n')+1, len(value)
	if end := strings.IndexByte(value[after:], '\n'); end >= 0 {
		lineEnd = after + end
	}
	from, to := max(lineStart, at-margin), min(lineEnd, after+margin)
	for from > lineStart && !utf8.RuneStart(value[from]) {
		from--
	}
	for to < lineEnd && !utf8.RuneStart(value[to]) {
		to++
	}
	line = strings.TrimSpace(value[lineStart:lineEnd])
	if from == lineStart && to == lineEnd {
		return line, "", true
	}
	excerpt = value[from:to]
	if from > lineStart {
		excerpt = "..." + excerpt
	}
	if to < lineEnd {
		excerpt += "..."
	}
	return line, strings.TrimSpace(excerpt), true
}
