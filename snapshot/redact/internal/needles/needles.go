// Package needles finds many strings in one pass. There may be hundreds of
// thousands, and the text is all of a cluster's JSON, so each is known only by its
// first bytes, its length and a checksum.
package needles

import (
	"cmp"
	"encoding/binary"
	"hash/crc32"
	"iter"
	"slices"
)

const (
	// MinLen is the length of the shortest string that can be sought.
	MinLen = 8
	// Each string has a gram at one of every gramStride places in a text.
	gramLen    = 6
	gramStride = MinLen - gramLen + 1
)

// A Set holds the strings to find.
type Set struct {
	sorted []needle
	// filter is a Bloom filter of their heads, and of the grams in those.
	filter []uint64
}

type needle struct {
	head        uint64
	length, sum uint32
}

func needleOf(s string) needle {
	return needle{headOf(s), uint32(len(s)), crc32.ChecksumIEEE([]byte(s))}
}

func compareNeedles(a, b needle) int {
	return cmp.Or(cmp.Compare(a.head, b.head), cmp.Compare(a.length, b.length), cmp.Compare(a.sum, b.sum))
}

func headOf(s string) uint64 { return binary.LittleEndian.Uint64([]byte(s[:MinLen])) }

// gramOf keeps the first bytes of a head.
func gramOf(head uint64) uint64 { return head << (8 * (MinLen - gramLen)) }

// New returns a Set of strings, none shorter than MinLen.
func New(strings iter.Seq[string]) *Set {
	var all []needle
	for s := range strings {
		all = append(all, needleOf(s))
	}
	slices.SortFunc(all, compareNeedles)
	n := &Set{sorted: slices.Compact(all)}
	n.filter = make([]uint64, len(n.sorted)*2/3+1<<10)
	add := func(key uint64) {
		word, bits := n.slot(key)
		n.filter[word] |= bits
	}
	for _, needle := range n.sorted {
		add(needle.head)
		for i := range gramStride {
			add(gramOf(needle.head >> (8 * i)))
		}
	}
	return n
}

func (n *Set) slot(key uint64) (word, bits uint64) {
	const spread = 0x9e3779b97f4a7c15
	hash := (key ^ key>>32) * spread
	return (hash >> 32) * uint64(len(n.filter)) >> 32, 1<<(hash>>26&63) | 1<<(hash>>20&63) | 1<<(hash>>14&63)
}

func (n *Set) mayHave(key uint64) bool {
	word, bits := n.slot(key)
	return n.filter[word]&bits == bits
}

// A Match is where a string lies in a text.
type Match struct{ Start, End int }

// In returns each match in a text, also those that overlap.
func (n *Set) In(text string) []Match {
	if len(n.sorted) == 0 {
		return nil
	}
	var found []Match
	i := 0
	for ; i+MinLen <= len(text); i += gramStride {
		if n.mayHave(gramOf(headOf(text[i:]))) {
			found = n.appendInStride(found, text, i)
		}
	}
	return n.appendInStride(found, text, i)
}

// appendInStride tries the starts of the stride that ends at text[last].
func (n *Set) appendInStride(found []Match, text string, last int) []Match {
	for start := max(0, last-gramStride+1); start <= min(last, len(text)-MinLen); start++ {
		if head := headOf(text[start:]); n.mayHave(head) {
			found = n.appendAt(found, text, start)
		}
	}
	return found
}

// appendAt tries each length that the needles with the head at text[start] have.
func (n *Set) appendAt(found []Match, text string, start int) []Match {
	for shortest := (needle{head: headOf(text[start:])}); ; {
		i, _ := slices.BinarySearchFunc(n.sorted, shortest, compareNeedles)
		if i == len(n.sorted) || n.sorted[i].head != shortest.head || start+int(n.sorted[i].length) > len(text) {
			return found
		}
		end := start + int(n.sorted[i].length)
		if _, ok := slices.BinarySearchFunc(n.sorted[i:], needleOf(text[start:end]), compareNeedles); ok {
			found = append(found, Match{start, end})
		}
		shortest.length = n.sorted[i].length + 1
	}
}
