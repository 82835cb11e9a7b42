package decode

import (
	"bytes"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
)

const (
	byteOrderMark = "\ufeff"
	// blanks includes the NUL with which crust-gather pads its files, and the
	// end-of-file mark of DOS.
	blanks = " \t\r\n\x00\x1a"
)

// asText returns r as UTF-8 whose lines end in a line feed.
func asText(r io.Reader) (io.Reader, error) {
	head, r := sample(r)
	if wide := wideEncoding(head); wide != nil {
		head, r = sample(transform.NewReader(r, wide.NewDecoder()))
	}
	if isBinary(head) && !hasPrefix(head, logStart) {
		return nil, ErrBinary
	}
	if bytes.Count(head, []byte("\r")) > 2 && !bytes.Contains(head, []byte("\n")) {
		r = returnsToFeeds{r}
	}
	if isColoured(head) {
		r = &withoutColours{Reader: r}
	}
	// Only a web page or a mail program indents with no-break spaces.
	if bytes.Contains(head, []byte("\n\u00a0")) || bytes.Contains(head, []byte("\n \u00a0")) {
		r = transform.NewReader(r, runes.Map(plainSpace))
	}
	return r, nil
}

func plainSpace(r rune) rune {
	if r == '\u00a0' {
		return ' '
	}
	return r
}

// isColoured recognises a document as jq -C, yq -C or kubecolor write it. A
// coloured prompt is not enough, since logs further down keep their colours.
func isColoured(head []byte) bool {
	_, after, _ := bytes.Cut(head, []byte("apiVersion"))
	return hasPrefix(bytes.TrimPrefix(after, []byte(`"`)), "\x1b[")
}

// withoutColours drops each escape sequence, up to the letter that ends it.
type withoutColours struct {
	io.Reader
	inEscape bool
}

func (r *withoutColours) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	kept := p[:0]
	for _, b := range p[:n] {
		if r.inEscape || b == '\x1b' {
			r.inEscape = b < '@' || b == '['
		} else {
			kept = append(kept, b)
		}
	}
	return len(kept), err
}

// sample returns the start of r, and a reader for all of it.
func sample(r io.Reader) ([]byte, io.Reader) {
	const size = 1024
	head, err := io.ReadAll(io.LimitReader(r, size))
	if err != nil {
		r = failingReader{err}
	}
	return head, io.MultiReader(bytes.NewReader(head), r)
}

type failingReader struct{ err error }

func (r failingReader) Read([]byte) (int, error) { return 0, r.err }

// wideEncoding recognises UTF-16 and UTF-32, by their byte order mark or by the
// zeros in their first characters. It returns nil for anything else.
func wideEncoding(head []byte) encoding.Encoding {
	zerosAt := func(pattern string) bool {
		for i := range pattern {
			if i >= len(head) || (head[i] == 0) != (pattern[i] == '0') {
				return false
			}
		}
		return true
	}
	switch {
	case hasPrefix(head, "\xff\xfe\x00\x00"), zerosAt("x000x000"):
		return utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)
	case hasPrefix(head, "\x00\x00\xfe\xff"), zerosAt("000x000x"):
		return utf32.UTF32(utf32.BigEndian, utf32.UseBOM)
	case hasPrefix(head, "\xff\xfe"), zerosAt("x0x0x0"):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case hasPrefix(head, "\xfe\xff"), zerosAt("0x0x0x"):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	return nil
}

// isBinary allows for a stray control character, as a terminal leaves.
func isBinary(head []byte) bool {
	text := bytes.TrimRight(head, "\x00")
	controls := 0
	for _, b := range text {
		if b < '\a' || '\r' < b && b < 0x1a {
			controls++
		}
	}
	return controls > len(text)/32 || len(text) == 0 && len(head) > 1
}

type returnsToFeeds struct{ io.Reader }

func (r returnsToFeeds) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	for i, b := range p[:n] {
		if b == '\r' {
			p[i] = '\n'
		}
	}
	return n, err
}

// validUTF8 takes each byte that is not UTF-8 to be from Windows-1252, which is
// what an editor means by ANSI.
func validUTF8(text []byte) []byte {
	if utf8.Valid(text) {
		return text
	}
	valid := make([]byte, 0, len(text)+len(text)/8)
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		if r == utf8.RuneError && size == 1 {
			r = charmap.Windows1252.DecodeByte(text[0])
		}
		valid, text = utf8.AppendRune(valid, r), text[size:]
	}
	return valid
}

// Text returns a small file, such as a log, as UTF-8 with no byte order mark.
// What a Windows shell has saved as UTF-16 also gets its line ends back.
func Text(data []byte) []byte {
	if wide := wideEncoding(data); wide != nil {
		if text, err := wide.NewDecoder().Bytes(data); err == nil {
			return withoutReturns(text)
		}
	}
	return bytes.TrimPrefix(data, []byte(byteOrderMark))
}

func withoutReturns(text []byte) []byte {
	return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
}
