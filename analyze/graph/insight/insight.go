// Package insight gives a snapshot in the model of Google's cluster-insight: a
// context graph of the cluster, its nodes, Services, controllers, pods,
// containers and images.
package insight

import (
	"cmp"
	"context"
	"iter"
	"maps"
	"slices"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"cmt/snapshot"
)

// A Context is a context graph. Without relations it is a list of resources.
type Context struct {
	Success bool `json:"success"`
	// Timestamp is the newest of all.
	Timestamp Timestamp   `json:"timestamp"`
	Resources []*Resource `json:"resources"`
	Relations []*Relation `json:"relations,omitzero"`
}

// A Resource is a node of a context graph.
type Resource struct {
	ID   string `json:"id"`
	Type string `json:"type"`
	// Timestamp is when the resource was created, or failing that, captured.
	Timestamp   Timestamp      `json:"timestamp"`
	Annotations Annotations    `json:"annotations"`
	Properties  jsontext.Value `json:"properties"`

	// names lists what may follow the type in ID, the shortest first. The last is
	// unique, and the same in every snapshot.
	names []string
}

// A Relation is an edge of a context graph.
type Relation struct {
	Source string `json:"source"`
	Target string `json:"target"`
	Type   string `json:"type"`
	// Timestamp is that of the first snapshot since which the relation has held.
	Timestamp   Timestamp   `json:"timestamp"`
	Annotations Annotations `json:"annotations"`

	from, to *Resource
}

// Annotations label a resource or relation. Label is a name wherever there is one.
type Annotations struct {
	Label          string `json:"label"`
	AlternateLabel string `json:"alternateLabel,omitempty"`
}

// A Timestamp is RFC 3339 in UTC, which sorts as time does, or empty if unknown.
type Timestamp string

func stamp(t time.Time) Timestamp {
	if t.IsZero() {
		return ""
	}
	return Timestamp(t.UTC().Format(time.RFC3339))
}

type readers = iter.Seq2[snapshot.Reader, error]

// Build returns the context graph of some namespaces, or of all. Relations are
// dated by the earlier snapshots of r's database, which must come latest first.
// With nil for these, the graph has no relations.
func Build(ctx context.Context, r snapshot.Reader, namespaces []string, earlier readers) (*Context, error) {
	m, err := read(ctx, r, namespaces, snapshot.Whole)
	if err != nil {
		return nil, err
	}
	assignIDs(m.resources)
	c := &Context{Success: true, Resources: m.resources}
	slices.SortFunc(c.Resources, func(a, b *Resource) int { return cmp.Compare(a.ID, b.ID) })
	for _, resource := range c.Resources {
		c.Timestamp = max(c.Timestamp, resource.Timestamp)
	}
	if earlier == nil {
		return c, nil
	}

	if err := backdate(ctx, m.relations, namespaces, earlier); err != nil {
		return nil, err
	}
	c.Relations = make([]*Relation, 0, len(m.relations))
	for _, relation := range m.relations {
		relation.Source, relation.Target = relation.from.ID, relation.to.ID
		c.Relations, c.Timestamp = append(c.Relations, relation), max(c.Timestamp, relation.Timestamp)
	}
	slices.SortFunc(c.Relations, func(a, b *Relation) int {
		return cmp.Or(cmp.Compare(a.Source, b.Source), cmp.Compare(a.Target, b.Target), cmp.Compare(a.Type, b.Type))
	})
	return c, nil
}

// assignIDs gives each resource the shortest of its names that no other has.
func assignIDs(resources []*Resource) {
	for level := 0; len(resources) > 0; level++ {
		claims := map[string]int{}
		for _, r := range resources {
			r.ID = r.Type + ":" + r.names[min(level, len(r.names)-1)]
			claims[r.ID]++
		}
		resources = slices.DeleteFunc(slices.Clone(resources), func(r *Resource) bool {
			return claims[r.ID] == 1 || level >= len(r.names)-1
		})
	}
}

// backdate moves each relation's timestamp back for as long as it held.
func backdate(ctx context.Context, relations map[relationKey]*Relation, namespaces []string, earlier readers) error {
	holding := slices.Collect(maps.Keys(relations))
	for r, err := range earlier {
		if err != nil {
			return err
		}
		then, err := read(ctx, r, namespaces, snapshot.Lean)
		if err != nil {
			return err
		}
		holding = slices.DeleteFunc(holding, func(key relationKey) bool { return then.relations[key] == nil })
		if len(holding) == 0 {
			break
		}
		for _, key := range holding {
			relations[key].Timestamp = cmp.Or(then.captured, relations[key].Timestamp)
		}
	}
	return nil
}
