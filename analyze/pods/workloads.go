package pods

import (
	"cmp"
	"context"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/snapshot"
	"cmt/snapshot/workload"
)

// Workloads knows which workload each pod belongs to.
type Workloads struct {
	// managers holds the controller, or nil, of each controller that may have one.
	managers      map[ownerKey]*metav1.OwnerReference
	recordsOwners bool
}

type ownerKey struct {
	kind            schema.GroupKind
	namespace, name string
}

// NewWorkloads prepares for pods of the given namespaces, or of all.
func NewWorkloads(ctx context.Context, r snapshot.Reader, namespaces []string) (*Workloads, error) {
	w := &Workloads{
		managers: map[ownerKey]*metav1.OwnerReference{}, recordsOwners: r.Manifest().Origin == snapshot.CaptureOrigin,
	}
	for _, kind := range []schema.GroupKind{snapshot.ReplicaSetKind, snapshot.JobKind, snapshot.ReplicationControllerKind} {
		entries, err := r.List(ctx, snapshot.Query{Kind: kind, Namespaces: namespaces})
		if err != nil {
			return nil, err
		}
		for _, e := range entries {
			w.managers[ownerKey{kind, e.Namespace, e.Name}] = controllerOf(e)
			w.recordsOwners = w.recordsOwners || len(e.Owners) > 0
		}
	}
	return w, nil
}

// Of returns the workload that a user would name for a pod: the Deployment
// behind its ReplicaSet, the CronJob behind its Job, any other controller as
// it is, or else the pod itself.
func (w *Workloads) Of(pod snapshot.Entry) snapshot.Ref {
	controller := controllerOf(pod)
	if controller == nil || ownerKind(controller) == snapshot.NodeKind {
		return pod.Ref
	}
	top := cmp.Or(w.managerOf(pod.Namespace, controller), controller)
	return snapshot.Ref{APIVersion: top.APIVersion, Kind: top.Kind, Namespace: pod.Namespace, Name: top.Name}
}

// managerOf returns the controller of a pod's controller. If the source lacks
// that object, its name tells.
func (w *Workloads) managerOf(namespace string, controller *metav1.OwnerReference) *metav1.OwnerReference {
	if controller == nil {
		return nil
	}
	kind := ownerKind(controller)
	if manager, known := w.managers[ownerKey{kind, namespace, controller.Name}]; known {
		return manager
	}
	if manager, found := workload.ManagerByName(kind, controller.Name); found {
		return &metav1.OwnerReference{APIVersion: manager.APIVersion, Kind: manager.Kind, Name: manager.Name}
	}
	return nil
}

// controllerOf returns the owner that is the controller, or else the first.
func controllerOf(e snapshot.Entry) *metav1.OwnerReference {
	if len(e.Owners) == 0 {
		return nil
	}
	isController := func(o metav1.OwnerReference) bool { return o.Controller != nil && *o.Controller }
	return &e.Owners[max(0, slices.IndexFunc(e.Owners, isController))]
}

func ownerKind(owner *metav1.OwnerReference) schema.GroupKind {
	return snapshot.Ref{APIVersion: owner.APIVersion, Kind: owner.Kind}.GroupKind()
}
