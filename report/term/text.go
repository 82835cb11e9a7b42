// Package term holds what all of cmt's textual output shares: making text from
// a cluster harmless, colour, tables and JSON.
package term

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mattn/go-runewidth"

	"cmt/snapshot/words"
)

// Safe returns s as one line that can't drive a terminal: control characters,
// those that reorder text or that XML forbids, and stray bytes are spelt out,
// as in "\x1b".
func Safe(s string) string { return escape(s, "") }

// SafeLines is [Safe] for text whose line breaks and tabs matter, such as a log.
func SafeLines(s string) string { return escape(strings.ReplaceAll(s, "\r\n", "\n"), "\n\t") }

func escape(s, allowed string) string {
	unsafe := func(r rune) bool {
		return isControl(r) && !strings.ContainsRune(allowed, r) || r == '\ufffe' || r == '\uffff'
	}
	if !strings.ContainsFunc(s, unsafe) && utf8.ValidString(s) {
		return s
	}
	var b strings.Builder
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		if unsafe(r) || r == utf8.RuneError && size == 1 {
			b.WriteString(strings.Trim(strconv.QuoteToASCII(s[:size]), `"`))
		} else {
			b.WriteString(s[:size])
		}
		s = s[size:]
	}
	return b.String()
}

func isControl(r rune) bool {
	return unicode.IsControl(r) || r >= '\u202a' && r <= '\u202e' || r >= '\u2066' && r <= '\u2069'
}

// CSVCell keeps a spreadsheet from running s as a formula. Numbers are left alone.
func CSVCell(s string) string {
	s = SafeLines(s)
	// In East Asian locales, the wide signs begin a formula too.
	if first, _ := utf8.DecodeRuneInString(strings.TrimLeft(s, " \n")); !strings.ContainsRune("=+-@\t＝＋－＠", first) {
		return s
	}
	// To Go, "-inf" and "-0x1p2" are numbers as well.
	if _, err := strconv.ParseFloat(s, 64); err == nil && strings.Trim(s, "+-.0123456789eE") == "" {
		return s
	}
	return "'" + s
}

// Command is [words.Command].
func Command(line ...string) string { return words.Command(line...) }

// widths ignores the locale, so that one snapshot always gives the same bytes.
var widths = &runewidth.Condition{}

func width(s string) int {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return widths.StringWidth(s)
		}
	}
	return len(s)
}

// wrap breaks s into a line of at most first columns and others of rest, at spaces where it can.
func wrap(s string, first, rest int) (lines []string) {
	for limit := first; ; limit = rest {
		end := breakAt(s, limit)
		lines = append(lines, strings.TrimRight(s[:end], " "))
		if s = strings.TrimLeft(s[end:], " "); s == "" {
			return lines
		}
	}
}

// breakAt returns the length of the first line of s.
func breakAt(s string, limit int) int {
	fits := fitting(s, limit)
	if fits == len(s) || s[fits] == ' ' {
		return fits
	}
	start := strings.LastIndexByte(s[:fits], ' ') + 1
	word := s[start:]
	if strings.HasPrefix(word, "https://") || strings.HasPrefix(word, "http://") { // A broken link can't be followed.
		if strings.TrimSpace(s[:start]) != "" {
			return start
		}
		link, _, _ := strings.Cut(word, " ")
		return start + len(link)
	}
	// A word that fits on the next line goes there whole.
	if next := fitting(word, limit); strings.TrimSpace(s[:start]) != "" &&
		(next == len(word) || strings.Contains(word[:next+1], " ")) {
		return start
	}
	if joint := strings.LastIndexAny(s[:fits], " /,-.:=") + 1; joint > fits/2 {
		return joint
	}
	return fits
}

// fitting returns the length of the beginning of s that fits in limit columns, and has at least one letter.
func fitting(s string, limit int) int {
	used := 0
	for at, letter := range s {
		if used += widths.RuneWidth(letter); used > limit && at > 0 {
			return at
		}
	}
	return len(s)
}
