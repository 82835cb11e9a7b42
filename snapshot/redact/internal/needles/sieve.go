package needles

import (
	"hash/maphash"
	"strings"
)

// A Sieve tests one JSON text after another. It skips the stretches that it has
// lately seen, which for replicas is most. It is not safe for concurrent use.
type Sieve struct {
	set   *Set
	seed  maphash.Seed
	clean [1 << 12]uint64
}

// Sieve returns a Sieve for n's strings.
func (n *Set) Sieve() *Sieve { return &Sieve{set: n, seed: maphash.MakeSeed()} }

// Catches reports whether one of the strings lies within a string of a JSON text.
func (s *Sieve) Catches(json string) bool {
	for json != "" && len(s.set.sorted) > 0 {
		stretch := json[:stretchLen(json)]
		json = json[len(stretch):]
		hash := maphash.String(s.seed, stretch)
		slot := &s.clean[hash%uint64(len(s.clean))]
		if *slot != hash && len(s.set.In(stretch)) > 0 {
			return true
		}
		*slot = hash
	}
	return false
}

// stretchLen cuts JSON between a brace and a quote. That quote is not escaped, so
// no string lies across the cut.
func stretchLen(json string) int {
	const shortest = 24
	for i := shortest; i < len(json); {
		n := strings.IndexByte(json[i:], '{')
		if n < 0 {
			break
		}
		i += n + 1
		if strings.HasPrefix(json[i:], `"`) {
			return i
		}
	}
	return len(json)
}
