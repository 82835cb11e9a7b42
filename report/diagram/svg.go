package diagram

import (
	"encoding/xml"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"

	"cmt/analyze/graph/excerpt"
	"cmt/report/internal/layout"
	"cmt/snapshot"
	"cmt/snapshot/words"
)

// The most that SVG draws. Nobody can read more.
const (
	MaxSVGNodes = 2000
	maxSVGEdges = 10000
)

// TooLargeError refuses a picture of more than can be drawn.
type TooLargeError struct {
	Count, Limit int
	Noun         string
}

func (e *TooLargeError) Error() string {
	return fmt.Sprintf("a picture of %s is past the limit of %s", words.Count(e.Count, e.Noun), words.Number(e.Limit))
}

// CheckWholeSVG spares a large cluster the work for a picture of all of it that can't be drawn.
func CheckWholeSVG(m *snapshot.Manifest, folded bool) error {
	count, noun := m.Count(snapshot.PodKind), "pod"
	if folded {
		count, noun = m.Count(snapshot.DeploymentKind), snapshot.DeploymentKind.Kind
	}
	if count > MaxSVGNodes {
		return &TooLargeError{count, MaxSVGNodes, noun}
	}
	return nil
}

// Measures, in pixels. The font is monospaced, so that widths can be known without it.
const (
	margin, padding     = 20.0, 8.0
	nameSize, smallSize = 12.0, 10.0
	lineGap             = 3.0
	letterWidth         = 0.605 // of the font's size
	dotSize             = 22.0  // of a box without labels
	titleHeight         = 34.0
	legendRow           = 22.0
	fonts               = `'DejaVu Sans Mono',Menlo,'Liberation Mono',Consolas,monospace`
)

// SVG draws a map, or returns a [TooLargeError]. A failed write is left for w to report.
func SVG(w io.Writer, m *excerpt.Map, opts Options) error {
	if len(m.Nodes) > MaxSVGNodes {
		return &TooLargeError{len(m.Nodes), MaxSVGNodes, "node"}
	}
	f := newFigure(m, opts)
	if len(f.arrows) > maxSVGEdges {
		return &TooLargeError{len(f.arrows), maxSVGEdges, "edge"}
	}
	d := f.layOut(opts)
	legend, legendWidth := f.legend()
	width := max(d.Width, legendWidth, textWidth(f.title, 16)) + 2*margin
	height := titleHeight + d.Height + margin + 2*legendRow + 2*margin

	fmt.Fprintf(w, `<svg xmlns="http://www.w3.org/2000/svg" width="%.0f" height="%.0f" viewBox="0 0 %.0[1]f %.0[2]f" font-family="%s">`+"\n", width, height, fonts)
	fmt.Fprintln(w, `<rect width="100%" height="100%" fill="#ffffff"/>`)
	writeText(w, margin, margin+12, 16, inkColor, ` font-weight="bold"`, f.title)
	fmt.Fprintf(w, `<g transform="translate(%g %g)">`+"\n", margin, margin+titleHeight)
	f.writeArrows(w, d)
	for i, b := range f.boxes {
		b.write(w, d.Boxes[i])
	}
	fmt.Fprintf(w, "</g>\n"+`<g transform="translate(%g %.0f)">`+"\n%s</g>\n</svg>\n", margin, height-margin-2*legendRow, legend)
	return nil
}

func (f figure) layOut(opts Options) layout.Drawing {
	sizes := make([]layout.Box, len(f.boxes))
	for i, b := range f.boxes {
		sizes[i] = layout.Box{Width: dotSize, Height: dotSize}
		if lines := b.styledLines(); len(lines) > 0 {
			sizes[i].Height = 2*padding - lineGap
			for _, l := range lines {
				sizes[i].Width, sizes[i].Height = max(sizes[i].Width, textWidth(l.text, l.size)+2*padding), sizes[i].Height+l.size+lineGap
			}
		}
	}
	edges := make([]layout.Edge, len(f.arrows))
	for i, a := range f.arrows {
		edges[i] = layout.Edge{From: a.from, To: a.to}
	}
	spacing := layout.Spacing{Bend: 44, Approach: 58, Row: 12, Part: 28}
	if opts.NoLabels {
		spacing.Approach = 10
	}
	return layout.Draw(sizes, edges, spacing)
}

// letters ignores the locale, so that one snapshot always gives the same bytes.
var letters = &runewidth.Condition{}

func textWidth(text string, size float64) float64 {
	return float64(letters.StringWidth(text)) * size * letterWidth
}

type styledLine struct {
	text, color, attributes string
	size                    float64
}

