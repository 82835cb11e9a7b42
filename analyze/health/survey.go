package health

import (
	"context"
	"slices"

	"cmt/analyze/listing"
	"cmt/snapshot"
	"cmt/snapshot/catalog"
)

// An Item is an object with its verdict.
type Item struct {
	Object snapshot.Ref `json:"object"`
	Verdict
}

// OfList judges the objects of a list, in its order. It reads only the bodies
// that can make a difference: not those of Events, nor of healthy pods.
func (e *Evaluator) OfList(ctx context.Context, r snapshot.Reader, list []listing.Item) ([]Item, error) {
	items := make([]Item, len(list))
	var unread []snapshot.Entry
	var places []int
	for i, item := range list {
		certain := false
		if items[i].Object = item.Ref; item.Pod != nil {
			items[i].Verdict, certain = e.OfPodFacts(*item.Pod)
		} else if item.GroupKind() == snapshot.EventKind {
			items[i].Verdict, certain = exists, true
		}
		if !certain {
			unread, places = append(unread, *item.Entry), append(places, i)
		}
	}
	for o, err := range r.Load(ctx, unread, snapshot.Lean) {
		if err != nil {
			return nil, err
		}
		items[places[0]].Verdict, places = e.Of(o), places[1:]
	}
	return items, nil
}

// OfAll judges the objects of every kind that q selects, kind by kind. If q
// names namespaces, the only cluster-scoped objects are those Namespaces.
func (e *Evaluator) OfAll(ctx context.Context, r snapshot.Reader, q listing.Query) ([]Item, error) {
	var all []Item
	for _, kind := range r.Manifest().Kinds {
		list, err := listing.Select(ctx, r, catalog.Guess(kind.GroupKind().WithVersion(kind.Version), kind.Namespaced), q)
		if err != nil {
			return nil, err
		}
		if len(q.Namespaces) > 0 && !kind.Namespaced {
			list.Items = slices.DeleteFunc(list.Items, func(item listing.Item) bool {
				return item.GroupKind() != snapshot.NamespaceKind || !slices.Contains(q.Namespaces, item.Name)
			})
		}
		items, err := e.OfList(ctx, r, list.Items)
		if err != nil {
			return nil, err
		}
		all = append(all, items...)
	}
	return all, nil
}

// Keep narrows a list to the objects that have one of the given statuses.
func (e *Evaluator) Keep(ctx context.Context, r snapshot.Reader, list *listing.List, wanted []Status) error {
	judged, err := e.OfList(ctx, r, list.Items)
	if err != nil {
		return err
	}
	kept := list.Items[:0]
	for i, item := range list.Items {
		if slices.Contains(wanted, judged[i].Health) {
			kept = append(kept, item)
		}
	}
	list.Items = kept
	return nil
}
