package layout

import (
	"math"
	"math/rand/v2"
	"reflect"
	"testing"
)

var spacing = Spacing{Bend: 40, Approach: 20, Row: 10, Part: 30}

const tolerance = 1e-6

func overlap(a, b Box) bool {
	return a.X+tolerance < b.X+b.Width && b.X+tolerance < a.X+a.Width && a.Y+tolerance < b.Y+b.Height && b.Y+tolerance < a.Y+a.Height
}

func near(p Point, x, y float64) bool { return math.Abs(p.X-x)+math.Abs(p.Y-y) < tolerance }

func TestRandomGraphs(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 200 {
		boxes := make([]Box, 1+random.IntN(25))
		for i := range boxes {
			boxes[i] = Box{Width: 20 + 200*random.Float64(), Height: 20 + 60*random.Float64()}
		}
		var edges []Edge
		for range random.IntN(2 * len(boxes)) {
			if e := (Edge{random.IntN(len(boxes)), random.IntN(len(boxes))}); e.From != e.To {
				edges = append(edges, e)
			}
		}
		d := Draw(boxes, edges, spacing)
		if !reflect.DeepEqual(d, Draw(boxes, edges, spacing)) {
			t.Fatalf("round %d: two drawings differ", round)
		}
		checkBoxes(t, d, boxes)
		for i, e := range edges {
			checkRoute(t, d, e, d.Routes[i])
		}
	}
}

func checkBoxes(t *testing.T, d Drawing, asked []Box) {
	t.Helper()
	for i, a := range d.Boxes {
		if a.Width < asked[i].Width || min(a.X, a.Y, d.Width-a.X-a.Width, d.Height-a.Y-a.Height) < -tolerance {
			t.Fatalf("%v is too narrow, or outside %g by %g", a, d.Width, d.Height)
		}
		for _, b := range d.Boxes[:i] {
			if overlap(a, b) {
				t.Fatalf("%v overlaps %v", a, b)
			}
		}
	}
}

func checkRoute(t *testing.T, d Drawing, e Edge, r Route) {
	t.Helper()
	left, right := d.Boxes[e.From], d.Boxes[e.To]
	if r.Backward {
		left, right = right, left
	}
	if !near(r.Points[0], left.X+left.Width, left.Y+left.Height/2) || !near(r.Points[len(r.Points)-1], right.X, right.Y+right.Height/2) {
		t.Fatalf("%v doesn't join %v to %v", r, left, right)
	}
	for i := 1; i < len(r.Points); i++ {
		p, q := r.Points[i-1], r.Points[i]
		for _, b := range d.Boxes {
			if q.X < p.X || overlap(b, Box{p.X, min(p.Y, q.Y), q.X - p.X, math.Abs(p.Y - q.Y)}) {
				t.Fatalf("%v turns back, or runs through %v", r, b)
			}
		}
	}
}

func TestTreeHasNoCrossings(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	boxes, names := make([]Box, 60), random.Perm(60)
	var edges []Edge
	for i := 1; i < len(boxes); i++ {
		edges = append(edges, Edge{names[random.IntN(i)], names[i]})
	}
	d := Draw(boxes, edges, spacing)
	for _, a := range d.Routes {
		for _, b := range d.Routes {
			if a.Backward || a.Points[1].X == b.Points[1].X && (a.Points[1].Y-b.Points[1].Y)*(a.Points[2].Y-b.Points[2].Y) < 0 {
				t.Fatalf("%v runs backward, or crosses %v", a, b)
			}
		}
	}
}
