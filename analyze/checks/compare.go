package checks

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/version"

	"cmt/snapshot"
	"cmt/snapshot/jsonpath"
)

// A predicate says whether a value found is as wanted. Its error says why the
// two can't be compared.
type predicate func(found any) (bool, error)

var functions = []string{"eq", "ne", "lt", "le", "gt", "ge", "in", "contains", "matches", "exists"}

func parseFunction(text string) (string, error) {
	if function := strings.ToLower(text); slices.Contains(functions, function) {
		return function, nil
	}
	return "", fmt.Errorf("want one of %s, not %q", strings.Join(functions, ", "), text)
}

// newPredicate makes "found FUNCTION wanted".
func newPredicate(function string, wanted any) (predicate, error) {
	always := func(holds func(found any) bool) (predicate, error) {
		return func(found any) (bool, error) { return holds(found), nil }, nil
	}
	switch function {
	case "eq":
		return always(func(found any) bool { return equal(found, wanted) })
	case "ne":
		return always(func(found any) bool { return !equal(found, wanted) })
	case "in":
		choices := choicesOf(wanted)
		return always(func(found any) bool {
			return slices.ContainsFunc(choices, func(choice any) bool { return equal(found, choice) })
		})
	case "contains":
		return always(func(found any) bool { return contains(found, wanted) })
	case "matches":
		pattern, err := regexp.Compile(jsonpath.Text(wanted))
		if err != nil {
			return nil, err
		}
		return always(func(found any) bool { return pattern.MatchString(jsonpath.Text(found)) })
	}
	return newOrdering(function, jsonpath.Text(wanted))
}

// choicesOf takes a list, or text with commas.
func choicesOf(wanted any) []any {
	if list, isList := wanted.([]any); isList {
		return list
	}
	var choices []any
	for choice := range strings.SplitSeq(jsonpath.Text(wanted), ",") {
		choices = append(choices, strings.TrimSpace(choice))
	}
	return choices
}

// equal compares numbers and quantities by value, and ignores letter case
// where either side is a boolean, so that YAML's True equals "True".
func equal(found, wanted any) bool {
	switch w := wanted.(type) {
	case []any:
		f, isList := found.([]any)
		return isList && slices.EqualFunc(f, w, equal)
	case map[string]any:
		f, isMapping := found.(map[string]any)
		return isMapping && maps.EqualFunc(f, w, equal)
	}
	f, w := jsonpath.Text(found), jsonpath.Text(wanted)
	if isBool(found) || isBool(wanted) {
		return strings.EqualFold(f, w)
	}
	order, numeric := compareQuantities(f, w)
	return f == w || numeric && order == 0
}

func isBool(value any) bool { return value == true || value == false }

// contains looks for an element of a list, a key or some members of a mapping,
// or a part of a text.
func contains(found, wanted any) bool {
	switch f := found.(type) {
	case []any:
		return slices.ContainsFunc(f, func(element any) bool { return equal(element, wanted) || hasMembers(element, wanted) })
	case map[string]any:
		_, hasKey := f[jsonpath.Text(wanted)]
		return hasKey || hasMembers(f, wanted)
	}
	return strings.Contains(jsonpath.Text(found), jsonpath.Text(wanted))
}

func hasMembers(found, wanted any) bool {
	f, _ := found.(map[string]any)
	w, _ := wanted.(map[string]any)
	for key, value := range w {
		if member, has := f[key]; !has || !equal(member, value) {
			return false
		}
	}
	return len(w) > 0
}

func newOrdering(function, wanted string) (predicate, error) {
	if _, ordered := order(wanted, wanted); !ordered {
		return nil, fmt.Errorf("%s needs a number, quantity, duration, time or version, not %q", function, wanted)
	}
	return func(found any) (bool, error) {
		sign, ordered := order(jsonpath.Text(found), wanted)
		if !ordered {
			return false, fmt.Errorf("which can't be compared with %s", wanted)
		}
		return sign < 0 && function[0] == 'l' || sign > 0 && function[0] == 'g' || sign == 0 && function[1] == 'e', nil
	}, nil
}

// order compares two texts as the first kind of value that both are.
func order(a, b string) (sign int, ordered bool) {
	parseTime := func(text string) (time.Time, error) { return time.Parse(time.RFC3339, text) }
	for _, compare := range []func(a, b string) (int, bool){
		compareQuantities,
		comparing(time.ParseDuration, cmp.Compare),
		comparing(parseTime, time.Time.Compare),
		comparing(version.ParseGeneric, compareVersions),
	} {
		if sign, ordered = compare(a, b); ordered {
			break
		}
	}
	return sign, ordered
}

func comparing[T any](parse func(string) (T, error), compare func(a, b T) int) func(a, b string) (int, bool) {
	return func(a, b string) (int, bool) {
		x, errX := parse(a)
		y, errY := parse(b)
		if errX != nil || errY != nil {
			return 0, false
		}
		return compare(x, y), true
	}
}

func compareQuantities(a, b string) (sign int, numeric bool) {
	x, isX := snapshot.ParseQuantity(a)
	y, isY := snapshot.ParseQuantity(b)
	return x.Cmp(y), isX && isY
}

// decimal is the form that a number and a version share.
var decimal = regexp.MustCompile(`^\d+\.\d+$`)

// holdsOfVersions answers "found FUNCTION wanted" for a text such as "1.30" that
// was compared as a number, and may have been meant as a version.
func holdsOfVersions(found any, function string, wanted any) (holds, mayBeVersions bool) {
	text, _ := found.(string)
	if !decimal.MatchString(text) || function == "contains" || function == "matches" {
		return false, false
	}
	var versions []string
	for _, choice := range choicesOf(wanted) {
		if !decimal.MatchString(jsonpath.Text(choice)) {
			return false, false
		}
		versions = append(versions, "v"+jsonpath.Text(choice))
	}
	compare, err := newPredicate(function, strings.Join(versions, ","))
	if err == nil {
		holds, err = compare("v" + text)
	}
	return holds, err == nil
}

func compareVersions(a, b *version.Version) int {
	switch {
	case a.LessThan(b):
		return -1
	case b.LessThan(a):
		return 1
	}
	return 0
}
