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
	pods     []snapshot.Pod
	podNodes []*Node
	index    func() *pods.Index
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

// LongRunning lists the workloads that should have pods at all times, and that a Service may stand in front of.
var LongRunning = []kind{
	snapshot.DeploymentKind, snapshot.StatefulSetKind, snapshot.DaemonSetKind,
	snapshot.ReplicaSetKind, snapshot.ReplicationControllerKind,
}

// selects reports whether the pods of kind k are found by its selector.
func (b *builder) selects(k kind) bool {
	if k == snapshot.ServiceKind || k == snapshot.PDBKind || k == snapshot.NetworkPolicyKind {
		return true
	}
	return (k == snapshot.JobKind || slices.Contains(LongRunning, k)) &&
		!b.recordsOwners && b.reader.Manifest().Origin != snapshot.CaptureOrigin
}

func (f *finder) addSelected(n *Node, o snapshot.Object) {
	b := f.builder
	link := Link{Type: Selects, Field: "spec.selector"}
	if n.GroupKind() == snapshot.NetworkPolicyKind {
		link = Link{Type: AppliesTo, Field: "spec.podSelector", Loose: true}
		defer f.later(func(policy *Node) { b.addPeers(policy, o) })
	}
	written := pods.SelectorOf(o)
	selector, err := pods.Matcher(written)
	if written == nil || err != nil {
		return // A selector that is not valid selects nothing.
	}
	matching, interned := f.matching(n.Namespace, selector), f.intern(link)
	for _, pod := range matching {
		f.found = append(f.found, lead{to: pod, link: interned})
	}
	if len(matching) == 0 && n.GroupKind() == snapshot.ServiceKind {
		f.later(func(service *Node) { b.idle = append(b.idle, idleService{service, selector}) })
	}
}

func (b *builder) matching(namespace string, selector labels.Selector) []*Node {
	found := b.index().Positions(namespace, selector)
	nodes := make([]*Node, len(found))
	for i, at := range found {
		nodes[i] = b.podNodes[at]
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
	var workloads []snapshot.Entry
	for _, l := range b.lists {
		if !slices.Contains(LongRunning, l.kind) {
			continue
		}
		for _, n := range l.nodes {
			if namespaces[n.Namespace] && (len(n.Owners) == 0 || l.kind != snapshot.ReplicaSetKind) {
				workloads = append(workloads, *n.Entry)
			}
		}
	}
	var templates []snapshot.Pod
	for o, err := range b.reader.Load(ctx, workloads, snapshot.Lean) {
		if err != nil {
			return err
		}
		template := snapshot.Entry{Ref: o.Ref, Labels: snapshot.LabelsOf(pods.TemplateLabels(o))}
		templates = append(templates, snapshot.Pod{Entry: template})
	}
	index := pods.NewIndex(templates)
	for _, service := range b.idle {
		for _, template := range index.Matching(service.node.Namespace, service.selector) {
			b.join(service.node, b.Find(template.Ref), Link{Type: Selects, Field: "spec.selector"})
		}
	}
	return nil
}
