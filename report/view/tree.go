package view

import (
	"slices"
	"strings"

	"cmt/analyze/graph"
	"cmt/analyze/graph/excerpt"
	"cmt/analyze/health"
	"cmt/report/term"
	"cmt/snapshot/words"
)

// Tree prints what an object relies on, and what relies on it.
func Tree(s term.Screen, t *excerpt.Tree) {
	p := treePrinter{table: term.Table{Header: []string{"OBJECT", "RELATION", "HEALTH", "MESSAGE"}, Wrap: true}}
	p.add(term.Cell{Text: treeName(t.Node, ""), Color: term.Bold}, "", t.Node)
	for _, side := range []struct {
		title    string
		branches []*excerpt.Branch
	}{{"Depends on", t.DependsOn}, {"Used by", t.UsedBy}} {
		if side.branches == nil || len(side.branches) == 0 && t.Presence != graph.Present {
			continue
		}
		if len(side.branches) == 0 {
			side.title += " nothing in the snapshot"
		}
		p.table.Add()
		p.table.AddCells(term.Cell{Text: side.title, Color: term.Bold})
		p.addBranches("", t.Object.Namespace, side.branches)
	}
	p.table.Print(s)
}

type treePrinter struct{ table term.Table }

func (p *treePrinter) addBranches(indent, home string, branches []*excerpt.Branch) {
	for i, b := range branches {
		fork, trunk := "├─ ", "│  "
		if i == len(branches)-1 {
			fork, trunk = "└─ ", "   "
		}
		name := term.Cell{Text: indent + fork + treeName(b.Node, home), Margin: indent + trunk + "  "}
		if len(b.Children) > 0 {
			name.Margin = indent + trunk + "│ "
		}
		p.add(name, relation(b), b.Node)
		p.addBranches(indent+trunk, home, b.Children)
	}
}

func (p *treePrinter) add(name term.Cell, relation string, n *excerpt.Node) {
	state, message := term.Cell{Text: string(n.Health), Color: verdictColors[n.Health]}, ""
	switch {
	case n.Presence == graph.Missing && n.Optional:
		state = term.Cell{Text: "missing", Color: term.Dim}
	case n.Presence == graph.Missing:
		state = term.Cell{Text: "missing", Color: term.Red}
	case n.Presence == graph.NotCaptured:
		state.Text = "not captured"
	case n.Presence == graph.External:
		state.Text = ""
	case n.Health != health.Healthy:
		message = brief(n.Message)
	}
	p.table.AddCells(name, term.Cell{Text: relation, Color: term.Dim}, state, term.Cell{Text: message})
}

// treeName gives the namespace as kubectl would take it, unless it is home.
func treeName(n *excerpt.Node, home string) string {
	name := typeAndName(n.Object)
	if n.Object.GroupKind() == graph.ImageKind {
		// Its tag tells more than a digest, whose start is enough to compare.
		const shortDigest = len("@sha256:") + 12
		if at := strings.Index(name, "@sha256:"); at >= 0 && len(name) > at+shortDigest {
			name = name[:at+shortDigest] + "…"
		}
	}
	if n.Object.Namespace != "" && n.Object.Namespace != home {
		name += " -n " + n.Object.Namespace
	}
	return name
}

// relation sums up a branch's links, as in "reads key mode (optional)".
func relation(b *excerpt.Branch) string {
	const mostNamed = 2
	var types, details []string
	add := func(list *[]string, label, value string) {
		if value != "" && !slices.Contains(*list, label+value) {
			*list = append(*list, label+value)
		}
	}
	optional, weak := true, true
	for _, link := range b.Links {
		add(&types, "", string(link.Type))
		add(&details, "key ", link.Key)
		add(&details, "port ", link.Port)
		optional = optional && link.Optional
		weak = weak && link.Confidence == graph.Weak
	}
	text := strings.Join(types, ", ")
	if len(details) > 0 {
		text += " " + words.Some(details, mostNamed)
	}
	if b.Through != "" {
		text += " its " + strings.ToLower(b.Through) + "s"
	}
	if optional {
		text += " (optional)"
	}
	if weak {
		text += " (weak)"
	}
	return text
}
