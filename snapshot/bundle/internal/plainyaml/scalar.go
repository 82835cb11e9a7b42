package plainyaml

import (
	"encoding/json"
	"errors"
	"strconv"
	"strings"
)

// scalar reads a value that begins on the current line, in a collection at indent.
func (c *converter) scalar(indent int) bool {
	read := c.plain
	switch c.line[0] {
	case '"', '\'':
		read = c.quoted
	case '|':
		read = c.literal
	default:
		if isJSON(c.line) {
			c.out = append(c.out, c.line...)
			c.advance(c.next)
			return true
		}
	}
	text, ok := read(indent)
	c.out = appendString(c.out, text)
	return ok
}

// isJSON reports whether YAML's word for something other than text is JSON's too.
func isJSON(word string) bool {
	switch word {
	case "{}", "[]", "true", "false", "null", "0":
		return true
	}
	const mostDigits = 18
	digits := strings.TrimPrefix(word, "-")
	return digits != "" && len(digits) <= mostDigits && digits[0] != '0' && strings.Trim(digits, "0123456789") == ""
}

// isPlain reports whether a line can stand without quotes.
func isPlain(line string) bool {
	if line == "" || strings.IndexByte("?:,[]{}#&*!|>'\"%@`", line[0]) >= 0 {
		return false
	}
	marker := line == "-" || strings.HasPrefix(line, "- ") || strings.HasPrefix(line, "---") ||
		strings.HasPrefix(line, "...")
	return !marker && canContinue(line)
}

// canContinue is isPlain for a further line of the same scalar.
func canContinue(line string) bool {
	last := line[len(line)-1]
	return line[0] != '#' && last != ':' && last != ' ' && !strings.Contains(line, ": ") &&
		!strings.Contains(line, " #")
}

// isText reports whether a plain scalar is a string in any version of YAML.
func isText(word string) bool {
	const longestKeyword = len("false")
	if len(word) <= longestKeyword {
		switch strings.ToLower(strings.TrimLeft(word, "+-")) {
		case "~", "<<", "y", "n", "yes", "no", "on", "off", "true", "false", "null", ".inf", ".nan":
			return false
		}
	}
	if strings.IndexByte("+-.0123456789", word[0]) < 0 {
		return true
	}
	number := strings.ReplaceAll(word, "_", "")
	if unsigned := strings.ToLower(strings.TrimLeft(number, "+-")); len(unsigned) > 2 && unsigned[0] == '0' {
		// A UID can begin with "0b" too.
		if digits := map[byte]string{'b': "+-01", 'o': "01234567", 'x': "0123456789abcdef"}[unsigned[1]]; digits != "" {
			return strings.Trim(unsigned[2:], digits) != ""
		}
	}
	_, err := strconv.ParseFloat(number, 64)
	return errors.Is(err, strconv.ErrSyntax)
}

// fold returns what stands for the line break before the current line.
func (c *converter) fold() string {
	if c.blanks == 0 {
		return " "
	}
	return strings.Repeat("\n", c.blanks)
}

func (c *converter) plain(indent int) (string, bool) {
	first := c.line
	if !isPlain(first) || !isText(first) {
		return "", false
	}
	if c.advance(c.next); c.indent <= indent {
		return first, true
	}
	text := []byte(first)
	for ; c.indent > indent; c.advance(c.next) {
		if !canContinue(c.line) {
			return "", false
		}
		text = append(append(text, c.fold()...), c.line...)
	}
	return string(text), isText(string(text))
}

func (c *converter) quoted(indent int) (string, bool) {
	quote, line := c.line[0], c.line[1:]
	var text []byte
	for {
		var end ending
		if text, end = appendUnquoted(text, line, quote); end == malformed {
			return "", false
		}
		if c.advance(c.next); end == closed {
			return string(text), true
		}
		if c.indent <= indent || end == joined && c.blanks > 0 {
			return "", false
		}
		if line = c.line; end == folded {
			text = append(text, c.fold()...)
		}
	}
}

// An ending is how a line of a quoted scalar ends.
type ending int

const (
	malformed ending = iota
	closed
	folded
	joined // by a backslash
)

func appendUnquoted(text []byte, line string, quote byte) ([]byte, ending) {
	special := `"\`
	if quote == '\'' {
		special = "'"
	}
	for {
		i := strings.IndexAny(line, special)
		if i < 0 {
			return append(text, strings.TrimRight(line, " ")...), folded
		}
		switch text, line = append(text, line[:i]...), line[i:]; {
		case line == `\`:
			return text, joined
		case len(line) == 1:
			return text, closed
		case line[:2] == "''", line[:2] == `\ `:
			text, line = append(text, line[1]), line[2:]
		case line[0] == '\\' && strings.IndexByte(`"\nrtu`, line[1]) >= 0:
			r, _, rest, err := strconv.UnquoteChar(line, '"')
			if err != nil {
				return text, malformed
			}
			text, line = append(text, string(r)...), rest
		default:
			return text, malformed
		}
	}
}

// literal reads a block scalar whose first line shows its indentation.
func (c *converter) literal(indent int) (string, bool) {
	header, offset := c.line, c.next
	if c.advance(offset); header != "|" && header != "|-" || c.blanks > 0 || c.indent <= indent {
		return "", false
	}
	margin := c.text[offset : offset+c.indent]
	var text []byte
	for line := range strings.Lines(c.text[offset:]) {
		content, inside := strings.CutPrefix(line, margin)
		if !inside {
			if content = strings.TrimLeft(line, " "); content != "\n" {
				break
			}
		}
		text, offset = append(text, content...), offset+len(line)
	}
	c.advance(offset)
	if header == "|" {
		return strings.TrimRight(string(text), "\n") + "\n", true
	}
	return strings.TrimRight(string(text), "\n"), true
}

// appendString quotes text as encoding/json does.
func appendString(out []byte, text string) []byte {
	for i := range len(text) {
		if c := text[i]; c < ' ' || c > '~' || c == '"' || c == '\\' || c == '<' || c == '>' || c == '&' {
			quoted, _ := json.Marshal(text) // A string always encodes.
			return append(out, quoted...)
		}
	}
	return append(append(append(out, '"'), text...), '"')
}
