package term

import (
	"io"
	"iter"
	"math"
	"slices"
	"strings"
)

// Columns are spaced as kubectl spaces them.
const (
	columnGap      = 3
	minColumnWidth = 3
)

// A Table is rows of text in aligned columns. It makes its cells [Safe].
//
// In a pipe, each row is one line. On a terminal that is too narrow for that, nothing
// is cut and the columns stay aligned: after a cell that is longer than its column the
// row goes on in the next line, and columns for which there is no room go under the others.
type Table struct {
	// Header may be nil.
	Header []string
	// Right lists the columns that hold numbers.
	Right []int
	// Wrap says that the last column is prose, which a terminal folds.
	Wrap bool
	// Loose is for a table that only people read. In a pipe, a very long cell
	// then pushes aside the rest of its own row, and not of all rows.
	Loose bool

	rows [][]Cell
	// widestMargin is that of any row.
	widestMargin int
}

// A Cell is text with a colour.
type Cell struct {
	Text  string
	Color Color
	// Margin, in a row's first cell, begins the row's further lines. It is for the trunks of a tree.
	Margin string
}

// Add appends a row of plain cells.
func (t *Table) Add(texts ...string) { t.AddCells(cells(Plain, texts)...) }

// AddCells appends a row, and keeps its cells.
func (t *Table) AddCells(row ...Cell) {
	for i := range row {
		row[i].Text = Safe(row[i].Text)
		t.widestMargin = max(t.widestMargin, width(row[i].Margin))
	}
	t.rows = append(t.rows, row)
}

// Len returns the number of rows added.
func (t *Table) Len() int { return len(t.rows) }

func cells(c Color, texts []string) []Cell {
	row := make([]Cell, len(texts))
	for i, text := range texts {
		row[i] = Cell{Text: Safe(text), Color: c}
	}
	return row
}

// lines returns the rows under their header.
func (t *Table) lines() [][]Cell {
	if t.Header == nil {
		return t.rows
	}
	return slices.Concat([][]Cell{cells(Dim, t.Header)}, t.rows)
}

// widths returns that of each column's widest cell, among those that are within limit.
func (t *Table) widths(limit int) (widths []int) {
	for _, row := range t.lines() {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, minColumnWidth)
			}
			if w := width(cell.Text); w <= limit {
				widths[i] = max(widths[i], w)
			}
		}
	}
	return widths
}

func (t *Table) layout(s Screen) layout {
	const veryLong = 50
	switch {
	case s.Width > 0:
		return newFitter(t, s.Width).best()
	case t.Loose:
		return t.flow(t.widths(veryLong), columnGap, math.MaxInt)
	}
	return t.flow(t.widths(math.MaxInt), columnGap, math.MaxInt)
}

// Rows returns the text of the header, if there is one, and of each row, as s would show it.
func (t *Table) Rows(s Screen) iter.Seq[string] {
	return func(yield func(string) bool) {
		l := t.layout(s)
		for _, row := range t.lines() {
			if !yield(t.format(s, row, l)) {
				return
			}
		}
	}
}

// Fits reports whether nearly every row takes just one line of s.
func (t *Table) Fits(s Screen) bool {
	const oneIn = 10
	broken := 0
	for row := range t.Rows(s) {
		if strings.Count(row, "\n") > 1 {
			broken++
		}
	}
	return broken*oneIn <= t.Len()
}

// Print writes the table. A failed write is left for s's buffer to report.
func (t *Table) Print(s Screen) {
	for row := range t.Rows(s) {
		_, _ = io.WriteString(s, row)
	}
}

func (t *Table) format(s Screen, row []Cell, l layout) string {
	var w rowWriter
	tier := 0
	for i, cell := range row {
		if cell.Text == "" {
			continue
		}
		at, size := l.places[i], width(cell.Text)
		if slices.Contains(t.Right, i) {
			at.from += at.width - size
		}
		switch overrun := w.end > 0 && w.end+l.gap > at.from; {
		case s.Width > 0 && w.end > 0 && (overrun || at.tier > tier):
			w.newLine(row[0].Margin)
		case overrun:
			at.from = w.end + l.gap
		}
		tier = at.tier
		if s.Width <= at.from || at.from+size <= s.Width {
			w.put(at.from, s.Paint(cell.Color, cell.Text), size)
			continue
		}
		for n, line := range wrap(cell.Text, s.Width-max(at.from, w.end), s.Width-max(at.from, width(row[0].Margin))) {
			if n > 0 {
				w.newLine(row[0].Margin)
			}
			w.put(at.from, s.Paint(cell.Color, line), width(line))
		}
	}
	return strings.TrimRight(w.String(), " ") + "\n"
}

// A rowWriter gathers the lines of one row.
type rowWriter struct {
	strings.Builder
	// end is the width of the last line.
	end int
}

func (w *rowWriter) newLine(margin string) {
	w.WriteString("\n" + margin)
	w.end = width(margin)
}

// put adds text of some size, at from if the line has not passed that.
func (w *rowWriter) put(from int, text string, size int) {
	w.WriteString(strings.Repeat(" ", max(0, from-w.end)) + text)
	w.end = max(from, w.end) + size
}
