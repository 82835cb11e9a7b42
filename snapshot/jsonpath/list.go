package jsonpath

import (
	"bytes"
	"io"
	"iter"
	"slices"

	"github.com/ohler55/ojg/jp"
)

// A List is a Kubernetes List whose items are read only as they are needed.
type List struct {
	// Envelope is the List with an empty array of items.
	Envelope []byte
	Len      int
	// Items yields the JSON of each item. It is ranged over once for each path
	// that leads into the items.
	Items iter.Seq2[[]byte, error]
}

const itemsKey = jp.Child("items")

// ExecuteList is Execute for a List. It holds one item at a time, unless a
// path asks for the List or its array as a whole. A template that is a bare
// path, and doesn't begin with "items", applies to each item.
func (t *Template) ExecuteList(w io.Writer, list List) error {
	if t.bare == nil || len(t.bare.branches[0]) == 0 || t.bare.branches[0][0] == itemsKey {
		return t.execute(w, t.nodes, list)
	}
	inItems := &Path{}
	for _, branch := range t.bare.branches {
		inItems.branches = append(inItems.branches, slices.Concat(jp.Expr{itemsKey, asStep(wildcard{})}, branch))
	}
	return t.execute(w, []node{{path: inItems}}, list)
}

func (l List) visit(path *Path, found func(any) error) error {
	for _, branch := range path.branches {
		if err := l.visitBranch(branch, found); err != nil {
			return err
		}
	}
	return nil
}

func (l List) visitBranch(steps jp.Expr, found func(any) error) error {
	if len(steps) == 0 {
		return l.visitWhole(steps, found)
	}
	switch first := procedureOf(steps[0]).(type) {
	case jp.Child:
		if first != itemsKey {
			return visitAll(steps.Get(view(l.Envelope)), found)
		}
		if len(steps) > 1 {
			return l.visitItems(steps, found)
		}
	case descent:
		if descendsToField(steps) && len(steps.Get(view(l.Envelope))) == 0 {
			return l.each(steps, found, everyItem)
		}
	}
	return l.visitWhole(steps, found)
}

// visitItems follows steps that begin with "items" and go on.
func (l List) visitItems(steps jp.Expr, found func(any) error) error {
	switch pick := procedureOf(steps[1]).(type) {
	case wildcard:
		return l.each(steps[2:], found, everyItem)
	case filter:
		return l.each(steps[2:], found, func(_ int, item any) bool { return pick(item) })
	case jp.Nth, jp.Slice:
		return l.visitByIndex(steps[1], steps[2:], found)
	case descent:
		if descendsToField(steps[1:]) {
			return l.each(steps[1:], found, everyItem)
		}
	}
	return l.visitWhole(steps, found)
}

// descendsToField reports whether a descent is followed by a key, and so finds
// nothing in the array of items itself.
func descendsToField(steps jp.Expr) bool {
	if len(steps) < 2 {
		return false
	}
	_, isKey := steps[1].(jp.Child)
	return isKey
}

func (l List) visitByIndex(pick jp.Frag, rest jp.Expr, found func(any) error) error {
	indexes := make([]any, l.Len)
	for i := range indexes {
		indexes[i] = i
	}
	picked, end := make([]bool, l.Len), 0
	for _, i := range (jp.Expr{pick}).Get(indexes) {
		picked[i.(int)], end = true, i.(int)+1
	}
	l.Len = end
	return l.each(rest, found, func(i int, _ any) bool { return picked[i] })
}

func everyItem(int, any) bool { return true }

// each follows steps from each of the first l.Len items that keep accepts.
func (l List) each(steps jp.Expr, found func(any) error, keep func(index int, item any) bool) error {
	index := 0
	for doc, err := range l.Items {
		if err != nil || index == l.Len {
			return err
		}
		if item := view(doc); keep(index, item) {
			if err := visitAll(follow(nil, steps, item), found); err != nil {
				return err
			}
		}
		index++
	}
	return nil
}

func (l List) visitWhole(steps jp.Expr, found func(any) error) error {
	var items [][]byte
	for doc, err := range l.Items {
		if err != nil {
			return err
		}
		items = append(items, bytes.Clone(doc))
	}
	array := slices.Concat([]byte("["), bytes.Join(items, []byte(",")), []byte("]"))
	whole := bytes.Replace(l.Envelope, []byte("[]"), array, 1)
	return visitAll(follow(nil, steps, view(whole)), found)
}
