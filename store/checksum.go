package store

import (
	"crypto/subtle"
	"encoding/hex"
	"strconv"

	"cmt/snapshot"
)

// A checksum is the XOR of the digests of a snapshot's parts, so that they can
// come in any order. It shows accidents, and is no signature.
type checksum digest

// toggle adds an object by its digest, or takes it out again.
func (c *checksum) toggle(hash digest) { subtle.XORBytes(c[:], c[:], hash[:]) }

func (c *checksum) toggleFile(name string, hash digest) {
	c.toggle(digestOf(append([]byte(name+"\x00"), hash[:]...)))
}

// text gives the checksum as m holds it. It takes in the damage that m records,
// which tells what a tarball has inherited from what has befallen it since.
func (c *checksum) text(m *snapshot.Manifest) string {
	parts := append([]byte{}, c[:]...)
	for _, problem := range m.Problems {
		if problem.Damage {
			parts = append(parts, summed(problem)...)
		}
	}
	sum := digestOf(parts)
	return hex.EncodeToString(sum[:8])
}

// summed is part of the formats, and so must not follow how a problem is shown.
func summed(p snapshot.Problem) string {
	place := p.File
	if p.Line > 0 {
		place += ":" + strconv.Itoa(p.Line)
	}
	return string([]rune(place + ": " + p.Message)) // with stray bytes replaced, as in JSON
}
