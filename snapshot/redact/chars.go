package redact

import (
	"iter"
	"slices"
	"strings"
)

// A charSet is a set of bytes.
type charSet [256]bool

func charsOf(members string) *charSet {
	var set charSet
	for i := range len(members) {
		set[members[i]] = true
	}
	return &set
}

const (
	digitChars = "0123456789"
	lowerChars = "abcdefghijklmnopqrstuvwxyz"
	upperChars = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	alnumChars = digitChars + lowerChars + upperChars
)

var (
	digits      = charsOf(digitChars)
	hexDigits   = charsOf(digitChars + "abcdef")
	lowers      = charsOf(lowerChars)
	uppers      = charsOf(upperChars)
	letters     = charsOf(lowerChars + upperChars)
	alnums      = charsOf(alnumChars)
	blanks      = charsOf(" \t")
	spaces      = charsOf(" \t\r\n")
	quotes      = charsOf(`"`)
	nameChars   = charsOf(alnumChars + "_-.")
	base64Chars = charsOf(alnumChars + "+/")
)

// skip returns the end of the run of members that starts at s[i].
func (c *charSet) skip(s string, i int) int {
	for i < len(s) && c[s[i]] {
		i++
	}
	return i
}

// skipBack returns the start of the run of members that ends before s[i].
func (c *charSet) skipBack(s string, i int) int {
	for i > 0 && c[s[i-1]] {
		i--
	}
	return i
}

// find returns the index of the first member from s[i] on, or len(s).
func (c *charSet) find(s string, i int) int {
	for i < len(s) && !c[s[i]] {
		i++
	}
	return i
}

func (c *charSet) all(s string) bool { return c.skip(s, 0) == len(s) }

func (c *charSet) some(s string) bool { return c.find(s, 0) < len(s) }

// byteAt returns s[i], or zero outside s.
func byteAt(s string, i int) byte {
	if i < 0 || i >= len(s) {
		return 0
	}
	return s[i]
}

// window returns at most n bytes from s[i] on. Searching only a window keeps a
// scan linear on text that is made of near misses.
func window(s string, i, n int) string {
	return s[min(i, len(s)):min(i+n, len(s))]
}

// before returns at most n bytes that end before s[i].
func before(s string, i, n int) string { return s[max(0, i-n):i] }

// occurrences yields the index of each sub in s.
func occurrences(s, sub string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for from := 0; len(s)-from >= len(sub); from += len(sub) {
			i := strings.Index(s[from:], sub)
			if from += i; i < 0 || !yield(from) {
				return
			}
		}
	}
}

func hasAnyPrefix(s string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if s != "" && s[0] == prefix[0] && strings.HasPrefix(s, prefix) {
			return true
		}
	}
	return false
}

func hasAnySuffix(s string, suffixes ...string) bool {
	for _, suffix := range suffixes {
		if s != "" && s[len(s)-1] == suffix[len(suffix)-1] && strings.HasSuffix(s, suffix) {
			return true
		}
	}
	return false
}

func containsAny(s string, parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s, part) })
}

func hasPrefixFold(s, prefix string) bool {
	return len(s) >= len(prefix) && strings.EqualFold(s[:len(prefix)], prefix)
}

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

func hasSuffixFold(s, suffix string) bool {
	return len(s) >= len(suffix) && strings.EqualFold(s[len(s)-len(suffix):], suffix)
}
