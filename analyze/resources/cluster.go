package resources

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/snapshot"
)

var (
	nodeMetricsKind = schema.GroupKind{Group: "metrics.k8s.io", Kind: "NodeMetrics"}
	podMetricsKind  = schema.GroupKind{Group: "metrics.k8s.io", Kind: "PodMetrics"}
)

// A cluster is the nodes and pods that Options chose.
type cluster struct {
	nodes map[string]*node
	// pods may have no more than a [snapshot.Tenant] does, if that is enough.
	pods     iter.Seq[snapshot.Pod]
	podUsage map[objectKey]corev1.ResourceList
	// allPods says that no pod of these nodes was left out.
	allPods  bool
	unparsed []Unparsed
}

type objectKey struct{ namespace, name string }

type node struct {
	name                         string
	labels                       labels.Set
	unavailable                  string
	capacity, allocatable, usage corev1.ResourceList
	// demands are those of all the node's pods, chosen or not.
	demands []*snapshot.Demand
}

func (n *node) free() corev1.ResourceList {
	free := make(corev1.ResourceList, len(n.allocatable))
	for name, allocatable := range n.allocatable {
		var held resource.Quantity
		if name == corev1.ResourcePods {
			held.Set(int64(len(n.demands)))
		} else if !allocatable.IsZero() {
			for _, demand := range n.demands {
				held.Add(demand.Requests[name])
			}
		}
		room := allocatable.DeepCopy()
		if room.Sub(held); n.unavailable != "" || room.Sign() < 0 {
			room = resource.Quantity{}
		}
		free[name] = room
	}
	return free
}

func readCluster(ctx context.Context, r snapshot.Reader, opts Options) (*cluster, error) {
	c := &cluster{nodes: map[string]*node{}, podUsage: map[objectKey]corev1.ResourceList{}, allPods: true}
	var reading errgroup.Group
	reading.Go(func() error { return c.readNodes(ctx, r, opts.NodeLabels) })
	pods, err := readPods(ctx, r, opts)
	if err = cmp.Or(reading.Wait(), err); err != nil {
		return nil, err
	}
	chosen := opts.chooser()
	var counts []bool
	for p := range pods {
		counts = append(counts, c.addPod(p, chosen, opts.NodeLabels != nil))
	}
	c.pods = func(yield func(snapshot.Pod) bool) {
		i := 0
		for p := range pods {
			if counts[i] && !yield(p) {
				return
			}
			i++
		}
	}
	return c, c.readUsage(ctx, r, opts.Namespaces)
}

// readPods does without the pods' names and labels where nothing depends on them.
func readPods(ctx context.Context, r snapshot.Reader, opts Options) (iter.Seq[snapshot.Pod], error) {
	nameless := opts.Only == nil && !opts.Explain && (opts.PodLabels == nil || opts.PodLabels.Empty()) &&
		slices.Contains([]Grouping{"", ByNode, ByNamespace}, opts.By) && r.Manifest().Count(podMetricsKind) == 0
	if nameless {
		tenants, err := r.Tenants(ctx)
		if !slices.ContainsFunc(tenants, func(t snapshot.Tenant) bool { return len(t.Unparsed) > 0 }) {
			return asPods(tenants), err
		}
	}
	pods, err := r.Pods(ctx, snapshot.Query{}, nil)
	return slices.Values(pods), err
}

func asPods(tenants []snapshot.Tenant) iter.Seq[snapshot.Pod] {
	return func(yield func(snapshot.Pod) bool) {
		var p snapshot.Pod
		for _, t := range tenants {
			if p.Node, p.Namespace, p.Demand = t.Node, t.Namespace, t.Demand; !yield(p) {
				return
			}
		}
	}
}

func (o Options) chooser() func(snapshot.Pod) bool {
	only := map[int64]bool{}
	for _, p := range o.Only {
		only[p.ID] = true
	}
	return func(p snapshot.Pod) bool {
		return (o.Only == nil || only[p.ID]) &&
			(len(o.Namespaces) == 0 || slices.Contains(o.Namespaces, p.Namespace)) &&
			(o.PodLabels == nil || o.PodLabels.Matches(p.Labels))
	}
}

// addPod charges p to its node, and reports whether it counts in the sums.
func (c *cluster) addPod(p snapshot.Pod, chosen func(snapshot.Pod) bool, needsNode bool) bool {
	n := c.nodes[p.Node]
	if p.Finished() || n == nil && needsNode {
		return false
	}
	if n != nil {
		n.demands = append(n.demands, p.Demand)
	}
	if !chosen(p) {
		c.allPods = false
		return false
	}
	c.noteUnparsed(p.Ref, p.Unparsed)
	return true
}

func (c *cluster) noteUnparsed(object snapshot.Ref, values []snapshot.Unparsed) {
	for _, value := range values {
		c.unparsed = append(c.unparsed, Unparsed{object, value})
	}
}

func (c *cluster) quantities(o snapshot.Object, field string) corev1.ResourceList {
	list, unparsed := snapshot.Quantities(o.Get(field), field)
	c.noteUnparsed(o.Ref, unparsed)
	return list
}

func (c *cluster) readNodes(ctx context.Context, r snapshot.Reader, selector labels.Selector) error {
	entries, err := r.List(ctx, snapshot.Query{Kind: snapshot.NodeKind, Labels: selector})
	if err != nil {
		return err
	}
	for o, err := range r.Load(ctx, entries, snapshot.Lean) {
		if err != nil {
			return err
		}
		n := &node{name: o.Name, labels: entries[len(c.nodes)].Labels, capacity: c.quantities(o, "status.capacity")}
		if n.allocatable = c.quantities(o, "status.allocatable"); len(n.allocatable) == 0 && len(o.Get("status.allocatable").Map()) == 0 {
			n.allocatable = n.capacity
		}
		if ready := o.Get(`status.conditions.#(type=="Ready").status`); ready.Exists() && ready.String() != "True" {
			n.unavailable = "not ready"
		} else if o.Get("spec.unschedulable").Bool() {
			n.unavailable = "cordoned"
		}
		c.nodes[o.Name] = n
	}
	return nil
}

func (c *cluster) readUsage(ctx context.Context, r snapshot.Reader, namespaces []string) error {
	for o, err := range snapshot.Objects(ctx, r, snapshot.Query{Kind: nodeMetricsKind}, snapshot.Lean) {
		if err != nil {
			return err
		}
		if n := c.nodes[o.Name]; n != nil {
			n.usage = c.quantities(o, "usage")
		}
	}
	for o, err := range snapshot.Objects(ctx, r, snapshot.Query{Kind: podMetricsKind, Namespaces: namespaces}, snapshot.Lean) {
		if err != nil {
			return err
		}
		usage := Amounts{}
		for i := range o.Get("containers.#").Int() {
			usage.add(c.quantities(o, fmt.Sprintf("containers.%d.usage", i)), 1)
		}
		c.podUsage[objectKey{o.Namespace, o.Name}] = corev1.ResourceList(usage)
	}
	return nil
}
