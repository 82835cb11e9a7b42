package term

import (
	"io"
	"slices"
	"strings"
)

// Columns are spaced as kubectl spaces them.
const (
	columnGap      = 3
	minColumnWidth = 3
)

// minWrapWidth is the least room in which wrapping a column helps the reader.
const minWrapWidth = 30

// A Table is rows of text in aligned columns. It makes its cells [Safe].
type Table struct {
	// Header may be nil.
	Header []string
	// Right lists the columns that hold numbers.
	Right []int
	// Wrap folds the last column to fit a terminal.
	Wrap bool

	rows [][]Cell
}

// A Cell is text with a colour.
type Cell struct {
	Text  string
	Color Color
}

// Add appends a row of plain cells.
func (t *Table) Add(texts ...string) { t.AddCells(cells(Plain, texts)...) }

// AddCells appends a row, and keeps its cells.
func (t *Table) AddCells(row ...Cell) {
	for i := range row {
		row[i].Text = Safe(row[i].Text)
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

// Print writes the table. A failed write is left for s's buffer to report.
func (t *Table) Print(s Screen) {
	rows := t.rows
	if t.Header != nil {
		rows = slices.Concat([][]Cell{cells(Dim, t.Header)}, rows)
	}
	var widths []int
	for _, row := range rows {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, minColumnWidth)
			}
			widths[i] = max(widths[i], width(cell.Text))
		}
	}
	for _, row := range rows {
		_, _ = io.WriteString(s, t.format(s, row, widths))
	}
}

func (t *Table) format(s Screen, row []Cell, widths []int) string {
	var line strings.Builder
	indent := 0
	for i, cell := range row {
		text := s.Paint(cell.Color, cell.Text)
		padding := strings.Repeat(" ", widths[i]-width(cell.Text))
		switch room := s.Width - indent; {
		case slices.Contains(t.Right, i):
			text = padding + text
		case i < len(widths)-1:
			text += padding
		case t.Wrap && room >= minWrapWidth:
			text = s.Paint(cell.Color, strings.Join(wrap(cell.Text, room), "\n"+strings.Repeat(" ", indent)))
		}
		line.WriteString(text + strings.Repeat(" ", columnGap))
		indent += widths[i] + columnGap
	}
	return strings.TrimRight(line.String(), " ") + "\n"
}
