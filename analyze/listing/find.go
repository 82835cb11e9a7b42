package listing

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"cmt/snapshot"
	"cmt/snapshot/catalog"
	"cmt/snapshot/words"
)

// A Result is what [Find] found, and what it could not.
type Result struct {
	*List
	// Single says that one object was asked for, by name.
	Single bool
	// Misses lists the named objects that were not found.
	Misses []Miss
	// Gaps lists the types whose objects may not all be in the snapshot.
	Gaps []Gap
	// Presumed lists the other types for which finding nothing proves nothing.
	Presumed []Gap
}

// A Miss is a named object that the snapshot doesn't hold.
type Miss struct {
	Type     catalog.Type
	Name     string
	Coverage snapshot.Listing
	// Elsewhere lists the namespaces, not asked for, that have the name.
	Elsewhere []string
}

// Absent reports whether the object is known not to have existed.
func (m Miss) Absent() bool { return m.Coverage.RulesOut(m.Name) }

// A Gap is a type whose list is not complete.
type Gap struct {
	Type     catalog.Type
	Coverage snapshot.Listing
	// NotCaptured says that the snapshot tells nothing at all of these objects.
	NotCaptured bool
	// InCategory says that the type was asked for only as part of one like "all".
	InCategory bool
	// undecided says that the objects are there, and don't show what a selector asks about.
	undecided bool
}

// Verdict says, after the name of the type, how it is lacking.
func (g Gap) Verdict() string {
	if g.undecided {
		return "cannot all be selected: " + g.Coverage.Reason
	}
	if g.NotCaptured {
		return "were not captured: " + g.Coverage.Why()
	}
	return "may be incomplete: " + g.Coverage.Why()
}

// RefTo names an object that was sought in some namespaces, as well as can be without finding it.
func RefTo(t catalog.Type, name string, namespaces []string) snapshot.Ref {
	ref := snapshot.Ref{APIVersion: t.GroupVersionKind().GroupVersion().String(), Kind: t.Kind, Name: name}
	if t.Namespaced && len(namespaces) == 1 {
		ref.Namespace = namespaces[0]
	}
	return ref
}

// Ambiguous is the error for a name that several namespaces have.
func Ambiguous(t catalog.Type, name string, namespaces []string) error {
	return fmt.Errorf("%s %q is in several namespaces; pick one with -n: %s",
		t.Singular, name, strings.Join(namespaces, ", "))
}

// Find returns the objects that kubectl's arguments name: "TYPE[,TYPE] [NAME...]"
// or "TYPE/NAME...". A name that is in several namespaces is an error.
func Find(ctx context.Context, r snapshot.Reader, args []string, q Query) (*Result, error) {
	types, err := catalog.Load(ctx, r)
	if err != nil {
		return nil, err
	}
	targets, err := parseTargets(types, args)
	if unknown, ok := errors.AsType[*catalog.UnknownTypeError](err); ok {
		all, readErr := catalog.KnowsAll(ctx, r)
		unknown.MayExist, err = !all, cmp.Or(readErr, err)
	}
	if err != nil {
		return nil, err
	}
	result := &Result{Single: len(targets) == 1 && targets[0].named()}
	lists := make([]*List, len(targets))
	for i, t := range targets {
		find := result.findAll
		if q.Name = t.name; t.named() {
			find = result.findNamed
		}
		if lists[i], err = find(ctx, r, t, q); err != nil {
			return nil, err
		}
		if lists[i].undecided > 0 {
			result.Gaps = append(result.Gaps, undecidedGap(t, lists[i]))
		}
	}
	result.List = join(r, lists)
	return result, nil
}

// undecidedGap stands for the objects of which it is unknown whether a selector selects them.
func undecidedGap(t target, l *List) Gap {
	why := fmt.Sprintf("for %s, the text doesn't show what the selector asks about", words.Count(l.undecided, "object"))
	return Gap{
		Type: t.Type, Coverage: snapshot.Listing{State: snapshot.Filtered, Reason: why},
		NotCaptured: l.allUndecided, InCategory: t.inCategory, undecided: true,
	}
}

func (result *Result) findAll(ctx context.Context, r snapshot.Reader, t target, q Query) (*List, error) {
	gap := Gap{Type: t.Type, Coverage: t.coverage(r, q), InCategory: t.inCategory}
	if gap.Coverage.Presumed {
		result.Presumed = append(result.Presumed, gap)
	}
	if gap.Coverage.State == snapshot.Complete {
		return Select(ctx, r, t.Type, q)
	}
	if gap.Coverage.Lacking() {
		// Loose documents, or a list that broke off, may still hold some.
		held, err := r.List(ctx, snapshot.Query{Kind: t.GroupKind(), Namespaces: q.namespacesFor(t.Type)})
		if err != nil {
			return nil, err
		}
		gap.NotCaptured = len(held) == 0
	}
	if result.Gaps = append(result.Gaps, gap); gap.NotCaptured {
		return &List{Types: catalog.Catalog{t.Type}, reader: r}, nil
	}
	return Select(ctx, r, t.Type, q)
}

func (result *Result) findNamed(ctx context.Context, r snapshot.Reader, t target, q Query) (*List, error) {
	if q.hasSelector() {
		return nil, errors.New("give either names or a selector, not both")
	}
	l, err := Select(ctx, r, t.Type, Query{Name: t.name, Namespaces: q.Namespaces})
	if err != nil {
		return nil, err
	}
	switch len(l.Items) {
	case 0:
		anywhere, err := Select(ctx, r, t.Type, Query{Name: t.name})
		if err != nil {
			return nil, err
		}
		result.Misses = append(result.Misses, Miss{Type: t.Type, Name: t.name, Coverage: t.coverage(r, q), Elsewhere: anywhere.namespaces()})
	case 1:
	default:
		return nil, Ambiguous(t.Type, t.name, l.namespaces())
	}
	l.ordered = true
	return l, nil
}

func (l *List) namespaces() []string {
	var namespaces []string
	for _, item := range l.Items {
		namespaces = append(namespaces, item.Namespace)
	}
	return namespaces
}

// join returns the objects of lists, one list after another.
func join(r snapshot.Reader, lists []*List) *List {
	joined := &List{reader: r}
	for _, l := range lists {
		joined.Types = joined.Types.With(l.Types...)
		joined.Items = append(joined.Items, l.Items...)
		joined.ordered = joined.ordered || l.ordered
	}
	return joined
}
