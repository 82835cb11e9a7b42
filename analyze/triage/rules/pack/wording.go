package pack

import (
	"errors"
	"slices"
	"strings"

	"cmt/snapshot/jsonpath"
	"cmt/snapshot/yamlfile"
)

// A wording is a message or a fix: templates, of which the first that can be filled in is used.
type wording []template

type template struct {
	parts []part
	at    yamlfile.Node
}

// A part is literal text, the name of a value, or a path into the object.
type part struct {
	text, name string
	path       *jsonpath.Path
}

// standardNames are the values that every template has, beside the groups.
var standardNames = []string{"name", "namespace", "workload", "pod", "node", "container", "who", "line"}

func (w *wording) read(list yamlfile.Node) error {
	return yamlfile.Each(func(n yamlfile.Node) error {
		t := template{at: n}
		err := yamlfile.Parsed(&t.parts, parseTemplate)(n)
		*w = append(*w, t)
		return n.Place(err)
	})(list)
}

// parseTemplate leaves alone a brace that begins neither a name nor a path, as in JSON.
func parseTemplate(text string) (parts []part, err error) {
	if text, _ = oneLine(text); text == "" {
		return nil, errors.New("the text is empty")
	}
	for {
		before, after, found := strings.Cut(text, "{")
		parts = append(parts, part{text: before})
		if !found {
			return parts, nil
		}
		if after == "" || !isLetter(rune(after[0])) && !strings.ContainsAny(after[:1], ".$_") {
			parts, text = append(parts, part{text: "{"}), after
			continue
		}
		var p part
		if p.name, text, found = strings.Cut(after, "}"); !found {
			return nil, errors.New("a { is not closed")
		}
		if strings.ContainsAny(p.name, ".[") {
			if p.path, err = jsonpath.Parse(p.name); err != nil {
				return nil, err
			}
		}
		parts = append(parts, p)
	}
}

func (w wording) check(groups []string) error {
	for _, t := range w {
		for _, p := range t.parts {
			if p.name != "" && p.path == nil && !slices.Contains(groups, p.name) &&
				!slices.Contains(standardNames, p.name) {
				return t.at.Errorf("{%s} is no named group of the rule, no JSONPath, and none of %s", p.name,
					strings.Join(standardNames, ", "))
			}
		}
	}
	return nil
}

// fill gives the first template that lacks nothing, or else the last, with "?" for what it lacks.
func (w wording) fill(values map[string]string, object []byte) (text string) {
	for _, t := range w {
		var whole bool
		if text, whole = t.fill(values, object); whole {
			break
		}
	}
	return text
}

func (t template) fill(values map[string]string, object []byte) (_ string, whole bool) {
	var text strings.Builder
	whole = true
	for _, p := range t.parts {
		value := p.value(values, object)
		if value == "" && p.name != "" {
			value, whole = "?", false
		}
		text.WriteString(value)
	}
	return text.String(), whole
}

func (p part) value(values map[string]string, object []byte) string {
	switch {
	case p.path != nil:
		var found []string
		for _, value := range p.path.Find(object) {
			found = append(found, jsonpath.Text(value))
		}
		return strings.Join(found, " ")
	case p.name != "":
		return values[p.name]
	}
	return p.text
}

func (w wording) texts() (all []string) {
	for _, t := range w {
		text, _ := t.at.Text() // It has been read once.
		all = append(all, strings.TrimSpace(text))
	}
	return all
}
