package resources

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"

	"cmt/snapshot"
)

// A selection is the nodes and pods that Options chose.
type selection struct {
	nodes map[string]*node
	// pods may have no more than a [snapshot.PodUsage] does, if that is enough.
	pods     iter.Seq[*snapshot.Pod]
	podUsage map[objectKey]corev1.ResourceList
	// allPods says that no pod of these nodes was left out.
	allPods  bool
	unparsed []Unparsed
}

type objectKey struct{ namespace, name string }

func readSelection(ctx context.Context, r snapshot.Reader, opts Options) (*selection, error) {
	var nodes []node
	var beside errgroup.Group
	beside.Go(func() (err error) {
		nodes, err = readNodes(ctx, r, opts.NodeLabels)
		return err
	})
	pods, err := readPods(ctx, r, opts)
	if err = cmp.Or(beside.Wait(), err); err != nil {
		return nil, err
	}
	c := &selection{nodes: map[string]*node{}, podUsage: map[objectKey]corev1.ResourceList{}, allPods: true}
	for i := range nodes {
		n := &nodes[i]
		c.nodes[n.Name] = n
		c.noteUnparsed(n.Ref, slices.Concat(n.capacity.unparsed, n.allocatable.unparsed))
	}
	c.addPods(pods, opts)
	for i := range nodes {
		nodes[i].findFree()
	}
	err = c.readUsage(ctx, r, snapshot.Query{Kind: snapshot.NodeMetricsKind}, func(ref snapshot.Ref, usage corev1.ResourceList) {
		if n := c.nodes[ref.Name]; n != nil {
			n.usage = usage
		}
	})
	if err != nil || !opts.needsPodUsage(r.Manifest()) {
		return c, err
	}
	return c, c.readUsage(ctx, r, snapshot.Query{Kind: snapshot.PodMetricsKind, Namespaces: opts.Namespaces}, func(ref snapshot.Ref, usage corev1.ResourceList) {
		c.podUsage[objectKey{ref.Namespace, ref.Name}] = usage
	})
}

// readPods does without the pods' names and labels where nothing depends on them.
func readPods(ctx context.Context, r snapshot.Reader, opts Options) (iter.Seq[*snapshot.Pod], error) {
	if !opts.choosesByName() && !opts.Explain && !opts.needsPodUsage(r.Manifest()) && slices.Contains([]Grouping{"", ByNode, ByNamespace}, opts.By) {
		usages, err := r.PodUsages(ctx)
		if !slices.ContainsFunc(usages, func(t snapshot.PodUsage) bool { return len(t.Unparsed) > 0 }) {
			return asPods(usages), err
		}
	}
	pods, err := r.Pods(ctx, snapshot.Query{}, nil)
	return func(yield func(*snapshot.Pod) bool) {
		for i := range pods {
			if !pods[i].Finished() && !yield(&pods[i]) {
				return
			}
		}
	}, err
}

// asPods uses one Pod for all usages.
func asPods(usages []snapshot.PodUsage) iter.Seq[*snapshot.Pod] {
	return func(yield func(*snapshot.Pod) bool) {
		var p snapshot.Pod
		for _, t := range usages {
			if p.Node, p.Namespace, p.Demand = t.Node, t.Namespace, t.Demand; !yield(&p) {
				return
			}
		}
	}
}

// choosesByName reports whether o picks pods by more than a [snapshot.PodUsage] tells.
func (o Options) choosesByName() bool {
	return o.Only != nil || o.PodLabels != nil && !o.PodLabels.Empty()
}

func (o Options) chooser() func(*snapshot.Pod) bool {
	only := map[int64]bool{}
	for _, p := range o.Only {
		only[p.ID] = true
	}
	return func(p *snapshot.Pod) bool {
		return (o.Only == nil || only[p.ID]) &&
			(len(o.Namespaces) == 0 || slices.Contains(o.Namespaces, p.Namespace)) &&
			(o.PodLabels == nil || o.PodLabels.Empty() || !p.LabelsUnknown && o.PodLabels.Matches(p.Labels))
	}
}

// addPods charges all pods to their nodes, and keeps those that count in the sums.
func (c *selection) addPods(pods iter.Seq[*snapshot.Pod], opts Options) {
	chosen := opts.chooser()
	inScope := func(p *snapshot.Pod) bool { return opts.NodeLabels == nil || c.nodes[p.Node] != nil }
	for p := range pods {
		if n := c.nodes[p.Node]; n != nil {
			n.demands = append(n.demands, p.Demand)
		}
		switch {
		case !inScope(p):
		case chosen(p):
			c.noteUnparsed(p.Ref, p.Unparsed)
		default:
			c.allPods = false
		}
	}
	c.pods = func(yield func(*snapshot.Pod) bool) {
		for p := range pods {
			if inScope(p) && chosen(p) && !yield(p) {
				return
			}
		}
	}
}

func (c *selection) noteUnparsed(object snapshot.Ref, values []snapshot.Unparsed) {
	for _, value := range values {
		c.unparsed = append(c.unparsed, Unparsed{object, value})
	}
}

// needsPodUsage is false where the nodes' own usage will be shown in its place.
func (o Options) needsPodUsage(m *snapshot.Manifest) bool {
	measured := m.Count(snapshot.NodeMetricsKind)
	if o.By == "" && o.NodeLabels == nil && measured > 0 || (o.By == "" || o.By == ByNode) && measured >= max(1, m.Count(snapshot.NodeKind)) {
		return m.Count(snapshot.PodMetricsKind) > 0 && (o.choosesByName() || len(o.Namespaces) > 0)
	}
	return m.Count(snapshot.PodMetricsKind) > 0
}

// readUsage shows visit the sum of the usage in each object that q selects.
func (c *selection) readUsage(ctx context.Context, r snapshot.Reader, q snapshot.Query, visit func(snapshot.Ref, corev1.ResourceList)) error {
	entries, err := r.List(ctx, q)
	if err != nil {
		return err
	}
	found := make([]reading, len(entries))
	err = snapshot.ScanEach(ctx, r, snapshot.Pointers(entries), func(i int, o snapshot.Borrowed) {
		found[i] = usageIn(o)
	})
	for i, usage := range found {
		c.noteUnparsed(entries[i].Ref, usage.unparsed)
		visit(entries[i].Ref, usage.list)
	}
	return err
}

func usageIn(o snapshot.Borrowed) reading {
	var r reading
	if o.GroupKind() == snapshot.NodeMetricsKind {
		r.list, r.unparsed = snapshot.Quantities(o.Get("usage"), "usage")
		return r
	}
	r.list = corev1.ResourceList{}
	for i, container := range o.Get("containers").Array() {
		list, unparsed := snapshot.Quantities(container.Get("usage"), fmt.Sprintf("containers.%d.usage", i))
		Amounts(r.list).Add(list, 1)
		r.unparsed = append(r.unparsed, unparsed...)
	}
	return r
}
