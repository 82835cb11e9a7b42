package fields

import (
	"fmt"
	"slices"
	"strings"

	"cmt/snapshot/jsonpath"
)

// A Path leads from an object to one of its fields. It is written as in
// spec.containers[name=app].image, spec.rules[0] and data["app.yaml"].
type Path []Step

// A Step goes to a member of a map, or to an item of a list.
type Step struct {
	// Name is the member's name, or for an item what stands between its brackets.
	Name string
	Item bool
}

// PathOf returns the path that leads through the named members.
func PathOf(names ...string) Path {
	path := make(Path, len(names))
	for i, name := range names {
		path[i].Name = name
	}
	return path
}

func (p Path) String() string {
	var b strings.Builder
	for i, step := range p {
		switch {
		case step.Item:
			b.WriteString("[" + step.Name + "]")
		case i > 0:
			b.WriteString(jsonpath.Member(step.Name))
		default:
			b.WriteString(strings.TrimPrefix(jsonpath.Member(step.Name), "."))
		}
	}
	return b.String()
}

// MarshalText implements encoding.TextMarshaler.
func (p Path) MarshalText() ([]byte, error) { return []byte(p.String()), nil }

// Under reports whether p begins with the named members.
func (p Path) Under(names ...string) bool {
	return len(p) >= len(names) && slices.EqualFunc(p[:len(names)], names, func(s Step, name string) bool { return !s.Item && s.Name == name })
}

// Back returns the name of the step that is n before the last, or "".
func (p Path) Back(n int) string {
	if n >= len(p) {
		return ""
	}
	return p[len(p)-1-n].Name
}

// Keys returns the keys by which an item is known, if it is.
func (s Step) Keys() map[string]string {
	if !s.Item || !strings.Contains(s.Name, "=") {
		return nil
	}
	keys := map[string]string{}
	for pair := range strings.SplitSeq(s.Name, ",") {
		name, value, _ := strings.Cut(pair, "=")
		keys[name] = value
	}
	return keys
}

// A Pattern is a path as a user writes it, in which * stands for any text.
type Pattern struct{ steps []jsonpath.Step }

// ParsePattern reads a JSONPath, such as a [Path]. The dots of a key need no
// quotes, as in metadata.labels.helm.sh/chart, and a list's items may be left
// out, as in spec.containers.image.
func ParsePattern(text string) (Pattern, error) {
	steps, err := jsonpath.ParseSteps(text)
	if err == nil && len(steps) == 0 {
		err = fmt.Errorf("%q names no field; want a path such as spec.replicas", text)
	}
	return Pattern{steps}, err
}

// Matches reports whether path is the field that p names, or lies within it.
func (p Pattern) Matches(path Path) bool { return matchSteps(p.steps, path) }

func matchSteps(want []jsonpath.Step, path Path) bool {
	if len(want) == 0 || len(path) == 0 {
		return len(want) == 0
	}
	if step := path[0]; step.Item {
		named := glob(want[0].Name, step.Name)
		for _, value := range step.Keys() {
			named = named || glob(want[0].Name, value)
		}
		return named && matchSteps(want[1:], path[1:]) || !want[0].Item && matchSteps(want, path[1:])
	}
	name := ""
	for i, step := range want {
		if name += step.Name; glob(name, path[0].Name) && matchSteps(want[i+1:], path[1:]) {
			return true
		}
		name += "."
	}
	return false
}

// glob matches text against a pattern in which only * is special. The first
// place for each part leaves most room for the rest, so nothing is tried twice.
func glob(pattern, text string) bool {
	part, pattern, wild := strings.Cut(pattern, "*")
	if !wild {
		return text == part
	}
	text, found := strings.CutPrefix(text, part)
	for found {
		if part, pattern, wild = strings.Cut(pattern, "*"); !wild {
			return strings.HasSuffix(text, part)
		}
		_, text, found = strings.Cut(text, part)
	}
	return false
}
