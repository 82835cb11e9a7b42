// Package spool sets records aside in memory, compressed. What is read from a
// bundle is not yet redacted, so it can't wait in a temporary file.
package spool

import (
	"bytes"
	"encoding/gob"
	"fmt"

	"github.com/klauspost/compress/zstd"
)

// A Spool is a queue of records. Its zero value is empty and costs nothing.
type Spool[T any] struct {
	packed  bytes.Buffer
	packer  *zstd.Encoder
	encoder *gob.Encoder
	count   int
}

// Add appends the exported fields of record.
func (s *Spool[T]) Add(record T) error {
	if s.packer == nil {
		packer, err := zstd.NewWriter(&s.packed,
			zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1))
		if err != nil {
			return err
		}
		s.packer, s.encoder = packer, gob.NewEncoder(packer)
	}
	s.count++
	return s.encoder.Encode(record)
}

// Drain passes each record to use, in the order added, and empties s.
func (s *Spool[T]) Drain(use func(T) error) error {
	if s.count == 0 {
		return nil
	}
	defer func() { *s = Spool[T]{} }()
	if err := s.packer.Close(); err != nil {
		return err
	}
	unpacker, err := zstd.NewReader(&s.packed, zstd.WithDecoderConcurrency(1))
	if err != nil {
		return err
	}
	defer unpacker.Close()
	decoder := gob.NewDecoder(unpacker)
	for range s.count {
		var record T
		if err := decoder.Decode(&record); err != nil {
			return fmt.Errorf("reading back what was set aside: %w", err)
		}
		if err := use(record); err != nil {
			return err
		}
	}
	return nil
}
