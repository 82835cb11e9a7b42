package cli

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	xterm "golang.org/x/term"

	"cmt/report/term"
)

func screenOf(f *os.File) term.Screen {
	screen := term.Screen{Writer: f}
	if columns, _, err := xterm.GetSize(int(f.Fd())); err == nil && os.Getenv("TERM") != "dumb" {
		screen.Width = columns
		if columns == 0 {
			screen.Width = 80 // a terminal that doesn't know its size
		}
		screen.Color = os.Getenv("NO_COLOR") == ""
	}
	return screen
}

// A statusLine is standard error: messages, and below them on a terminal one
// line of progress that is redrawn in place.
type statusLine struct {
	mu       sync.Mutex
	screen   term.Screen
	nextDraw time.Time
	drawn    bool
}

const redrawInterval = 100 * time.Millisecond

// Work that ends before the first redraw shows no progress at all.
func newStatusLine(screen term.Screen) *statusLine {
	return &statusLine{screen: screen, nextDraw: time.Now().Add(redrawInterval)}
}

// progress shows how far some work is; total is 0 if it is not known.
func (s *statusLine) progress(done, total int64, text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.screen.Width == 0 || time.Now().Before(s.nextDraw) {
		return
	}
	s.nextDraw, s.drawn = time.Now().Add(redrawInterval), true
	line := term.Safe(text)
	if total > 0 {
		line = term.Bar(float64(done)/float64(total), 20) + " " + line
	}
	if runes := []rune(line); len(runes) >= s.screen.Width {
		line = string(runes[:s.screen.Width-1])
	}
	fmt.Fprint(s.screen, "\r"+line+"\x1b[K")
}

// clear removes the line of progress.
func (s *statusLine) clear() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.drawn {
		s.drawn = false
		fmt.Fprint(s.screen, "\r\x1b[K")
	}
}

// paragraph is println for prose, which a terminal gets wrapped.
func (s *statusLine) paragraph(c term.Color, message string) {
	s.clear()
	s.screen.Paragraph(c, message)
}

func (s *statusLine) println(c term.Color, message string) {
	s.clear()
	fmt.Fprintln(s.screen, s.screen.Paint(c, strings.TrimRight(message, "\n")))
}
