package store

import (
	"database/sql"
	"sync"
	"time"

	"github.com/google/uuid"
	"github.com/tidwall/gjson"
	"k8s.io/apimachinery/pkg/types"

	"cmt/snapshot"
	"cmt/store/internal/block"
)

// A batch is the objects of one apiVersion and kind that will share a block.
type batch struct {
	objects []snapshot.Object
	bytes   int
}

func (b *batch) add(o snapshot.Object) {
	b.objects = append(b.objects, o)
	b.bytes += len(o.JSON)
}

func (b *batch) full() bool { return len(b.objects) == block.MaxObjects || b.bytes >= block.MaxBytes }

// packed is a batch after all the work that needs no database.
type packed struct {
	bodies, managed block.Sealed
	rows            []packedRow
}

// A packedRow is what the index will hold about one object.
type packedRow struct {
	snapshot.Ref
	hash            digest
	uid             types.UID
	resourceVersion uint64
	created         sql.NullInt64
	labels, owners  string // JSON
	pod             *podRow
}

var builders = sync.Pool{New: func() any { return new(block.Builder) }}

func (b *batch) pack() packed {
	builder := builders.Get().(*block.Builder)
	defer builders.Put(builder)
	p := packed{rows: make([]packedRow, len(b.objects))}
	var pods podRows
	for i, o := range b.objects {
		var managedFields gjson.Result
		p.rows[i], managedFields = newPackedRow(o)
		lean := builder.Add(o.JSON, managedFields)
		if o.GroupKind() == snapshot.PodKind {
			p.rows[i].pod = pods.of(snapshot.Object{Ref: o.Ref, JSON: lean})
		}
	}
	p.bodies, p.managed = builder.Seal()
	return p
}

func newPackedRow(o snapshot.Object) (row packedRow, managedFields gjson.Result) {
	row = packedRow{Ref: o.Ref, hash: digestOf(o.JSON), labels: "{}", owners: "[]"}
	for key, value := range o.Get("metadata").ForEach {
		switch {
		case key.Str == "managedFields":
			managedFields = value
		case key.Str == "uid":
			row.uid = types.UID(value.String())
		case key.Str == "resourceVersion":
			row.resourceVersion = value.Uint()
		case key.Str == "creationTimestamp":
			if created, err := time.Parse(time.RFC3339, value.Str); err == nil {
				row.created = toUnix(created)
			}
		case key.Str == "labels" && value.IsObject():
			row.labels = value.Raw
		case key.Str == "ownerReferences" && value.IsArray():
			row.owners = value.Raw
		}
	}
	return row, managedFields
}

// packUID stores a UUID in 16 bytes. Any other text of just that length gets a
// NUL appended, to tell the two apart.
func packUID(uid types.UID) []byte {
	if id, err := uuid.Parse(string(uid)); err == nil && id.String() == string(uid) {
		return id[:]
	}
	text := append([]byte{}, uid...)
	if len(text) == len(uuid.Nil) {
		text = append(text, 0)
	}
	return text
}

func unpackUID(data []byte) types.UID {
	switch size := len(uuid.Nil); {
	case len(data) == size:
		return types.UID(uuid.UUID(data).String())
	case len(data) == size+1 && data[size] == 0:
		return types.UID(data[:size])
	}
	return types.UID(data)
}
