// Package events selects Events and puts them in the order in which they were
// last seen, which no single field of theirs gives.
package events

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"

	"cmt/analyze/listing"
	"cmt/analyze/pods"
	"cmt/snapshot"
	"cmt/snapshot/catalog"
	"cmt/snapshot/event"
)

// An Event is an entry with what it says.
type Event struct {
	snapshot.Entry
	event.Facts
}

// Subjects returns the kind, namespace and name that e's object may have. Recorders
// leave the namespace out, or give a cluster-scoped object one.
func (e Event) Subjects() []snapshot.Ref {
	namespace := cmp.Or(e.About.Namespace, e.namespaceInMessage(), e.Namespace)
	return slices.Compact([]snapshot.Ref{
		{Kind: e.About.Kind, Namespace: namespace, Name: e.About.Name},
		{Kind: e.About.Kind, Name: e.About.Name},
	})
}

// GuessesNamespace reports whether e leaves its object's namespace open. Recorders put such Events in default.
func (e Event) GuessesNamespace() bool {
	return e.About.Namespace == "" && e.Namespace == metav1.NamespaceDefault
}

// namespaceInMessage reads "shop/web" in the message of an Event about web that states no namespace.
func (e Event) namespaceInMessage() string {
	// kubectl's text never shows one, and its "bitnami/web" is more likely an image.
	if !e.GuessesNamespace() || e.Partial {
		return ""
	}
	for word := range strings.FieldsSeq(e.Message) {
		namespace, found := strings.CutSuffix(strings.Trim(word, `"'().,:;`), "/"+e.About.Name)
		if !found || len(validation.IsDNS1123Label(namespace)) > 0 || strings.EqualFold(namespace, e.About.Kind) {
			continue
		}
		if _, err := catalog.Builtin().Resolve(namespace); err != nil { // "svc/web" has a type there.
			return namespace
		}
	}
	return ""
}

// FitsGroup reports whether e's object may be of an API group. The kubelet's Events state none.
func (e Event) FitsGroup(group string) bool {
	return e.About.APIVersion == "" || e.About.GroupKind().Group == group
}

// A Query selects Events. Fields left at their zero value select everything.
type Query struct {
	Namespaces []string
	// Types holds "Normal" or "Warning", in any letter case.
	Types []string
	// Since drops those that are known to have been last seen before it.
	Since  time.Time
	Fields listing.FieldSelector
}

// List returns the Events that q selects, oldest first.
func List(ctx context.Context, r snapshot.Reader, q Query) ([]Event, error) {
	entries, err := q.entries(ctx, r)
	if err != nil {
		return nil, err
	}
	var events []Event
	next := 0
	for o, err := range r.Load(ctx, entries, snapshot.Lean) {
		if err != nil {
			return nil, err
		}
		if facts := event.Read(o); q.wantsType(facts.Type) && q.wantsTime(facts.LastSeen) {
			events = append(events, Event{entries[next], facts})
		}
		next++
	}
	slices.SortStableFunc(events, func(a, b Event) int {
		return cmp.Or(a.LastSeen.Compare(b.LastSeen), a.FirstSeen.Compare(b.FirstSeen), cmp.Compare(serial(a), serial(b)))
	})
	return events, nil
}

func (q Query) entries(ctx context.Context, r snapshot.Reader) ([]snapshot.Entry, error) {
	entries, err := r.List(ctx, snapshot.Query{Kind: snapshot.EventKind, Namespaces: q.Namespaces})
	if err != nil || q.Fields.String() == "" {
		return entries, err
	}
	list, err := listOf(r, entries).Where(ctx, labels.Everything(), q.Fields)
	if err != nil {
		return nil, err
	}
	return list.Entries(), nil
}

func (q Query) wantsTime(seen time.Time) bool { return seen.IsZero() || !seen.Before(q.Since) }

// serial orders the Events of one second. Recorders end an Event's name with
// the time in hexadecimal nanoseconds, while its fields keep only seconds.
func serial(e Event) string { return e.Name[strings.LastIndex(e.Name, ".")+1:] }

func (q Query) wantsType(eventType string) bool {
	return len(q.Types) == 0 || slices.ContainsFunc(q.Types, func(t string) bool { return strings.EqualFold(t, eventType) })
}

// For is [List] for the objects that were found, all that they own, and the
// named objects that were not found, whose Events may have outlived them.
func For(ctx context.Context, r snapshot.Reader, found *listing.Result, q Query) ([]Event, error) {
	subjects := subjects{}
	for _, miss := range found.Misses {
		subjects.add(miss.Type.GroupKind(), "", miss.Name)
	}
	for _, owner := range found.Entries() {
		owned, err := pods.Descendants(ctx, r, owner)
		if err != nil {
			return nil, err
		}
		ownPods, err := pods.Owned(ctx, r, owner)
		if err != nil {
			return nil, err
		}
		for _, e := range slices.Concat(owned, pods.Entries(ownPods), []snapshot.Entry{owner}) {
			subjects.add(e.GroupKind(), e.Namespace, e.Name)
		}
	}
	// The Events of a cluster-scoped object can be in any namespace.
	if len(found.Items) == 1 {
		q.Namespaces = nil
		if namespace := found.Items[0].Namespace; namespace != "" {
			q.Namespaces = []string{namespace}
		}
	}
	all, err := List(ctx, r, q)
	return slices.DeleteFunc(all, func(e Event) bool { return !subjects.has(e) }), err
}

// subjects holds the groups of the objects with a kind, namespace and name. No namespace means any.
type subjects map[snapshot.Ref][]string

func (s subjects) add(kind schema.GroupKind, namespace, name string) {
	key := snapshot.Ref{Kind: kind.Kind, Namespace: namespace, Name: name}
	s[key] = append(s[key], kind.Group)
}

func (s subjects) has(e Event) bool {
	return slices.ContainsFunc(e.Subjects(), func(key snapshot.Ref) bool {
		return slices.ContainsFunc(s[key], e.FitsGroup)
	})
}

// Listing returns events as a list that can be printed in any of get's formats.
func Listing(r snapshot.Reader, events []Event) *listing.List {
	entries := make([]snapshot.Entry, len(events))
	for i, e := range events {
		entries[i] = e.Entry
	}
	return listOf(r, entries)
}

func listOf(r snapshot.Reader, entries []snapshot.Entry) *listing.List {
	eventType, _ := catalog.Builtin().ByKind(snapshot.EventKind)
	return listing.OfEntries(r, eventType, entries)
}
