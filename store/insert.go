package store

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/go-json-experiment/json"

	"cmt/snapshot"
	"cmt/store/internal/block"
)

// A version's id is its block's id followed by lineBits for its line there.
const lineBits = 8

func splitID(id int64) (blockID int64, line int) { return id >> lineBits, int(id & (1<<lineBits - 1)) }

// An inserter writes the rows that are new in one snapshot.
type inserter struct {
	tx       *transaction
	snapshot int64

	kinds                            map[objectType]int64
	namespaces, labelsets, ownersets *dictionary
	pods                             *podInserter
}

// An objectType is a row of table kind.
type objectType struct{ apiVersion, kind string }

func typeOf(r snapshot.Ref) objectType { return objectType{r.APIVersion, r.Kind} }

func (t objectType) ref() snapshot.Ref { return snapshot.Ref{APIVersion: t.apiVersion, Kind: t.kind} }

func readTypes(ctx context.Context, q querier) (map[int64]objectType, error) {
	types := map[int64]objectType{}
	var id int64
	var t objectType
	err := stmt("SELECT id, api_version, kind FROM kind").each(ctx, q, func() error {
		types[id] = t
		return nil
	}, &id, &t.apiVersion, &t.kind)
	return types, err
}

func newInserter(ctx context.Context, tx *transaction, number int64) (*inserter, error) {
	types, err := readTypes(ctx, tx)
	if err != nil {
		return nil, err
	}
	in := &inserter{
		tx: tx, snapshot: number, kinds: map[objectType]int64{},
		namespaces: sharedDictionary("namespace"),
		labelsets:  perKindDictionary("labelset"),
		ownersets:  perKindDictionary("ownerset"),
	}
	for id, t := range types {
		in.kinds[t] = id
	}
	if in.pods, err = newPodInserter(ctx, tx); err != nil {
		return nil, err
	}
	return in, errors.Join(in.namespaces.load(ctx, tx), in.labelsets.load(ctx, tx), in.ownersets.load(ctx, tx))
}

// block inserts p's bodies and returns the version id of its first line.
func (in *inserter) block(p packed) int64 {
	return in.tx.write("INSERT INTO block (bodies_checksum, managed_checksum, bodies, managed) VALUES (?, ?, ?, ?)",
		p.bodies.Checksum, p.managed.Checksum, p.bodies.Data, p.managed.Data) << lineBits
}

func (in *inserter) version(id int64, row *packedRow) {
	kind, known := in.kinds[typeOf(row.Ref)]
	if !known {
		kind = in.tx.write("INSERT INTO kind (api_version, kind) VALUES (?, ?)", row.APIVersion, row.Kind)
		in.kinds[typeOf(row.Ref)] = kind
	}
	in.tx.write(`INSERT INTO version (id, kind, namespace, name, uid, created, labelset, ownerset, hash, added)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		id, kind, in.namespaces.id(in.tx, anyKind, row.Namespace), row.Name, packUID(row.uid), row.created,
		in.labelsets.id(in.tx, kind, row.labels), in.ownersets.id(in.tx, kind, row.owners), row.hash[:], in.snapshot)
	if row.pod != nil {
		in.pods.insert(id, row.pod)
	}
}

func (in *inserter) file(name string, hash digest, content block.Sealed) {
	in.tx.write("INSERT OR IGNORE INTO content (hash, checksum, data) VALUES (?, ?, ?)", hash[:], content.Checksum, content.Data)
	in.tx.write("INSERT OR REPLACE INTO file (name, added, content) SELECT ?, ?, id FROM content WHERE hash = ?",
		name, in.snapshot, hash[:])
}

func (in *inserter) manifest(m *snapshot.Manifest) error {
	data, err := json.Marshal(m, snapshot.Tolerant, json.Deterministic(true))
	if err != nil {
		return err
	}
	sealed := block.Seal(data)
	capturedAt := sql.NullString{String: m.CapturedAt.UTC().Format(time.RFC3339Nano), Valid: !m.CapturedAt.IsZero()}
	in.tx.write("INSERT INTO snapshot (id, name, captured_at, checksum, manifest) VALUES (?, ?, ?, ?, ?)",
		in.snapshot, m.Name, capturedAt, sealed.Checksum, sealed.Data)
	return in.tx.err
}
