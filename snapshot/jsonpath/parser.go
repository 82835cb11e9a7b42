package jsonpath

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// A SyntaxError points at the place where a path or template went wrong.
type SyntaxError struct {
	Text    string
	Offset  int // in bytes
	Message string
}

// Error gives the message, the line of text at fault, and a caret under it.
func (e *SyntaxError) Error() string {
	before := e.Text[strings.LastIndexByte(e.Text[:e.Offset], '\n')+1 : e.Offset]
	after, _, _ := strings.Cut(e.Text[e.Offset:], "\n")
	column := utf8.RuneCountInString(before)
	return fmt.Sprintf("bad JSONPath at column %d: %s\n  %s\n  %*s",
		column+1, e.Message, strings.ReplaceAll(before+after, "\t", " "), column+1, "^")
}

// A parser reads text from left to right. It keeps its first error and then
// stands at the end of the text, so that its callers need no checks of their own.
type parser struct {
	text  string
	pos   int
	depth int
	err   *SyntaxError
}

func (p *parser) failAt(offset int, format string, args ...any) {
	if p.err == nil {
		p.err = &SyntaxError{Text: p.text, Offset: offset, Message: fmt.Sprintf(format, args...)}
	}
	p.pos = len(p.text)
}

func (p *parser) expected(what string) { p.failAt(p.pos, "expected %s", what) }

func (p *parser) unexpected() {
	r, _ := utf8.DecodeRuneInString(p.rest())
	p.failAt(p.pos, "unexpected %q", r)
}

// enter bounds recursion, since paths also come from snapshots. The caller
// defers the function that it returns.
func (p *parser) enter() (leave func()) {
	const maxDepth = 64
	if p.depth++; p.depth > maxDepth {
		p.failAt(p.pos, "nested more than %d deep", maxDepth)
	}
	return func() { p.depth-- }
}

func (p *parser) done() bool   { return p.pos == len(p.text) }
func (p *parser) rest() string { return p.text[p.pos:] }

// at reports whether the next byte is one of chars.
func (p *parser) at(chars string) bool {
	return !p.done() && strings.IndexByte(chars, p.text[p.pos]) >= 0
}

// take consumes the first of tokens that comes next.
func (p *parser) take(tokens ...string) bool {
	for _, token := range tokens {
		if strings.HasPrefix(p.rest(), token) {
			p.pos += len(token)
			return true
		}
	}
	return false
}

func (p *parser) takeWhile(chars string) string {
	start := p.pos
	for p.at(chars) {
		p.pos++
	}
	return p.text[start:p.pos]
}

func (p *parser) expect(token string) {
	if p.skipSpace(); !p.take(token) {
		p.expected(strconv.Quote(token))
	}
}

const (
	spaces  = " \t\r\n"
	quotes  = `'"`
	digits  = "0123456789"
	keyEnds = spaces + quotes + ".,[]{}()$@=!<>&|"
)

func (p *parser) skipSpace() { p.takeWhile(spaces) }

// name reads an unquoted key up to one of ends. A backslash protects the next character.
func (p *parser) name(ends string) string {
	var name []byte
	for !p.done() && !p.at(ends) {
		if p.take(`\`) && p.done() {
			p.expected("a character after the backslash")
			break
		}
		name = append(name, p.text[p.pos])
		p.pos++
	}
	return string(name)
}

// delimited returns, as it stands, the text between the next character and its
// next occurrence that no backslash protects.
func (p *parser) delimited() string {
	start := p.pos
	for i := start + 1; i < len(p.text); i++ {
		switch p.text[i] {
		case '\\':
			i++
		case p.text[start]:
			p.pos = i + 1
			return p.text[start+1 : i]
		}
	}
	p.failAt(start, "this %c is never closed", p.text[start])
	return ""
}

// quoted reads a string with Go's escapes. Any other character after a
// backslash stands for itself, as the dot does in 'example\.com'.
func (p *parser) quoted() string {
	var text strings.Builder
	for rest := p.delimited(); rest != ""; {
		r, _, tail, err := strconv.UnquoteChar(rest, 0)
		if err != nil {
			var size int
			r, size = utf8.DecodeRuneInString(rest[1:])
			tail = rest[1+size:]
		}
		text.WriteRune(r)
		rest = tail
	}
	return text.String()
}
