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

const (
	// minWrapWidth is the least room in which wrapping a column helps the reader.
	minWrapWidth = 30
	// hangingIndent sets off a last column that is under the others.
	hangingIndent = 6
)

// A Table is rows of text in aligned columns. It makes its cells [Safe].
type Table struct {
	// Header may be nil.
	Header []string
	// Right lists the columns that hold numbers.
	Right []int
	// Wrap fits the table to a terminal by folding its last column, under the
	// others if there is no room beside them.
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

// lines returns the rows under their header, and the width of each column.
func (t *Table) lines() (rows [][]Cell, widths []int) {
	if rows = t.rows; t.Header != nil {
		rows = slices.Concat([][]Cell{cells(Dim, t.Header)}, rows)
	}
	for _, row := range rows {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, minColumnWidth)
			}
			widths[i] = max(widths[i], width(cell.Text))
		}
	}
	return rows, widths
}

// span is the room that columns take, with the gaps between them.
func span(widths []int) int {
	total := -columnGap
	for _, w := range widths {
		total += w + columnGap
	}
	return total
}

// Print writes the table. A failed write is left for s's buffer to report.
func (t *Table) Print(s Screen) {
	rows, widths := t.lines()
	if t.Wrap && s.Width > 0 && len(widths) > 1 {
		narrow(widths[:len(widths)-1], s.Width)
	}
	for _, row := range rows {
		_, _ = io.WriteString(s, t.format(s, row, widths))
	}
}

// narrow takes from the widest columns until all fit. A cell that is then too
// long pushes its neighbours aside, and the other rows stay aligned.
func narrow(widths []int, room int) {
	for range span(widths) - room {
		widths[slices.Index(widths, slices.Max(widths))]--
	}
}

func (t *Table) format(s Screen, row []Cell, widths []int) string {
	var line strings.Builder
	// The text so far ends at used, and the next column begins at start.
	used, start := -columnGap, 0
	for i, cell := range row {
		from, size := start, width(cell.Text)
		start += widths[i] + columnGap
		if cell.Text == "" {
			continue
		}
		if slices.Contains(t.Right, i) {
			from += widths[i] - size
		}
		from = max(from, used+columnGap)
		if t.Wrap && s.Width > hangingIndent && i > 0 && from+size > s.Width {
			if i < len(widths)-1 || s.Width-from < minWrapWidth {
				line.WriteString("\n")
				used, from = 0, hangingIndent
			}
			cell.Text = strings.Join(wrap(cell.Text, s.Width-from), "\n"+strings.Repeat(" ", from))
		}
		line.WriteString(strings.Repeat(" ", from-max(used, 0)) + s.Paint(cell.Color, cell.Text))
		used = from + size
	}
	return strings.TrimRight(line.String(), " ") + "\n"
}

// Split deals the columns out to as many tables as it takes for each to fit in
// room. Each begins with the first column.
func (t *Table) Split(room int) []*Table {
	_, widths := t.lines()
	var parts []*Table
	for from := 1; from < len(widths); {
		to := from + 1
		for to < len(widths) && widths[0]+columnGap+span(widths[from:to+1]) <= room {
			to++
		}
		part := &Table{Header: firstAnd(t.Header, from, to)}
		for _, i := range t.Right {
			if i >= from {
				part.Right = append(part.Right, 1+i-from)
			}
		}
		for _, row := range t.rows {
			if cells := firstAnd(row, from, to); cells != nil {
				part.rows = append(part.rows, cells)
			}
		}
		parts, from = append(parts, part), to
	}
	return parts
}

// firstAnd returns the first cell of row and those from from up to to, or nil
// if the row ends before them.
func firstAnd[T any](row []T, from, to int) []T {
	if len(row) <= from {
		return nil
	}
	return slices.Concat(row[:1], row[from:min(to, len(row))])
}
