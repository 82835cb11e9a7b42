package listing

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"cmt/analyze/listing/internal/columns"
	"cmt/snapshot"
	"cmt/snapshot/catalog"
	"cmt/snapshot/jsonpath"
)

// Sort orders the items by a column of their wide table, or else by a path.
// Numbers, quantities and times go by value and text in natural order. Items
// with no value come first, and equal ones keep their order.
func (l *List) Sort(ctx context.Context, by string) error {
	keys := make(map[*snapshot.Entry]sortKey, len(l.Items))
	var headings []string
	usable := false
	for _, t := range l.Types {
		part := l.ofType(t)
		all, err := part.columns(ctx)
		if err != nil {
			return err
		}
		found, err := part.readKeys(ctx, by, all, keys)
		if err != nil {
			return err
		}
		usable = usable || found
		for _, c := range all {
			if heading := strings.ToUpper(c.Name); !slices.Contains(headings, heading) {
				headings = append(headings, heading)
			}
		}
	}
	if _, err := jsonpath.Parse(by); !usable && err != nil && !isPlainWords(by) {
		return err
	}
	if !usable && len(l.Items) > 0 {
		return fmt.Errorf("%q is neither a field nor a column (%s)", by, strings.Join(headings, ", "))
	}
	l.sortByKeys(keys)
	return nil
}

// An Order says which items of a list come first, and how many are kept.
type Order struct {
	// By is for [List.Sort], if it is set.
	By      string
	Reverse bool
	// Limit is 0 for all.
	Limit uint
}

// Arrange sorts, reverses and cuts the list.
func (l *List) Arrange(ctx context.Context, o Order) error {
	if o.By != "" {
		if err := l.Sort(ctx, o.By); err != nil {
			return err
		}
	}
	if o.Reverse {
		l.Reverse()
	}
	if o.Limit > 0 && o.Limit < uint(len(l.Items)) {
		l.Items = l.Items[:o.Limit]
	}
	return nil
}

// Reverse turns the order of the items around.
func (l *List) Reverse() {
	slices.Reverse(l.Items)
	l.ordered = true
}

func (l *List) sortByKeys(keys map[*snapshot.Entry]sortKey) {
	inOrder := make([]sortKey, len(l.Items))
	for i, item := range l.Items {
		inOrder[i] = keys[item.Entry]
	}
	sorted := make([]Item, len(l.Items))
	for i, position := range order(inOrder) {
		sorted[i] = l.Items[position]
	}
	l.Items, l.ordered = sorted, true
}

// readKeys adds the key of each item of a list of one type, and reports whether
// by means anything for that type.
func (l *List) readKeys(ctx context.Context, by string, all []columns.Column, keys map[*snapshot.Entry]sortKey) (bool, error) {
	t := l.Types[0]
	switch heading := squeeze(by); heading {
	case "name", "namespace":
		by = "metadata." + heading
	default:
		if i := slices.IndexFunc(all, func(c columns.Column) bool { return squeeze(c.Name) == heading }); i >= 0 {
			return true, l.eachRow(ctx, all[i:i+1], func(item Item, row columns.Row) error {
				keys[item.Entry] = keyOf(all[i].SortValue(row))
				return nil
			})
		}
	}
	path, err := jsonpath.Parse(by)
	if err != nil {
		return false, nil //nolint:nilerr // It may be a column of another type.
	}
	f := sortField(t, path)
	err = l.each(ctx, f.need(), func(item Item, body []byte) error {
		values, err := f.read(item, body)
		switch {
		case len(values) == 0:
		case f.name == "metadata.name" || f.name == "metadata.namespace":
			keys[item.Entry] = textKey(jsonpath.Text(values[0])) // "1e3" is no number here
		default:
			keys[item.Entry] = keyOf(values[0])
		}
		return err
	})
	if err != nil {
		return false, err
	}
	return f.confirm(ctx, l.reader)
}

// sortField fixes the usual way to sort events: newer ones have no
// lastTimestamp, and keep the time in other fields.
func sortField(t catalog.Type, path *jsonpath.Path) *field {
	f := fieldOf(t, path)
	if t.GroupKind() == snapshot.EventKind && f.name == "lastTimestamp" {
		f.readFrom(columns.LastSeenFields()...)
	}
	return f
}

// squeeze lets "last-seen" and "lastSeen" stand for the column LAST SEEN.
func squeeze(heading string) string {
	return strings.ToLower(strings.NewReplacer(" ", "", "-", "", "_", "").Replace(heading))
}

func isPlainWords(text string) bool { return !strings.ContainsAny(text, ".[{$@") }
