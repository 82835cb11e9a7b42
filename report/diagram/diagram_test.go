package diagram_test

import (
	"encoding/xml"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"cmt/analyze/graph"
	"cmt/analyze/graph/excerpt"
	"cmt/analyze/health"
	"cmt/report/diagram"
	"cmt/snapshot"
)

const hostile = "a\"]; <b>&amp;\\N`\x1b\n%%"

func hostileMap() *excerpt.Map {
	return &excerpt.Map{
		Nodes: []*excerpt.Node{
			{ID: hostile, Object: snapshot.Ref{Kind: "Pod", Name: hostile}, Presence: graph.Present, Health: health.Degraded, Message: "<script>"},
			{ID: "b", Object: snapshot.Ref{Kind: "Secret", Name: "b"}, Presence: graph.Missing},
		},
		Edges: []excerpt.Edge{{From: hostile, To: "b", Link: &graph.Link{Type: graph.Reads}}},
	}
}

func TestSVGKeepsTextAsText(t *testing.T) {
	var svg strings.Builder
	if err := diagram.SVG(&svg, hostileMap(), diagram.Options{}); err != nil {
		t.Fatal(err)
	}
	var texts []string
	for decoder := xml.NewDecoder(strings.NewReader(svg.String())); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			t.Fatal(err)
		}
		switch token := token.(type) {
		case xml.StartElement:
			if !slices.Contains([]string{"svg", "g", "rect", "path", "text", "title"}, token.Name.Local) {
				t.Errorf("a %s element", token.Name.Local)
			}
		case xml.CharData:
			texts = append(texts, string(token))
		}
	}
	for _, want := range []string{"a\"]; <b>&amp;\\N`\\x1b\\n%%", "Degraded: <script>", "missing", "reads"} {
		if !slices.Contains(texts, want) {
			t.Errorf("no text %q among %q", want, texts)
		}
	}
}

func TestDOTAndMermaidKeepTextAsText(t *testing.T) {
	var dot, mermaid strings.Builder
	diagram.DOT(&dot, hostileMap(), diagram.Options{})
	diagram.Mermaid(&mermaid, hostileMap(), diagram.Options{})
	if want := `label="Pod\na\"]; <b>&amp;amp;\\N` + "`" + `\\x1b\\n%%\nDegraded: <script>"`; !strings.Contains(dot.String(), want) {
		t.Errorf("no %s in\n%s", want, &dot)
	}
	want := `n0("Pod<br/>a#34;#93;#59; #60;b#62;#38;amp#59;#92;N#96;#92;x1b#92;#8203;n#37;#37;<br/>Degraded: #60;script#62;")`
	if !strings.Contains(mermaid.String(), want) {
		t.Errorf("no %s in\n%s", want, &mermaid)
	}
}

// Mermaid 11 drops a line that holds "direction TB", draws "$$x$$" as a formula
// and "fa:fa-car" as an icon, and cuts the last ";" from a line with "style".
func TestMermaidFindsNoKeywordInAName(t *testing.T) {
	for name, keyword := range map[string]string{
		"direction TB": "direction", "$$x$$": "#36;#36;", "fa:fa-car": "fa:fa-", "style a:#b;": "style", "classDef a:#b;": "classDef a",
	} {
		var mermaid strings.Builder
		diagram.Mermaid(&mermaid, &excerpt.Map{Nodes: []*excerpt.Node{{Object: snapshot.Ref{Kind: "Pod", Name: name}}}}, diagram.Options{})
		if strings.Contains(mermaid.String(), keyword) {
			t.Errorf("%q in\n%s", keyword, &mermaid)
		}
	}
}

func TestDOTSplitsWhatGraphvizCannotScan(t *testing.T) {
	const longestLiteral = 16384
	id := strings.Repeat("&", longestLiteral)
	var dot strings.Builder
	diagram.DOT(&dot, &excerpt.Map{Nodes: []*excerpt.Node{{ID: id}}}, diagram.Options{})
	for literal := range strings.SplitSeq(dot.String(), `"`) {
		if len(literal) >= longestLiteral {
			t.Errorf("a literal of %d bytes", len(literal))
		}
	}
	if !strings.Contains(strings.NewReplacer(`" + "`, "", "&amp;", "&").Replace(dot.String()), `"`+id+`"`) {
		t.Error("the parts don't add up to the id")
	}
}

func TestSVGRefusesTooMuch(t *testing.T) {
	var svg strings.Builder
	err := diagram.SVG(&svg, &excerpt.Map{Nodes: make([]*excerpt.Node, diagram.MaxSVGNodes+1)}, diagram.Options{})
	if _, refused := errors.AsType[*diagram.TooLargeError](err); !refused || svg.Len() > 0 {
		t.Errorf("error %v after %d bytes", err, svg.Len())
	}
}
