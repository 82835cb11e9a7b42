package listing

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/fields"

	"cmt/snapshot"
	"cmt/snapshot/catalog"
	"cmt/snapshot/jsonpath"
)

// A FieldSelector is Kubernetes' field selector, with any JSONPath as a field.
// Its zero value selects everything.
type FieldSelector struct {
	text  string
	terms []term
}

// String returns the selector as it was written.
func (s FieldSelector) String() string { return s.text }

type term struct {
	path    *jsonpath.Path
	negated bool
	value   string
}

// ParseFieldSelector reads "PATH=VALUE,PATH!=VALUE". In a value, a backslash
// protects a comma, an equals sign or itself.
func ParseFieldSelector(text string) (FieldSelector, error) {
	s := FieldSelector{text: text}
	for rest := text; ; {
		if rest = strings.TrimLeft(rest, ", "); rest == "" {
			return s, nil
		}
		path, end, err := jsonpath.ParseAt(text, len(text)-len(rest))
		if err != nil {
			return FieldSelector{}, err
		}
		rest = text[end:]
		operators := []string{"!=", "==", "="}
		i := slices.IndexFunc(operators, func(operator string) bool { return strings.HasPrefix(rest, operator) })
		if i < 0 {
			return FieldSelector{}, fmt.Errorf("expected =, == or != after %q", path)
		}
		var escaped string
		escaped, rest = cutValue(strings.TrimLeft(rest[len(operators[i]):], " "))
		value, err := fields.UnescapeValue(escaped)
		if err != nil {
			return FieldSelector{}, fmt.Errorf("value of %q: %w", path, err)
		}
		s.terms = append(s.terms, term{path: path, negated: operators[i] == "!=", value: value})
	}
}

// cutValue splits text at its first comma that no backslash protects.
func cutValue(text string) (value, rest string) {
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case ',':
			return text[:i], text[i:]
		}
	}
	return text, ""
}

// A test is a term as it applies to one type.
type test struct {
	term
	field *field
}

func (s FieldSelector) testsFor(t catalog.Type) []test {
	tests := make([]test, len(s.terms))
	for i, term := range s.terms {
		tests[i] = test{term: term, field: fieldOf(t, term.path)}
	}
	return tests
}

// narrow hands to the index the tests that it can make, and returns the others.
func narrow(q *snapshot.Query, tests []test) (left []test, where fields.Selector) {
	var onPods []fields.Selector
	for _, t := range tests {
		name, wantsOne := t.field.name, !t.negated && t.value != ""
		switch {
		case name == "metadata.name" && wantsOne && q.Name == "":
			q.Name = t.value
		case name == "metadata.namespace" && wantsOne && len(q.Namespaces) == 0:
			q.Namespaces = []string{t.value}
		case q.Kind != snapshot.PodKind || !isPodField(name):
			left = append(left, t)
		case t.negated:
			onPods = append(onPods, fields.OneTermNotEqualSelector(name, t.value))
		default:
			onPods = append(onPods, fields.OneTermEqualSelector(name, t.value))
		}
	}
	return left, fields.AndSelectors(onPods...)
}

// passes holds for = if any value of the field is equal, and for != if none is.
// An absent field equals the empty string.
func (t test) passes(item Item, body []byte) (bool, error) {
	values, err := t.field.read(item, body)
	equal := len(values) == 0 && t.value == "" ||
		slices.ContainsFunc(values, func(v any) bool { return jsonpath.Text(v) == t.value })
	return equal != t.negated, err
}

// keepPassing drops the items that fail a test. A misspelt field must not pass
// for an absent one, so each has to be found somewhere.
func (l *List) keepPassing(ctx context.Context, tests []test) error {
	if len(tests) == 0 {
		return nil
	}
	needed := indexOnly
	for _, t := range tests {
		needed = max(needed, t.field.need())
	}
	var kept []Item
	err := l.each(ctx, needed, func(item Item, body []byte) error {
		keep := true
		for _, t := range tests {
			passes, err := t.passes(item, body)
			if err != nil {
				return err
			}
			keep = keep && passes
		}
		if keep {
			kept = append(kept, item)
		}
		return nil
	})
	if err != nil {
		return err
	}
	l.Items = kept
	for _, t := range tests {
		if exists, err := t.field.confirm(ctx, l.reader); err != nil {
			return err
		} else if !exists {
			return fmt.Errorf("%s have no field %q: it is not known for the kind, and no object in the snapshot has it", t.field.of, t.path)
		}
	}
	return nil
}
