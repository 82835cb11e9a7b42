package pack

import (
	"errors"
	"slices"
	"strings"

	"cmt/snapshot/jsonpath"
	"cmt/snapshot/words"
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
	// within is the quotation mark that the template has open around a value.
	within string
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
	whole := text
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
		p := part{within: openQuote(strings.TrimSuffix(whole, after))}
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

// A style writes the values of a part.
type style func(p part, values []string) string

func asProse(_ part, values []string) string { return strings.Join(values, " ") }

// forShell is the style of a fix, any part of which may be a command.
func forShell(p part, values []string) string {
	plain, quoted := asProse(p, values), words.Command(values...)
	if quoted == plain || p.name == "who" { // That is a phrase of our own.
		return plain
	}
	return p.within + quoted + p.within
}

// fill gives the first template that lacks nothing, or else the last, with "?" for what it lacks.
func (w wording) fill(values map[string]string, object []byte, write style) (text string) {
	for _, t := range w {
		var whole bool
		if text, whole = t.fill(values, object, write); whole {
			break
		}
	}
	return text
}

func (t template) fill(values map[string]string, object []byte, write style) (_ string, whole bool) {
	var text strings.Builder
	whole = true
	for _, p := range t.parts {
		if p.name == "" {
			text.WriteString(p.text)
		} else if found := p.values(values, object); asProse(p, found) != "" {
			text.WriteString(write(p, found))
		} else {
			text.WriteString("?")
			whole = false
		}
	}
	return text.String(), whole
}

func (p part) values(named map[string]string, object []byte) []string {
	if p.path == nil {
		return []string{named[p.name]}
	}
	var found []string
	for _, value := range p.path.Find(object) {
		found = append(found, jsonpath.Text(value))
	}
	return found
}

// openQuote returns the quotation mark that is still open at the end of a text, or "".
func openQuote(text string) string {
	var open, last rune
	for _, r := range text {
		switch {
		case last == '\\' && open != '\'':
			r = 0
		case r == open:
			open = 0
		case open == 0 && (r == '"' || r == '\'' && !isLetter(last) && last != '}'): // Not an apostrophe.
			open = r
		}
		last = r
	}
	if open == 0 {
		return ""
	}
	return string(open)
}

func (w wording) texts() (all []string) {
	for _, t := range w {
		text, _ := t.at.Text() // It has been read once.
		all = append(all, strings.TrimSpace(text))
	}
	return all
}
