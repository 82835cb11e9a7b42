package fields

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// lists matches items by their keys if they have any, and otherwise by content.
func (c *comparison) lists(path Path, a, b gjson.Result) {
	before, after := a.Array(), b.Array()
	if !slices.ContainsFunc(slices.Concat(before, after), gjson.Result.IsObject) {
		// A list of plain values, such as args, reads best as a whole.
		c.plainLists(path, a, b)
		return
	}
	for _, keys := range candidateKeys(path.Back(0)) {
		from, uniqueBefore := itemNames(before, keys)
		to, uniqueAfter := itemNames(after, keys)
		if uniqueBefore && uniqueAfter {
			c.keyedLists(path, before, after, from, to)
			return
		}
	}
	c.unkeyedLists(path, before, after)
}

func (c *comparison) plainLists(path Path, a, b gjson.Result) {
	before, after := canonicals(a.Array()), canonicals(b.Array())
	if !c.Literal && isSet(path) {
		slices.Sort(before)
		slices.Sort(after)
	}
	if slices.Equal(before, after) {
		return
	}
	// An item that holds a script or a hidden value needs a comparison of its own.
	items := comparison{Options: c.Options}
	if from, to := a.Array(), b.Array(); len(from) == len(to) {
		for i := range from {
			items.values(append(path, position(i)), from[i], to[i])
		}
		if len(items.changes) <= 1 || slices.ContainsFunc(items.changes, func(c Change) bool { return c.Incomparable || c.Lines != nil }) {
			c.changes = append(c.changes, items.changes...)
			return
		}
	}
	c.add(path, a, b)
}

func position(i int) Step { return Step{Name: strconv.Itoa(i), Item: true} }

// itemNames gives each item as "name=app", and reports whether that tells all apart.
func itemNames(items []gjson.Result, keys []string) (names []string, unique bool) {
	seen := make(map[string]bool, len(items))
	for _, item := range items {
		var pairs []string
		for i, key := range keys {
			switch value := item.Get(key); {
			case value.Type != gjson.Null && value.Type != gjson.JSON:
				pairs = append(pairs, key+"="+value.String())
			case i == 0:
				return nil, false
			}
		}
		name := strings.Join(pairs, ",")
		if seen[name] {
			return nil, false
		}
		seen[name], names = true, append(names, name)
	}
	return names, true
}

func (c *comparison) keyedLists(path Path, before, after []gjson.Result, from, to []string) {
	was, is := indexOf(from), indexOf(to)
	var orderBefore, orderAfter []string
	for i, name := range from {
		if _, kept := is[name]; kept {
			orderBefore = append(orderBefore, name)
		} else {
			c.wholeItem(append(path, Step{Name: name, Item: true}), before[i], gjson.Result{})
		}
	}
	for i, name := range to {
		at, kept := was[name]
		if !kept {
			c.wholeItem(append(path, Step{Name: name, Item: true}), gjson.Result{}, after[i])
			continue
		}
		orderAfter = append(orderAfter, name)
		c.values(append(path, Step{Name: name, Item: true}), before[at], after[i])
	}
	if !slices.Equal(orderBefore, orderAfter) && (c.Literal || isOrdered(path) || path.Back(0) == "env" && !slices.Equal(expansions(before), expansions(after))) {
		c.add(path, orderOf(orderBefore), orderOf(orderAfter))
	}
}

func indexOf(names []string) map[string]int {
	index := make(map[string]int, len(names))
	for i, name := range names {
		index[name] = i
	}
	return index
}

// orderOf gives the names of items as a JSON list.
func orderOf(names []string) gjson.Result {
	var list []byte
	for _, name := range names {
		list = gjson.AppendJSONString(append(list, ','), strings.TrimPrefix(name, "name="))
	}
	return gjson.Parse("[" + string(list[1:]) + "]")
}

// expansions lists the references among variables that work: $(NAME) stands
// only for a variable that comes earlier.
func expansions(env []gjson.Result) (references []string) {
	for i, variable := range env {
		value := variable.Get("value").Str
		if !strings.Contains(value, "$(") {
			continue
		}
		for _, earlier := range env[:i] {
			if name := earlier.Get("name").Str; strings.Contains(value, "$("+name+")") {
				references = append(references, variable.Get("name").Str+" "+name)
			}
		}
	}
	slices.Sort(references)
	return references
}

