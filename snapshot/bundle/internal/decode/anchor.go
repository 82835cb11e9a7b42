package decode

import (
	"bytes"
	"slices"
	"strings"
)

// references returns the names that follow sign in YAML: anchors for '&', and
// aliases for '*'. Text within a string can add some that are neither.
func references(text []byte, sign byte) []string {
	var names []string
	for at := 0; ; at++ {
		i := bytes.IndexByte(text[at:], sign)
		if i < 0 {
			return names
		}
		at += i
		end := at + 1
		for end < len(text) && isNameByte(text[end]) && text[end] != '/' && text[end] != '.' {
			end++
		}
		before := bytes.TrimRight(text[:at], " ")
		if end > at+1 && (len(before) == 0 || strings.IndexByte(":-[{,\n", before[len(before)-1]) >= 0) {
			names = append(names, string(text[at+1:end]))
		}
	}
}

// anchors lets the entries of a list be converted one by one, though an alias
// in one may refer to an anchor in another.
type anchors struct {
	byName map[string]*anchoredEntry
	count  int
}

// An anchoredEntry is an entry that defines anchors.
type anchoredEntry struct {
	order int
	text  []byte
	needs []*anchoredEntry
}

// resolve returns the earlier entries that must be put in front of entry, and
// remembers entry if later ones may need it.
func (a *anchors) resolve(entry []byte) []byte {
	var needs []*anchoredEntry
	if len(a.byName) > 0 {
		for _, name := range references(entry, '*') {
			if earlier := a.byName[name]; earlier != nil {
				needs = append(needs, earlier)
			}
		}
	}
	if names := references(entry, '&'); len(names) > 0 {
		if a.byName == nil {
			a.byName = map[string]*anchoredEntry{}
		}
		a.count++
		defined := &anchoredEntry{a.count, entry, slices.Clone(needs)}
		for _, name := range names {
			a.byName[name] = defined
		}
	}
	return joinWithNeeds(needs)
}

func joinWithNeeds(pending []*anchoredEntry) []byte {
	var all []*anchoredEntry
	seen := map[*anchoredEntry]bool{}
	for i := 0; i < len(pending); i++ {
		if e := pending[i]; !seen[e] {
			seen[e] = true
			all, pending = append(all, e), append(pending, e.needs...)
		}
	}
	slices.SortFunc(all, func(a, b *anchoredEntry) int { return a.order - b.order })
	var text []byte
	for _, e := range all {
		text = append(text, e.text...)
	}
	return text
}

// asEntry turns a mapping into an entry of a sequence.
func asEntry(mapping []byte) []byte {
	entry := []byte("-\n")
	for line := range bytes.Lines(mapping) {
		entry = append(append(entry, ' '), line...)
	}
	return entry
}
