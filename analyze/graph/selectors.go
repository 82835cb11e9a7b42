package graph

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/labels"

	"cmt/analyze/pods"
	"cmt/snapshot"
)

// selection is what a builder needs to follow label selectors.
type selection struct {
	pods  []snapshot.Pod
	index *pods.Index
	// recordsOwners says that the source has owner references, so that a pod
	// without one has no owner.
	recordsOwners bool
	// idle lists the Services that match no pod.
	idle  []idleService
	peers peers
}

type idleService struct {
	node     *Node
	selector labels.Selector
}

// longRunning lists the workloads that a Service may stand in front of.
var longRunning = []kind{
	snapshot.DaemonSetKind, snapshot.DeploymentKind, snapshot.ReplicaSetKind,
	snapshot.ReplicationControllerKind, snapshot.StatefulSetKind,
}

// selects reports whether the pods of kind k are found by its selector.
func (b *builder) selects(k kind) bool {
	if k == snapshot.ServiceKind || k == budgetKind || k == networkPolicyKind {
		return true
	}
	return (k == snapshot.JobKind || slices.Contains(longRunning, k)) &&
		!b.recordsOwners && b.reader.Manifest().Origin != snapshot.CaptureOrigin
}

func (b *builder) addSelected(n *Node, o snapshot.Object) {
	link := Link{Type: Selects, Field: "spec.selector"}
	if n.GroupKind() == networkPolicyKind {
		link = Link{Type: AppliesTo, Field: "spec.podSelector", Loose: true}
		defer b.addPeers(n, o)
	}
	written := pods.SelectorOf(o)
	selector, err := pods.Matcher(written)
	if written == nil || err != nil {
		return // A selector that is not valid selects nothing.
	}
	matching := b.matching(n.Namespace, selector)
	for _, pod := range matching {
		b.join(n, pod, link)
	}
	if len(matching) == 0 && n.GroupKind() == snapshot.ServiceKind {
		b.idle = append(b.idle, idleService{n, selector})
	}
}

func (b *builder) matching(namespace string, selector labels.Selector) []*Node {
	if b.index == nil {
		b.index = pods.NewIndex(b.pods)
	}
	found := b.index.Matching(namespace, selector)
	nodes := make([]*Node, len(found))
	for i := range found {
		nodes[i] = b.byName[snapshot.PodKind][name{namespace, found[i].Name}]
	}
	return nodes
}

// addIntendedWorkloads joins each Service that has no pods to the workloads
// that should have made them, since that is where the cause will be.
func (b *builder) addIntendedWorkloads(ctx context.Context) error {
	namespaces := map[string]bool{}
	for _, service := range b.idle {
		namespaces[service.node.Namespace] = true
	}
	wanted := func(n *Node) bool {
		return namespaces[n.Namespace] && (len(n.Owners) == 0 || n.GroupKind() != snapshot.ReplicaSetKind)
	}
	var templates []snapshot.Pod
	for _, l := range b.lists {
		if !slices.Contains(longRunning, l.kind) {
			continue
		}
		err := b.eachBody(ctx, l.nodes, wanted, func(n *Node, o snapshot.Object) {
			templates = append(templates, snapshot.Pod{Entry: snapshot.Entry{Ref: n.Ref, Labels: pods.TemplateLabels(o)}})
		})
		if err != nil {
			return err
		}
	}
	index := pods.NewIndex(templates)
	for _, service := range b.idle {
		for _, template := range index.Matching(service.node.Namespace, service.selector) {
			b.join(service.node, b.Find(template.Ref), Link{Type: Selects, Field: "spec.selector"})
		}
	}
	return nil
}
