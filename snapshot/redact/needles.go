package redact

import (
	"cmp"
	"encoding/binary"
	"hash/crc32"
	"slices"
)

const (
	// headLen is the length of the shortest string that can be sought.
	headLen = 8
	// Each string has a gram at one of every gramStride places in a text.
	gramLen    = 6
	gramStride = headLen - gramLen + 1
)

// needles are strings to find in one pass. There may be hundreds of thousands, and
// the text is all of a cluster's JSON, so they are known only by head and checksum.
type needles struct {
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

func headOf(s string) uint64 { return binary.LittleEndian.Uint64([]byte(s[:headLen])) }

// gramOf keeps the first bytes of a head.
func gramOf(head uint64) uint64 { return head << (8 * (headLen - gramLen)) }

func newNeedles(all []needle) needles {
	slices.SortFunc(all, compareNeedles)
	n := needles{sorted: slices.Compact(all)}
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

func (n *needles) slot(key uint64) (word, bits uint64) {
	const spread = 0x9e3779b97f4a7c15
	hash := (key ^ key>>32) * spread
	return (hash >> 32) * uint64(len(n.filter)) >> 32, 1<<(hash>>26&63) | 1<<(hash>>20&63) | 1<<(hash>>14&63)
}

func (n *needles) mayHave(key uint64) bool {
	word, bits := n.slot(key)
	return n.filter[word]&bits == bits
}

// in returns the bounds of each needle in a text.
func (n *needles) in(text string) []edit {
	if len(n.sorted) == 0 {
		return nil
	}
	var found []edit
	i := 0
	for ; i+headLen <= len(text); i += gramStride {
		if n.mayHave(gramOf(headOf(text[i:]))) {
			found = n.appendInStride(found, text, i)
		}
	}
	return n.appendInStride(found, text, i)
}

// appendInStride tries the starts of the stride that ends at text[last].
func (n *needles) appendInStride(found []edit, text string, last int) []edit {
	for start := max(0, last-gramStride+1); start <= min(last, len(text)-headLen); start++ {
		if head := headOf(text[start:]); n.mayHave(head) {
			found = n.appendAt(found, text, start)
		}
	}
	return found
}

// appendAt tries each length that the needles with the head at text[start] have.
func (n *needles) appendAt(found []edit, text string, start int) []edit {
	for shortest := (needle{head: headOf(text[start:])}); ; {
		i, _ := slices.BinarySearchFunc(n.sorted, shortest, compareNeedles)
		if i == len(n.sorted) || n.sorted[i].head != shortest.head || start+int(n.sorted[i].length) > len(text) {
			return found
		}
		end := start + int(n.sorted[i].length)
		if _, ok := slices.BinarySearchFunc(n.sorted[i:], needleOf(text[start:end]), compareNeedles); ok {
			found = append(found, edit{start: start, end: end})
		}
		shortest.length = n.sorted[i].length + 1
	}
}
