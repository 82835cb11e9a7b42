package pods

import (
	"cmp"
	"context"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/snapshot"
)

// Workloads knows which workload each pod belongs to.
type Workloads struct {
	// between holds the controllers that may have a controller of their own.
	between       map[ownerKey]snapshot.Entry
	recordsOwners bool
}

type ownerKey struct {
	kind            schema.GroupKind
	namespace, name string
}

// NewWorkloads prepares for pods of the given namespaces, or of all.
func NewWorkloads(ctx context.Context, r snapshot.Reader, namespaces []string) (*Workloads, error) {
	w := &Workloads{between: map[ownerKey]snapshot.Entry{}, recordsOwners: r.Manifest().Origin == snapshot.CaptureOrigin}
	for _, kind := range []schema.GroupKind{snapshot.ReplicaSetKind, snapshot.JobKind, snapshot.ReplicationControllerKind} {
		entries, err := r.List(ctx, snapshot.Query{Kind: kind, Namespaces: namespaces})
		if err != nil {
			return nil, err
		}
		for _, e := range entries {
			w.between[ownerKey{kind, e.Namespace, e.Name}] = e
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

// minCronSuffix is the length of the minutes since 1970 that a CronJob puts
// after its name to name a Job. A Deployment puts a hash there.
const minCronSuffix = 8

// managerOf returns the controller of a pod's controller. If the source lacks
// that object, its name tells.
func (w *Workloads) managerOf(namespace string, controller *metav1.OwnerReference) *metav1.OwnerReference {
	if controller == nil {
		return nil
	}
	kind := ownerKind(controller)
	if between, known := w.between[ownerKey{kind, namespace, controller.Name}]; known {
		return controllerOf(between)
	}
	dash := strings.LastIndex(controller.Name, "-")
	if dash <= 0 {
		return nil
	}
	switch name, suffix := controller.Name[:dash], controller.Name[dash+1:]; {
	case kind == snapshot.ReplicaSetKind:
		return &metav1.OwnerReference{APIVersion: "apps/v1", Kind: snapshot.DeploymentKind.Kind, Name: name}
	case kind == snapshot.JobKind && len(suffix) >= minCronSuffix && strings.Trim(suffix, "0123456789") == "":
		return &metav1.OwnerReference{APIVersion: "batch/v1", Kind: snapshot.CronJobKind.Kind, Name: name}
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
