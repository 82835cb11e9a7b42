package term

import (
	"bytes"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// JSON writes v indented, with sorted map keys and [] for a nil slice.
func JSON[T any](w io.Writer, v T) error {
	// An encoder writes whole tokens, so no character is split.
	return json.MarshalEncode(jsontext.NewEncoder(safeWriter{w}, jsontext.WithIndent("  "),
		jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true)), v, json.Deterministic(true))
}

type safeWriter struct{ io.Writer }

func (w safeWriter) Write(data []byte) (int, error) {
	if _, err := w.Writer.Write(SafeJSON(data)); err != nil {
		return 0, err
	}
	return len(data), nil
}

// SafeJSON escapes the control characters that JSON lets through. The value
// stays the same.
func SafeJSON(data []byte) []byte {
	unescaped := func(r rune) bool { return r >= '\x7f' && isControl(r) }
	// Those characters all begin with one of these bytes, which are quick to find.
	if bytes.IndexByte(data, 0x7f) < 0 && bytes.IndexByte(data, 0xc2) < 0 && bytes.IndexByte(data, 0xe2) < 0 {
		return data
	}
	var safe []byte
	for {
		at := bytes.IndexFunc(data, unescaped)
		if at < 0 && safe == nil {
			return data
		} else if at < 0 {
			return append(safe, data...)
		}
		r, size := utf8.DecodeRune(data[at:])
		safe = fmt.Appendf(append(safe, data[:at]...), `\u%04x`, r)
		data = data[at+size:]
	}
}
