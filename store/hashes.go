package store

import (
	"context"
	"crypto/sha256"
	"errors"
	"slices"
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
	i := 0
	for some := range slices.Chunk(selections, blocksPerRead) {
		values, err := hashesTable.readAll(ctx, q, blockIDs(some))
		if err != nil {
			return err
		}
		for _, value := range values {
			hashes, err := value.Open(nil)
			for line := range selections[i].lines.All() {
				if err == nil && len(hashes) < (line+1)*digestSize {
					err = errors.New("too short")
				}
				if err != nil {
					return hashesTable.damaged(selections[i].block, err)
				}
				visit(i, line, digest(hashes[line*digestSize:]))
			}
			i++
		}
	}
	return nil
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
