// Package ascii finds runs of bytes in text of unknown syntax. Nothing in it reads
// outside its text.
package ascii

import (
	"iter"
	"slices"
	"strings"
)

// A Set is a set of bytes.
type Set [256]bool

// SetOf returns the Set of the bytes in members.
func SetOf(members string) *Set {
	var set Set
	for i := range len(members) {
		set[members[i]] = true
	}
	return &set
}

// The members of the common sets.
const (
	DigitChars = "0123456789"
	LowerChars = "abcdefghijklmnopqrstuvwxyz"
	UpperChars = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	AlnumChars = DigitChars + LowerChars + UpperChars
)

// The common sets.
var (
	Digits  = SetOf(DigitChars)
	Hex     = SetOf(DigitChars + "abcdef")
	Lowers  = SetOf(LowerChars)
	Uppers  = SetOf(UpperChars)
	Letters = SetOf(LowerChars + UpperChars)
	Alnums  = SetOf(AlnumChars)
	Blanks  = SetOf(" \t")
	Spaces  = SetOf(" \t\r\n")
	Name    = SetOf(AlnumChars + "_-.")
	Base64  = SetOf(AlnumChars + "+/")
)

// Skip returns the end of the run of members that starts at s[i].
func (c *Set) Skip(s string, i int) int {
	for i < len(s) && c[s[i]] {
		i++
	}
	return i
}

// SkipBack returns the start of the run of members that ends before s[i].
func (c *Set) SkipBack(s string, i int) int {
	for i > 0 && c[s[i-1]] {
		i--
	}
	return i
}

// Find returns the index of the first member from s[i] on, or len(s).
func (c *Set) Find(s string, i int) int {
	for i < len(s) && !c[s[i]] {
		i++
	}
	return i
}

// All reports whether s has only members.
func (c *Set) All(s string) bool { return c.Skip(s, 0) == len(s) }

// Some reports whether s has a member.
func (c *Set) Some(s string) bool { return c.Find(s, 0) < len(s) }

// Trailing returns the run of members at the end of s.
func (c *Set) Trailing(s string) string { return s[c.SkipBack(s, len(s)):] }

// At returns s[i], or zero outside s.
func At(s string, i int) byte {
	if i < 0 || i >= len(s) {
		return 0
	}
	return s[i]
}

// Window returns at most n bytes from s[i] on. Searching only a window keeps a
// scan linear on text that is made of near misses.
func Window(s string, i, n int) string {
	return s[min(i, len(s)):min(i+n, len(s))]
}

// Before returns at most n bytes that end before s[i].
func Before(s string, i, n int) string { return s[max(0, i-n):i] }

// Occurrences yields the index of each sub in s.
func Occurrences(s, sub string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for from := 0; len(s)-from >= len(sub); from += len(sub) {
			i := strings.Index(s[from:], sub)
			if from += i; i < 0 || !yield(from) {
				return
			}
		}
	}
}

// HasPrefix reports whether s has one of the prefixes, none of which is empty.
func HasPrefix(s string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if s != "" && s[0] == prefix[0] && strings.HasPrefix(s, prefix) {
			return true
		}
	}
	return false
}

// HasSuffix reports whether s has one of the suffixes, none of which is empty.
func HasSuffix(s string, suffixes ...string) bool {
	for _, suffix := range suffixes {
		if s != "" && s[len(s)-1] == suffix[len(suffix)-1] && strings.HasSuffix(s, suffix) {
			return true
		}
	}
	return false
}

// Contains reports whether s has one of the parts.
func Contains(s string, parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s, part) })
}

// HasPrefixFold reports whether s has the prefix, in any letter case.
func HasPrefixFold(s, prefix string) bool {
	return len(s) >= len(prefix) && strings.EqualFold(s[:len(prefix)], prefix)
}

// Words returns the set of the words in a list.
func Words(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// HasSuffixFold reports whether s has the suffix, in any letter case.
func HasSuffixFold(s, suffix string) bool {
	return len(s) >= len(suffix) && strings.EqualFold(s[len(s)-len(suffix):], suffix)
}

// SplitName appends the words of a name in lower case: "db", "api" and "key"
// for dbAPIKey and for DB_API_KEY2.
func SplitName(words []string, name string) []string {
	for i := Letters.Find(name, 0); i < len(name); i = Letters.Find(name, i) {
		start := i
		i = Uppers.Skip(name, i)
		switch {
		case i-start <= 1:
			i = Lowers.Skip(name, i)
		case Lowers[At(name, i)]:
			i-- // the last capital begins the next word
		}
		if word := strings.ToLower(name[start:i]); word == "b" || word == "sha" || word == "md" {
			words = append(words, word+name[i:Digits.Skip(name, i)])
		} else {
			words = append(words, word)
		}
	}
	return words
}