func (c *comparison) wholeItem(path Path, a, b gjson.Result) {
	if c.Skip == nil || !c.Skip(path) {
		c.add(path, a, b)
	}
}

// unkeyedLists sets aside the items that both lists hold, so that one insertion
// doesn't shift the rest, and pairs the others off.
func (c *comparison) unkeyedLists(path Path, before, after []gjson.Result) {
	from, to := canonicals(before), canonicals(after)
	gone, keptBefore := unmatched(from, to)
	come, keptAfter := unmatched(to, from)
	switch {
	case !c.Literal && isSet(path):
		gone, come = likestFirst(before, after, gone, come)
	case !slices.Equal(keptBefore, keptAfter): // They have moved, and so every position counts.
		gone, _ = unmatched(from, nil)
		come, _ = unmatched(to, nil)
	}
	for len(gone) > 0 && len(come) > 0 {
		c.values(append(path, position(come[0])), before[gone[0]], after[come[0]])
		gone, come = gone[1:], come[1:]
	}
	for _, i := range gone {
		c.wholeItem(append(path, position(i)), before[i], gjson.Result{})
	}
	for _, i := range come {
		c.wholeItem(append(path, position(i)), gjson.Result{}, after[i])
	}
}

// likestFirst reorders the positions of a set's unmatched items, so that those
// which differ least come side by side.
func likestFirst(before, after []gjson.Result, gone, come []int) (_, _ []int) {
	const mostTrials = 2500
	if trials := len(gone) * len(come); trials < 2 || trials > mostTrials {
		return gone, come
	}
	type trial struct{ from, to, changes int }
	var trials []trial
	targets := make([]leaves, len(come))
	for k, j := range come {
		targets[k] = leavesOf(after[j])
	}
	for _, i := range gone {
		from := leavesOf(before[i])
		for k, j := range come {
			trials = append(trials, trial{i, j, from.differences(targets[k])})
		}
	}
	slices.SortStableFunc(trials, func(a, b trial) int { return a.changes - b.changes })
	paired := 0
	for _, t := range trials {
		if i, j := slices.Index(gone, t.from), slices.Index(come, t.to); i >= paired && j >= paired {
			gone[paired], gone[i] = gone[i], gone[paired]
			come[paired], come[j] = come[j], come[paired]
			paired++
		}
	}
	return gone, come
}

// leaves holds the plain values within an item, by their path.
type leaves map[string]string

func leavesOf(item gjson.Result) leaves {
	l := leaves{}
	l.add("", item, 0)
	return l
}

func (l leaves) add(path string, value gjson.Result, depth int) {
	const deepest = 8
	if value.Type != gjson.JSON || depth == deepest {
		l[path] = value.String()
		return
	}
	for key, member := range value.ForEach {
		l.add(path+"."+key.String(), member, depth+1)
	}
}

// differences counts the paths that only one side has, or whose values differ.
func (l leaves) differences(other leaves) int {
	count := len(l) + len(other)
	for path, value := range l {
		if theirs, shared := other[path]; shared && theirs == value {
			count -= 2
		} else if shared {
			count--
		}
	}
	return count
}

// unmatched returns the positions of the items that have no twin among others,
// and the items that have one.
func unmatched(items, others []string) (positions []int, kept []string) {
	spare := map[string]int{}
	for _, other := range others {
		spare[other]++
	}
	for i, item := range items {
		if spare[item]--; spare[item] < 0 {
			positions = append(positions, i)
		} else {
			kept = append(kept, item)
		}
	}
	return positions, kept
}

func canonicals(items []gjson.Result) []string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = canonical(item)
	}
	return texts
}

// canonical gives equal values the same text, however they were written.
func canonical(v gjson.Result) string {
	switch {
	case v.IsArray():
		return "[" + strings.Join(canonicals(v.Array()), ",") + "]"
	case v.IsObject():
		var members []string
		for name, member := range v.ForEach {
			if member.Type != gjson.Null {
				members = append(members, strconv.Quote(name.Str)+canonical(member))
			}
		}
		slices.Sort(members)
		return "{" + strings.Join(members, ",") + "}"
	case v.Type == gjson.String:
		return strconv.Quote(v.Str)
	}
	return v.Raw
}
