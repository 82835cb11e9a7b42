package term

import (
	"io"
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
		return t.flow(t.widths(veryLong), math.MaxInt)
	}
	return t.flow(t.widths(math.MaxInt), math.MaxInt)
}

// Fits reports whether nearly every row takes just one line of s.
func (t *Table) Fits(s Screen) bool {
	const oneIn = 10
	l, broken := t.layout(s), 0
	for _, row := range t.lines() {
		if strings.Count(t.format(s, row, l), "\n") > 1 {
			broken++
		}
	}
	return broken*oneIn <= t.Len()
}

// Print writes the table. A failed write is left for s's buffer to report.
func (t *Table) Print(s Screen) {
	l := t.layout(s)
	for _, row := range t.lines() {
		_, _ = io.WriteString(s, t.format(s, row, l))
	}
}

func (t *Table) format(s Screen, row []Cell, l layout) string {
	var text strings.Builder
	// The line so far is of this tier, and ends here.
	tier, end := 0, 0
	newLine := func() {
		text.WriteString("\n" + row[0].Margin)
		end = width(row[0].Margin)
	}
	for i, cell := range row {
		if cell.Text == "" {
			continue
		}
		from, size := l[i].from, width(cell.Text)
		if slices.Contains(t.Right, i) {
			from += l[i].width - size
		}
		switch overrun := end > 0 && end+columnGap > from; {
		case s.Width > 0 && end > 0 && (overrun || l[i].tier > tier):
			newLine()
		case overrun:
			from = end + columnGap
		}
		from = max(from, end)
		lines := []string{cell.Text}
		if s.Width > from && from+size > s.Width {
			lines = wrap(cell.Text, s.Width-from, s.Width-max(from, width(row[0].Margin)))
		}
		for n, line := range lines {
			if n > 0 {
				newLine()
			}
			text.WriteString(strings.Repeat(" ", max(0, from-end)) + s.Paint(cell.Color, line))
			tier, end = l[i].tier, max(from, end)+width(line)
		}
	}
	return strings.TrimRight(text.String(), " ") + "\n"
}
