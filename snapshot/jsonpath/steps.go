package jsonpath

import (
	"maps"
	"slices"
	"strings"

	"github.com/ohler55/ojg/jp"
)

// A procedure is a step that ojg lacks, or takes otherwise than kubectl does.
type procedure interface{ Get(value any) []any }

// asStep plugs a procedure into an ojg expression.
func asStep(p procedure) jp.Frag { return &jp.Proc{Procedure: plugged{p}} }

type plugged struct{ procedure }

func (p plugged) First(value any) any {
	if found := p.Get(value); len(found) > 0 {
		return found[0]
	}
	return nil
}

// procedureOf returns the procedure behind step, or else step itself.
func procedureOf(step jp.Frag) any {
	if proc, ok := step.(*jp.Proc); ok {
		return proc.Procedure.(plugged).procedure
	}
	return step
}

// A dottedKey is a quoted key with dots in it. kubectl reads that as a path,
// as in ['metadata.name'], which is kept for where there is no such key.
type dottedKey string

func (k dottedKey) Get(value any) []any {
	if found := follow(nil, jp.C(string(k)), value); len(found) > 0 {
		return found
	}
	var steps jp.Expr
	for key := range strings.SplitSeq(string(k), ".") {
		steps = steps.C(key)
	}
	return follow(nil, steps, value)
}

// descent is "..": a value and all the objects and arrays in it, parents first.
type descent struct{}

func (descent) Get(value any) []any { return descend(nil, value) }

func descend(found []any, value any) []any {
	inner := wildcard{}.Get(value)
	if len(inner) > 0 {
		found = append(found, value)
	}
	for _, v := range inner {
		found = descend(found, v)
	}
	return found
}

// wildcard is "*". It reads an object once, where ojg would once for each key.
type wildcard struct{}

func (wildcard) Get(value any) []any {
	switch v := value.(type) {
	case []any:
		return slices.Clone(v)
	case object:
		members := v.members()
		values := make([]any, 0, len(members))
		for _, key := range slices.Sorted(maps.Keys(members)) {
			values = append(values, members[key])
		}
		return values
	}
	return nil
}

// A filter is "[?(...)]": it keeps the elements for which it holds.
type filter func(element any) bool

func (f filter) Get(value any) []any {
	return slices.DeleteFunc(wildcard{}.Get(value), func(element any) bool { return !f(element) })
}

// A keyedItem is "[name=app]" or "[port=53,protocol=UDP]", as diff names the
// items of a list.
type keyedItem string

func (k keyedItem) Get(value any) []any { return filter(k.matches).Get(value) }

func (k keyedItem) matches(element any) bool {
	for pair := range strings.SplitSeq(string(k), ",") {
		key, want, _ := strings.Cut(pair, "=")
		if found := dottedKey(key).Get(element); len(found) == 0 || Text(found[0]) != want {
			return false
		}
	}
	return true
}
