package page

import "fmt"

// Charts are placed in percent, so that they take any width and their text keeps its size.
func percent(value float64) string { return fmt.Sprintf("%.1f%%", value) }

// chartHeight is the percentage of a chart that values take. Labels go above.
const chartHeight = 86

// A span is the upright extent of a bar, as SVG lengths.
type span struct{ Y, Height string }

// newSpan leads from one value up to another, in a chart that ends at peak.
func newSpan(from, to, peak int) span {
	scale := chartHeight / float64(peak)
	return span{percent(100 - scale*float64(to)), percent(scale * float64(to-from))}
}

// A tally counts the things in one state.
type tally struct {
	State string
	Count int
}

// A strip divides a whole among states.
type strip []segment

// A segment has its place and width as SVG lengths.
type segment struct{ State, X, Width string }

func newStrip(total int, parts ...tally) (s strip) {
	before := 0
	for _, p := range parts {
		if p.Count > 0 {
			// One in 150,000 must still show.
			width := max(100*float64(p.Count)/float64(total), 1)
			s = append(s, segment{p.State, percent(min(100*float64(before)/float64(total), 100-width)), percent(width)})
		}
		before += p.Count
	}
	return s
}
