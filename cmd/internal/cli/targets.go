package cli

import (
	"context"
	"strings"

	"cmt/analyze/listing"
	"cmt/analyze/pods"
	"cmt/snapshot"
)

// findTargets returns the objects that a command is about. One that can't be
// found is an error.
func (a *app) findTargets(ctx context.Context, r snapshot.Reader, args []string, q listing.Query) ([]snapshot.Entry, error) {
	found, err := listing.Find(ctx, r, args, q)
	if err != nil {
		return nil, err
	}
	return found.Entries(), a.reportUnfound(found)
}

// findPodTargets is findTargets for a question about the objects' pods. Pods
// name their namespace and node, so those need not have been captured.
func (a *app) findPodTargets(ctx context.Context, r snapshot.Reader, args []string, q listing.Query) ([]snapshot.Entry, error) {
	found, err := listing.Find(ctx, r, args, q)
	if err != nil {
		return nil, err
	}
	targets, misses := found.Entries(), found.Misses
	found.Misses = nil
	for _, miss := range misses {
		var own []snapshot.Pod
		standIn := snapshot.Entry{Ref: snapshot.Ref{APIVersion: "v1", Kind: miss.Type.Kind, Name: miss.Name}}
		if kind := miss.Type.GroupKind(); kind == snapshot.NamespaceKind || kind == snapshot.NodeKind {
			if own, err = pods.Of(ctx, r, standIn); err != nil {
				return nil, err
			}
		}
		if len(own) == 0 {
			found.Misses = append(found.Misses, miss)
			continue
		}
		a.note("note: %s is not in the snapshot, but pods name it", standIn.Ref)
		targets = append(targets, standIn)
	}
	return targets, a.reportUnfound(found)
}

// findTarget is findTargets for "TYPE/NAME" or "TYPE NAME".
func (a *app) findTarget(ctx context.Context, r snapshot.Reader, args, namespaces []string) (snapshot.Entry, error) {
	if err := checkTyped(args); err != nil {
		return snapshot.Entry{}, err
	}
	targets, err := a.findTargets(ctx, r, args, listing.Query{Namespaces: namespaces})
	if err != nil {
		return snapshot.Entry{}, err
	}
	if len(targets) != 1 {
		return snapshot.Entry{}, usage("%q names %d objects, and must name one", strings.Join(args, " "), len(targets))
	}
	return targets[0], nil
}

// checkTyped refuses a type or a name by itself, where both are wanted.
func checkTyped(args []string) error {
	if len(args) == 1 && !strings.Contains(args[0], "/") {
		return usage("name one object with its type, as in deploy/web; 'cmt find SOURCE NAME' looks for a name")
	}
	return nil
}

// checkCoverage qualifies an answer that rests on a list which may be
// incomplete. An empty answer is then no answer, unless objects of the kind
// are there to have been looked at.
func (a *app) checkCoverage(ctx context.Context, r snapshot.Reader, what string, q snapshot.Query, empty bool) error {
	coverage := r.Manifest().Coverage.Of(q.Kind, q.Namespaces...)
	if coverage.State == snapshot.Complete {
		return nil
	}
	if empty && (coverage.Missed() || coverage.State == snapshot.NotTaken) {
		held, err := r.List(ctx, q)
		if err != nil {
			return err
		}
		if len(held) == 0 {
			return incomplete("%s were not captured: %s", what, coverage.Why())
		}
	}
	a.note("note: %s may be incomplete: %s", what, coverage.Why())
	return nil
}
