package diagram

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"cmt/analyze/graph/excerpt"
	"cmt/analyze/graph/insight"
	"cmt/report/term"
	"cmt/snapshot/words"
)

// DOT writes a map for Graphviz. A failed write is left for w to report.
func DOT(w io.Writer, m *excerpt.Map, opts Options) {
	f := newFigure(m, opts)
	fmt.Fprintf(w, "digraph cmt {\n  graph [rankdir=LR, nodesep=0.15, fontname=Helvetica, labelloc=t, label=%s];\n", quoteDOT(f.title))
	fmt.Fprintf(w, "  node [shape=box, fontname=Helvetica, fontsize=11, fontcolor=%q];\n", inkColor)
	fmt.Fprintf(w, "  edge [fontname=Helvetica, fontsize=9, color=%q, fontcolor=%q, arrowsize=0.7];\n", lineColor, quietColor)
	for _, b := range f.boxes {
		style, outlines := "rounded,filled", ""
		if b.frame.dashed {
			style += ",dashed"
		}
		if b.subject {
			outlines = ", peripheries=2"
		}
		fmt.Fprintf(w, "  %s [label=%s, style=%q, fillcolor=%q, color=%q, penwidth=%g%s];\n",
			idDOT(b.id), quoteDOT(b.lines()...), style, b.family.fill, b.frame.color, b.frame.width, outlines)
	}
	for _, a := range f.arrows {
		style := ""
		if a.weak {
			style = ", style=dashed"
		}
		fmt.Fprintf(w, "  %s -> %s [label=%s%s];\n", idDOT(f.boxes[a.from].id), idDOT(f.boxes[a.to].id), quoteDOT(a.label), style)
	}
	fmt.Fprintln(w, "}")
}

// contextColors are cluster-insight's. A type that it lacks is a controller.
var contextColors = map[string]string{
	"Cluster": "black", "Node": "red", "Service": "darkgreen", "Pod": "blue", "Container": "green", "Image": "maroon",
}

// ContextDOT writes a context graph as cluster-insight does.
func ContextDOT(w io.Writer, c *insight.Context, opts Options) {
	const longestLabel = 500 // Graphviz cannot place a box of any width.
	fmt.Fprintln(w, "digraph{")
	for _, r := range c.Resources {
		color := cmp.Or(contextColors[r.Type], "purple")
		if opts.NoLabels {
			fmt.Fprintf(w, "%s[label=\"\",fillcolor=%s,style=filled];\n", idDOT(r.ID), color)
		} else {
			label := words.Shorten(term.Safe(r.Type+":"+r.Annotations.Label), longestLabel)
			fmt.Fprintf(w, "%s[label=%s,color=%s];\n", idDOT(r.ID), quoteDOT(label), color)
		}
	}
	for _, r := range c.Relations {
		fmt.Fprintf(w, "%s->%s[label=%s];\n", idDOT(r.Source), idDOT(r.Target), quoteDOT(r.Annotations.Label))
	}
	fmt.Fprintln(w, "}")
}

// Graphviz reads entities in any label, and a backslash starts an escape.
var dotEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")

// quoteDOT makes one string of lines that are [term.Safe].
func quoteDOT(lines ...string) string {
	// Graphviz refuses a literal of 16 kB, and joins shorter ones with "+".
	const mostLetters = 2000
	escaped := make([]string, len(lines))
	for i, line := range lines {
		var parts []string
		for part := range slices.Chunk([]rune(line), mostLetters) {
			parts = append(parts, dotEscapes.Replace(string(part)))
		}
		escaped[i] = strings.Join(parts, `" + "`)
	}
	return `"` + strings.Join(escaped, `\n`) + `"`
}

// idDOT quotes any text, and keeps different texts apart.
func idDOT(id string) string { return quoteDOT(term.Safe(strings.ReplaceAll(id, `\`, `\\`))) }