func (b box) styledLines() []styledLine {
	if b.heading == "" {
		return nil
	}
	lines := []styledLine{{b.heading, quietColor, "", smallSize}}
	for _, name := range b.names {
		lines = append(lines, styledLine{name, inkColor, ` font-weight="bold"`, nameSize})
	}
	for _, note := range b.notes {
		lines = append(lines, styledLine{note, b.frame.color, "", smallSize})
	}
	return lines
}

func (b box) write(w io.Writer, at layout.Box) {
	fmt.Fprint(w, `<g class="node">`)
	if b.tooltip != "" {
		fmt.Fprintf(w, "<title>%s</title>", escapeXML(b.tooltip))
	}
	if b.subject {
		const halo = 4
		writeRect(w, layout.Box{X: at.X - halo, Y: at.Y - halo, Width: at.Width + 2*halo, Height: at.Height + 2*halo}, "none", frame{color: inkColor, width: 1.5})
	}
	writeRect(w, at, b.family.fill, b.frame)
	y := at.Y + padding - lineGap - 1.5
	for _, l := range b.styledLines() {
		y += l.size + lineGap
		writeText(w, at.X+padding, y, l.size, l.color, l.attributes, l.text)
	}
	fmt.Fprintln(w, "</g>")
}

// writeArrows labels each box's incoming edges once, since they arrive as one.
func (f figure) writeArrows(w io.Writer, d layout.Drawing) {
	const labelSize, headLength, headWidth = 8.0, 7.0, 3.5
	labels := make([][]string, len(f.boxes))
	for i, a := range f.arrows {
		points := d.Routes[i].Points
		fmt.Fprintf(w, `<g class="edge"><path d="%s`, d.Routes[i].Path())
		tip, back := points[len(points)-1], -headLength
		if d.Routes[i].Backward {
			tip, back = points[0], headLength
		} else if a.label != "" && !slices.Contains(labels[a.to], a.label) {
			labels[a.to] = append(labels[a.to], a.label)
		}
		fmt.Fprintf(w, `" fill="none" stroke="%s"%s/><path d="M%.1f %.1fl%g %gv%gz" fill="%[1]s"/></g>`+"\n",
			lineColor, dashes(a.weak), tip.X, tip.Y, back, -headWidth, 2*headWidth)
	}
	for i, list := range labels {
		// There is room for one above the line, and one below.
		for j, label := range list[:min(len(list), 2)] {
			at := d.Boxes[i]
			writeText(w, at.X-headLength-1, at.Y+at.Height/2-3+float64(j)*(labelSize+4), labelSize, quietColor, ` text-anchor="end"`, label)
		}
	}
}

// legend explains the fills in one row and the frames in another, as far as they occur.
func (f figure) legend() (svg string, width float64) {
	const swatch = 12.0
	var b strings.Builder
	var x, y float64
	add := func(name, fill string, fr frame) {
		writeRect(&b, layout.Box{X: x, Y: y, Width: 1.5 * swatch, Height: swatch}, fill, fr)
		writeText(&b, x+2*swatch, y+swatch-2, smallSize, quietColor, "", name)
		x += 3.5*swatch + textWidth(name, smallSize)
		width = max(width, x)
	}
	for _, fam := range families {
		if slices.ContainsFunc(f.boxes, func(b box) bool { return b.family == fam }) {
			add(fam.name, fam.fill, frame{color: lineColor, width: 0.5})
		}
	}
	x, y = 0, legendRow
	for _, fr := range frames {
		if slices.ContainsFunc(f.boxes, func(b box) bool { return b.frame == fr }) {
			add(fr.name, "none", fr)
		}
	}
	return b.String(), width
}

func writeRect(w io.Writer, at layout.Box, fill string, f frame) {
	fmt.Fprintf(w, `<rect x="%.1f" y="%.1f" width="%.1f" height="%.1f" rx="4" fill="%s" stroke="%s" stroke-width="%g"%s/>`,
		at.X, at.Y, at.Width, at.Height, fill, f.color, f.width, dashes(f.dashed))
}

func writeText(w io.Writer, x, y, size float64, color, attributes, text string) {
	if text != "" {
		fmt.Fprintf(w, `<text x="%.1f" y="%.1f" font-size="%g" fill="%s"%s>%s</text>`, x, y, size, color, attributes, escapeXML(text))
	}
}

func dashes(dashed bool) string {
	if dashed {
		return ` stroke-dasharray="5 3"`
	}
	return ""
}

func escapeXML(text string) string {
	var b strings.Builder
	_ = xml.EscapeText(&b, []byte(text)) // A Builder doesn't fail.
	return b.String()
}
