// Package block packs up to 128 objects of one kind into the compressed,
// checksummed values that the store keeps. Neighbouring objects are mostly
// replicas, so they compress some eight times better together than alone.
//
// Each part of a block has one line for each object: its body, its
// managedFields, its [Entry], and for a pod its [Facts].
package block

import (
	"iter"
	"math/bits"
)

// A block is closed when it reaches either of these.
const (
	MaxObjects = 128
	MaxBytes   = 1 << 20
)

// Lines is a set of the lines of a block.
type Lines [MaxObjects / 64]uint64

// FirstLines returns the set of the first n lines.
func FirstLines(n int) (l Lines) {
	for i := range l {
		l[i] = 1<<max(0, n-64*i) - 1
	}
	return l
}

// Remove takes a line out of the set.
func (l *Lines) Remove(line int) { l[line/64] &^= 1 << (line % 64) }

// Has reports whether a line is in the set.
func (l Lines) Has(line int) bool { return l[line/64]&(1<<(line%64)) != 0 }

// Len counts the lines.
func (l Lines) Len() int { return bits.OnesCount64(l[0]) + bits.OnesCount64(l[1]) }

// Without returns the lines that other lacks.
func (l Lines) Without(other Lines) Lines { return Lines{l[0] &^ other[0], l[1] &^ other[1]} }

// All yields the lines in order.
func (l Lines) All() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, word := range l {
			for ; word != 0; word &= word - 1 {
				if !yield(64*i + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}
