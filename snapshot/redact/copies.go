package redact

import (
	"encoding/binary"
	"encoding/json"
	"net/url"
	"slices"
	"strings"
)

// A credential that was found in one place is removed from all others.

const (
	// A shorter value would be found where it is no copy.
	shortestCopy = 8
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

// copies finds many values in one pass.
type copies struct {
	// filter has a bit for each gram at the start of a value. Testing every
	// third gram of a text against it rules out almost all of the text.
	filter []uint64
	// lengths holds those of the values that begin with the same eight bytes.
	lengths map[uint64][]uint16
	values  map[string]bool
	// hidden holds the markers of values that were removed before copies were
	// sought, each with whether it is sure.
	hidden map[string]bool
	// names are the words that the names of the cluster's objects are made of.
	names map[string]bool
}

const (
	gramLen    = 6
	gramStride = shortestCopy - gramLen + 1
)

func newCopies(values, hidden, names map[string]bool) *copies {
	const bitsPerValue = 1024
	c := &copies{lengths: map[uint64][]uint16{}, values: map[string]bool{}, hidden: hidden, names: names}
	c.filter = make([]uint64, len(values)*bitsPerValue/64+1<<10)
	for value := range values {
		if c.isName(value) {
			continue
		}
		for _, spelling := range spellings(value) {
			c.add(spelling)
		}
	}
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

func (c *copies) add(value string) {
	c.values[value] = true
	head := headOf(value)
	if length := uint16(len(value)); !slices.Contains(c.lengths[head], length) {
		c.lengths[head] = append(c.lengths[head], length)
	}
	for i := range gramStride {
		word, bit := c.slot(head >> (8 * i))
		c.filter[word] |= bit
	}
}

func headOf(s string) uint64 { return binary.LittleEndian.Uint64([]byte(s[:shortestCopy])) }

// slot places the gram in the low bytes of head.
func (c *copies) slot(head uint64) (word, bit uint64) {
	const spread = 0x9e3779b97f4a7c15
	hash := head << (64 - 8*gramLen) * spread
	return (hash >> 32) * uint64(len(c.filter)) >> 32, 1 << (hash >> 26 & 63)
}

// in returns the bounds of each value in a text.
func (c *copies) in(text string) []edit {
	if c == nil || len(c.values) == 0 {
		return nil
	}
	var found []edit
	i := 0
	for ; i+shortestCopy <= len(text); i += gramStride {
		if word, bit := c.slot(headOf(text[i:])); c.filter[word]&bit != 0 {
			found = c.appendEndingAt(found, text, i)
		}
	}
	return c.appendEndingAt(found, text, i)
}

// appendEndingAt tries the starts of the stride that ends at text[last].
func (c *copies) appendEndingAt(found []edit, text string, last int) []edit {
	for start := max(0, last-gramStride+1); start <= min(last, len(text)-shortestCopy); start++ {
		for _, length := range c.lengths[headOf(text[start:])] {
			if end := start + int(length); end <= len(text) && c.values[text[start:end]] {
				found = append(found, edit{start: start, end: end})
			}
		}
	}
	return found
}

// mayBeIn is a quick test of a whole object or log.
func (c *copies) mayBeIn(data []byte) bool {
	return len(c.hidden) > 0 || len(c.in(asString(data))) > 0
}

func (f *finder) findCopies() {
	if f.copies == nil {
		return
	}
	for _, e := range f.copies.in(f.text) {
		// A value that reads as a name is no copy where it is part of a longer one.
		if dnsChars.all(f.text[e.start:e.end]) && !isGenerated(f.text[e.start:e.end]) &&
			(alnums[byteAt(f.text, e.end)] || !startsWord(f.text, e.start)) {
			continue
		}
		if !f.inMarker(e.start, e.end) {
			f.edits = append(f.edits, e)
		}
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
