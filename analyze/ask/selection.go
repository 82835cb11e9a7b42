package ask

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"cmt/analyze/listing"
	"cmt/analyze/pods"
	"cmt/snapshot"
)

// A Selection names objects as kubectl does.
type Selection struct {
	// Args is "TYPE[,TYPE] [NAME...]" or "TYPE/NAME...".
	Args []string
	listing.Query
}

func (q *question) find(ctx context.Context, s Selection) (*listing.Result, error) {
	return listing.Find(ctx, q.Cluster, s.Args, s.Query)
}

// findAll returns the objects that a question is about. One that can't be found is an error.
func (q *question) findAll(ctx context.Context, s Selection) ([]snapshot.Entry, error) {
	found, err := q.find(ctx, s)
	if err != nil {
		return nil, err
	}
	return found.Entries(), q.require(found)
}

// findOne is findAll for "TYPE/NAME" or "TYPE NAME".
func (q *question) findOne(ctx context.Context, s Selection) (snapshot.Entry, error) {
	if err := s.checkTyped(); err != nil {
		return snapshot.Entry{}, err
	}
	all, err := q.findAll(ctx, s)
	if err != nil {
		return snapshot.Entry{}, err
	}
	if len(all) != 1 {
		args := strings.Join(s.Args, " ")
		return snapshot.Entry{}, UsageError(fmt.Sprintf("%q names %d objects, and must name one", args, len(all)))
	}
	return all[0], nil
}

// checkTyped refuses a type or a name by itself, where both are wanted.
func (s Selection) checkTyped() error {
	if len(s.Args) == 1 && !strings.Contains(s.Args[0], "/") {
		return UsageError("name one object with its type, as in deploy/web; 'cmt find SOURCE NAME' looks for a name")
	}
	return nil
}

// findPodHolders is findAll for a question about the objects' pods.
func (q *question) findPodHolders(ctx context.Context, s Selection) ([]snapshot.Entry, error) {
	found, err := q.find(ctx, s)
	if err != nil {
		return nil, err
	}
	return q.podHolders(ctx, found, s.Namespaces)
}

// podHolders returns what was found, and a stand-in for each miss that has pods.
func (q *question) podHolders(
	ctx context.Context, found *listing.Result, namespaces []string,
) ([]snapshot.Entry, error) {
	holders, misses := found.Entries(), found.Misses
	found.Misses = nil
	for _, miss := range misses {
		ref, named, err := q.namedByPods(ctx, miss, namespaces)
		switch {
		case err != nil:
			return nil, err
		case named:
			q.note("%s is not in the snapshot, but pods name it", ref)
			holders = append(holders, pods.StandIn(ref))
		default:
			found.Misses = append(found.Misses, miss)
		}
	}
	return holders, q.require(found)
}

// namedByPods reports whether pods name a miss as their namespace, node or workload.
// They also tell in which namespace a workload is.
func (q *question) namedByPods(
	ctx context.Context, miss listing.Miss, namespaces []string,
) (ref snapshot.Ref, named bool, err error) {
	ref = listing.RefTo(miss.Type, miss.Name, namespaces)
	kind := ref.GroupKind()
	if kind != snapshot.NamespaceKind && kind != snapshot.NodeKind && (!pods.IsWorkload(kind) || miss.Absent()) {
		return ref, false, nil
	}
	own, err := pods.Of(ctx, q.Cluster, pods.StandIn(ref))
	if err != nil || !miss.Type.Namespaced {
		return ref, len(own) > 0, err
	}
	var homes []string
	for _, p := range own {
		if len(namespaces) == 0 || slices.Contains(namespaces, p.Namespace) {
			homes = append(homes, p.Namespace)
		}
	}
	switch homes = slices.Compact(homes); len(homes) {
	case 0:
		return ref, false, nil
	case 1:
		ref.Namespace = homes[0]
		return ref, true, nil
	}
	return ref, false, listing.Ambiguous(miss.Type, miss.Name, homes)
}
