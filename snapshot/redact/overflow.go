package redact

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"encoding/gob"
	"os"
	"sync"
	"sync/atomic"

	"github.com/klauspost/compress/s2"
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
	plain  bytes.Buffer
	packed []byte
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
	b.plain.Reset()
	if err := gob.NewEncoder(&b.plain).Encode(c); err != nil {
		return extent{}, err
	}
	b.packed = s2.Encode(b.packed[:cap(b.packed)], b.plain.Bytes())
	b.packed = o.cipher.Seal(b.packed[:0], nil, b.packed, nil)
	size := int64(len(b.packed))
	e := extent{offset: o.size.Add(size) - size, size: len(b.packed)}
	_, err := o.file.WriteAt(b.packed, e.offset)
	return e, err
}

func (o *overflow) read(e extent) (contents, error) {
	packed := make([]byte, e.size)
	if _, err := o.file.ReadAt(packed, e.offset); err != nil {
		return contents{}, err
	}
	packed, err := o.cipher.Open(packed[:0], nil, packed, nil)
	if err != nil {
		return contents{}, err
	}
	plain, err := s2.Decode(nil, packed)
	if err != nil {
		return contents{}, err
	}
	var c contents
	err = gob.NewDecoder(bytes.NewReader(plain)).Decode(&c)
	return c, err
}

func (o *overflow) close() {
	if o.file != nil {
		_ = o.file.Close()
		_ = os.Remove(o.file.Name())
	}
}
