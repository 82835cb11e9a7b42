package decode

import (
	"bytes"
	"io"
	"unicode/utf8"

	"cmt/snapshot/textfile"
)

const (
	byteOrderMark = "\ufeff"
	// blanks includes the NUL with which crust-gather pads its files, and the
	// end-of-file mark of DOS.
	blanks = " \t\r\n\x00\x1a"
)

// asText decodes r by its byte order mark. Whether the result is UTF-8 is
// checked for each object.
func asText(r io.Reader) (io.Reader, error) {
	head, r := sample(r)
	// No mark begins with ASCII, and a large dump is spared a copy.
	if len(head) > 0 && head[0] >= utf8.RuneSelf {
		head, r = sample(textfile.NewReader(r))
	}
	if IsBinary(head) && !hasPrefix(head, logStart) {
		return nil, textfile.ErrEncoding
	}
	if bytes.Count(head, []byte("\r")) > 1 && !bytes.Contains(head, []byte("\n")) {
		return returnsAsLineFeeds{r}, nil
	}
	return r, nil
}

// returnsAsLineFeeds reads a text whose lines end in a carriage return alone.
type returnsAsLineFeeds struct{ io.Reader }

func (r returnsAsLineFeeds) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	copy(p, bytes.ReplaceAll(p[:n], []byte("\r"), []byte("\n")))
	return n, err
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

// IsBinary allows for a stray control character, as a terminal leaves.
func IsBinary(head []byte) bool {
	text := bytes.TrimRight(head, "\x00")
	controls := 0
	for _, b := range text {
		if b < '\a' || '\r' < b && b < 0x1a {
			controls++
		}
	}
	return controls > len(text)/32 || len(text) == 0 && len(head) > 1
}
