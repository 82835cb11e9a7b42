package graph

import (
	"context"
	"strconv"

	"cmt/analyze/pods"
	"cmt/snapshot"
)

func (b *builder) addOwners(ctx context.Context) error {
	// orphans holds one pod of each owner that was not captured.
	var orphans []Edge
	seen := map[*Node]bool{}
	for _, l := range b.lists {
		var refs []reference
		for i, n := range l.nodes {
			if i == 0 || !sharesOwners(n, l.nodes[i-1]) {
				refs = b.ownersOf(*n.Entry)
			}
			for _, ref := range refs {
				b.recordsOwners = true
				owner := b.refer(n, ref)
				if owner != nil && owner.Presence == NotCaptured && n.Pod != nil && !seen[owner] {
					seen[owner], orphans = true, append(orphans, Edge{From: owner, To: n})
				}
			}
		}
	}
	return b.bridge(ctx, orphans)
}

// sharesOwners is a quick test, which a reader's replicas mostly pass.
func sharesOwners(a, b *Node) bool {
	return len(a.Owners) > 0 && len(a.Owners) == len(b.Owners) && &a.Owners[0] == &b.Owners[0] &&
		a.Namespace == b.Namespace
}

func (b *builder) ownersOf(e snapshot.Entry) []reference {
	var refs []reference
	for i, owner := range e.Owners {
		ref := reference{
			Link: Link{Type: Owns, Field: "metadata.ownerReferences[0]", Reversed: true},
			kind: snapshot.Ref{APIVersion: owner.APIVersion, Kind: owner.Kind}.GroupKind(),
			name: owner.Name, uid: owner.UID, apiVersion: owner.APIVersion,
		}
		if i > 0 {
			ref.Field = "metadata.ownerReferences[" + strconv.Itoa(i) + "]"
		}
		if b.kinds.namespaced(ref.kind) {
			ref.namespace = e.Namespace
		}
		// A Node owns its mirror pods, its Lease and its CSINode only to be rid of them.
		ref.Loose = ref.kind == snapshot.NodeKind
		if ref.name != "" && ref.kind.Kind != "" {
			refs = append(refs, ref)
		}
	}
	return refs
}

// bridge joins Deployments and CronJobs to the ReplicaSets and Jobs that the
// snapshot knows only as the owners of pods.
func (b *builder) bridge(ctx context.Context, orphans []Edge) error {
	if len(orphans) == 0 {
		return nil
	}
	workloads, err := pods.NewWorkloads(ctx, b.reader, b.namespaces)
	if err != nil {
		return err
	}
	for _, e := range orphans {
		if top := b.Find(workloads.Of(*e.To.Entry)); top != nil && top.Presence == Present && top != e.To {
			b.join(top, e.From, Link{Type: Owns})
		}
	}
	return nil
}
