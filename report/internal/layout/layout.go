// Package layout places the boxes of a directed graph in columns, so that its
// edges run from left to right and seldom cross.
//
// It is the usual layered method: rank, order, align. Graphviz's WebAssembly
// build does that better, but is compiled when its package is initialised,
// which every command would pay for.
package layout

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

// A Point is measured from the top left.
type Point struct{ X, Y float64 }

// A Box is a rectangle by its top left corner.
type Box struct{ X, Y, Width, Height float64 }

// An Edge joins two different boxes, by their positions in the list.
type Edge struct{ From, To int }

// A Route is the way of an edge, always from left to right. It consists of
// level stretches, each from one point to the next, with a bend between them.
type Route struct {
	Points []Point
	// Backward says that the edge closes a cycle, and so ends at the first point.
	Backward bool
}

// Path gives the route as the data of an SVG path.
func (r Route) Path() string {
	path := fmt.Appendf(nil, "M%.1f %.1f", r.Points[1].X, r.Points[1].Y)
	for i := 2; i < len(r.Points); i += 2 {
		from, to := r.Points[i-1], r.Points[i]
		path = fmt.Appendf(path, "C%.1f %.1f %.1[1]f %.1[3]f %.1[4]f %.1[3]fH%.1[5]f", (from.X+to.X)/2, from.Y, to.Y, to.X, r.Points[i+1].X)
	}
	return string(path)
}

// A Drawing has a box and a route for each that was asked for, in that order.
type Drawing struct {
	Boxes         []Box
	Routes        []Route
	Width, Height float64
}

// Spacing gives the distances in a drawing.
type Spacing struct {
	// Bend is the room for edges to change height between two columns, and
	// Approach that for their level stretch before a box.
	Bend, Approach float64
	// Row lies between the boxes of a column, and Part between unconnected parts.
	Row, Part float64
}

// Draw lays out boxes of the given sizes. It may widen them to fill a column.
func Draw(boxes []Box, edges []Edge, spacing Spacing) Drawing {
	d := Drawing{Boxes: slices.Clone(boxes), Routes: make([]Route, len(edges))}
	vertices, arcs := newVertices(boxes, edges)
	parts := split(vertices, arcs)
	for _, p := range parts {
		p.rank()
		p.order()
		p.align(spacing)
	}
	d.Width, d.Height = pack(parts, spacing.Part)
	for _, p := range parts {
		for _, v := range p.vertices {
			d.Boxes[v.box] = Box{p.at.X + p.left[v.rank], p.at.Y + v.y - v.height/2, p.widths[v.rank], v.height}
		}
		for _, a := range p.arcs {
			d.Routes[a.edge] = p.route(a, spacing)
		}
	}
	return d
}

// A vertex is a box, or the place where edges pass through a column.
type vertex struct {
	box           int // -1 for a passage
	width, height float64
	before, after []*vertex
	rank, place   int
	y             float64 // of its middle
}

// An arc is an edge, turned round if it would close a cycle.
type arc struct {
	edge     int
	from, to *vertex
	backward bool
	through  []*vertex
}

// A part is a connected part of the graph.
type part struct {
	// vertices holds the boxes, each after all that lead to it.
	vertices      []*vertex
	arcs          []*arc
	columns       [][]*vertex
	left, widths  []float64
	at            Point
	width, height float64
}

// newVertices returns the vertices in an order that most edges follow, and
// turns round the others.
func newVertices(boxes []Box, edges []Edge) ([]*vertex, []*arc) {
	next := make([][]int, len(boxes))
	for _, e := range edges {
		next[e.From] = append(next[e.From], e.To)
	}
	byBox := make([]*vertex, len(boxes))
	var sorted []*vertex
	var visit func(i int)
	visit = func(i int) {
		if byBox[i] != nil {
			return
		}
		byBox[i] = &vertex{box: i, width: boxes[i].Width, height: boxes[i].Height}
		for _, j := range slices.Backward(next[i]) {
			visit(j)
		}
		byBox[i].place, sorted = -len(sorted), append(sorted, byBox[i])
	}
	for i := range slices.Backward(boxes) {
		visit(i)
	}
	slices.Reverse(sorted)

	arcs := make([]*arc, len(edges))
	for i, e := range edges {
		a := &arc{edge: i, from: byBox[e.From], to: byBox[e.To]}
		if a.backward = a.from.place > a.to.place; a.backward {
			a.from, a.to = a.to, a.from
		}
		connect(a.from, a.to)
		arcs[i] = a
	}
	return sorted, arcs
}

func connect(from, to *vertex) {
	from.after, to.before = append(from.after, to), append(to.before, from)
}

func split(vertices []*vertex, arcs []*arc) []*part {
	var parts []*part
	partOf := map[*vertex]*part{}
	for _, v := range vertices {
		if partOf[v] == nil {
			p := &part{}
			parts, partOf[v] = append(parts, p), p
			for queue := []*vertex{v}; len(queue) > 0; queue = queue[1:] {
				for _, w := range slices.Concat(queue[0].before, queue[0].after) {
					if partOf[w] == nil {
						partOf[w], queue = p, append(queue, w)
					}
				}
			}
		}
		partOf[v].vertices = append(partOf[v].vertices, v)
	}
	for _, a := range arcs {
		partOf[a.from].arcs = append(partOf[a.from].arcs, a)
	}
	return parts
}

// pack puts the parts in rows, the largest first and lone boxes last, to fill
// about the shape of a screen.
func pack(parts []*part, gap float64) (width, height float64) {
	const aspect = 1.6
	slices.SortStableFunc(parts, func(a, b *part) int {
		return cmp.Or(cmp.Compare(min(len(b.arcs), 1), min(len(a.arcs), 1)), cmp.Compare(b.height, a.height))
	})
	var area, limit float64
	for _, p := range parts {
		area, limit = area+(p.width+gap)*(p.height+gap), max(limit, p.width)
	}
	limit = max(limit, math.Sqrt(area*aspect))
	var at Point
	for _, p := range parts {
		if at.X > 0 && at.X+p.width > limit {
			at = Point{0, height + gap}
		}
		p.at, at.X = at, at.X+p.width+gap
		width, height = max(width, p.at.X+p.width), max(height, p.at.Y+p.height)
	}
	return width, height
}

func (p *part) route(a *arc, spacing Spacing) Route {
	r := Route{Backward: a.backward}
	add := func(v *vertex, from, to float64) {
		x, y := p.at.X+p.left[v.rank], p.at.Y+v.y
		r.Points = append(r.Points, Point{x + from, y}, Point{x + to, y})
	}
	add(a.from, p.widths[a.from.rank], p.widths[a.from.rank])
	for _, v := range a.through {
		add(v, -spacing.Approach, p.widths[v.rank])
	}
	add(a.to, -spacing.Approach, 0)
	return r
}
