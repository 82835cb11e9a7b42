package layout

import (
	"cmp"
	"math"
	"slices"
)

// sweeps is how often each step goes over a part. More gains next to nothing.
const sweeps = 12

// rank gives each box a column, so that edges are short, and each edge a
// passage through the columns that it skips.
func (p *part) rank() {
	for sweep := range sweeps {
		for _, v := range p.vertices {
			if len(v.before) > 0 && (sweep == 0 || len(v.before) >= len(v.after)) {
				v.rank = slices.MaxFunc(v.before, byRank).rank + 1
			}
		}
		for _, v := range slices.Backward(p.vertices) {
			if len(v.after) > len(v.before) {
				v.rank = slices.MinFunc(v.after, byRank).rank - 1
			}
		}
	}
	first := slices.MinFunc(p.vertices, byRank).rank
	p.columns = make([][]*vertex, slices.MaxFunc(p.vertices, byRank).rank-first+1)
	for _, v := range p.vertices {
		v.rank, v.before, v.after = v.rank-first, nil, nil
	}
	p.addPassages()
}

func byRank(a, b *vertex) int { return a.rank - b.rank }

// addPassages lets the edges to one box share their way.
func (p *part) addPassages() {
	type way struct {
		to   *vertex
		rank int
	}
	passages, connected := map[way]*vertex{}, map[[2]*vertex]bool{}
	for _, a := range p.arcs {
		for rank := a.from.rank + 1; rank < a.to.rank; rank++ {
			if passages[way{a.to, rank}] == nil {
				passages[way{a.to, rank}] = &vertex{box: -1, rank: rank}
			}
			a.through = append(a.through, passages[way{a.to, rank}])
		}
		last := a.from
		for _, v := range append(slices.Clip(a.through), a.to) {
			if !connected[[2]*vertex{last, v}] {
				connected[[2]*vertex{last, v}] = true
				connect(last, v)
			}
			last = v
		}
	}
}

// order fills the columns depth first, which suits a tree, and then sorts each
// by its neighbours' places for as long as that undoes crossings.
func (p *part) order() {
	placed := map[*vertex]bool{}
	var visit func(*vertex)
	visit = func(v *vertex) {
		if !placed[v] {
			placed[v], v.place, p.columns[v.rank] = true, len(p.columns[v.rank]), append(p.columns[v.rank], v)
			for _, w := range slices.Concat(v.after, v.before) {
				visit(w)
			}
		}
	}
	visit(p.vertices[0])

	var best [][]*vertex
	fewest := math.MaxInt
	for sweep := range 2 * sweeps {
		if crossings := p.crossings(); crossings < fewest {
			fewest, best = crossings, nil
			for _, column := range p.columns {
				best = append(best, slices.Clone(column))
			}
		}
		if fewest == 0 {
			break
		}
		p.sweep(sweep, sortColumn)
	}
	p.columns = best
}

// sweep visits the columns from the left with each vertex's neighbours on that
// side, or on odd turns from the right.
func (p *part) sweep(turn int, visit func([]*vertex, func(*vertex) []*vertex)) {
	columns, side := slices.All(p.columns), func(v *vertex) []*vertex { return v.before }
	if turn%2 == 1 {
		columns, side = slices.Backward(p.columns), func(v *vertex) []*vertex { return v.after }
	}
	for _, column := range columns {
		visit(column, side)
	}
}

// sortColumn leaves the vertices with no neighbour on that side where they are.
func sortColumn(column []*vertex, side func(*vertex) []*vertex) {
	var moving []*vertex
	for _, v := range column {
		if len(side(v)) > 0 {
			v.y, moving = mean(side(v), func(w *vertex) float64 { return float64(w.place) }), append(moving, v)
		}
	}
	slices.SortStableFunc(moving, func(a, b *vertex) int { return cmp.Compare(a.y, b.y) })
	for i, v := range column {
		if len(side(v)) > 0 {
			column[i], moving = moving[0], moving[1:]
		}
		column[i].place = i
	}
}

func mean(vertices []*vertex, of func(*vertex) float64) float64 {
	var sum float64
	for _, v := range vertices {
		sum += of(v)
	}
	return sum / float64(len(vertices))
}

// crossings counts with a Fenwick tree of the edges that end at or above each place.
func (p *part) crossings() int {
	total := 0
	for rank := 1; rank < len(p.columns); rank++ {
		ended, all := make([]int, len(p.columns[rank])+1), 0
		for _, v := range p.columns[rank-1] {
			for _, w := range v.after {
				total += all
				for i := w.place + 1; i > 0; i -= i & -i {
					total -= ended[i]
				}
			}
			for _, w := range v.after {
				all++
				for i := w.place + 1; i < len(ended); i += i & -i {
					ended[i]++
				}
			}
		}
	}
	return total
}

// align moves each vertex as near to the height of its neighbours as its column allows.
func (p *part) align(spacing Spacing) {
	for _, column := range p.columns {
		for _, v := range column {
			v.y = 0
		}
	}
	for turn := range 2 * sweeps {
		p.sweep(turn, func(column []*vertex, side func(*vertex) []*vertex) {
			for _, v := range column {
				if len(side(v)) > 0 {
					v.y = mean(side(v), func(w *vertex) float64 { return w.y })
				}
			}
			separate(column, spacing.Row)
		})
	}
	top, bottom := math.Inf(1), math.Inf(-1)
	for _, column := range p.columns {
		var width float64
		for _, v := range column {
			width, top, bottom = max(width, v.width), min(top, v.y-v.height/2), max(bottom, v.y+v.height/2)
		}
		if len(p.left) > 0 {
			p.width += spacing.Bend + spacing.Approach
		}
		p.left, p.widths, p.width = append(p.left, p.width), append(p.widths, width), p.width+width
	}
	for _, column := range p.columns {
		for _, v := range column {
			v.y -= top
		}
	}
	p.height = bottom - top
}

// separate moves a column's vertices apart by the least that it can: those that
// overlap form a stack, which is centred on where they want to be.
func separate(column []*vertex, gap float64) {
	type stack struct{ sum, count float64 }
	var stacks []stack
	offsets := make([]float64, len(column))
	for i, v := range column {
		if i > 0 {
			offsets[i] = offsets[i-1] + (column[i-1].height+v.height)/2 + gap
		}
		s := stack{v.y - offsets[i], 1}
		for n := len(stacks) - 1; n >= 0 && stacks[n].sum/stacks[n].count > s.sum/s.count; n-- {
			s, stacks = stack{s.sum + stacks[n].sum, s.count + stacks[n].count}, stacks[:n]
		}
		stacks = append(stacks, s)
	}
	i := 0
	for _, s := range stacks {
		for range int(s.count) {
			column[i].y = s.sum/s.count + offsets[i]
			i++
		}
	}
}
