// Package facts holds what the rules of several topics need to know.
package facts

import (
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/analyze/graph"
	"cmt/analyze/triage"
	"cmt/snapshot"
	"cmt/snapshot/catalog"
)

// Seconds converts a field that counts them.
func Seconds[N int32 | int64](n N) time.Duration { return time.Duration(n) * time.Second }

// NamespaceLabels returns a namespace's labels, or for an absent one, the label that all have.
func NamespaceLabels(p *triage.Pass, name string) labels.Set {
	if n, presence := p.Find(snapshot.NamespaceKind, "", name); presence == graph.Present {
		return n.Labels.Set()
	}
	return labels.Set{corev1.LabelMetadataName: name}
}

// Names returns the name of each node.
func Names(nodes []*graph.Node) []string {
	list := make([]string, len(nodes))
	for i, n := range nodes {
		list[i] = n.Name
	}
	return list
}

// Texts returns each item of an array as a string.
func Texts(array gjson.Result) []string {
	var list []string
	for _, item := range array.Array() {
		list = append(list, item.String())
	}
	return list
}

// Decode is [snapshot.Decode] for a part of an object.
func Decode[T any](value gjson.Result) *T {
	return snapshot.Decode[T](snapshot.Object{JSON: []byte(value.Raw)})
}

// TimeOf reads a timestamp, or returns zero.
func TimeOf(value gjson.Result) time.Time {
	t, _ := time.Parse(time.RFC3339, value.Str)
	return t
}

// ContainsAny reports whether text holds one of the parts.
func ContainsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// WebhookKinds are the configurations of admission webhooks.
var WebhookKinds = Kinds(snapshot.MutatingWebhookKind, snapshot.ValidatingWebhookKind)

// Kinds is short for a list of them.
func Kinds(list ...schema.GroupKind) []schema.GroupKind { return list }

// ControllerManager is the name of that component's leader lease.
const ControllerManager = "kube-controller-manager"

// IsBuiltin reports whether a kind is one of Kubernetes' own.
func IsBuiltin(kind schema.GroupKind) bool {
	_, found := catalog.Builtin().ByKind(kind)
	return found
}

// IsClusterScoped reports whether a kind is built in, and has no namespace.
func IsClusterScoped(kind schema.GroupKind) bool {
	t, found := catalog.Builtin().ByKind(kind)
	return found && !t.Namespaced
}

// Filter returns the nodes that pass test, in a new slice.
func Filter(nodes []*graph.Node, test func(*graph.Node) bool) []*graph.Node {
	var kept []*graph.Node
	for _, n := range nodes {
		if test(n) {
			kept = append(kept, n)
		}
	}
	return kept
}

// OfKind returns the nodes of one kind.
func OfKind(nodes []*graph.Node, kind schema.GroupKind) []*graph.Node {
	return Filter(nodes, func(n *graph.Node) bool { return n.GroupKind() == kind })
}

// ListAll returns what a namespace is known to hold of several kinds.
func ListAll(p *triage.Pass, namespace string, kinds ...schema.GroupKind) []*graph.Node {
	var all []*graph.Node
	for _, kind := range kinds {
		all = append(all, p.ListIn(kind, namespace).Items...)
	}
	return all
}
