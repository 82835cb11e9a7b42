package redact

import (
	"strings"

	"cmt/snapshot/redact/internal/ascii"
)

// A surround is what the line before an unquoted value says of where that ends.
// A password may hold any sign, so only a blank ends it, or what closes
// something that was opened before it.
type surround struct {
	// double and single are set if such a quote may be open, and escaped if the
	// line may be part of a string, in which "\n" is a line break.
	double, single, escaped bool
	bracket, tag            bool
	// separator is the "," or ";" or "&" before the value's name, if any.
	separator byte
}

func surroundOf(text string, i int) surround {
	const farthest = 256
	line := ascii.Before(text, i, farthest)
	newline := strings.LastIndexByte(line, '\n')
	line = line[newline+1:]
	unseen := newline < 0 && i > farthest
	escapes := strings.Contains(line, `\`)
	isOpen := func(quote string) bool {
		n := strings.Count(line, quote)
		return unseen || n%2 == 1 || n > 0 && escapes
	}
	s := surround{double: isOpen(`"`), single: isOpen("'")}
	s.escaped = s.double || s.single || escapes
	s.bracket = unseen || strings.ContainsAny(line, "([{")
	s.tag = unseen || strings.Contains(line, "<")
	name := strings.TrimRight(line, ` =:"'`)
	switch c := ascii.At(name, settingNameChars.SkipBack(name, len(name))-1); c {
	case ',', ';', '&':
		s.separator = c
	case '?':
		s.separator = '&'
	}
	if ascii.HasSuffix(name[:ascii.Name.SkipBack(name, len(name))], "&amp;", `\`) {
		s.separator = '&'
	}
	return s
}

var (
	wordBreaks       = ascii.SetOf(" \t\r\n\"'\\,;&<")
	settingNameChars = ascii.SetOf(ascii.AlnumChars + "_-. ")
	// nextSetting is a name that a random password is unlikely to hold.
	nextSetting = lazyRegexp(`^(?:[A-Za-z][a-z]{3,}|[A-Z]{4,}|` +
		`(?i:db|id|uid|pwd|ssl|tls|url|ttl|env|app|api|key))` +
		`(?:[_.\-][A-Za-z]+\d?|[A-Z][a-z]+| [A-Z][a-z]+| ID| id)*[=:]`)
)

// wordEnd finds the end of the unquoted value at text[start].
func wordEnd(text string, start int) int { return surroundOf(text, start).wordEnd(text, start) }

func (s surround) wordEnd(text string, start int) int {
	end := wordBreaks.Find(text, start)
	for end < len(text) && !s.breaks(text, end) {
		end = wordBreaks.Find(text, end+1)
	}
	if s.bracket {
		end = max(start, closers.SkipBack(text, end))
	}
	return end
}

// quotedEnd returns the length of a word up to the quote that closes it, if any.
func (s surround) quotedEnd(word string) int {
	for i := wordBreaks.Find(word, 0); i < len(word); i = wordBreaks.Find(word, i+1) {
		if !strings.ContainsRune(",;&", rune(word[i])) && s.breaks(word, i) {
			return i
		}
	}
	return len(word)
}

// readValue returns the bounds of the word at text[i], less its quotes. They are
// part of it if more follows them than punctuation.
func readValue(text string, i int) (start, end int) {
	s := surroundOf(text, i)
	start, end, quoted := readQuoted(text, i)
	if !quoted {
		return i, s.wordEnd(text, i)
	}
	after := end + start - i
	rest := text[after:s.wordEnd(text, after)]
	if ascii.Alnums[ascii.At(rest, 0)] ||
		!s.escaped && !s.bracket && !s.tag && len(strings.TrimLeft(rest, ",;:.)]}/>")) > len(`\n`) {
		return i, after + len(rest)
	}
	return start, end
}

var closers = ascii.SetOf(")]}")

func (s surround) breaks(text string, i int) bool {
	next := ascii.At(text, i+1)
	switch text[i] {
	case '"':
		return s.double && !ascii.Alnums[next]
	case '\'':
		return s.single && !ascii.Alnums[next]
	case '\\':
		return next == '\n' || s.escaped &&
			(strings.ContainsRune("nr\"'\\\x00", rune(next)) || strings.HasPrefix(text[i:], `\u0026`))
	case '<':
		return s.tag && next == '/'
	case ',', ';', '&':
		return s.separates(text[i], ascii.Window(text, i+1, maxNameLen))
	}
	return true
}

// separates reports whether a sign, with rest after it, is no part of the value.
func (s surround) separates(sign byte, rest string) bool {
	next := ascii.At(rest, 0)
	switch {
	case next == 0, ascii.Spaces[next], ascii.HasPrefix(rest, "amp;", "& "):
		return true
	case next == '"', next == '\'', next == '\\':
		return s.escaped || s.bracket
	case next == '}', ascii.HasPrefix(rest, `{"`, `{\"`):
		return s.bracket
	case sign == s.separator:
		name := settingNameChars.Skip(rest, 0)
		return name > 0 && strings.ContainsRune("=:", rune(ascii.At(rest, name)))
	}
	name := nextSetting().FindString(rest)
	return (s.separator == 0 || s.bracket) && name != "" && (s.bracket || name[len(name)-1] == '=')
}
