package backlog

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/minio/minlz"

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
	offset          int64
	size, plainSize int
}

// buffers are the two forms of a batch on its way to or from the file.
type buffers struct {
	plain, packed []byte
	writer        *minlz.Writer
	reader        *minlz.Reader
}

var bufferPool = sync.Pool{New: func() any {
	const blockSize = 2 * batchBytes
	return &buffers{
		writer: minlz.NewWriter(nil,
			minlz.WriterLevel(minlz.LevelFastest), minlz.WriterConcurrency(1), minlz.WriterBlockSize(blockSize)),
		reader: minlz.NewReader(nil, minlz.ReaderMaxBlockSize(blockSize), minlz.ReaderIgnoreCRC()),
	}
}}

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

func (o *overflow) write(batch Batch) (extent, error) {
	b := bufferPool.Get().(*buffers)
	defer bufferPool.Put(b)
	b.plain = batch.appendTo(b.plain[:0])
	packed := bytes.NewBuffer(b.packed[:0])
	b.writer.Reset(packed)
	if err := errors.Join(b.writer.EncodeBuffer(b.plain), b.writer.Close()); err != nil {
		return extent{}, err
	}
	b.packed = o.cipher.Seal(packed.Bytes()[:0], nil, packed.Bytes(), nil)
	size := int64(len(b.packed))
	e := extent{offset: o.size.Add(size) - size, size: len(b.packed), plainSize: len(b.plain)}
	_, err := o.file.WriteAt(b.packed, e.offset)
	return e, err
}

func (o *overflow) read(e extent) (Batch, error) {
	b := bufferPool.Get().(*buffers)
	defer bufferPool.Put(b)
	b.packed = slices.Grow(b.packed[:0], e.size)[:e.size]
	if _, err := o.file.ReadAt(b.packed, e.offset); err != nil {
		return Batch{}, err
	}
	packed, err := o.cipher.Open(b.packed[:0], nil, b.packed, nil)
	if err != nil {
		return Batch{}, err
	}
	b.plain = slices.Grow(b.plain[:0], e.plainSize)[:e.plainSize]
	b.reader.Reset(bytes.NewReader(packed))
	if _, err := io.ReadFull(b.reader, b.plain); err != nil {
		return Batch{}, err
	}
	return parseBatch(b.plain), nil
}

// appendTo writes each field after its length. With encoding/gob, a large import
// takes a tenth longer.
func (b Batch) appendTo(data []byte) []byte {
	data = binary.AppendUvarint(data, uint64(len(b.Objects)))
	for _, o := range b.Objects {
		data = appendFields(data, o.APIVersion, o.Kind, o.Namespace, o.Name)
		data = appendFields(data, o.JSON)
	}
	for _, f := range b.Files {
		data = appendFields(data, f.Name)
		data = appendFields(data, f.Data)
	}
	return data
}

func appendFields[T string | []byte](data []byte, fields ...T) []byte {
	for _, field := range fields {
		data = binary.AppendUvarint(data, uint64(len(field)))
		data = append(data, field...)
	}
	return data
}

// parseBatch trusts data, which the cipher has vouched for, and keeps none of it.
func parseBatch(data []byte) Batch {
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
	b := Batch{Objects: make([]snapshot.Object, number())}
	for i := range b.Objects {
		o := &b.Objects[i]
		for _, part := range []*string{&o.APIVersion, &o.Kind, &o.Namespace, &o.Name} {
			*part = string(field())
		}
		o.JSON = bytes.Clone(field())
	}
	for len(data) > 0 {
		b.Files = append(b.Files, snapshot.File{Name: string(field()), Data: bytes.Clone(field())})
	}
	return b
}

func (o *overflow) close() {
	if o.file != nil {
		_ = o.file.Close()
		_ = os.Remove(o.file.Name())
	}
}
