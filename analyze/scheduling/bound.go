package scheduling

import (
	"context"
	"iter"
	"slices"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"
	"k8s.io/apimachinery/pkg/types"

	"cmt/snapshot"
)

// A boundPod is a pod that holds room on a node.
type boundPod struct {
	*snapshot.Pod
	// node is nil once the pod has been removed.
	node *node
	*footprint
}

func (r *boundPod) String() string { return r.Namespace + "/" + r.Name }

// boundPods holds the pods of all nodes, with indexes that grow as pods are placed.
type boundPods struct {
	// stored are those of the snapshot, and models has one of each footprint among them.
	stored []boundPod
	models []*boundPod

	byNamespace map[string][]*boundPod
	// byLabel is filled for a namespace and key when a selector first names them.
	byLabel map[string]map[string]map[string][]*boundPod
	// byClaim is nil until ports and claims are read.
	byClaim map[types.NamespacedName][]*boundPod
	// termsByText is keyed by a pod's namespace and the JSON of its term.
	termsByText map[[2]string]*antiAffinityTerm
	// termsByNamespace holds the terms that reach into each namespace, and under "",
	// those that choose namespaces by label.
	termsByNamespace map[string][]*antiAffinityTerm
}

// readBoundPods takes all it can from the index of pods, and reads a body only
// for anti-affinity or a resize.
func (c *Scheduler) readBoundPods(ctx context.Context) error {
	if c.boundPods != nil {
		return nil
	}
	all, err := c.r.Pods(ctx, snapshot.Query{}, nil)
	if err != nil {
		return err
	}
	b := &boundPods{
		byNamespace: map[string][]*boundPod{}, byLabel: map[string]map[string]map[string][]*boundPod{},
		termsByText: map[[2]string]*antiAffinityTerm{}, termsByNamespace: map[string][]*antiAffinityTerm{},
	}
	b.store(all, c.byName)
	plain := func(r *boundPod) bool { return !r.AntiAffinity && !r.Resizing }
	models := slices.DeleteFunc(slices.Clone(b.models), plain)
	terms := make([][]string, len(models))
	err = c.scan(ctx, models, func(i int, o snapshot.Borrowed) {
		if models[i].Resizing {
			models[i].requests = requestsInResize(o)
		}
		terms[i] = antiAffinityTerms(o)
	})
	if err != nil {
		return err
	}
	for i, r := range models {
		for _, term := range terms[i] {
			r.antiAffinity = append(r.antiAffinity, b.intern(r.Namespace, term))
		}
	}
	c.boundPods = b
	for i := range b.stored {
		c.addBoundPod(&b.stored[i])
	}
	return nil
}

// store keeps the pods that hold room on one of the nodes. Those of one likeness share a footprint.
func (b *boundPods) store(pods []snapshot.Pod, nodes map[string]*node) {
	b.stored = make([]boundPod, 0, len(pods))
	shared, requests := map[likeness]*footprint{}, map[*snapshot.Demand]amounts{}
	for i := range pods {
		p := &pods[i]
		n := nodes[p.Node]
		if p.Finished() || n == nil {
			continue
		}
		like := likenessOf(p)
		b.stored = append(b.stored, boundPod{Pod: p, node: n, footprint: shared[like]})
		r := &b.stored[len(b.stored)-1]
		if r.footprint != nil {
			continue
		}
		if requests[p.Demand] == nil {
			requests[p.Demand] = amountsOf(p.Requests)
		}
		r.footprint = &footprint{requests: requests[p.Demand]}
		b.models = append(b.models, r)
		if like.uid != "" {
			shared[like] = r.footprint
		}
	}
}

// readPortsAndClaims completes the footprints. It opens nearly every block of
// pods, and so waits for a pod that has ports or claims of its own.
func (c *Scheduler) readPortsAndClaims(ctx context.Context) error {
	b := c.boundPods
	if b.byClaim != nil {
		return nil
	}
	err := c.scan(ctx, b.models, func(i int, o snapshot.Borrowed) { b.models[i].readPortsAndClaims(o) })
	if err != nil {
		return err
	}
	b.byClaim = map[types.NamespacedName][]*boundPod{}
	for i := range b.stored {
		b.indexClaims(&b.stored[i])
	}
	return nil
}

// scan shows read the body of each pod, on all cores.
func (c *Scheduler) scan(ctx context.Context, pods []*boundPod, read func(int, snapshot.Borrowed)) error {
	entries := make([]*snapshot.Entry, len(pods))
	for i, r := range pods {
		entries[i] = &r.Entry
	}
	return snapshot.ScanEach(ctx, c.r, entries, read)
}

func (b *boundPods) indexClaims(r *boundPod) {
	for _, key := range r.claimKeys() {
		b.byClaim[key] = append(b.byClaim[key], r)
	}
}

// claimKeys names the claims that r mounts.
func (r *boundPod) claimKeys() []types.NamespacedName {
	var keys []types.NamespacedName
	for _, name := range r.claims {
		keys = append(keys, types.NamespacedName{Namespace: r.Namespace, Name: name})
	}
	for _, volume := range r.ephemeral {
		keys = append(keys, types.NamespacedName{Namespace: r.Namespace, Name: r.Name + "-" + volume})
	}
	return keys
}

// addBoundPod puts a pod on its node and in the indexes.
func (c *Scheduler) addBoundPod(r *boundPod) {
	c.rebind(r, r.node)
	b := c.boundPods
	b.byNamespace[r.Namespace] = append(b.byNamespace[r.Namespace], r)
	for key, byValue := range b.byLabel[r.Namespace] {
		if value, has := r.Labels.Lookup(key); has {
			byValue[value] = append(byValue[value], r)
		}
	}
	for _, term := range r.antiAffinity {
		term.pods = append(term.pods, r)
	}
	b.indexClaims(r)
}

// matching yields the pods of a namespace that selector matches.
func (b *boundPods) matching(namespace string, selector labels.Selector) iter.Seq[*boundPod] {
	requirements, selectable := selector.Requirements()
	var candidates []*boundPod
	if selectable {
		candidates = b.byNamespace[namespace]
	}
	for _, q := range requirements {
		values := q.ValuesUnsorted()
		if op := q.Operator(); len(values) == 1 && (op == selection.Equals || op == selection.In) {
			if fewer := b.labelled(namespace, q.Key())[values[0]]; len(fewer) < len(candidates) {
				candidates = fewer
			}
		}
	}
	return func(yield func(*boundPod) bool) {
		for _, r := range candidates {
			if r.node != nil && selector.Matches(&r.Labels) && !yield(r) {
				return
			}
		}
	}
}

func (b *boundPods) labelled(namespace, key string) map[string][]*boundPod {
	if byValue, indexed := b.byLabel[namespace][key]; indexed {
		return byValue
	}
	byValue := map[string][]*boundPod{}
	for _, r := range b.byNamespace[namespace] {
		if value, has := r.Labels.Lookup(key); has {
			byValue[value] = append(byValue[value], r)
		}
	}
	if b.byLabel[namespace] == nil {
		b.byLabel[namespace] = map[string]map[string][]*boundPod{}
	}
	b.byLabel[namespace][key] = byValue
	return byValue
}
