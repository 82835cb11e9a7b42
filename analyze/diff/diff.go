// Package diff says what someone changed between two snapshots, and what it broke.
//
// It pairs off the objects that differ in any byte, compares each pair without
// the fields that change by themselves, and folds what controllers did under
// the object for which they did it.
package diff

import (
	"cmp"
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/analyze/cluster"
	"cmt/analyze/diff/fields"
	"cmt/analyze/triage"
	"cmt/snapshot"
	"cmt/snapshot/catalog"
)

// Options narrow or widen a comparison.
type Options struct {
	// Namespaces, Kinds, Name and Labels select objects, on either side. Objects
	// of the given Kinds are not folded under an owner of another kind. A workload
	// is shown for the sake of its selected pods.
	Namespaces []string
	Kinds      []schema.GroupKind
	Name       string
	Labels     labels.Selector
	Ignore     []fields.Pattern
	// All folds nothing and leaves nothing out: every difference is a change.
	All        bool
	NoFindings bool
	NoTotals   bool
	// Rules give the findings, and are needed unless NoFindings.
	Rules []triage.Rule
}

func (o Options) names(kind schema.GroupKind) bool { return slices.Contains(o.Kinds, kind) }

func (o Options) inNamespaces(r snapshot.Ref) bool {
	switch {
	case len(o.Namespaces) == 0:
		return true
	case r.GroupKind() == snapshot.NamespaceKind:
		return slices.Contains(o.Namespaces, r.Name)
	}
	return slices.Contains(o.Namespaces, r.Namespace) || r.Namespace == "" && o.names(r.GroupKind())
}

func (o Options) selects(e *snapshot.Entry) bool {
	return e != nil && o.inNamespaces(e.Ref) && (len(o.Kinds) == 0 || o.names(e.GroupKind())) &&
		(o.Name == "" || o.Name == e.Name) && (o.Labels == nil || o.Labels.Matches(e.Labels))
}

func (o Options) selectsEither(p *pair) bool { return o.selects(p.before) || o.selects(p.after) }

// needs reports whether an object can have a bearing on the report.
func (o Options) needs(r snapshot.Ref) bool {
	switch kind := r.GroupKind(); {
	case isEphemeral(r) && !o.All && !o.names(kind):
		return false
	case !o.NoFindings: // A finding's suspects need not be selected.
		return true
	default:
		return o.inNamespaces(r) && (len(o.Kinds) == 0 || o.names(kind) || isControllerMade(kind))
	}
}

// Misses reports whether a list of a side's coverage is lost, and would have been compared.
func (o Options) Misses(coverage snapshot.Coverage, l snapshot.Listing) bool {
	kind := l.GroupKind()
	t, builtin := catalog.Builtin().ByKind(kind)
	switch {
	case !l.Missed() || !l.Concerns(o.Namespaces):
		return false
	case len(o.Namespaces) > 0 && coverage.Of(kind, o.Namespaces...).State == snapshot.Complete:
		return false // Only the list of the whole cluster was refused.
	case len(o.Kinds) > 0:
		return o.names(kind)
	case len(o.Namespaces) > 0 && builtin && !t.Namespaced:
		return false
	}
	return o.All || !isEphemeral(snapshot.Ref{APIVersion: l.Group + "/v1", Kind: l.Kind})
}

func (o Options) ignores(path fields.Path) bool {
	return slices.ContainsFunc(o.Ignore, func(p fields.Pattern) bool { return p.Matches(path) })
}

// A comparison is the state of one call of [Compare].
type comparison struct {
	Options
	before, after *side
	// foreign says that the sides are different clusters.
	foreign bool
	// pairs are sorted by kind, and then as the store keeps them.
	pairs []*pair
	byKey map[key]*pair
	// claims holds those that changed by their UIDs, after which their volumes are named.
	claims map[string]*pair
}

// Compare returns what differs between two snapshots. Of those that are a
// [snapshot.Series], it reads only the objects that differ.
func Compare(ctx context.Context, before, after *cluster.Cluster, opts Options) (*Report, error) {
	c, err := compareObjects(ctx, before, after, opts)
	if err != nil {
		return nil, err
	}
	report := c.report()
	if !opts.NoTotals {
		if report.Totals, err = c.totals(ctx); err != nil {
			return nil, err
		}
	}
	if !opts.NoFindings {
		if report.Findings, err = c.findings(ctx); err != nil {
			return nil, err
		}
		report.retractRecoveries()
	}
	return report, nil
}

func compareObjects(ctx context.Context, before, after *cluster.Cluster, opts Options) (*comparison, error) {
	c := &comparison{Options: opts, before: newSide(before), after: newSide(after), byKey: map[key]*pair{}}
	for _, stage := range []func(context.Context) error{c.pairOff, c.compareBodies, c.attribute, c.fold, c.describeAdded} {
		if err := stage(ctx); err != nil {
			return nil, err
		}
	}
	return c, nil
}

func (c *comparison) report() *Report {
	r := &Report{Before: c.before.describe(), After: c.after.describe(), DifferentClusters: c.foreign}
	r.Partial = c.before.Manifest().Partial(c.Kinds...)+c.after.Manifest().Partial(c.Kinds...) > 0
	byPlace := func(a, b *pair) int { return cmp.Compare(a.Object.Namespace, b.Object.Namespace) }
	for _, p := range slices.SortedStableFunc(slices.Values(c.pairs), byPlace) {
		if !c.selectsEither(p) && !p.holdsSelected {
			continue
		}
		if p.uncompared != nil {
			r.NotCompared = append(r.NotCompared, *p.uncompared)
		}
		switch {
		case p.stands():
			r.Changes = append(r.Changes, p.Change)
			r.Counts.Kinds = count(r.Counts.Kinds, p.Change)
		case len(p.Consequences) > 0:
			r.Routine = append(r.Routine, Activity{p.Object, p.Consequences})
			for _, t := range p.Consequences {
				r.Counts.Routine = addTally(r.Counts.Routine, t)
			}
		}
	}
	return r
}

func count(tallies []Tally, c Change) []Tally {
	t := Tally{Kind: c.Object.Kind}
	switch c.Action {
	case Added:
		t.Added++
	case Removed:
		t.Removed++
	default:
		t.Modified++
	}
	switch c.OnlyIn {
	case "before":
		t.OnlyBefore++
	case "after":
		t.OnlyAfter++
	}
	return addTally(tallies, t)
}

// addTally keeps tallies sorted by kind.
func addTally(tallies []Tally, t Tally) []Tally {
	at, found := slices.BinarySearchFunc(tallies, t, func(a, b Tally) int { return cmp.Compare(a.Kind, b.Kind) })
	if !found {
		return slices.Insert(tallies, at, t)
	}
	tallies[at].Add(t)
	return tallies
}
