package checks

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"cmt/analyze/listing"
	"cmt/snapshot"
	"cmt/snapshot/jsonpath"
	"cmt/snapshot/redact"
	"cmt/snapshot/yamlfile"
)

// A pathTest compares the values at a JSONPath.
type pathTest struct {
	path     *jsonpath.Path
	function string
	value    any
	// holds is nil for the function "exists", whose value is a bool.
	holds predicate
}

func newPathTest(path *jsonpath.Path, function string, value any) (*pathTest, error) {
	t := &pathTest{path: path, function: cmp.Or(function, "eq"), value: value}
	var err error
	switch {
	case t.function == "exists" && value == nil:
		t.value = true
	case t.function == "exists":
		t.value, err = yamlfile.ParseBool(jsonpath.Text(value))
	case value == nil:
		err = fmt.Errorf("there is no value for %s; to ask only that the path exists, use the function exists", t.function)
	default:
		t.holds, err = newPredicate(t.function, value)
	}
	return t, err
}

func (t *pathTest) String() string {
	switch {
	case t.holds != nil:
		return fmt.Sprintf("%s %s %s", t.path, t.function, jsonpath.Text(t.value))
	case t.value == true:
		return t.path.String() + " exists"
	}
	return t.path.String() + " does not exist"
}

func (t *pathTest) run(o subject, m match) Result {
	if !listing.Shows(o.Object, t.path) {
		return notShown(t.path.String())
	}
	values := t.path.FindEach(o.JSON)
	if m == matchFirst {
		values = slices.DeleteFunc(values, func(v any) bool { return v == nil })
	}
	if len(values) == 0 {
		values = []any{nil}
	}
	r := t.compareAll(values, m)
	c := t.condition(o.Object)
	r.Message = explained(r.Message, c)
	if behind := t.outdated(o.Object, c); behind != "" {
		r.Outcome, r.Message = Unknown, fmt.Sprintf("the status %s; %s", behind, r.Message)
	}
	return r
}

func (t *pathTest) compareAll(values []any, m match) Result {
	if len(values) == 1 || m == matchFirst {
		return t.compare(values[0])
	}
	results := make([]Result, len(values))
	for i, value := range values {
		results[i] = t.compare(value)
	}
	r := results[m.decider(results)]
	r.Message += " among " + show(values)
	return r
}

func (t *pathTest) compare(value any) Result {
	switch {
	case value == nil:
		return Result{Outcome: passIf(t.holds == nil && t.value == false), Message: "found nothing"}
	case t.holds == nil:
		return Result{Outcome: passIf(t.value == true), Found: value, Message: "found " + show(value)}
	}
	holds, err := t.holds(value)
	r := Result{Outcome: passIf(holds), Found: value, Message: "found " + show(value)}
	switch {
	case isHidden(value) && (!holds || !t.holdsOfTheRest(value)):
		r.Outcome, r.Message = Unknown, "the value was redacted"
	case err != nil:
		r.Outcome, r.Message = Fail, fmt.Sprintf("%s, %v", r.Message, err)
	}
	if other, ambiguous := holdsOfVersions(value, t.function, t.value); ambiguous && other != holds {
		r.warn("it was compared as a number, and as a version would %s", passIf(other))
	}
	return r
}

// holdsOfTheRest reports whether what redaction has left of a text is enough.
func (t *pathTest) holdsOfTheRest(value any) bool {
	text, isText := value.(string)
	return t.function == "contains" && (!isText || slices.ContainsFunc(redact.Visible(text), func(part string) bool {
		holds, _ := t.holds(part)
		return holds
	}))
}

func isHidden(value any) bool {
	switch v := value.(type) {
	case []any:
		return slices.ContainsFunc(v, isHidden)
	case map[string]any:
		for _, member := range v {
			if isHidden(member) {
				return true
			}
		}
		return false
	}
	return redact.Hidden(jsonpath.Text(value))
}

// show gives a value for a message: text in quotes.
func show(value any) string {
	text := jsonpath.Text(value)
	if _, isText := value.(string); isText {
		return strconv.Quote(text)
	}
	return text
}

// outdated says how the status that the path reads lags behind the object, if it
// does. Picked is the condition that the path names, or the zero Condition.
func (t *pathTest) outdated(o snapshot.Object, picked snapshot.Condition) string {
	keys, plain := t.path.Keys()
	switch {
	case !plain: // A union or a descent may lead anywhere.
		return o.Outdated(picked)
	case len(keys) == 0 || keys[0] != "status" || keys[len(keys)-1] == "observedGeneration":
		return ""
	case len(keys) > 1 && keys[1] == "conditions" && picked.Type == "":
		for _, c := range o.Conditions() {
			if behind := o.Outdated(c); behind != "" {
				return behind
			}
		}
	}
	return o.Outdated(picked)
}

// condition returns the one that the path picks by its type, if it does.
func (t *pathTest) condition(o snapshot.Object) snapshot.Condition {
	if keys, _ := t.path.Keys(); len(keys) > 2 && keys[0] == "status" && keys[1] == "conditions" {
		tokens := strings.FieldsFunc(t.path.String(), func(r rune) bool { return strings.ContainsRune(`'"=() `, r) })
		for _, c := range o.Conditions() {
			if slices.Contains(tokens, c.Type) {
				return c
			}
		}
	}
	return snapshot.Condition{}
}
