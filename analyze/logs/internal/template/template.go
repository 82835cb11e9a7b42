// Package template groups messages by the statement that wrote them, with one
// method for all programs. First, what has the shape of a value is masked, and
// messages that are then alike form a group. Then groups that differ in one word
// are joined, if that word behaves as a value does: see [Set.Groups].
package template

import (
	"slices"
	"strings"
)

// Wildcard stands in a template for what varies.
const Wildcard = "<*>"

// A Tally is what a caller keeps of the messages of a group.
type Tally[T any] interface {
	*T
	// Absorb adds the tally of other messages.
	Absorb(other *T)
}

// A Group is the messages of one template.
type Group[T any] struct {
	Tally T
	// text is as much of the first message as was judged, and rest what all have [Shared] after that.
	text, rest string
	tokens     []token
}

// A Set gathers groups, in bounded memory. The zero value is empty.
type Set[T any, P Tally[T]] struct {
	byKey map[string]*Group[T]
	// groups are in the order in which they came, so that results don't vary.
	groups []*Group[T]
	// common has the words of several groups, once the set is crowded.
	common map[string]bool

	key    []byte
	tokens []token
}

// Once a set is crowded, the rare words of a new message count as values. Once it
// is full, all do.
const crowded, full = 15_000, 20_000

// Add returns the tally of a message's group, for the caller to count it in.
func (s *Set[T, P]) Add(message string) *T {
	var length int
	s.tokens, length = tokenize(s.tokens[:0], message)
	g, isNew := s.place(Group[T]{text: message[:length], rest: message[length:], tokens: s.tokens})
	if isNew {
		g.text, g.rest, g.tokens = strings.Clone(g.text), strings.Clone(g.rest), slices.Clone(g.tokens)
	}
	return &g.Tally
}

// Absorb takes over the groups of another set.
func (s *Set[T, P]) Absorb(other *Set[T, P]) {
	for _, g := range other.groups {
		s.absorb(g)
	}
}

func (s *Set[T, P]) absorb(g *Group[T]) {
	if into, isNew := s.place(*g); !isNew {
		P(&into.Tally).Absorb(&g.Tally)
	}
}

// place returns the group that has the words of g, which may be a new copy of g.
func (s *Set[T, P]) place(g Group[T]) (_ *Group[T], isNew bool) {
	known := s.find(g.text, g.tokens)
	if known == nil && len(s.groups) >= crowded {
		g.tokens = mask(g.tokens, func(i int) bool { return !s.isCommon(g.at(i)) })
		known = s.find(g.text, g.tokens)
	}
	if known == nil && len(s.groups) >= full {
		g.tokens = mask(g.tokens, func(int) bool { return true })
		known = s.find(g.text, g.tokens)
	}
	if known != nil {
		for i, t := range g.tokens {
			if own := &known.tokens[i]; t.value && !own.varies {
				own.varies = t.varies || known.at(i) != g.at(i)
			}
		}
		known.rest = Shared(known.rest, g.rest)
		return known, false
	}
	if s.byKey == nil {
		s.byKey = map[string]*Group[T]{}
	}
	added := new(g)
	s.byKey[string(s.key)] = added
	s.groups = append(s.groups, added)
	return added, true
}

// find leaves the key that it sought in s.key.
func (s *Set[T, P]) find(text string, tokens []token) *Group[T] {
	s.key = s.key[:0]
	for _, t := range tokens {
		if !t.value {
			s.key = append(s.key, text[t.start:t.end]...)
		}
		s.key = append(s.key, ' ')
	}
	return s.byKey[string(s.key)]
}

func (s *Set[T, P]) isCommon(word string) bool {
	if s.common == nil {
		s.common = map[string]bool{}
		for _, g := range s.groups {
			for i, t := range g.tokens {
				if !t.value {
					_, seen := s.common[g.at(i)]
					s.common[g.at(i)] = seen
				}
			}
		}
	}
	return s.common[word]
}

// mask returns tokens with the chosen words made values.
func mask(tokens []token, chosen func(i int) bool) []token {
	masked := make([]token, 0, len(tokens))
	for i, t := range tokens {
		t.value = t.value || chosen(i)
		if last := len(masked) - 1; t.value && last >= 0 && masked[last].value {
			masked[last].end = t.end
			masked[last].varies = masked[last].varies || t.varies
		} else {
			masked = append(masked, t)
		}
	}
	return masked
}

func (g *Group[T]) at(i int) string { return g.text[g.tokens[i].start:g.tokens[i].end] }

// Template is the group's first message with a [Wildcard] for each value that varies.
// One that is always the same is kept, since it is often what the reader is after.
func (g *Group[T]) Template() string {
	if len(g.tokens) == 1 && g.tokens[0].varies {
		return Wildcard // The first one's punctuation would mislead.
	}
	var out strings.Builder
	done := 0
	for i, t := range g.tokens {
		if !t.varies {
			continue
		}
		out.WriteString(g.text[done:t.start] + Wildcard)
		for _, bracket := range unpaired(g.at(i)) {
			out.WriteString(string(bracket) + Wildcard)
		}
		done = int(t.end)
	}
	out.WriteString(g.text[done:])
	if strings.HasSuffix(out.String(), Wildcard) {
		return out.String() + strings.TrimPrefix(g.rest, Wildcard)
	}
	return out.String() + g.rest
}

// Shared returns a text that stands for both: kept if they are equal, or else a [Wildcard]
// and the words in which both end, since an error ends in its cause.
func Shared(kept, other string) string {
	if kept == other {
		return kept
	}
	start := len(kept)
	for n := 1; n <= min(len(kept), len(other)) && kept[len(kept)-n] == other[len(other)-n]; n++ {
		if kept[len(kept)-n] == ' ' {
			start = len(kept) - n
		}
	}
	if kept[:start] == Wildcard {
		return kept
	}
	return Wildcard + kept[start:]
}

// unpaired returns the brackets in a run of values whose partners are outside it.
func unpaired(text string) []byte {
	var open []byte
	for _, c := range []byte(text) {
		closing := strings.IndexByte(")]}", c)
		if last := len(open) - 1; closing >= 0 && last >= 0 && open[last] == "([{"[closing] {
			open = open[:last]
		} else if strings.IndexByte("([{)]}", c) >= 0 {
			open = append(open, c)
		}
	}
	return open
}
