package redact

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"encoding/binary"
	"os"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/klauspost/compress/s2"

	"cmt/snapshot"
)

// An overflow is the temporary file of a large backlog. Credentials are still in
// what it holds, so it is encrypted with a key that is never stored.
type overflow struct {
	once   sync.Once
	file   *os.File
	cipher cipher.AEAD
	size   atomic.Int64
}

// An extent is a part of an overflow.
type extent struct {
	offset int64
	size   int
}

// buffers are the two forms of a batch on its way to or from the file.
type buffers struct {
	plain, packed []byte
}

var bufferPool = sync.Pool{New: func() any { return new(buffers) }}

// available makes the file on first use. It is false where there is no place
// for one, as in a container that is read-only.
func (o *overflow) available() bool {
	o.once.Do(func() {
		key := make([]byte, 32)
		_, _ = rand.Read(key) // None of these three can fail.
		block, _ := aes.NewCipher(key)
		o.cipher, _ = cipher.NewGCMWithRandomNonce(block)
		if o.file, _ = os.CreateTemp("", "cmt-"); o.file != nil {
			_ = os.Remove(o.file.Name()) // so that a kill leaves nothing; Windows refuses
		}
	})
	return o.file != nil
}

func (o *overflow) write(c contents) (extent, error) {
	b := bufferPool.Get().(*buffers)
	defer bufferPool.Put(b)
	b.plain = c.appendTo(b.plain[:0])
	b.packed = s2.Encode(b.packed[:cap(b.packed)], b.plain)
	b.packed = o.cipher.Seal(b.packed[:0], nil, b.packed, nil)
	size := int64(len(b.packed))
	e := extent{offset: o.size.Add(size) - size, size: len(b.packed)}
	_, err := o.file.WriteAt(b.packed, e.offset)
	return e, err
}

func (o *overflow) read(e extent) (contents, error) {
	b := bufferPool.Get().(*buffers)
	defer bufferPool.Put(b)
	b.packed = slices.Grow(b.packed[:0], e.size)[:e.size]
	if _, err := o.file.ReadAt(b.packed, e.offset); err != nil {
		return contents{}, err
	}
	packed, err := o.cipher.Open(b.packed[:0], nil, b.packed, nil)
	if err != nil {
		return contents{}, err
	}
	if b.plain, err = s2.Decode(b.plain[:cap(b.plain)], packed); err != nil {
		return contents{}, err
	}
	return parseContents(b.plain), nil
}

// appendTo writes each field after its length. With encoding/gob, a large import
// takes a tenth longer.
func (c contents) appendTo(data []byte) []byte {
	put := func(fields ...string) {
		for _, field := range fields {
			data = append(binary.AppendUvarint(data, uint64(len(field))), field...)
		}
	}
	data = binary.AppendUvarint(data, uint64(len(c.objects)))
	for _, o := range c.objects {
		put(o.APIVersion, o.Kind, o.Namespace, o.Name, asString(o.JSON))
	}
	for _, f := range c.files {
		put(f.Name, asString(f.Data))
	}
	return data
}

// parseContents trusts data, which the cipher has vouched for, and keeps none of it.
func parseContents(data []byte) contents {
	number := func() uint64 {
		n, size := binary.Uvarint(data)
		data = data[size:]
		return n
	}
	field := func() (field []byte) {
		n := number()
		field, data = data[:n], data[n:]
		return field
	}
	c := contents{objects: make([]snapshot.Object, number())}
	for i := range c.objects {
		ref := snapshot.Ref{APIVersion: string(field()), Kind: string(field()), Namespace: string(field()), Name: string(field())}
		c.objects[i] = snapshot.Object{Ref: ref, JSON: bytes.Clone(field())}
	}
	for len(data) > 0 {
		c.files = append(c.files, snapshot.File{Name: string(field()), Data: bytes.Clone(field())})
	}
	return c
}

func (o *overflow) close() {
	if o.file != nil {
		_ = o.file.Close()
		_ = os.Remove(o.file.Name())
	}
}
