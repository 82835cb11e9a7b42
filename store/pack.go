package store

import (
	"bytes"
	"sync"
	"time"

	"github.com/google/uuid"
	"github.com/tidwall/gjson"

	"cmt/snapshot"
	"cmt/snapshot/skim"
	"cmt/store/internal/block"
	"cmt/store/internal/sqlfile"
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
	objectType
	parts   map[sqlfile.Table]block.Sealed
	entries []block.Entry
	// These have a line for each entry.
	hashes           []digest
	resourceVersions []uint64
}

var builders = sync.Pool{New: func() any { return new(block.Builder) }}

func (b *batch) pack() packed {
	builder := builders.Get().(*block.Builder)
	defer builders.Put(builder)
	p := packed{objectType: typeOf(b.objects[0].Ref), parts: map[sqlfile.Table]block.Sealed{}}
	var hashes []byte
	var pods podEncoder
	var memo skim.Memo
	var facts []block.Facts
	for _, o := range b.objects {
		m, hash := readMetadata(o, &memo), digestOf(o.JSON)
		p.entries, p.resourceVersions = append(p.entries, m.Entry), append(p.resourceVersions, m.resourceVersion)
		p.hashes, hashes = append(p.hashes, hash), append(hashes, hash[:]...)
		if lean := builder.Add(o.JSON, m.managedFields); o.GroupKind() == snapshot.PodKind {
			facts = append(facts, pods.facts(snapshot.Object{Ref: o.Ref, JSON: bytes.Clone(lean)}))
		}
	}
	p.parts[sqlfile.Bodies], p.parts[sqlfile.ManagedFields] = builder.Seal()
	p.parts[sqlfile.Entries], p.parts[sqlfile.Hashes] = block.SealEntries(p.entries), block.Seal(hashes)
	if facts != nil {
		p.parts[sqlfile.Facts] = block.Seal(block.EncodeFacts(facts))
	}
	return p
}

// metadata is what the store takes from an object's.
type metadata struct {
	block.Entry
	resourceVersion uint64
	managedFields   block.Span
}

func readMetadata(o snapshot.Object, memo *skim.Memo) metadata {
	m := metadata{Entry: block.Entry{Namespace: o.Namespace, Name: o.Name, Known: knownOf(o)}}
	c := o.Skim()
	if !c.Descend("metadata") {
		return m
	}
	for key := range c.Members() {
		start := len(o.JSON) - c.Remaining()
		if key == "managedFields" && c.IsArray() {
			memo.SkipManagedFields(&c)
			raw := bytes.TrimRight(o.JSON[start:len(o.JSON)-c.Remaining()], ", \t\r\n")
			m.managedFields = block.Span{Start: start, End: start + len(raw)}
			continue
		}
		switch value := c.Value(); {
		case key == "managedFields":
			m.managedFields = block.Span{Start: start, End: start + len(value.Raw)}
		case key == "uid":
			m.UID = packUID(value.String())
		case key == "resourceVersion":
			m.resourceVersion = value.Uint()
		case key == "creationTimestamp":
			m.Created = timeOf(value)
		case key == "deletionTimestamp":
			m.Deleted = timeOf(value)
		case key == "labels" && value.IsObject():
			m.Labels = value.Raw
		case key == "ownerReferences" && value.IsArray():
			m.Owners = value.Raw
		}
	}
	return m
}

func knownOf(o snapshot.Object) block.Known {
	switch {
	case !o.Partial():
		return block.Full
	case o.Shows("metadata.labels"):
		return block.Partial
	}
	return block.PartialWithoutLabels
}

func timeOf(value gjson.Result) block.Time {
	t, _ := time.Parse(time.RFC3339, value.Str)
	return block.TimeOf(t)
}

// packUID stores a UUID in 16 bytes. Any other text of that length or more gets a
// NUL appended, to tell the two apart.
func packUID(uid string) string {
	if id, err := uuid.Parse(uid); err == nil && id.String() == uid {
		return string(id[:])
	}
	if len(uid) >= len(uuid.Nil) {
		return uid + "\x00"
	}
	return uid
}

func unpackUID(packed string) string {
	switch size := len(uuid.Nil); {
	case len(packed) == size:
		return uuid.UUID([]byte(packed)).String()
	case len(packed) > size:
		return packed[:len(packed)-1]
	}
	return packed
}
