package term

import (
	"math"
	"slices"
)

const (
	// minWrapWidth is the least room in which wrapping a column helps the reader.
	minWrapWidth = 30
	// hangingIndent sets off the columns that are under the others.
	hangingIndent = 4
	// tierIndent sets off those that are under these in turn.
	tierIndent = 2
)

// What makes a table hard to read, counted in lines of wrapped text.
const (
	headingCost = 4     // the table has a further tier
	tierCost    = 2     // a row goes on in that tier
	overrunCost = 6     // a row goes on in a further line, because one cell is too long
	tightCost   = 0.2   // a row's cells are closer together
	columnCost  = 0.005 // the eye crosses one more column on its way to the prose
)

// A place is where a column's cells go. The columns that a line has no room
// for are in a further tier, under the others.
type place struct{ tier, from, width int }

// A layout has a place for each column.
type layout struct {
	places []place
	gap    int
}

// flow places columns side by side, in as many tiers as room calls for.
func (t *Table) flow(widths []int, gap, room int) layout {
	l := layout{places: make([]place, len(widths)), gap: gap}
	tier, from := 0, 0
	for i, w := range widths {
		if i > 0 && from+w > room {
			tier, from = tier+1, max(hangingIndent, t.widestMargin)+tier*tierIndent
		}
		l.places[i] = place{tier, from, w}
		from += w + gap
	}
	return l
}

// A fitter looks for the layout in which a table reads best on a terminal.
type fitter struct {
	*Table
	room int
	// sizes has the width of each cell, in a sample of the rows.
	sizes [][]int
}

func newFitter(t *Table, room int) fitter {
	const enough = 400
	f := fitter{Table: t, room: room}
	for i := 0; i < len(t.rows); i += 1 + len(t.rows)/enough {
		sizes := make([]int, len(t.rows[i]))
		for column, cell := range t.rows[i] {
			sizes[column] = width(cell.Text)
		}
		f.sizes = append(f.sizes, sizes)
	}
	return f
}

// best narrows the columns step by step, and returns the cheapest layout on the way.
func (f fitter) best() layout {
	var best layout
	least := math.Inf(1)
	consider := func(widths []int) {
		for _, gap := range []int{columnGap, columnGap - 1} {
			l := f.flow(widths, gap, f.room)
			if cost := f.cost(l); cost < least {
				best, least = l, cost
			}
		}
	}
	for widths, more := f.widths(math.MaxInt), true; more; more = f.narrow(widths) {
		consider(widths)
		if last := len(widths) - 1; f.Wrap && last > 0 {
			consider(append(widths[:last:last], min(widths[last], minWrapWidth)))
		}
	}
	return best
}

// narrow takes from the column that gives the most room for each further cell
// that overruns it. It reports whether there was anything to take.
func (f fitter) narrow(widths []int) bool {
	column, to, most := -1, 0, 0.0
	for i, w := range widths {
		if slices.Contains(f.Right, i) || f.Wrap && i == len(widths)-1 {
			continue
		}
		for longer, size := range f.longestFirst(i, w) {
			if gain := float64(w-size) / float64(max(1, longer)); gain > most {
				column, to, most = i, size, gain
			}
		}
	}
	if column >= 0 {
		widths[column] = to
	}
	return column >= 0
}

// longestFirst returns the sizes that fit in a column of some width, down to that of its heading.
func (f fitter) longestFirst(column, limit int) []int {
	least := minColumnWidth
	if column < len(f.Header) {
		least = max(least, width(f.Header[column]))
	}
	sizes := []int{least}
	for _, row := range f.sizes {
		if column < len(row) && row[column] > least && row[column] <= limit {
			sizes = append(sizes, row[column])
		}
	}
	slices.Sort(sizes)
	slices.Reverse(sizes)
	return sizes
}

func (f fitter) cost(l layout) (cost float64) {
	if len(l.places) > 0 {
		cost = headingCost * float64(l.places[len(l.places)-1].tier)
	}
	for _, row := range f.sizes {
		cost += tightCost*float64(columnGap-l.gap) + f.rowCost(l, row)
	}
	return cost
}

func (f fitter) rowCost(l layout, sizes []int) (cost float64) {
	tier, end := 0, -l.gap
	for i, size := range sizes {
		if size == 0 {
			continue
		}
		at := l.places[i]
		if at.tier > tier {
			cost += tierCost
		} else if end+l.gap > at.from {
			cost += overrunCost
		}
		tier, end = at.tier, at.from+size
		room := max(1, f.room-at.from)
		folds := float64((size - 1) / room)
		if f.Wrap && i == len(l.places)-1 {
			// The narrower prose is, the more of each line it wastes.
			cost += folds*(1+float64(minWrapWidth)/float64(room)) + columnCost*float64(at.from)
		} else {
			cost += folds * overrunCost
		}
	}
	return cost
}
