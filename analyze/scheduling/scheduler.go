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
	entries, err := r.List(ctx, snapshot.Query{Kind: snapshot.NodeKind})
	if err != nil {
		return nil, err
	}
	slices.SortFunc(entries, func(a, b snapshot.Entry) int { return natural.Compare(a.Name, b.Name) })
	c := &Scheduler{
		r: r, nodes: make([]*node, len(entries)), byName: map[string]*node{},
		supplies: map[corev1.ResourceName]*supply{}, taints: map[corev1.Taint]bool{},
		listings: map[listKey]snapshot.Listing{}, explained: map[string]Explanation{}, domains: map[string]*domains{},
	}
	i := 0
	for o, err := range r.Load(ctx, entries, snapshot.Lean) {
		if err != nil {
			return nil, err
		}
		n := &node{Node: &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: o.Name, Labels: entries[i].Labels}}, index: i}
		c.nodes[i], c.byName[n.Name] = n, n
		n.unlabelled = entries[i].LabelsUnknown
		c.abridged = c.abridged || o.Omits("spec.taints")
		status := o.Get("status")
		c.readSize(n, status)
		c.readTaints(n, o.Get("spec"), status)
		i++
	}
	return c, nil
}

func (c *Scheduler) readSize(n *node, status gjson.Result) {
	size, _ := snapshot.Quantities(status.Get("allocatable"), "")
	if len(size) == 0 {
		size, _ = snapshot.Quantities(status.Get("capacity"), "")
	}
	n.sized = len(size) > 0
	// Only an abridged node lacks a limit on pods.
	c.supply(corev1.ResourcePods).allocatable[n.index] = maxAmount
	for name, amount := range amountsOf(size) {
		c.supply(name).allocatable[n.index] = amount
	}
}

// readTaints also adds those that the node controller would, since a snapshot
// may have been taken before it did.
func (c *Scheduler) readTaints(n *node, spec, status gjson.Result) {
	for _, t := range spec.Get("taints").Array() {
		effect := corev1.TaintEffect(t.Get("effect").Str)
		c.taint(n, corev1.Taint{Key: t.Get("key").Str, Value: t.Get("value").String(), Effect: effect})
	}
	switch snapshot.ReadinessOf(snapshot.ReadConditions(status.Get("conditions"))) {
	case snapshot.NodeNotReady:
		c.taint(n, corev1.Taint{Key: corev1.TaintNodeNotReady, Effect: corev1.TaintEffectNoSchedule})
	case snapshot.NodeUnreachable:
		c.taint(n, corev1.Taint{Key: corev1.TaintNodeUnreachable, Effect: corev1.TaintEffectNoSchedule})
	case snapshot.NodeReady, snapshot.NodeUnreported:
	}
	if spec.Get("unschedulable").Bool() {
		c.taint(n, cordonTaint)
	}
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
		c.namespaces[e.Name] = labels.Merge(e.Labels, labels.Set{corev1.LabelMetadataName: e.Name})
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
		names[i] = n.Name
	}
	return names
}
