// Package pods answers "which pods are this object's?", and the reverse.
package pods

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/snapshot"
	"cmt/snapshot/catalog"
)

// Of returns the pods of all targets, in any phase, each once and in the API
// server's order.
func Of(ctx context.Context, r snapshot.Reader, targets ...snapshot.Entry) ([]snapshot.Pod, error) {
	var all []snapshot.Pod
	byKind := map[schema.GroupKind][]snapshot.Entry{}
	for _, t := range targets {
		if t.ID != noID || !IsWorkload(t.GroupKind()) {
			byKind[t.GroupKind()] = append(byKind[t.GroupKind()], t)
			continue
		}
		found, err := naming(ctx, r, t)
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	for kind, targets := range byKind {
		find := finderFor(kind)
		if find == nil {
			return nil, fmt.Errorf("a %s has no pods; try a workload, Service, Namespace, Node, "+
				"PodDisruptionBudget, NetworkPolicy or custom resource", kind.Kind)
		}
		found, err := find(ctx, r, targets)
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	return inOrder(all), nil
}

const noID = -1

// StandIn lets [Of] take a namespace, node or workload that the snapshot lacks, since
// pods name those. A workload with no namespace may be in any.
func StandIn(ref snapshot.Ref) snapshot.Entry { return snapshot.Entry{Ref: ref, ID: noID} }

// naming returns the pods whose controller, or its controller, has a workload's kind and name.
func naming(ctx context.Context, r snapshot.Reader, workload snapshot.Entry) ([]snapshot.Pod, error) {
	namespaces := Namespaces([]snapshot.Entry{workload})
	workloads, err := NewWorkloads(ctx, r, namespaces)
	if err != nil {
		return nil, err
	}
	is := func(owner *metav1.OwnerReference) bool {
		return owner != nil && ownerKind(owner) == workload.GroupKind() && owner.Name == workload.Name
	}
	all, err := r.Pods(ctx, snapshot.Query{Namespaces: namespaces}, nil)
	return slices.DeleteFunc(all, func(p snapshot.Pod) bool {
		controller := controllerOf(p.Entry)
		return !is(controller) && !is(workloads.managerOf(p.Namespace, controller))
	}), err
}

// inOrder sorts pods as the API server does, and drops repetitions.
func inOrder(pods []snapshot.Pod) []snapshot.Pod {
	slices.SortFunc(pods, func(a, b snapshot.Pod) int { return snapshot.CompareRefs(a.Ref, b.Ref) })
	return slices.CompactFunc(pods, func(a, b snapshot.Pod) bool { return a.ID == b.ID })
}

// CanHave reports whether [Of] takes objects of this kind.
func CanHave(kind schema.GroupKind) bool { return finderFor(kind) != nil }

// A finder returns the pods of targets that are all of one kind.
type finder func(context.Context, snapshot.Reader, []snapshot.Entry) ([]snapshot.Pod, error)

func finderFor(kind schema.GroupKind) finder {
	switch kind {
	case snapshot.PodKind:
		return themselves
	case snapshot.NamespaceKind:
		return inNamespaces
	case snapshot.NodeKind:
		return onNodes
	case snapshot.ServiceKind:
		return behindServices
	case snapshot.PDBKind, snapshot.NetworkPolicyKind:
		return bySelectors
	}
	if IsWorkload(kind) {
		return ofWorkloads
	}
	if _, builtin := catalog.Builtin().ByKind(kind); builtin {
		return nil
	}
	return ownedAtAnyDepth
}

func themselves(ctx context.Context, r snapshot.Reader, targets []snapshot.Entry) ([]snapshot.Pod, error) {
	q := snapshot.Query{Namespaces: Namespaces(targets)}
	if len(targets) == 1 {
		q.Name = targets[0].Name
	}
	wanted := map[int64]bool{}
	for _, t := range targets {
		wanted[t.ID] = true
	}
	found, err := r.Pods(ctx, q, nil)
	return slices.DeleteFunc(found, func(p snapshot.Pod) bool { return !wanted[p.ID] }), err
}

func inNamespaces(ctx context.Context, r snapshot.Reader, targets []snapshot.Entry) ([]snapshot.Pod, error) {
	return r.Pods(ctx, snapshot.Query{Namespaces: Namespaces(targets)}, nil)
}

func onNodes(ctx context.Context, r snapshot.Reader, targets []snapshot.Entry) ([]snapshot.Pod, error) {
	if len(targets) == 1 {
		return r.Pods(ctx, snapshot.Query{}, fields.OneTermEqualSelector("spec.nodeName", targets[0].Name))
	}
	wanted := map[string]bool{}
	for _, t := range targets {
		wanted[t.Name] = true
	}
	found, err := r.Pods(ctx, snapshot.Query{}, nil)
	return slices.DeleteFunc(found, func(p snapshot.Pod) bool { return !wanted[p.Node] }), err
}

// Namespaces returns where the targets' pods can be, or none, meaning anywhere.
func Namespaces(targets []snapshot.Entry) []string {
	var namespaces []string
	for _, t := range targets {
		switch {
		case t.GroupKind() == snapshot.NamespaceKind:
			namespaces = append(namespaces, t.Name)
		case t.Namespace == "":
			return nil
		default:
			namespaces = append(namespaces, t.Namespace)
		}
	}
	slices.Sort(namespaces)
	return slices.Compact(namespaces)
}

// Home returns the namespace that an object is in, or for a manifest that names none, would be.
func Home(namespace string) string { return cmp.Or(namespace, corev1.NamespaceDefault) }

// In returns the namespaces to query for the objects whose [Home] is namespace.
func In(namespace string) []string {
	if Home(namespace) == corev1.NamespaceDefault {
		return []string{"", corev1.NamespaceDefault}
	}
	return []string{namespace}
}

// ServesDNS reports whether a pod's labels are those of the cluster's DNS.
func ServesDNS(set labels.Labels) bool {
	return set.Get("k8s-app") == "kube-dns" || set.Get("k8s-app") == "coredns" ||
		set.Has("dns.operator.openshift.io/daemonset-dns")
}

// Active reports whether a pod is pending or running, and not terminating.
// One with no phase counts as live.
func Active(p snapshot.Pod) bool {
	return !p.Terminating && (p.Phase == corev1.PodPending || p.Phase == corev1.PodRunning || p.Phase == "")
}
