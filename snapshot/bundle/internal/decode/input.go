package decode

import (
	"bytes"
	"errors"
	"io"
)

// An input is a window that slides over a text and counts its lines. What peek
// returns is good until the next peek.
type input struct {
	r   io.Reader
	err error
	// buf[at:] has been read from r and not yet consumed.
	buf []byte
	at  int
	// buf[pin:at] is consumed but kept, unless pin is negative.
	pin int
	// line is the number of the line that buf[at] is on.
	line        int
	atLineStart bool
}

func newInput(r io.Reader) *input { return &input{r: r, pin: -1, line: 1} }

// peek returns all that is in the window: at least n bytes, unless the text
// ends sooner.
func (in *input) peek(n int) []byte {
	for len(in.buf)-in.at < n && in.err == nil {
		if len(in.buf) == cap(in.buf) {
			in.makeRoom()
		}
		var read int
		read, in.err = in.r.Read(in.buf[len(in.buf):cap(in.buf)])
		in.buf = in.buf[:len(in.buf)+read]
	}
	return in.buf[in.at:]
}

// makeRoom drops what is consumed. The window starts small, since a bundle can
// have many thousands of small files.
func (in *input) makeRoom() {
	const smallest, roomy = 8 << 10, 1 << 20
	from := in.at
	if in.pin >= 0 {
		from, in.pin = in.pin, 0
	}
	kept := in.buf[from:]
	if size := cap(in.buf); size < roomy || len(kept) > size/2 {
		in.buf = make([]byte, 0, max(smallest, 2*size))
	}
	in.buf, in.at = append(in.buf[:0], kept...), in.at-from
}

// peekLine returns the rest of the line, and whether that is within the limit.
func (in *input) peekLine(most int64) ([]byte, bool) {
	for searched := 0; ; {
		window := in.peek(searched + 1)
		if i := bytes.IndexByte(window[searched:], '\n'); i >= 0 {
			return window[:searched+i+1], true
		}
		if len(window) == searched || int64(len(window)) > most {
			return window, int64(len(window)) <= most
		}
		searched = len(window)
	}
}

func (in *input) advance(n int) {
	if n > 0 {
		in.line += bytes.Count(in.buf[in.at:in.at+n], []byte("\n"))
		in.at += n
		in.atLineStart = in.buf[in.at-1] == '\n'
	}
}

func (in *input) skipPrefix(prefix string) bool {
	found := hasPrefix(in.peek(len(prefix)), prefix)
	if found {
		in.advance(len(prefix))
	}
	return found
}

// pinned returns what was consumed since pin was set.
func (in *input) pinned() []byte {
	if in.pin < 0 {
		return nil
	}
	return in.buf[in.pin:in.at]
}

// lastLine is the line of the last byte consumed.
func (in *input) lastLine() int {
	if in.atLineStart {
		return in.line - 1
	}
	return in.line
}

// broken reports whether the text ends in an error.
func (in *input) broken() bool { return in.err != nil && !errors.Is(in.err, io.EOF) }

func hasPrefix(b []byte, prefix string) bool {
	return len(b) >= len(prefix) && string(b[:len(prefix)]) == prefix
}
