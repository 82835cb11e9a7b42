package scheduling

import (
	"context"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/analyze/internal/natural"
	"cmt/snapshot"
)

// A Scheduler is a snapshot's nodes and what is on them. It reads pods, volumes
// and namespaces when a question first needs them, and is not safe for
// concurrent use.
type Scheduler struct {
	// groupOf is room that each explanation uses again.
	groupOf  []*group
	r        snapshot.Reader
	nodes    []*node
	byName   map[string]*node
	supplies map[corev1.ResourceName]*supply
	// taints holds each taint that bars pods from some node, once.
	taints map[corev1.Taint]bool
	// abridged says that some node is known only from a table.
	abridged bool

	boundPods  *boundPods
	storage    *storage
	dynamic    *dynamicDevices
	namespaces map[string]labels.Set

	listings  map[listKey]snapshot.Listing
	explained map[string]Explanation
	domains   map[string]*domains
	// next is the node at which Place resumes its search.
	next   int
	placed []*placement
}

type node struct {
	// Node holds only the name and the labels.
	*corev1.Node
	// name is at hand for the lists that name every node.
	name   string
	index  int
	taints []corev1.Taint
	// sized says that the node states what it has to give.
	sized bool
	// unlabelled says that the node is known from text which doesn't show its labels.
	unlabelled bool
	boundPods  []*boundPod
}

// Load reads the nodes of a snapshot.
func Load(ctx context.Context, r snapshot.Reader) (*Scheduler, error) {
	listed, err := r.List(ctx, snapshot.Query{Kind: snapshot.NodeKind})
	if err != nil {
		return nil, err
	}
	entries := snapshot.Pointers(listed)
	slices.SortFunc(entries, func(a, b *snapshot.Entry) int { return natural.Compare(a.Name, b.Name) })
	bodies := make([]nodeBody, len(entries))
	err = snapshot.ScanEach(ctx, r, entries, func(i int, o snapshot.Borrowed) { bodies[i] = readNode(entries[i], o) })
	if err != nil {
		return nil, err
	}
	c := &Scheduler{
		r: r, nodes: make([]*node, len(entries)), byName: map[string]*node{},
		supplies: map[corev1.ResourceName]*supply{}, taints: map[corev1.Taint]bool{},
		listings: map[listKey]snapshot.Listing{}, explained: map[string]Explanation{}, domains: map[string]*domains{},
	}
	// Every pod is held against all nodes, which is far quicker if they lie together.
	nodes := make([]node, len(entries))
	for i, e := range entries {
		n, body := &nodes[i], bodies[i]
		n.Node = &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: e.Name, Labels: e.Labels.Set()}}
		n.name, n.index, n.sized, n.unlabelled = e.Name, i, len(body.size) > 0, e.LabelsUnknown
		c.nodes[i], c.byName[n.Name] = n, n
		c.abridged = c.abridged || body.abridged
		// Only an abridged node lacks a limit on pods.
		c.supply(corev1.ResourcePods).allocatable[i] = maxAmount
		for name, amount := range body.size {
			c.supply(name).allocatable[i] = amount
		}
		for _, t := range body.taints {
			c.taint(n, t)
		}
	}
	return c, nil
}

// A nodeBody is what the index lacks of a node.
type nodeBody struct {
	size     amounts
	taints   []corev1.Taint
	abridged bool
}

func readNode(e *snapshot.Entry, o snapshot.Borrowed) nodeBody {
	status := o.Pick("status", "allocatable", "capacity", "conditions")
	size, _ := snapshot.Quantities(status[0], "")
	if len(size) == 0 {
		size, _ = snapshot.Quantities(status[1], "")
	}
	return nodeBody{
		size:     amountsOf(size),
		taints:   taintsOf(o.Get("spec"), snapshot.ReadinessIn(status[2])),
		abridged: e.Partial && o.Object().Omits("spec.taints"),
	}
}

// taintsOf also gives those that the node controller would add, since a snapshot
// may have been taken before it did.
func taintsOf(spec gjson.Result, state snapshot.Readiness) (taints []corev1.Taint) {
	for _, t := range spec.Get("taints").Array() {
		effect := corev1.TaintEffect(t.Get("effect").Str)
		taints = append(taints, corev1.Taint{Key: t.Get("key").Str, Value: t.Get("value").String(), Effect: effect})
	}
	switch state {
	case snapshot.NodeNotReady:
		taints = append(taints, corev1.Taint{Key: corev1.TaintNodeNotReady, Effect: corev1.TaintEffectNoSchedule})
	case snapshot.NodeUnreachable:
		taints = append(taints, corev1.Taint{Key: corev1.TaintNodeUnreachable, Effect: corev1.TaintEffectNoSchedule})
	case snapshot.NodeReady, snapshot.NodeUnreported:
	}
	if spec.Get("unschedulable").Bool() {
		taints = append(taints, cordonTaint)
	}
	return taints
}

func (c *Scheduler) taint(n *node, t corev1.Taint) {
	bars := t.Effect == corev1.TaintEffectNoSchedule || t.Effect == corev1.TaintEffectNoExecute
	if bars && !slices.Contains(n.taints, t) {
		n.taints, c.taints[t] = append(n.taints, t), true
	}
}

func (c *Scheduler) readNamespaces(ctx context.Context) error {
	if c.namespaces != nil {
		return nil
	}
	entries, err := c.r.List(ctx, snapshot.Query{Kind: snapshot.NamespaceKind})
	if err != nil {
		return err
	}
	c.namespaces = make(map[string]labels.Set, len(entries))
	for _, e := range entries {
		c.namespaces[e.Name] = labels.Merge(e.Labels.Set(), labels.Set{corev1.LabelMetadataName: e.Name})
	}
	return nil
}

func (c *Scheduler) namespaceLabels(name string) labels.Set {
	if set, captured := c.namespaces[name]; captured {
		return set
	}
	return labels.Set{corev1.LabelMetadataName: name}
}

type listKey struct {
	kind      schema.GroupKind
	namespace string
}

// listing says how well a kind is covered in a namespace, or with "", in all.
func (c *Scheduler) listing(kind schema.GroupKind, namespace string) snapshot.Listing {
	key := listKey{kind, namespace}
	if _, known := c.listings[key]; !known {
		c.listings[key] = c.r.Manifest().Coverage.Of(kind, strings.Fields(namespace)...)
	}
	return c.listings[key]
}

func nodeNames(nodes []*node) []string {
	names := make([]string, len(nodes))
	for i, n := range nodes {
		names[i] = n.name
	}
	return names
}
