package snapshot

import (
	"encoding/binary"
	"iter"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"cmt/snapshot/skim"
)

// Labels are an object's labels, for a [labels.Selector] to match. A large cluster has a
// hundred thousand different sets, which as maps would take four times the room.
// The zero value has none.
type Labels struct {
	// packed holds keys and values in turn, each after its length.
	packed string
}

type label struct{ key, value string }

// LabelsOf packs a set.
func LabelsOf(set map[string]string) Labels {
	pairs := make([]label, 0, len(set))
	for key, value := range set {
		pairs = append(pairs, label{key, value})
	}
	return packLabels(pairs)
}

// ParseLabels packs a JSON object, and keeps none of its text. Of a repeated key the last value counts.
func ParseLabels(json string) Labels {
	pairs := make([]label, 0, 16)
	c := skim.Over(json)
	for key := range c.Members() {
		pairs = append(pairs, label{key, c.Value().String()})
	}
	return packLabels(pairs)
}

func packLabels(pairs []label) Labels {
	slices.SortStableFunc(pairs, func(a, b label) int { return strings.Compare(a.key, b.key) })
	packed := make([]byte, 0, 1024)
	for i, l := range pairs {
		if i+1 == len(pairs) || pairs[i+1].key != l.key {
			packed = append(binary.AppendUvarint(packed, uint64(len(l.key))), l.key...)
			packed = append(binary.AppendUvarint(packed, uint64(len(l.value))), l.value...)
		}
	}
	return Labels{string(packed)}
}

// All yields each key, in order, with its value.
func (l Labels) All() iter.Seq2[string, string] {
	return func(yield func(key, value string) bool) {
		for rest := l.packed; rest != ""; {
			var key, value string
			key, rest = cutPacked(rest)
			value, rest = cutPacked(rest)
			if !yield(key, value) {
				return
			}
		}
	}
}

func cutPacked(packed string) (first, rest string) {
	length, start := binary.Uvarint([]byte(packed))
	end := start + int(length)
	return packed[start:end], packed[end:]
}

// Lookup returns the value of a key, and whether it is there.
func (l Labels) Lookup(key string) (value string, found bool) {
	for k, v := range l.All() {
		if k == key {
			return v, true
		}
	}
	return "", false
}

// Has reports whether the key is there.
func (l Labels) Has(key string) bool {
	_, found := l.Lookup(key)
	return found
}

// Get returns the value of a key, or "".
func (l Labels) Get(key string) string {
	value, _ := l.Lookup(key)
	return value
}

// Equal reports whether both have the same keys and values.
func (l Labels) Equal(other Labels) bool { return l == other }

// Set returns the labels in a new map.
func (l Labels) Set() labels.Set { return maps.Collect(l.All()) }

// String gives "app=web,tier=front".
func (l Labels) String() string { return l.Set().String() }
