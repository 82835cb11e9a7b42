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
var ErrEncoding = errors.New("not text in UTF-8, or in UTF-16 with a byte order mark; save it as UTF-8")

// NewReader decodes r by its byte order mark. Without one it passes all bytes
// on, so that one stray byte need not cost the rest of a long file.
func NewReader(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// Read returns all of r as UTF-8, or [ErrEncoding].
func Read(r io.Reader) ([]byte, error) {
	text, err := io.ReadAll(NewReader(r))
	if err != nil {
		return nil, err
	}
	// UTF-16 with no mark is valid UTF-8, in which every other byte is zero.
	if !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0 {
		return nil, ErrEncoding
	}
	return text, nil
}
