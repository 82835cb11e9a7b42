package ask

import (
	"context"
	"fmt"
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

// findPodHolders is findAll for a question about the objects' pods. Pods name
// their namespace and node, so those need not have been captured.
func (q *question) findPodHolders(ctx context.Context, s Selection) ([]snapshot.Entry, error) {
	found, err := q.find(ctx, s)
	if err != nil {
		return nil, err
	}
	holders, misses := found.Entries(), found.Misses
	found.Misses = nil
	for _, miss := range misses {
		var own []snapshot.Pod
		standIn := snapshot.Entry{Ref: snapshot.Ref{APIVersion: "v1", Kind: miss.Type.Kind, Name: miss.Name}}
		if kind := miss.Type.GroupKind(); kind == snapshot.NamespaceKind || kind == snapshot.NodeKind {
			if own, err = pods.Of(ctx, q.Cluster, standIn); err != nil {
				return nil, err
			}
		}
		if len(own) == 0 {
			found.Misses = append(found.Misses, miss)
			continue
		}
		q.note("%s is not in the snapshot, but pods name it", standIn.Ref)
		holders = append(holders, standIn)
	}
	return holders, q.require(found)
}
