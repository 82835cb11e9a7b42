package diagram

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"cmt/analyze/graph/excerpt"
)

// Mermaid writes a map as a flowchart. A failed write is left for w to report.
func Mermaid(w io.Writer, m *excerpt.Map, opts Options) {
	f := newFigure(m, opts)
	fmt.Fprintln(w, "flowchart LR")
	var styles []string
	members := map[string][]string{}
	for i, b := range f.boxes {
		lines := b.lines()
		for j := range lines {
			lines[j] = escapeMermaid(lines[j])
		}
		shape := `  n%d("%s")` + "\n"
		if b.subject {
			shape = `  n%d[["%s"]]` + "\n"
		}
		fmt.Fprintf(w, shape, i, cmp.Or(strings.Join(lines, "<br/>"), " "))

		style := fmt.Sprintf("fill:%s,stroke:%s,stroke-width:%gpx,color:%s", b.family.fill, b.frame.color, b.frame.width, inkColor)
		if b.frame.dashed {
			style += ",stroke-dasharray:5 3"
		}
		if members[style] == nil {
			styles = append(styles, style)
		}
		members[style] = append(members[style], fmt.Sprintf("n%d", i))
	}
	for _, a := range f.arrows {
		line := "-->"
		if a.weak {
			line = "-.->"
		}
		if a.label != "" {
			line += "|" + a.label + "|"
		}
		fmt.Fprintf(w, "  n%d %s n%d\n", a.from, line, a.to)
	}
	for i, style := range styles {
		fmt.Fprintf(w, "  classDef s%d %s\n  class %s s%d\n", i, style, strings.Join(members[style], ","), i)
	}
}

// escapeMermaid spells out whatever could be read as HTML, Markdown, a formula,
// a comment or the end of the label.
func escapeMermaid(text string) string {
	var b strings.Builder
	for _, r := range text {
		if strings.ContainsRune("\"#$%&*;<>[\\]_`{|}~", r) {
			fmt.Fprintf(&b, "#%d;", r)
		} else {
			b.WriteRune(r)
		}
	}
	return mermaidKeywords.Replace(b.String())
}

// mermaidKeywords breaks up what Mermaid acts on even within quotes. It looks
// for statements before it reads entities, and for formulas, line breaks and
// icons after that, so those take a space of no width.
var mermaidKeywords = strings.NewReplacer(
	"direction", "#100;irection", "style", "#115;tyle", "classDef", "#99;lassDef",
	"#36;", "#36;#8203;", "#92;n", "#92;#8203;n", ":fa-", ":#8203;fa-",
)
