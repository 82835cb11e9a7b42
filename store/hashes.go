package store

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"errors"
	"strconv"

	"cmt/snapshot"
	"cmt/store/internal/block"
	"cmt/store/internal/sqlfile"
)

const digestSize = 16

// A digest is the first half of a SHA-256.
type digest [digestSize]byte

func digestOf(data []byte) digest {
	sum := sha256.Sum256(data)
	return digest(sum[:])
}

// readHashes shows visit the digest of each selected object, with the position
// of its selection.
func readHashes(
	ctx context.Context, q sqlfile.Querier, selections []selection, visit func(i, line int, hash digest),
) error {
	return sqlfile.Hashes.Each(ctx, q, blockIDs(selections), func(i int, value block.Sealed) error {
		hashes, err := value.Open(nil)
		if err != nil {
			return err
		}
		for line := range selections[i].lines.All() {
			if len(hashes) < (line+1)*digestSize {
				return errors.New("too short")
			}
			visit(i, line, digest(hashes[line*digestSize:]))
		}
		return nil
	})
}

// hashes shows visit the digest of each line that is in use.
func (s *blockInfo) hashes(ctx context.Context, q sqlfile.Querier, visit func(line int, hash digest)) error {
	all := []selection{{block: s.block, lines: s.lines}}
	return readHashes(ctx, q, all, func(_, line int, hash digest) { visit(line, hash) })
}

// A hashIndex finds selected objects by their content. The zero value has none.
type hashIndex struct {
	selections []selection
	positions  map[digest]position
}

type position struct{ selection, line int32 }

func indexHashes(ctx context.Context, q sqlfile.Querier, selections []selection) (hashIndex, error) {
	x := hashIndex{selections, map[digest]position{}}
	return x, readHashes(ctx, q, selections, func(i, line int, hash digest) {
		x.positions[hash] = position{int32(i), int32(line)}
	})
}

// cancelOut takes the objects that both have out of others, and out of x's selections.
func (x hashIndex) cancelOut(ctx context.Context, q sqlfile.Querier, others []selection) error {
	return readHashes(ctx, q, others, func(i, line int, hash digest) {
		if twin, shared := x.positions[hash]; shared {
			x.selections[twin.selection].lines.Remove(int(twin.line))
			others[i].lines.Remove(line)
		}
	})
}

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
