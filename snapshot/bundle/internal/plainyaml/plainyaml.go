// Package plainyaml converts the YAML that kubectl writes to JSON, some ten
// times faster than sigs.k8s.io/yaml and to the same bytes. It declines all else
// (comments, anchors, flow style, scalars of doubtful type, any mistake), which
// is then for that library to read.
package plainyaml

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxDepth is far below the library's, which reports what is nested too deeply.
const maxDepth = 200

// ToJSON converts a mapping or a sequence in block style, or declines.
func ToJSON(yaml []byte) (json []byte, ok bool) {
	c := converter{text: string(yaml), out: make([]byte, 0, len(yaml))}
	if !isPlainText(c.text) {
		return nil, false
	}
	if c.advance(0); c.line == "" || !c.collection(0) || c.line != "" {
		return nil, false
	}
	return c.out, true
}

// isPlainText declines tabs, and all that YAML forbids or takes for a line break.
func isPlainText(text string) bool {
	for _, r := range text {
		if (r < ' ' || r > '~') && r != '\n' && (r == utf8.RuneError || !unicode.IsGraphic(r)) {
			return false
		}
	}
	return strings.HasSuffix(text, "\n")
}

// A converter's methods report false to decline.
type converter struct {
	text string
	// line is what is left of the current line, from the column indent. It is
	// empty only at the end, where indent is negative.
	line   string
	indent int
	// blanks counts the empty lines before it, and next is where the next begins.
	blanks, next int

	out []byte
	// members is a stack of those of the mappings that are open.
	members []member
}

// A member is a key, and where it and its value lie in the output.
type member struct {
	key        string
	start, end int
}

// advance moves to the first line from an offset on that is not blank.
func (c *converter) advance(offset int) {
	for c.blanks = 0; offset < len(c.text); c.blanks++ {
		whole := c.text[offset : offset+strings.IndexByte(c.text[offset:], '\n')]
		offset += len(whole) + 1
		if c.line = strings.TrimLeft(whole, " "); c.line != "" {
			c.indent, c.next = len(whole)-len(c.line), offset
			return
		}
	}
	c.line, c.indent, c.next = "", -1, offset
}

// skip passes n bytes of the line, and the spaces after them.
func (c *converter) skip(n int) {
	rest := strings.TrimLeft(c.line[n:], " ")
	c.indent, c.line = c.indent+len(c.line)-len(rest), rest
}

func (c *converter) atEntry() bool { return strings.HasPrefix(c.line, "- ") }

func (c *converter) collection(depth int) bool {
	if depth > maxDepth {
		return false
	}
	if c.atEntry() {
		return c.sequence(depth)
	}
	return c.mapping(depth)
}

func (c *converter) sequence(depth int) bool {
	indent := c.indent
	for before := byte('['); c.indent == indent && c.atEntry(); before = ',' {
		c.out = append(c.out, before)
		if c.skip(1); c.line == "" {
			return false
		}
		if _, n := c.key(); n > 0 || c.atEntry() {
			if !c.collection(depth + 1) {
				return false
			}
		} else if !c.scalar(indent) {
			return false
		}
	}
	c.out = append(c.out, ']')
	return c.indent <= indent
}

func (c *converter) mapping(depth int) bool {
	indent, first := c.indent, len(c.members)
	for before := byte('{'); c.indent == indent; before = ',' {
		key, n := c.key()
		if n == 0 {
			return false
		}
		start := len(c.out) + 1
		c.out = append(appendString(append(c.out, before), key), ':')
		if c.skip(n); !c.value(indent, depth) {
			return false
		}
		c.members = append(c.members, member{key, start, len(c.out)})
	}
	unique := c.sort(c.members[first:])
	c.out, c.members = append(c.out, '}'), c.members[:first]
	return unique && c.indent < indent
}

// value reads what follows a key of a mapping at indent.
func (c *converter) value(indent, depth int) bool {
	if c.line != "" {
		return c.scalar(indent)
	}
	if c.advance(c.next); c.indent > indent || c.indent == indent && c.atEntry() {
		return c.collection(depth + 1)
	}
	c.out = append(c.out, "null"...)
	return true
}

// sort puts members into the order of their keys, and reports whether those differ.
func (c *converter) sort(members []member) bool {
	byKey := func(a, b member) int { return strings.Compare(a.key, b.key) }
	if start := members[0].start; !slices.IsSortedFunc(members, byKey) {
		unsorted := slices.Clone(c.out[start:])
		slices.SortFunc(members, byKey)
		c.out = c.out[:start]
		for _, m := range members {
			c.out = append(append(c.out, unsorted[m.start-start:m.end-start]...), ',')
		}
		c.out = c.out[:len(c.out)-1]
	}
	return len(slices.CompactFunc(members, func(a, b member) bool { return a.key == b.key })) == len(members)
}

// key returns the key with which the line begins, and its length with the
// colon, which is zero if there is none.
func (c *converter) key() (key string, n int) {
	const longest = 500 // YAML allows 1024
	if quote := c.line[0]; quote == '"' || quote == '\'' {
		key, _, _ = strings.Cut(c.line[1:], c.line[:1])
		if n = len(key) + 2; n > len(c.line) || quote == '"' && strings.Contains(key, `\`) {
			return "", 0
		}
	} else {
		if n = strings.Index(c.line, ": "); n < 0 {
			n = len(c.line) - 1
		}
		if key = c.line[:n]; !isPlain(key) || !isText(key) {
			return "", 0
		}
	}
	if rest := c.line[n:]; n > longest || rest != ":" && !strings.HasPrefix(rest, ": ") {
		return "", 0
	}
	return key, n + 1
}
