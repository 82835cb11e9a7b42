package history

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"cmt/analyze/cluster"
	"cmt/analyze/listing"
	"cmt/snapshot"
	"cmt/snapshot/catalog"
)

// Locate returns the object that "TYPE/NAME" or "TYPE NAME" means, in the latest
// snapshot up to c that holds one.
func Locate(ctx context.Context, c *cluster.Cluster, args, namespaces []string) (snapshot.Ref, error) {
	p, err := pastOf(ctx, c)
	if err != nil {
		return snapshot.Ref{}, err
	}
	var misses []listing.Miss
	var unknownType error
	for i := p.last(); i >= 0; i-- {
		r, err := p.at(ctx, i)
		if err != nil {
			return snapshot.Ref{}, err
		}
		if len(misses) > 0 { // Listing by name is much quicker than resolving the type again.
			named := snapshot.Query{Kind: misses[0].Type.GroupKind(), Name: misses[0].Name}
			if entries, err := r.List(ctx, named); err == nil && len(entries) == 0 {
				continue
			}
		}
		found, err := listing.Find(ctx, r, args, listing.Query{Namespaces: namespaces})
		switch _, unknown := errors.AsType[*catalog.UnknownTypeError](err); {
		case unknown:
			unknownType = err
		case err != nil:
			return snapshot.Ref{}, err
		case !found.Single:
			return snapshot.Ref{}, fmt.Errorf("%q must name one object", strings.Join(args, " "))
		case len(found.Items) > 0:
			return found.Items[0].Ref, nil
		default:
			misses = found.Misses
		}
	}
	if len(misses) == 0 {
		return snapshot.Ref{}, unknownType
	}
	miss := misses[0]
	if len(miss.Elsewhere) > 0 {
		return snapshot.Ref{}, fmt.Errorf("no snapshot holds %s %q in %s; there is one in %s",
			miss.Type.Singular, miss.Name, strings.Join(namespaces, ", "), strings.Join(miss.Elsewhere, ", "))
	}
	return snapshot.Ref{}, fmt.Errorf("no snapshot holds %s %q", miss.Type.Singular, miss.Name)
}
