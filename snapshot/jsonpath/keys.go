package jsonpath

import (
	"strconv"
	"strings"

	"github.com/ohler55/ojg/jp"
)

// Element stands, in the result of [Path.Keys], for an index, a slice, a
// wildcard or a filter.
const Element = "*"

// Keys returns the keys that p follows, by which it can be looked up in a
// schema. A path with a union or a recursive descent has no such list.
func (p *Path) Keys() (keys []string, ok bool) {
	if len(p.branches) != 1 {
		return nil, false
	}
	for _, step := range p.branches[0] {
		key := Element
		switch step := procedureOf(step).(type) {
		case jp.Child:
			key = string(step)
		case dottedKey:
			key = string(step)
		case descent:
			return nil, false
		}
		keys = append(keys, key)
	}
	return keys, true
}

// A Step goes to a member of a map, or to an item of a list.
type Step struct {
	// Name is the member's key or "*". For an item it is what stands between
	// the brackets: "0", "*" or "name=app".
	Name string
	Item bool
}

// ParseSteps reads a path that is to be matched against the places of fields,
// where there is no document to evaluate it on. It refuses the steps that need one.
func ParseSteps(text string) ([]Step, error) {
	path, err := Parse(text)
	if err != nil {
		return nil, err
	}
	var steps []Step
	for i, offset := range path.offsets {
		step, ok := stepOf(path.branches[0][i], text[offset:])
		if !ok || len(path.branches) > 1 {
			const message = "a filter, slice, union or .. can't be used here; name one field, or use *"
			return nil, &SyntaxError{Text: text, Offset: offset, Message: message}
		}
		steps = append(steps, step)
	}
	return steps, nil
}

// stepOf takes a step along with the text from its start.
func stepOf(step jp.Frag, text string) (Step, bool) {
	switch step := procedureOf(step).(type) {
	case jp.Child:
		return Step{Name: string(step)}, true
	case dottedKey:
		return Step{Name: string(step)}, true
	case wildcard:
		return Step{Name: "*", Item: text[0] == '['}, true
	case keyedItem:
		return Step{Name: string(step), Item: true}, true
	case jp.Nth:
		if strings.HasPrefix(text, "[]") {
			return Step{Name: "*", Item: true}, true
		}
		return Step{Name: strconv.Itoa(int(step)), Item: true}, step >= 0
	}
	return Step{}, false
}

// Member returns the step to a key as it is written after another step.
func Member(key string) string {
	if key == "" || key[0] == '/' || strings.ContainsAny(key, keyEnds+`\*`) {
		return "[" + strconv.Quote(key) + "]"
	}
	return "." + key
}
