package pods

import (
	"context"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"cmt/snapshot"
)

// managedThrough lists the built-in workloads, each with the kind through
// which it manages its pods, if it doesn't own them itself.
var managedThrough = map[schema.GroupKind][]schema.GroupKind{
	snapshot.CronJobKind:               {snapshot.JobKind},
	snapshot.DaemonSetKind:             nil,
	snapshot.DeploymentKind:            {snapshot.ReplicaSetKind},
	snapshot.JobKind:                   nil,
	snapshot.ReplicaSetKind:            nil,
	snapshot.ReplicationControllerKind: nil,
	snapshot.StatefulSetKind:           nil,
}

// Descendants returns all that owners own, at any depth, other than pods.
func Descendants(ctx context.Context, r snapshot.Reader, owners ...snapshot.Entry) ([]snapshot.Entry, error) {
	var kinds []schema.GroupKind
	for _, k := range r.Manifest().Kinds {
		if kind := k.GroupKind(); kind != snapshot.PodKind && kind != snapshot.EventKind {
			kinds = append(kinds, kind)
		}
	}
	return descendants(ctx, r, owners, kinds)
}

func descendants(ctx context.Context, r snapshot.Reader, owners []snapshot.Entry, kinds []schema.GroupKind) ([]snapshot.Entry, error) {
	var all []snapshot.Entry
	seen := map[int64]bool{} // Owners can form a cycle.
	for _, owner := range owners {
		seen[owner.ID] = true
	}
	for q := ownedByAny(owners); len(q.Owners) > 0; {
		generation := len(all)
		for _, q.Kind = range kinds {
			owned, err := r.List(ctx, q)
			if err != nil {
				return nil, err
			}
			for _, e := range owned {
				if !seen[e.ID] {
					seen[e.ID], all = true, append(all, e)
				}
			}
		}
		q = ownedByAny(all[generation:])
	}
	return all, nil
}

// ownedByAny selects what owners own. For a built-in workload that is in its own
// namespace; an operator on an old cluster may reach further.
func ownedByAny(owners []snapshot.Entry) snapshot.Query {
	q := snapshot.Query{Owners: uidsOf(owners)}
	if !slices.ContainsFunc(owners, func(e snapshot.Entry) bool { return !IsWorkload(e.GroupKind()) }) {
		q.Namespaces = Namespaces(owners)
	}
	return q
}

// IsWorkload reports whether a kind is one of the built-in ones that make pods.
func IsWorkload(kind schema.GroupKind) bool {
	_, known := managedThrough[kind]
	return known
}

func uidsOf(entries []snapshot.Entry) []types.UID {
	var uids []types.UID
	for _, e := range entries {
		if e.UID != "" {
			uids = append(uids, e.UID)
		}
	}
	return uids
}

func ownedBy(ctx context.Context, r snapshot.Reader, owners []snapshot.Entry) ([]snapshot.Pod, error) {
	q := ownedByAny(owners)
	if len(q.Owners) == 0 {
		return nil, nil
	}
	return r.Pods(ctx, q, nil)
}

func ownedAtAnyDepth(ctx context.Context, r snapshot.Reader, targets []snapshot.Entry) ([]snapshot.Pod, error) {
	between, err := Descendants(ctx, r, targets...)
	if err != nil {
		return nil, err
	}
	owners := slices.Concat(targets, between)
	found, err := ownedBy(ctx, r, owners)
	if err != nil {
		return nil, err
	}
	// An operator's Deployment may be in a source that lacks its ReplicaSets.
	managing := slices.DeleteFunc(between, func(e snapshot.Entry) bool { return managedThrough[e.GroupKind()] == nil })
	more, err := Of(ctx, r, managing...)
	return append(found, more...), err
}

// ofWorkloads goes by owner UID, since selectors can overlap. Only where the
// source can't prove who owns a pod does it go by selector and name.
func ofWorkloads(ctx context.Context, r snapshot.Reader, targets []snapshot.Entry) ([]snapshot.Pod, error) {
	through := managedThrough[targets[0].GroupKind()]
	between, err := descendants(ctx, r, targets, through)
	if err != nil {
		return nil, err
	}
	owned, err := ownedBy(ctx, r, slices.Concat(targets, between))
	if err != nil {
		return nil, err
	}
	if len(owned) > 0 && len(uidsOf(targets)) == len(targets) && listed(r, through, Namespaces(targets)) {
		return owned, nil
	}
	workloads, err := NewWorkloads(ctx, r, Namespaces(targets))
	if err != nil {
		return nil, err
	}
	inferred, err := choose(ctx, r, targets, workloads.unproven)
	return append(owned, inferred...), err
}

func listed(r snapshot.Reader, kinds []schema.GroupKind, namespaces []string) bool {
	return !slices.ContainsFunc(kinds, func(kind schema.GroupKind) bool {
		return r.Manifest().Coverage.Of(kind, namespaces...).State != snapshot.Complete
	})
}

// unproven picks the pods that belong to a workload as far as can be told
// without UIDs.
func (w *Workloads) unproven(workload snapshot.Object, neighbours *Index) ([]snapshot.Pod, error) {
	matcher, err := matcherOf(workload)
	if err != nil {
		return nil, err
	}
	hasSelector := SelectorOf(workload) != nil
	if !hasSelector {
		matcher = labels.Everything()
	}
	uid := types.UID(workload.Get("metadata.uid").Str)
	is := func(owner *metav1.OwnerReference) bool {
		return owner != nil && ownerKind(owner) == workload.GroupKind() && owner.Name == workload.Name &&
			(owner.UID == uid || owner.UID == "" || uid == "")
	}
	matching := neighbours.Matching(workload.Namespace, matcher)
	// If anything records its owner, a pod without one has none.
	ownerless := hasSelector && !w.recordsOwners && !slices.ContainsFunc(matching, func(p snapshot.Pod) bool { return len(p.Owners) > 0 })
	return slices.DeleteFunc(matching, func(p snapshot.Pod) bool {
		controller := controllerOf(p.Entry)
		return !ownerless && !is(controller) && !is(w.managerOf(p.Namespace, controller))
	}), nil
}

// Owned returns the pods that an object owns at any depth, as opposed to those
// that it selects or hosts.
func Owned(ctx context.Context, r snapshot.Reader, owner snapshot.Entry) ([]snapshot.Pod, error) {
	if IsWorkload(owner.GroupKind()) {
		return ofWorkloads(ctx, r, []snapshot.Entry{owner})
	}
	return ownedAtAnyDepth(ctx, r, []snapshot.Entry{owner})
}
