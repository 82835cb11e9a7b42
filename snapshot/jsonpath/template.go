package jsonpath

import (
	"bufio"
	"encoding/json"
	"io"
	"strings"
)

// A Template is text with paths in braces, as kubectl's -o jsonpath takes it.
type Template struct {
	// AsJSON writes the results of each path as a JSON array, as kubectl's
	// -o jsonpath-as-json does.
	AsJSON bool

	nodes []node
	// bare is set if the template is one path, written without braces.
	bare *Path
}

// A node is literal text, a path to print, or a path to range over.
type node struct {
	text    string
	path    *Path
	isRange bool
	body    []node
}

// ParseTemplate reads a template, or a single path without braces.
func ParseTemplate(text string) (*Template, error) {
	if !strings.HasPrefix(strings.TrimSpace(text), "{") {
		path, err := Parse(text)
		if err == nil {
			return &Template{nodes: []node{{path: path}}, bare: path}, nil
		}
		if !strings.Contains(text, "{") {
			return nil, err
		}
	}
	p := &parser{text: text}
	nodes := p.nodes(false)
	if p.err != nil {
		return nil, p.err
	}
	return &Template{nodes: nodes}, nil
}

// nodes reads up to the {end} of a range. kubectl lets the last be left out.
func (p *parser) nodes(inRange bool) []node {
	defer p.enter()()
	var nodes []node
	for !p.done() {
		if text, _, _ := strings.Cut(p.rest(), "{"); text != "" {
			nodes = append(nodes, node{text: text})
			p.pos += len(text)
			continue
		}
		p.take("{")
		p.skipSpace()
		start := p.pos
		if p.keyword("end") {
			if !inRange {
				p.failAt(start, "end without range")
			}
			p.expect("}")
			break
		}
		nodes = append(nodes, p.action())
	}
	return nodes
}

// action reads what follows an opening brace.
func (p *parser) action() node {
	var n node
	switch {
	case p.at(quotes):
		n.text = p.quoted()
	case p.keyword("range"):
		n.path, n.isRange = p.path(), true
	default:
		n.path = p.path()
	}
	if p.expect("}"); n.isRange {
		n.body = p.nodes(true)
	}
	return n
}

func (p *parser) keyword(word string) bool {
	start := p.pos
	if p.take(word) && (p.done() || p.at(keyEnds)) {
		return true
	}
	p.pos = start
	return false
}

// Execute writes the template, filled in from doc.
func (t *Template) Execute(w io.Writer, doc []byte) error {
	return t.execute(w, t.nodes, document{view(doc)})
}

// A scope is what the paths of a template start from.
type scope interface {
	// visit calls found with each value that path selects.
	visit(path *Path, found func(value any) error) error
}

type document struct{ root any }

func (d document) visit(path *Path, found func(any) error) error {
	return visitAll(path.find(d.root), found)
}

func visitAll(values []any, found func(any) error) error {
	for _, v := range values {
		if err := found(v); err != nil {
			return err
		}
	}
	return nil
}

func (t *Template) execute(w io.Writer, nodes []node, s scope) error {
	out := bufio.NewWriter(w)
	if err := t.writeNodes(out, nodes, s); err != nil {
		return err
	}
	return out.Flush()
}

func (t *Template) writeNodes(out *bufio.Writer, nodes []node, s scope) (err error) {
	for _, n := range nodes {
		switch {
		case n.isRange:
			err = s.visit(n.path, func(v any) error { return t.writeNodes(out, n.body, document{v}) })
		case t.AsJSON:
			err = n.writeJSON(out, s)
		default:
			err = n.writeText(out, s)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (n node) writeText(out *bufio.Writer, s scope) error {
	if n.path == nil {
		_, err := out.WriteString(n.text)
		return err
	}
	separator := ""
	return s.visit(n.path, func(v any) error {
		_, err := out.WriteString(separator + Text(v))
		separator = " "
		return err
	})
}

func (n node) writeJSON(out io.Writer, s scope) error {
	values := []any{}
	collect := func(v any) error {
		values = append(values, plain(v))
		return nil
	}
	if n.path == nil {
		values = append(values, n.text)
	} else if err := s.visit(n.path, collect); err != nil {
		return err
	}
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "    ")
	return encoder.Encode(values)
}
