package triage

import (
	"cmp"
	"context"
	"slices"
	"sort"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/analyze/graph"
	"cmt/analyze/health"
	"cmt/analyze/pods"
	"cmt/snapshot"
	"cmt/snapshot/catalog"
)

// A cluster is all that a rule may know beside its object. It reads what is
// asked for on first use. If that fails, rules see nothing, and err says why.
// Rules run concurrently, and change nothing that it gives them.
type cluster struct {
	ctx      context.Context
	reader   snapshot.Reader
	manifest *snapshot.Manifest
	opts     Options

	// now is the time of the capture, or zero if that is unknown.
	now       time.Time
	graph     *graph.Graph
	builtin   catalog.Catalog
	workloads *pods.Workloads
	byKind    map[schema.GroupKind][]*graph.Node

	memos sync.Map
	// scheduling is held while the scheduler is in use.
	scheduling sync.Mutex

	mu     sync.Mutex
	err    error
	bodies map[*graph.Node]object
}

// A scope is one kind in one namespace.
type scope struct {
	kind      schema.GroupKind
	namespace string
}

func newCluster(ctx context.Context, r snapshot.Reader, opts Options) (*cluster, error) {
	m := r.Manifest()
	if opts.Judge == nil {
		opts.Judge = health.NewEvaluator(m, health.DefaultTable())
	}
	c := &cluster{
		ctx: ctx, reader: &sharedPods{Reader: r}, manifest: m, opts: opts, now: m.CapturedAt, builtin: catalog.Builtin(),
		byKind: map[schema.GroupKind][]*graph.Node{},
		bodies: map[*graph.Node]object{},
	}
	// Parts of building the graph leave a core free for these.
	var beside errgroup.Group
	beside.Go(func() (err error) {
		c.allWarnings()
		c.workloads, err = pods.NewWorkloads(ctx, r, nil)
		return err
	})
	var err error
	c.graph, err = graph.Build(ctx, c.reader, graph.Options{Namespaces: opts.Namespaces})
	if err = cmp.Or(err, beside.Wait()); err != nil {
		return nil, err
	}
	for nodes := range runsOfAKind(c.graph.Nodes()) {
		if nodes[0].Presence == graph.Present {
			c.byKind[nodes[0].GroupKind()] = nodes
		}
	}
	return c, nil
}

// sharedPods reads the list of all pods once, for the several analyzers that want it.
// None of them changes it.
type sharedPods struct {
	snapshot.Reader
	mu  sync.Mutex
	all []snapshot.Pod
}

