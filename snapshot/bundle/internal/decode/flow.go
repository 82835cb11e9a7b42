package decode

import (
	"bytes"
	"strings"
)

// This file finds the parts of text that no JSON scanner can: YAML in flow style,
// and JSON with masks, comments or a broken item. It builds no values. The end of
// a valid one is found by jsontext.

// longestName bounds the look ahead for a member's name and colon.
const longestName = 1024

func isNameByte(b byte) bool {
	return 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z' || '0' <= b && b <= '9' || strings.IndexByte("_-./<$", b) >= 0
}

// memberName returns the name with which text begins, quoted or not, and its
// length up to and with the colon. The length is zero if there is none.
func memberName(text []byte) (string, int) {
	text = text[:min(len(text), longestName)]
	if len(text) == 0 {
		return "", 0
	}
	var name []byte
	end := 0
	if text[0] == '"' || text[0] == '\'' {
		end = stringLength(text)
		name = bytes.Trim(text[:end], `"'`)
	} else {
		for end < len(text) && isNameByte(text[end]) {
			end++
		}
		name = text[:end]
	}
	rest := bytes.TrimLeft(text[end:], " \t")
	if end == 0 || !hasPrefix(rest, ":") {
		return "", 0
	}
	return string(name), len(text) - len(rest) + 1
}

func isJSONMember(text []byte) bool {
	_, n := memberName(text)
	return n > 0 && text[0] == '"'
}

// stringLength takes a string to end with its line at the latest, so that a
// missing quote does no harm beyond that line.
func stringLength(text []byte) int {
	for i := 1; i < len(text); i++ {
		switch {
		case text[i] == text[0]:
			return i + 1
		case text[i] == '\n':
			return i
		case text[i] == '\\' && text[0] == '"':
			if i++; hasPrefix(text[i:], "\r\n") {
				i++
			}
		}
	}
	return len(text)
}

func isComment(text []byte) bool {
	return hasPrefix(text, "#") || hasPrefix(text, "//") || hasPrefix(text, "/*")
}

func commentLength(text []byte) int {
	if hasPrefix(text, "/*") {
		if end := bytes.Index(text[2:], []byte("*/")); end >= 0 {
			return end + len("/**/")
		}
	}
	if end := bytes.IndexByte(text, '\n'); end >= 0 {
		return end
	}
	return len(text)
}

// opaqueLength returns the length of the string or comment at text[i], or zero.
// An apostrophe or a slash within a bare word begins neither.
func opaqueLength(text []byte, i int) (n int, comment bool) {
	afterGap := i == 0 || strings.IndexByte(" \t\r\n,[]{}\"", text[i-1]) >= 0
	switch {
	case text[i] == '"', text[i] == '\'' && (afterGap || text[i-1] == ':'):
		return stringLength(text[i:]), false
	case afterGap && isComment(text[i:]):
		return commentLength(text[i:]), true
	}
	return 0, false
}

// withoutComments keeps the line feeds, so that lines keep their numbers.
func withoutComments(text []byte) []byte {
	out := make([]byte, 0, len(text))
	for i := 0; i < len(text); {
		n, comment := opaqueLength(text, i)
		n = max(n, 1)
		if comment {
			out = append(out, bytes.Repeat([]byte("\n"), bytes.Count(text[i:i+n], []byte("\n")))...)
		} else {
			out = append(out, text[i:i+n]...)
		}
		i += n
	}
	return out
}

// extent returns the length of the value with which text begins, or -1 if text
// ends first. The value's line has the given indentation; where the brackets
// don't match, the indentation of the lines after it decides.
func extent(text []byte, indent int) int {
	if len(text) == 0 || text[0] != '{' && text[0] != '[' {
		return scalarExtent(text)
	}
	depth, lines, indented := 0, 0, false
	for i := 0; i < len(text); i++ {
		if n, _ := opaqueLength(text, i); n > 0 {
			i += n - 1
			continue
		}
		switch text[i] {
		case '{', '[':
			depth++
		case '}', ']':
			if depth--; depth == 0 {
				return i + 1
			}
		case '\n':
			gap := indentOf(text[i+1:])
			next := text[i+1+gap:]
			lines++
			indented = indented || lines == 1 && gap > indent
			closes := hasPrefix(next, "}") || hasPrefix(next, "]")
			switch {
			case gap > indent && closes:
				depth = max(depth, 2) // too deep to be the last bracket
			case gap > indent:
			case indented && closes && gap == indent:
				depth = 1
			case beginsAnew(next, indented):
				return i
			}
		}
	}
	return -1
}

// beginsAnew reports whether a line that is no deeper than a value's first
// belongs to something else.
func beginsAnew(line []byte, indented bool) bool {
	if hasPrefix(line, `{"`) || hasPrefix(line, logStart) {
		return true
	}
	return indented && len(line) > 0 && strings.IndexByte(`{}]"`, line[0]) >= 0
}

func scalarExtent(text []byte) int {
	for i := 0; i < len(text); i++ {
		if n, _ := opaqueLength(text, i); n > 0 {
			i += n - 1
		} else if strings.IndexByte(",]}\n", text[i]) >= 0 {
			return i
		}
	}
	return -1
}

func indentOf(line []byte) int {
	n := 0
	for n < len(line) && (line[n] == ' ' || line[n] == '\t') {
		n++
	}
	return n
}
