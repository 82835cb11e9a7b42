// Package fields compares two versions of a Kubernetes object, or of a part of
// one, as the API server would understand them: lists by their keys, quantities
// by their amounts, and an empty field as an absent one.
package fields

import (
	"slices"
	"strconv"

	"github.com/tidwall/gjson"

	"cmt/snapshot"
	"cmt/snapshot/redact"
)

// Options adjust a comparison.
type Options struct {
	// Skip leaves a field out, with all that is in it. It must not keep path.
	Skip func(path Path) bool
	// Literal also counts the order of keyed lists and the spelling of quantities.
	Literal bool
}

// Compare returns the fields that differ, in the order of their names.
func Compare(before, after gjson.Result, opts Options) []Change {
	c := comparison{Options: opts}
	c.values(make(Path, 0, 16), before, after)
	if opts.Literal {
		return c.changes
	}
	return withoutAlias(c.changes)
}

// withoutAlias drops the change of serviceAccount, which the API server copies from serviceAccountName.
func withoutAlias(changes []Change) []Change {
	at := slices.IndexFunc(changes, func(c Change) bool { return c.Path.Back(0) == "serviceAccountName" })
	if at < 0 {
		return changes
	}
	named := changes[at]
	return slices.DeleteFunc(changes, func(c Change) bool {
		return c.Path.Back(0) == "serviceAccount" && len(c.Path) == len(named.Path) &&
			string(c.Before) == string(named.Before) && string(c.After) == string(named.After)
	})
}

// CompareTemplates is [Compare] for the pod templates of two revisions of a
// workload. It leaves out what controllers add, and sorts by weight.
func CompareTemplates(before, after gjson.Result) []Change {
	changes := Compare(before, after, Options{Skip: func(path Path) bool {
		return path.Back(0) == "pod-template-hash" || path.Back(0) == "$patch"
	}})
	SortByWeight(changes)
	return changes
}

type comparison struct {
	Options
	changes []Change
}

func (c *comparison) values(path Path, a, b gjson.Result) {
	switch {
	case a.Raw == b.Raw || c.Skip != nil && c.Skip(path):
	case isMap(a) && isMap(b):
		c.maps(path, a, b)
	case isList(a) && isList(b):
		c.lists(path, a, b)
	case !c.equalLeaves(path, a, b):
		c.add(path, a, b)
	}
}

func isMap(v gjson.Result) bool  { return v.IsObject() || v.Type == gjson.Null }
func isList(v gjson.Result) bool { return v.IsArray() || v.Type == gjson.Null }

func isEmpty(v gjson.Result) bool {
	for range v.ForEach {
		return v.Type == gjson.Null
	}
	return true
}

func (c *comparison) maps(path Path, a, b gjson.Result) {
	if a.IsObject() != b.IsObject() && isEmpty(a) && isEmpty(b) && meaningfulWhenEmpty(path) {
		c.add(path, a, b)
		return
	}
	members := map[string][2]gjson.Result{}
	for side, v := range []gjson.Result{a, b} {
		if !v.IsObject() {
			continue
		}
		for name, member := range v.ForEach {
			pair := members[name.Str]
			pair[side] = member
			members[name.Str] = pair
		}
	}
	var differing []string
	for name, pair := range members {
		if pair[0].Raw != pair[1].Raw {
			differing = append(differing, name)
		}
	}
	slices.Sort(differing)
	for _, name := range differing {
		c.values(append(path, Step{Name: name}), members[name][0], members[name][1])
	}
}

func (c *comparison) equalLeaves(path Path, a, b gjson.Result) bool {
	switch {
	case a.Type == gjson.String && b.Type == gjson.String && a.Str == b.Str:
		return true
	case a.Type == gjson.Number && b.Type == gjson.Number:
		// Whole numbers can be too long for a float to tell them apart.
		_, errA := strconv.ParseInt(a.Raw, 10, 64)
		_, errB := strconv.ParseInt(b.Raw, 10, 64)
		return a.Num == b.Num && (errA != nil || errB != nil)
	case a.Type == gjson.Null || b.Type == gjson.Null:
		// Go clients write an unset text as "", or leave it out.
		return a.String() == b.String() && emptyMeansUnset(path)
	case c.Literal || a.Type == gjson.JSON || b.Type == gjson.JSON || !holdsQuantity(path, a.Str, b.Str):
		return false
	}
	x, okA := snapshot.ParseQuantity(a.String())
	y, okB := snapshot.ParseQuantity(b.String())
	return okA && okB && x.Cmp(y) == 0
}

func (c *comparison) add(path Path, a, b gjson.Result) {
	if redact.SameRelease(a.Str, b.Str) {
		return
	}
	change := Change{Path: slices.Clone(path), Before: valueOf(a), After: valueOf(b)}
	if a.Type != gjson.Null && b.Type != gjson.Null && (a.Type != gjson.JSON || b.Type != gjson.JSON) {
		change.Incomparable = redact.Incomparable(a.String(), b.String())
	}
	if a.Type != gjson.JSON && b.Type != gjson.JSON {
		change.Lines = lineDiff(a.Str, b.Str)
	}
	c.changes = append(c.changes, change)
}

// valueOf copies v, which would otherwise keep its whole object in memory.
func valueOf(v gjson.Result) Value {
	if v.Type == gjson.Null {
		return nil
	}
	return Value(v.Raw)
}