func (r *sharedPods) Pods(ctx context.Context, q snapshot.Query, where fields.Selector) (_ []snapshot.Pod, err error) {
	if len(q.Namespaces)+len(q.Owners)+len(q.Name) > 0 || q.Labels != nil || where != nil {
		return r.Reader.Pods(ctx, q, where)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.all == nil {
		r.all, err = r.Reader.Pods(ctx, q, nil)
	}
	return r.all, err
}

// memo returns what compute gives, working it out only once per key.
func memo[K comparable, T any](c *cluster, key K, compute func() T) T {
	type result struct {
		once  sync.Once
		value T
	}
	stored, known := c.memos.Load(key)
	if !known {
		stored, _ = c.memos.LoadOrStore(key, new(result))
	}
	r, _ := stored.(*result)
	r.once.Do(func() { r.value = compute() })
	return r.value
}

// failed keeps the first error, and reports whether err is one.
func (c *cluster) failed(err error) bool {
	if err == nil {
		return false
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.err = cmp.Or(c.err, err)
	return true
}

// eachObject reads nodes of one presence, and keeps none of them.
func (c *cluster) eachObject(nodes []*graph.Node, visit func(object)) {
	if len(nodes) > 0 && nodes[0].Presence != graph.Present {
		for _, n := range nodes {
			visit(newObject(n, snapshot.Object{Ref: n.Ref}))
		}
		return
	}
	entries := make([]snapshot.Entry, len(nodes))
	for i, n := range nodes {
		entries[i] = *n.Entry
	}
	for body, err := range c.reader.Load(c.ctx, entries, snapshot.Lean) {
		if c.failed(err) {
			return
		}
		visit(newObject(nodes[0], body))
		nodes = nodes[1:]
	}
}

// read returns a neighbour's object. One that is not present has no fields.
func (c *cluster) read(n *graph.Node) object {
	c.mu.Lock()
	o, known := c.bodies[n]
	c.mu.Unlock()
	if known {
		return o
	}
	body := snapshot.Object{Ref: n.Ref}
	if n.Presence == graph.Present {
		loaded, err := snapshot.LoadOne(c.ctx, c.reader, *n.Entry, snapshot.Lean)
		body.JSON = loaded.JSON
		c.failed(err)
	}
	o = newObject(n, body)
	c.mu.Lock()
	defer c.mu.Unlock()
	const mostKept = 4096
	if len(c.bodies) == mostKept {
		clear(c.bodies)
	}
	c.bodies[n] = o
	return o
}

// in returns the objects of a kind in a namespace, which is "" for cluster scope.
func (c *cluster) in(kind schema.GroupKind, namespace string) []*graph.Node {
	nodes := c.byKind[kind]
	from, _ := slices.BinarySearchFunc(nodes, snapshot.Ref{Namespace: namespace}, func(n *graph.Node, first snapshot.Ref) int {
		return snapshot.CompareRefs(n.Ref, first)
	})
	to := from + sort.Search(len(nodes)-from, func(i int) bool { return nodes[from+i].Namespace != namespace })
	return nodes[from:to:to]
}

// find returns the node of an object, present or only referred to, or nil.
func (c *cluster) find(kind schema.GroupKind, namespace, name string) *graph.Node {
	return c.graph.Find(snapshot.Ref{APIVersion: kind.WithVersion("v1").GroupVersion().String(), Kind: kind.Kind, Namespace: namespace, Name: name})
}

// targets returns what n has edges of a type to, each once.
func (c *cluster) targets(n *graph.Node, t graph.Type) []*graph.Node {
	var nodes []*graph.Node
	for edge := range c.graph.Out(n) {
		if edge.Type == t && (len(nodes) == 0 || nodes[len(nodes)-1] != edge.To) {
			nodes = append(nodes, edge.To)
		}
	}
	return nodes
}

// sources returns what has edges of a type to n.
func (c *cluster) sources(n *graph.Node, t graph.Type) []*graph.Node {
	var nodes []*graph.Node
	for edge := range c.graph.In(n) {
		if edge.Type == t && (len(nodes) == 0 || nodes[len(nodes)-1] != edge.From) {
			nodes = append(nodes, edge.From)
		}
	}
	return nodes
}

// podsOf returns the pods that a workload owns at any depth, and have not finished.
func (c *cluster) podsOf(workload *graph.Node) []*graph.Node {
	var live []*graph.Node
	// In a source that records no owners, a workload selects its pods.
	for edge := range c.graph.Dependencies(workload, func(e graph.Edge) bool { return e.Type == graph.Owns || e.Type == graph.Selects && runsPods(e.From) }) {
		if edge.To.Pod != nil && !edge.To.Pod.Finished() {
			live = append(live, edge.To)
		}
	}
	return live
}

// workloadOf returns the workload that a user would name for a pod, or the pod itself.
func (c *cluster) workloadOf(pod *graph.Node) snapshot.Ref {
	if len(pod.Owners) == 0 {
		if selecting := slices.DeleteFunc(c.sources(pod, graph.Selects), func(n *graph.Node) bool { return !runsPods(n) }); len(selecting) > 0 {
			return selecting[max(0, slices.IndexFunc(selecting, func(n *graph.Node) bool { return n.GroupKind() == snapshot.DeploymentKind }))].Ref
		}
	}
	if workload := c.workloads.Of(*pod.Entry); workload.GroupKind() != snapshot.PodKind {
		return workload
	}
	return pod.Ref // A pod that has made another does not stand for it.
}

// listing gives a kind's coverage, in the namespaces if it has any.
func (c *cluster) listing(kind schema.GroupKind, namespaces ...string) snapshot.Listing {
	if t, builtin := c.builtin.ByKind(kind); builtin && !t.Namespaced || slices.Contains(namespaces, "") {
		namespaces = nil
	}
	return c.manifest.Coverage.Of(kind, namespaces...)
}

// covered reports whether an absence of a kind from a namespace proves anything.
func (c *cluster) covered(kind schema.GroupKind, namespace string) bool {
	return memo(c, scope{kind, namespace}, func() bool { return c.listing(kind, namespace).State == snapshot.Complete })
}

// The times that rules allow.
const (
	// grace is for what often mends itself within seconds: a probe, a finalizer.
	grace = 20 * time.Second
	// recent is as long as the kubelet remembers a container's crashes.
	recent = 10 * time.Minute
)

// within reports whether t is known to be no longer ago than limit.
func (c *cluster) within(t time.Time, limit time.Duration) bool {
	return !c.now.IsZero() && !t.IsZero() && c.now.Sub(t) <= limit
}

// beyond reports whether t is known to be longer ago than limit.
func (c *cluster) beyond(t time.Time, limit time.Duration) bool {
	return !c.now.IsZero() && !t.IsZero() && c.now.Sub(t) > limit
}

// inGrace reports whether what began at t is provably too young to judge. A
// capture time that was taken from objects which may be long at rest proves nothing.
func (c *cluster) inGrace(t time.Time) bool {
	return c.within(t, grace) && memo(c, "ticking", func() bool {
		nodes := c.byKind[snapshot.NodeKind]
		return !c.manifest.TimeInferred || c.manifest.Count(leaseKind)+c.manifest.Count(snapshot.EventKind) > 0 ||
			len(nodes) > 0 && c.read(nodes[0]).Get("status.conditions.0.lastHeartbeatTime").Str != ""
	})
}

// firstHand reports whether the snapshot came straight from the API server,
// and not through another tool's collector.
func (c *cluster) firstHand() bool {
	return c.manifest.Origin == snapshot.CaptureOrigin || c.manifest.Origin == "kubectl"
}

// skew is how much older than the capture time an object's state may be.
// Collectors can take many minutes.
func (c *cluster) skew() time.Duration {
	if c.firstHand() {
		return 30 * time.Second
	}
	return 30 * time.Minute
}
