// Package block packs objects into the compressed, checksummed values that the
// store keeps. Neighbouring objects are mostly replicas, so they compress some
// eight times better together than alone.
package block

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"strconv"
	"sync"

	"github.com/klauspost/compress/zstd"
	"github.com/tidwall/gjson"
)

// A block is closed when it reaches either of these.
const (
	MaxObjects = 128
	MaxBytes   = 1 << 20
)

// maxInflated stops a crafted file from exhausting memory.
const maxInflated = 1 << 30

var (
	// With fixed, valid options these constructors cannot fail.
	encoder = sync.OnceValue(func() *zstd.Encoder {
		e, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest),
			zstd.WithEncoderCRC(false), zstd.WithZeroFrames(true), zstd.WithWindowSize(2*MaxBytes))
		return e
	})
	decoder = sync.OnceValue(func() *zstd.Decoder {
		d, _ := zstd.NewReader(nil, zstd.WithDecoderMaxMemory(maxInflated))
		return d
	})
	castagnoli = sync.OnceValue(func() *crc32.Table { return crc32.MakeTable(crc32.Castagnoli) })
)

// ErrChecksum is the error of opening data that has changed since it was sealed.
var ErrChecksum = errors.New("checksum does not match")

// Sealed is compressed data with its checksum.
type Sealed struct {
	Checksum uint32
	Data     []byte
}

// Seal compresses data.
func Seal(data []byte) Sealed {
	compressed := encoder().EncodeAll(data, make([]byte, 0, len(data)/8))
	return Sealed{Checksum: crc32.Checksum(compressed, castagnoli()), Data: compressed}
}

// Open checks s and returns the data that was sealed.
func (s Sealed) Open() ([]byte, error) { return s.openInto(nil) }

func (s Sealed) openInto(buffer []byte) ([]byte, error) {
	if crc32.Checksum(s.Data, castagnoli()) != s.Checksum {
		return nil, ErrChecksum
	}
	return decoder().DecodeAll(s.Data, buffer[:0])
}

// Lines opens s and splits it into one line per object. The lines lie in
// buffer, which grows as needed.
func (s Sealed) Lines(buffer *[]byte) ([][]byte, error) {
	data, err := s.openInto(*buffer)
	if err != nil {
		return nil, err
	}
	*buffer = data
	lines := bytes.SplitN(bytes.TrimSuffix(data, []byte("\n")), []byte("\n"), MaxObjects+1)
	if len(lines) > MaxObjects {
		return nil, errors.New("too many lines")
	}
	return lines, nil
}

// A Builder collects the objects of one block.
type Builder struct {
	bodies, managed []byte
}

// Add appends an object, given as one line of JSON with the managedFields
// found in it, and returns it without them.
func (b *Builder) Add(object []byte, managedFields gjson.Result) (lean []byte) {
	from, to := managedSpan(object, managedFields)
	if from < to {
		b.managed = append(strconv.AppendInt(b.managed, int64(from), 10), ':')
		b.managed = append(b.managed, object[from:to]...)
	}
	b.managed = append(b.managed, '\n')

	start := len(b.bodies)
	b.bodies = append(append(b.bodies, object[:from]...), object[to:]...)
	b.bodies = append(b.bodies, '\n')
	return b.bodies[start : len(b.bodies)-1]
}

// Seal returns the block's two halves and empties b for the next block.
func (b *Builder) Seal() (bodies, managed Sealed) {
	bodies, managed = Seal(b.bodies), Seal(b.managed)
	b.bodies, b.managed = b.bodies[:0], b.managed[:0]
	return bodies, managed
}

// managedSpan locates the managedFields member with one of its commas, so that
// the object is valid JSON without it.
func managedSpan(object []byte, value gjson.Result) (from, to int) {
	const key, space = `"managedFields"`, " \t\r"
	if value.Index == 0 {
		return 0, 0
	}
	before, found := bytes.CutSuffix(bytes.TrimRight(object[:value.Index], space+":"), []byte(key))
	if !found {
		return 0, 0
	}
	from, to = len(before), value.Index+len(value.Raw)
	if before = bytes.TrimRight(before, space); bytes.HasSuffix(before, []byte(",")) {
		return len(before) - 1, to
	}
	if after := bytes.TrimLeft(object[to:], space); bytes.HasPrefix(after, []byte(",")) {
		return from, len(object) - len(after) + 1
	}
	return from, to
}

// Join puts a line of each half of a block together again, in new memory.
func Join(body, managed []byte) ([]byte, error) {
	if len(managed) == 0 {
		return bytes.Clone(body), nil
	}
	offset, member, _ := bytes.Cut(managed, []byte(":"))
	at, err := strconv.Atoi(string(offset))
	if err != nil || at < 0 || at > len(body) {
		return nil, fmt.Errorf("managedFields have the offset %.20q", offset)
	}
	return slices.Concat(body[:at], member, body[at:]), nil
}
