package grep

import (
	"regexp/syntax"
	"slices"
	"strings"
)

// A Set says in one pass over a text which of many expressions may match it. It goes
// by words that each match must hold, and takes no longer for more expressions.
type Set struct {
	// starts marks the hashes of the words' first bytes, and words has them by those bytes.
	starts [1 << 16]bool
	words  map[uint32][]word
	// always lists the expressions that have no such word.
	always []int
}

type word struct {
	text       string
	expression int
}

const (
	startLength = 4
	// lowerCase, if set in each byte, makes letters equal whatever their case.
	lowerCase = 0x20202020
)

func hashOf(start uint32) uint16 { return uint16(start * 2654435761 >> 16) }

// NewSet returns the set of some expressions, as package syntax has parsed them.
func NewSet(expressions []*syntax.Regexp) *Set {
	s := &Set{words: map[uint32][]word{}}
	for i, re := range expressions {
		pieces, _ := piecesOf(re.Simplify())
		for _, p := range pieces {
			text := p.longestWord()
			if len(text) < startLength {
				s.always = append(s.always, i)
				break
			}
			var start uint32
			for _, c := range []byte(text[:startLength]) {
				start = start<<8 | uint32(c)
			}
			start |= lowerCase
			s.starts[hashOf(start)] = true
			s.words[start] = append(s.words[start], word{text, i})
		}
	}
	return s
}

// longestWord leaves out the bytes that JSON may escape, so that it is found in a structured log too.
func (p piece) longestWord() string {
	var longest, run string
	for _, choices := range p {
		c := choices[0]
		fixed := len(choices) == 1 || len(choices) == 2 && strings.EqualFold(choices[:1], choices[1:])
		if !fixed || c < ' ' || c > '~' || strings.IndexByte(`"\<>&`, c) >= 0 {
			run = ""
			continue
		}
		if run += choices[:1]; len(run) > len(longest) {
			longest = run
		}
	}
	return longest
}

// Candidates returns, in order, the indexes of the expressions that may match somewhere in text.
func (s *Set) Candidates(text string) []int {
	found := slices.Clone(s.always)
	var last uint32
	for i := range len(text) {
		last = last<<8 | uint32(text[i]) | lowerCase
		if !s.starts[hashOf(last)] || i < startLength-1 {
			continue
		}
		rest := text[i+1-startLength:]
		for _, w := range s.words[last] {
			if len(rest) >= len(w.text) && strings.EqualFold(rest[:len(w.text)], w.text) &&
				!slices.Contains(found, w.expression) {
				found = append(found, w.expression)
			}
		}
	}
	slices.Sort(found)
	return found
}
