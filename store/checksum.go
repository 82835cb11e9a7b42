package store

import (
	"context"
	"crypto/subtle"
	"encoding/hex"

	"cmt/snapshot"
)

// A checksum is the XOR of the digests of a snapshot's parts, so that they can
// come in any order. It shows accidents, and is no signature.
type checksum digest

// toggle adds an object by its digest, or takes it out again.
func (c *checksum) toggle(hash []byte) { subtle.XORBytes(c[:], c[:], hash[:min(len(hash), len(c))]) }

func (c *checksum) toggleFile(name string, hash []byte) {
	named := digestOf(append([]byte(name+"\x00"), hash...))
	c.toggle(named[:])
}

// text gives the checksum as m holds it. It takes in the damage that m records,
// which tells what a tarball has inherited from what has befallen it since.
func (c *checksum) text(m *snapshot.Manifest) string {
	parts := append([]byte{}, c[:]...)
	for _, problem := range m.Problems {
		if problem.Damage {
			parts = append(parts, string([]rune(problem.String()))...) // with stray bytes replaced, as in JSON
		}
	}
	sum := digestOf(parts)
	return hex.EncodeToString(sum[:8])
}

// checksumOfSpool returns the checksum of a database's only snapshot.
func checksumOfSpool(ctx context.Context, q querier, m *snapshot.Manifest) (string, error) {
	files, err := currentFiles(ctx, q)
	if err != nil {
		return "", err
	}
	var sum checksum
	for name, hash := range files {
		sum.toggleFile(name, hash[:])
	}
	var hash []byte
	err = stmt("SELECT hash FROM version").each(ctx, q, func() error {
		sum.toggle(hash)
		return nil
	}, &hash)
	return sum.text(m), err
}
