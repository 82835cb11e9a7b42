package snapshot

import (
	"cmp"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
)

// A Ref names an object. Its identity is the group, kind, namespace and name;
// the version is no part of it.
type Ref struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Namespace  string `json:"namespace,omitempty"`
	Name       string `json:"name"`
}

// GroupKind returns the [Canonical] kind of the object.
func (r Ref) GroupKind() schema.GroupKind {
	group, _, found := strings.Cut(r.APIVersion, "/")
	if !found {
		group = ""
	}
	return Canonical(schema.GroupKind{Group: group, Kind: r.Kind})
}

// String gives "Pod shop/web-1", or "Node worker-1" outside any namespace.
func (r Ref) String() string {
	if r.Namespace == "" {
		return r.Kind + " " + r.Name
	}
	return r.Kind + " " + r.Namespace + "/" + r.Name
}

// CompareRefs orders objects of one kind as the API server lists them: by the
// bytes of "namespace/name", which puts "shop-eu/a" before "shop/a".
func CompareRefs(a, b Ref) int {
	if a.Namespace == b.Namespace {
		return cmp.Compare(a.Name, b.Name)
	}
	shared := min(len(a.Namespace), len(b.Namespace))
	if order := cmp.Compare(a.Namespace[:shared], b.Namespace[:shared]); order != 0 {
		return order
	}
	return cmp.Compare(a.Namespace[shared:]+"/", b.Namespace[shared:]+"/")
}

// The kinds that cmt's own code asks for by name.
var (
	CRDKind                   = schema.GroupKind{Group: "apiextensions.k8s.io", Kind: "CustomResourceDefinition"}
	CronJobKind               = schema.GroupKind{Group: "batch", Kind: "CronJob"}
	DaemonSetKind             = schema.GroupKind{Group: "apps", Kind: "DaemonSet"}
	DeploymentKind            = schema.GroupKind{Group: "apps", Kind: "Deployment"}
	EventKind                 = schema.GroupKind{Kind: "Event"}
	JobKind                   = schema.GroupKind{Group: "batch", Kind: "Job"}
	NamespaceKind             = schema.GroupKind{Kind: "Namespace"}
	NodeKind                  = schema.GroupKind{Kind: "Node"}
	PodKind                   = schema.GroupKind{Kind: "Pod"}
	ReplicaSetKind            = schema.GroupKind{Group: "apps", Kind: "ReplicaSet"}
	ReplicationControllerKind = schema.GroupKind{Kind: "ReplicationController"}
	ServiceKind               = schema.GroupKind{Kind: "Service"}
	StatefulSetKind           = schema.GroupKind{Group: "apps", Kind: "StatefulSet"}
)

// movedKinds maps kinds that have been served by two groups to the group that
// cmt files them under.
var movedKinds = map[schema.GroupKind]string{
	{Group: "events.k8s.io", Kind: "Event"}:          "",
	{Group: "extensions", Kind: "DaemonSet"}:         "apps",
	{Group: "extensions", Kind: "Deployment"}:        "apps",
	{Group: "extensions", Kind: "ReplicaSet"}:        "apps",
	{Group: "extensions", Kind: "Ingress"}:           "networking.k8s.io",
	{Group: "extensions", Kind: "NetworkPolicy"}:     "networking.k8s.io",
	{Group: "extensions", Kind: "PodSecurityPolicy"}: "policy",
}

// Canonical returns the kind under which objects of kind gk are filed, counted
// and covered. An extensions/v1beta1 Ingress keeps its apiVersion, but is the
// same object as its twin in networking.k8s.io and is found there.
func Canonical(gk schema.GroupKind) schema.GroupKind {
	if gk.Group != "extensions" && gk.Group != "events.k8s.io" {
		return gk // This is asked millions of times.
	}
	if group, moved := movedKinds[gk]; moved {
		gk.Group = group
	}
	return gk
}
