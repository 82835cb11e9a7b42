package spelling

import "slices"

// An Index narrows many words to the few that are worth a comparison with another.
type Index struct {
	// Both are sorted, and backwards has each word reversed.
	forwards, backwards []string
}

// reach is how many words on either side of one count as around it.
const reach = 4

// NewIndex indexes words, which may repeat.
func NewIndex(words []string) Index {
	x := Index{forwards: slices.Compact(slices.Sorted(slices.Values(words)))}
	for _, word := range x.forwards {
		x.backwards = append(x.backwards, reversed(word))
	}
	slices.Sort(x.backwards)
	return x
}

// Around returns, sorted, all the words if they are few, or else those that begin
// or end most like word. A slip leaves at least half of a word as it was.
func (x Index) Around(word string) []string {
	if len(x.forwards) <= 16*reach {
		return slices.Clone(x.forwards)
	}
	around := slices.Clone(neighbours(x.forwards, word))
	for _, other := range neighbours(x.backwards, reversed(word)) {
		around = append(around, reversed(other))
	}
	slices.Sort(around)
	return slices.Compact(around)
}

func neighbours(sorted []string, word string) []string {
	at, _ := slices.BinarySearch(sorted, word)
	return sorted[max(0, at-reach):min(len(sorted), at+reach)]
}

func reversed(word string) string {
	letters := []byte(word)
	slices.Reverse(letters)
	return string(letters)
}
