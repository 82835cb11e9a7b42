package term

import (
	"io"
	"math"
	"strings"
)

// A Screen is where output goes. With only its Writer set it is a pipe.
type Screen struct {
	io.Writer
	// Width is a terminal's number of columns, and 0 for anything else.
	Width int
	Color bool
	// OnFootnote, if set, takes the footnotes, for a reader who may not get to the end.
	OnFootnote func(text string)
}

// A Color is a way to set text apart. It never carries meaning alone.
type Color string

// The colours, as SGR parameters.
const (
	Plain  Color = ""
	Bold   Color = "1"
	Dim    Color = "2"
	Red    Color = "31"
	Green  Color = "32"
	Yellow Color = "33"
)

// Paint returns text, which must be [Safe], in colour if s shows any.
func (s Screen) Paint(c Color, text string) string {
	if !s.Color || c == Plain || text == "" {
		return text
	}
	return "\x1b[" + string(c) + "m" + text + "\x1b[0m"
}

// Paragraph writes a line of any text, wrapped to a terminal's width.
func (s Screen) Paragraph(c Color, text string) { s.Indented("", c, text) }

// Footnote is [Screen.Paragraph] for what a result leaves out, or has not looked at.
func (s Screen) Footnote(text string) {
	if s.OnFootnote != nil {
		s.OnFootnote(text)
	} else {
		s.Paragraph(Dim, text)
	}
}

// Indented is [Screen.Paragraph] with indent in front of each line.
func (s Screen) Indented(indent string, c Color, text string) { s.Hanging(indent, indent, c, text) }

// Hanging is [Screen.Paragraph] with one indent for the first line and another for the rest.
func (s Screen) Hanging(first, rest string, c Color, text string) {
	lines := []string{Safe(text)}
	if s.Width > max(len(first), len(rest)) {
		lines = wrap(lines[0], s.Width-len(first), s.Width-len(rest))
	}
	indent := first
	for _, line := range lines {
		_, _ = io.WriteString(s, indent+s.Paint(c, line)+"\n")
		indent = rest
	}
}

// Bar draws a fraction between 0 and 1 in so many columns.
func Bar(fraction float64, columns int) string {
	filled := int(math.Round(min(max(fraction, 0), 1) * float64(columns)))
	return strings.Repeat("█", filled) + strings.Repeat("░", columns-filled)
}
