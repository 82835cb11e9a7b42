package bundle

import (
	"cmp"
	"slices"

	"cmt/snapshot"
	"cmt/snapshot/catalog"
)

// A verdict is what one piece of evidence says about a list.
type verdict struct {
	state           snapshot.State
	reason          string
	resourceVersion string
	// indirect is set for a verdict that gives way to any that is not.
	indirect bool
}

var complete = verdict{state: snapshot.Complete}

func filtered(reason string) verdict { return verdict{state: snapshot.Filtered, reason: reason} }

// outranks decides between two verdicts on one list. A loss outweighs a list
// that looks whole, since they may be two parts of it.
func (v verdict) outranks(other verdict) bool {
	if v.indirect != other.indirect {
		return other.indirect
	}
	order := []snapshot.State{snapshot.NotTaken, snapshot.Filtered, snapshot.Complete, snapshot.Failed, snapshot.Forbidden}
	return cmp.Or(slices.Index(order, v.state)-slices.Index(order, other.state), cmp.Compare(other.reason, v.reason)) > 0
}

// A ledger holds the verdicts so far, by resource and then by namespace.
type ledger map[resourceKey]*account

// A resourceKey has the plural only where the kind is not known.
type resourceKey struct{ group, kind, plural string }

type account struct {
	typ      catalog.Type
	verdicts map[string]verdict
}

func keyOf(t catalog.Type) resourceKey {
	if t.Kind == "" {
		return resourceKey{group: t.Group, plural: t.Plural}
	}
	return resourceKey{group: t.GroupKind().Group, kind: t.Kind}
}

func (l ledger) verdict(t catalog.Type, namespace string) verdict {
	if a := l[keyOf(t)]; a != nil {
		return a.verdicts[namespace]
	}
	return verdict{}
}

func (l ledger) add(t catalog.Type, namespace string, v verdict) {
	// What the older of two groups says counts only if the other is silent.
	if canonical := t.GroupKind().Group; t.Group != canonical {
		t.Group, v.indirect = canonical, true
	}
	a := l[keyOf(t)]
	if a == nil {
		a = &account{t, map[string]verdict{}}
		l[keyOf(t)] = a
	}
	if old, found := a.verdicts[namespace]; !found || v.outranks(old) {
		a.verdicts[namespace] = v
	}
}

// cover records a verdict on the list of t in a namespace, or with "", in the
// whole cluster.
func (r *reading) cover(t catalog.Type, namespace string, v verdict) {
	t = r.types.complete(t)
	if !isName(t.Plural) || namespace != "" && !isName(namespace) {
		return
	}
	r.ledger.add(t, namespace, v)
}

// imply records a verdict that rests on which files there are, and not on what
// one of them says. It is for [plan.then], after the collector's errors.
func (r *reading) imply(t catalog.Type, namespace string, v verdict) {
	if wide := r.ledger.verdict(r.types.complete(t), ""); wide.state != "" && namespace != "" {
		return
	}
	if len(r.tree.Gaps) > 0 {
		v = verdict{state: snapshot.Failed, reason: "files are missing from the source"}
	}
	v.indirect = true
	r.cover(t, namespace, v)
}

// implyIn is imply for each of the namespaces, or for the cluster if t has none.
func (r *reading) implyIn(t catalog.Type, namespaces []string, v verdict) {
	if !t.Namespaced {
		namespaces = []string{""}
	}
	for _, namespace := range namespaces {
		r.imply(t, namespace, v)
	}
}

func (r *reading) hasNamespaceList() bool {
	return r.ledger.verdict(r.types.named("namespaces"), "").state == snapshot.Complete
}

// coverage turns the ledger into listings.
func (r *reading) coverage() snapshot.Coverage {
	var all []string
	if r.hasNamespaceList() {
		all = slices.DeleteFunc(r.facts.seenNamespaces(), func(name string) bool { return !r.facts.namespaces[name] })
	}
	var coverage snapshot.Coverage
	for _, a := range r.ledger {
		if _, wide := a.verdicts[""]; !wide && a.spans(all) {
			a.verdicts[""] = complete
		}
		wide := a.verdicts[""]
		for namespace, v := range a.verdicts {
			if namespace != "" && wide.state == snapshot.Complete && (v.state == snapshot.Complete || v.state == snapshot.Filtered && v.indirect) {
				continue
			}
			listing := a.typ.Listing(namespace, v.state, v.reason)
			listing.ResourceVersion = v.resourceVersion
			coverage = append(coverage, listing)
		}
	}
	coverage.Sort()
	return coverage
}

// spans reports whether each of the namespaces has a list, and some a complete
// one. The others then become exceptions to a list of the whole cluster.
func (a *account) spans(namespaces []string) bool {
	someComplete := false
	for _, namespace := range namespaces {
		v, found := a.verdicts[namespace]
		if !found || v.state == snapshot.Filtered {
			return false
		}
		someComplete = someComplete || v.state == snapshot.Complete
	}
	return someComplete
}

// provesEmpty reports whether a source with no objects still answers a question.
func (r *reading) provesEmpty() bool {
	undamaged := !slices.ContainsFunc(r.manifest.Problems, func(p snapshot.Problem) bool { return p.Damage })
	return undamaged && (r.final || slices.ContainsFunc(r.manifest.Coverage, func(l snapshot.Listing) bool { return l.State == snapshot.Complete }))
}
