package page

import (
	"context"
	"slices"

	"cmt/analyze/events"
	"cmt/analyze/graph"
	"cmt/snapshot"
	"cmt/snapshot/catalog"
)

// deleted is the presence of an object that has left Events, and that a complete list lacks.
const deleted graph.Presence = "deleted"

// addTrace adds an item for an object that the graph lacks, but of which the snapshot tells.
func (inv *inventory) addTrace(ref snapshot.Ref, presence graph.Presence) *item {
	it := &item{Node: &graph.Node{Entry: &snapshot.Entry{Ref: ref}, Presence: presence}, claim: rest}
	inv.items, inv.traces[keyOf(ref)] = append(inv.items, it), it
	return it
}

// keyOf is the same in any version of a kind.
func keyOf(ref snapshot.Ref) snapshot.Ref {
	return snapshot.Ref{Kind: ref.GroupKind().String(), Namespace: ref.Namespace, Name: ref.Name}
}

func namespaceRef(name string) snapshot.Ref {
	return snapshot.Ref{APIVersion: "v1", Kind: snapshot.NamespaceKind.Kind, Name: name}
}

// addWorkloads gives an item to each workload of which the snapshot has only pods. The page names them all the same.
func (inv *inventory) addWorkloads(ctx context.Context, s Subject) error {
	workloads, err := s.Cluster.Workloads(ctx)
	if err != nil {
		return err
	}
	for _, it := range inv.items {
		if it.Pod == nil {
			continue
		}
		ref := workloads.Of(*it.Entry)
		workload := inv.find(ref)
		if workload == nil {
			// The graph has the owners that are stated, and this one is guessed from a ReplicaSet's or Job's name.
			owner := inv.source(it, graph.Owns)
			if owner == nil || owner.Presence == graph.Present || owner.Kind == ref.Kind ||
				s.Cluster.Coverage(ref.GroupKind(), ref.Namespace).RulesOut(ref.Name) {
				continue
			}
			workload = inv.addTrace(ref, graph.NotCaptured)
		}
		if workload.Presence == graph.NotCaptured {
			workload.Message = "known only by its pods"
			workload.pods = append(workload.pods, it)
		}
	}
	return nil
}

// addNamespaces gives an item to each namespace of which the snapshot has only the content.
func (inv *inventory) addNamespaces(s Subject) {
	seen := map[string]bool{"": true}
	for _, it := range inv.items {
		if it.Presence != graph.Present || seen[it.Namespace] || !s.covers(it.Namespace) {
			continue
		}
		seen[it.Namespace] = true
		ref := namespaceRef(it.Namespace)
		namespace := inv.find(ref)
		if namespace == nil {
			namespace = inv.addTrace(ref, graph.NotCaptured)
		}
		if namespace.Presence == graph.NotCaptured {
			namespace.Message = "objects in it were captured, but not the Namespace itself"
			namespace.raise(everyday)
		}
	}
}

// addEvents gives the items their Events, the newest first, and an item to each object that these have outlived.
func (inv *inventory) addEvents(ctx context.Context, s Subject) error {
	// The Events of a node are in any namespace.
	all, err := events.List(ctx, s.Cluster, events.Query{})
	if err != nil {
		return err
	}
	slices.Reverse(all)
	bySubject, placed := map[snapshot.Ref][]int{}, make([]bool, len(all))
	for i, e := range all {
		for _, key := range e.Subjects() {
			bySubject[key] = append(bySubject[key], i)
		}
	}
	for _, it := range inv.items {
		for _, i := range bySubject[snapshot.Ref{Kind: it.Kind, Namespace: it.Namespace, Name: it.Name}] {
			if all[i].FitsGroup(it.GroupKind().Group) {
				it.events, placed[i] = append(it.events, &all[i]), true
			}
		}
	}
	for i := range all {
		if !placed[i] {
			inv.placeStray(s, &all[i])
		}
	}
	for _, it := range inv.items {
		if it.isEventsOnly() {
			it.Message = eventsOnly + "; the last: " + it.events[0].Reason + ", " + it.events[0].Message
		}
	}
	return nil
}

// eventsOnly begins the message of such an item, by which Coverage has them listed.
const eventsOnly = "known only by its events"

func (it *item) isEventsOnly() bool { return it.Presence != graph.Present && len(it.events) > 0 }

// placeStray files an Event whose object has no item, unless that is beside the subject.
func (inv *inventory) placeStray(s Subject, e *events.Event) {
	ref := e.Subjects()[0]
	ref.APIVersion = e.About.APIVersion
	at := slices.IndexFunc(inv.types, func(t catalog.Type) bool { return t.Kind == ref.Kind && e.FitsGroup(t.Group) })
	if at >= 0 {
		ref.APIVersion = inv.types[at].GroupVersionKind().GroupVersion().String()
		if !inv.types[at].Namespaced {
			ref.Namespace = ""
		}
	}
	if ref.Kind == "" || ref.Name == "" {
		ref = e.Ref // It names no object, and so stands for itself.
	}
	if !s.covers(ref.Namespace) {
		return
	}
	it := inv.find(ref)
	if it == nil {
		presence := graph.NotCaptured
		// No list rules out an object whose namespace is a guess.
		located := ref.Namespace == "" || !e.GuessesNamespace()
		if ref != e.Ref && located && s.Cluster.Coverage(ref.GroupKind(), ref.Namespace).RulesOut(ref.Name) {
			presence = deleted
		}
		it = inv.addTrace(ref, presence)
	}
	it.events = append(it.events, e)
}
