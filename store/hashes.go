package store

import (
	"context"
	"crypto/sha256"
	"errors"

	"cmt/store/internal/block"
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
func readHashes(ctx context.Context, q querier, selections []selection, visit func(i, line int, hash digest)) error {
	return hashesTable.each(ctx, q, blockIDs(selections), func(i int, value block.Sealed) error {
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

// A hashIndex finds selected objects by their content. The zero value has none.
type hashIndex struct {
	selections []selection
	positions  map[digest]position
}

type position struct{ selection, line int32 }

func indexHashes(ctx context.Context, q querier, selections []selection) (hashIndex, error) {
	x := hashIndex{selections, map[digest]position{}}
	return x, readHashes(ctx, q, selections, func(i, line int, hash digest) { x.positions[hash] = position{int32(i), int32(line)} })
}

// cancelOut takes the objects that both have out of others, and out of x's selections.
func (x hashIndex) cancelOut(ctx context.Context, q querier, others []selection) error {
	return readHashes(ctx, q, others, func(i, line int, hash digest) {
		if twin, shared := x.positions[hash]; shared {
			x.selections[twin.selection].lines.Remove(int(twin.line))
			others[i].lines.Remove(line)
		}
	})
}
