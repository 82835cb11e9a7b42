package block

import (
	"errors"
	"hash/crc32"
	"sync"
	"unsafe"

	"github.com/klauspost/compress/zstd"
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

// Check returns an error if s has changed since it was sealed.
func (s Sealed) Check() error {
	if crc32.Checksum(s.Data, castagnoli()) != s.Checksum {
		return errors.New("checksum does not match")
	}
	return nil
}

// Open checks s and returns the data that was sealed, in buffer if it fits.
func (s Sealed) Open(buffer []byte) ([]byte, error) {
	if err := s.Check(); err != nil {
		return nil, err
	}
	return decoder().DecodeAll(s.Data, buffer[:0])
}

// Text is [Sealed.Open] for data that will not change.
func (s Sealed) Text() (string, error) {
	data, err := s.Open(nil)
	return unsafe.String(unsafe.SliceData(data), len(data)), err
}
