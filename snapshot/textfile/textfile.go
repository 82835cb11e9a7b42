// Package textfile turns the bytes of a file into text: by its byte order mark,
// or else as UTF-8.
package textfile

import (
	"bytes"
	"errors"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ErrEncoding is the error for bytes that are not text in an encoding that cmt reads.
var ErrEncoding = errors.New("not text in UTF-8, or in UTF-16 with a byte order mark")

// NewReader decodes r by its byte order mark. Without one it passes all bytes
// on, so that one stray byte need not cost the rest of a long file.
func NewReader(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// Decode is [NewReader] for bytes in memory.
func Decode(data []byte) []byte {
	text, _ := io.ReadAll(NewReader(bytes.NewReader(data))) // neither of them fails
	return text
}

// DecodeStrict is [Decode] for a file that must be all text. Its error is [ErrEncoding].
func DecodeStrict(data []byte) ([]byte, error) {
	text := Decode(data)
	// UTF-16 with no mark is valid UTF-8, in which every other byte is zero.
	if !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0 {
		return nil, ErrEncoding
	}
	return text, nil
}
