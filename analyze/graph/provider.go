package graph

import (
	"context"

	"cmt/snapshot"
)

// A Provider finds relations that no single field declares, and that the table
// therefore can't hold. It answers for the whole snapshot, since a relation may
// be what draws another namespace into the graph.
type Provider func(context.Context, snapshot.Reader) ([]Relation, error)

// A Relation is an edge by the names of its ends. The snapshot must hold the
// object that Link.Field belongs to; the other may be absent.
type Relation struct {
	From, To snapshot.Ref
	Link
}

// asReference returns the object that holds r's field, and what that refers to.
func (r Relation) asReference() (snapshot.Ref, reference) {
	holder, to := r.From, r.To
	if r.Reversed {
		holder, to = to, holder
	}
	return holder, reference{
		Link: r.Link, apiVersion: to.APIVersion, kind: to.GroupKind(), namespace: to.Namespace, name: to.Name,
	}
}

func (b *builder) addProvided(context.Context) error {
	for _, relation := range b.provided {
		holder, ref := relation.asReference()
		if n := b.Find(holder); n != nil && n.Presence == Present {
			b.refer(n, ref)
		}
	}
	return nil
}
