package mcpserver

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"strconv"
	"strings"
	"sync"

	"cmt/analyze/ask"
)

// A cursor is a place in the output of a question. The same question always gives
// the same bytes, so a cursor holds even when the server has kept nothing.
type cursor struct {
	// question is a tool with its arguments.
	question string
	offset   int
}

// String has a checksum, so that a cursor is refused for another question.
func (c cursor) String() string {
	return fmt.Sprintf("%d-%x", c.offset, crc32.ChecksumIEEE([]byte(c.question)))
}

var errBadCursor = hintedError{
	errors.New("this cursor is not from a call with these arguments"),
	"the very arguments of the call that gave it, or no cursor",
}

func parseCursor(text, question string) (cursor, error) {
	c := cursor{question: question}
	digits, _, _ := strings.Cut(text, "-")
	c.offset, _ = strconv.Atoi(digits) // The comparison tells.
	if text != "" && text != c.String() {
		return c, errBadCursor
	}
	return c, nil
}

// errFull stops a tool whose output may have no end.
var errFull = errors.New("the window is full")

// A window is a writer that keeps a stretch of a tool's output.
type window struct {
	question string
	source   string
	caveats  ask.Caveats

	// start is the offset of data in the output, and size the most that data may hold.
	start, size int
	data        []byte
	// skipped counts the bytes before start so far, and linesBefore their line breaks.
	skipped, linesBefore int
	// full says that the output goes on after data.
	full bool
}

// newWindow is small at first, so that the first part comes soon. Later ones are as
// large as all before them, so that to read on does not run a tool again and again.
func newWindow(at cursor, replyBytes int) *window {
	const leastParts, mostBytes = 16, 32 << 20
	size := min(max(leastParts*replyBytes, at.offset), mostBytes)
	return &window{question: at.question, start: at.offset, size: size}
}

func (w *window) Write(p []byte) (int, error) {
	skip := min(len(p), w.start-w.skipped)
	w.skipped += skip
	w.linesBefore += countBreaks(p[:skip])
	end := min(len(p), skip+w.size-len(w.data))
	w.data = append(w.data, p[skip:end]...)
	if end < len(p) {
		w.full = true
		return end, errFull
	}
	return len(p), nil
}

func countBreaks(text []byte) int { return bytes.Count(text, []byte{'\n'}) }

// windows are those of the last few outputs, whose next parts then cost nothing.
type windows struct {
	mu     sync.Mutex
	recent []*window
}

// find returns a window with a whole reply's worth from a cursor on, or nil.
func (ws *windows) find(at cursor, replyBytes int) *window {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	for _, w := range ws.recent {
		left := w.start + len(w.data) - at.offset
		if w.question == at.question && at.offset >= w.start && left > 0 && (!w.full || left >= replyBytes) {
			return w
		}
	}
	return nil
}

func (ws *windows) keep(w *window) {
	const mostKept = 4
	ws.mu.Lock()
	defer ws.mu.Unlock()
	ws.recent = slices.Insert(ws.recent[:min(len(ws.recent), mostKept-1)], 0, w)
}
