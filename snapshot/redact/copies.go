package redact

import (
	"encoding/json"
	"net/url"
	"slices"
	"strings"

	"cmt/snapshot/redact/internal/needles"
)

// A credential that was found in one place is removed from all others.

const (
	// A shorter value would be found where it is no copy.
	shortestCopy = needles.MinLen
	longestCopy  = 512
)

// A sighting is a value that a rule removed.
type sighting struct {
	value string
	// sure is set if its name, or its place, leaves no doubt of what it is.
	sure bool
}

// learn notes a removed value, if its copies can be told from other text.
func (s *scrubber) learn(value string, sure bool) {
	if value = strings.TrimSpace(value); isDistinctive(value, sure) {
		s.sightings = append(s.sightings, sighting{strings.Clone(value), sure})
	}
}

// isDistinctive tells "Harbor2026x" from a Secret's "postgres" or "db.shop:5432".
func isDistinctive(v string, sure bool) bool {
	if len(v) < shortestCopy || len(v) > longestCopy || strings.Contains(v, "\n") || Hidden(v) ||
		isReference(v) || isLocation(v) || isPublic(v) || isJSONDocument(v) || namesStore(v) {
		return false
	}
	switch {
	case letters.all(v):
		return isGenerated(v) && !isName(v) || sure && isPassphrase(strings.ToLower(v))
	case spaces.some(v):
		return sure && len(v) >= shortestPassphrase && !isSentence(v) && !strings.Contains(v, ": ")
	case !letters.some(v):
		return sure && digits.all(v) && len(v) > len("4294967295")
	case sure:
		return !variableChars.all(v) || digits.some(v)
	}
	return alnums.all(v) || isTyped(v) || isRandom(v)
}

// copies are what is sought in the second look at a snapshot.
type copies struct {
	*needles.Set
	// hidden holds the markers of values that were removed before copies were
	// sought, each with whether it is sure.
	hidden map[string]bool
	// names are the words that the names of the cluster's objects are made of.
	names map[string]bool
}

func newCopies(values, hidden, names map[string]bool) *copies {
	c := &copies{hidden: hidden, names: names}
	c.Set = needles.New(func(yield func(string) bool) {
		for value := range values {
			if c.isName(value) {
				continue
			}
			for _, spelling := range spellings(value) {
				if !yield(spelling) {
					return
				}
			}
		}
	})
	return c
}

// isName reports whether a value is also what things in the cluster are called,
// as Grafana's default password "prom-operator" is. Removing it would break
// references, and the gaps would give it away.
func (c *copies) isName(value string) bool {
	for word := range nameWords(value) {
		if !c.names[word] {
			return false
		}
	}
	return dnsChars.all(value)
}

// spellings gives a value as it is, in URLs, in JSON and in JSON within that, and at each of the three
// offsets that it can have in base64.
func spellings(value string) []string {
	escaped, _ := json.Marshal(value) // A string can't fail.
	all := []string{value, url.QueryEscape(value), url.PathEscape(value)}
	for _, quoted := range []string{string(escaped), quote(value)} {
		once := quoted[1 : len(quoted)-1]
		twice := quote(once)
		all = append(all, once, twice[1:len(twice)-1])
	}
	for offset, shared := range []int{0, 2, 3} {
		encoded := encodeBase64("\x00\x00"[:offset] + value)
		all = append(all, encoded[shared:(offset+len(value))*4/3])
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func (f *finder) findCopies() {
	if f.copies == nil {
		return
	}
	for _, m := range f.copies.In(f.text) {
		// A value that reads as a name is no copy where it is part of a longer one.
		value := f.text[m.Start:m.End]
		isPart := alnums[byteAt(f.text, m.End)] || !startsWord(f.text, m.Start)
		if isPart && dnsChars.all(value) && !isGenerated(value) || f.inMarker(m.Start, m.End) {
			continue
		}
		f.edits = append(f.edits, edit{start: m.Start, end: m.End})
	}
	if len(f.copies.hidden) > 0 {
		f.findHiddenCopies()
	}
}

func (f *finder) inMarker(start, end int) bool {
	for range markersIn(f.text[max(0, start-markerLen+1):min(len(f.text), end+markerLen-1)]) {
		return true
	}
	return false
}

var hiddenCopyEnds = charsOf(" \t\r\n\"'=:@,;/&\\")

// findHiddenCopies finds the words whose marker is that of a Secret's value.
func (f *finder) findHiddenCopies() {
	try := func(start, end int) {
		word := f.text[start:end]
		if !isDistinctive(word, true) || f.copies.isName(word) {
			return
		}
		for _, value := range []string{word, word + "\n"} {
			if sure, found := f.copies.hidden[f.key().marker(value)]; found && isDistinctive(word, sure) {
				f.edits = append(f.edits, edit{start: start, end: end})
			}
		}
	}
	if hiddenCopyEnds.some(window(f.text, 0, longestCopy)) {
		try(0, len(f.text))
	}
	for start := hiddenCopyEnds.skip(f.text, 0); start < len(f.text); {
		end := hiddenCopyEnds.find(f.text, start)
		try(start, end)
		start = hiddenCopyEnds.skip(f.text, end)
	}
}
