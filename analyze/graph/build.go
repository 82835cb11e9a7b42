package graph

import (
	"context"
	"runtime"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/types"

	"cmt/analyze/pods"
	"cmt/snapshot"
)

// Options say how much of a snapshot a graph has to hold.
type Options struct {
	// Namespaces are those of interest; none means all. The graph holds their
	// objects, all cluster-scoped ones, and the namespaces that these rely on or
	// that rely on them. It has no edge into a namespace that it leaves out.
	Namespaces []string
	// Events adds Events, which are otherwise left out.
	Events bool
	// Calls asks a Cluster for the edges from workloads to the Services that they address.
	Calls bool
	// Providers add edges to those of the table.
	Providers []Provider
}

// Build reads the graph of a snapshot.
func Build(ctx context.Context, r snapshot.Reader, opts Options) (*Graph, error) {
	ks, err := loadKinds(ctx, r)
	if err != nil {
		return nil, err
	}
	b := &builder{
		Graph:  &Graph{byName: map[kind]*roster{}},
		reader: r, kinds: ks, scanner: newScanner(ks),
		linkIndex: map[Link]int32{}, listings: map[listKey]snapshot.Listing{}, replaced: map[types.UID]*Node{},
	}
	for _, count := range r.Manifest().Kinds {
		// Metrics are samples of other objects, and nothing refers to them.
		if k := count.GroupKind(); (k != snapshot.EventKind || opts.Events) && k.Group != "metrics.k8s.io" {
			b.lists = append(b.lists, list{kind: k, namespaced: count.Namespaced})
		}
	}
	for _, provider := range opts.Providers {
		relations, err := provider(ctx, r)
		if err != nil {
			return nil, err
		}
		b.provided = append(b.provided, relations...)
	}
	if b.namespaces, err = b.widen(ctx, opts.Namespaces); err != nil {
		return nil, err
	}
	defer b.beside.Wait()
	passes := []func(context.Context) error{
		b.addObjects, b.addOwners, b.addReferences, b.addIntendedWorkloads, b.addProvided,
	}
	for _, pass := range passes {
		if err := pass(ctx); err != nil {
			return nil, err
		}
	}
	b.beside.Go(func() {
		b.out = newAdjacency(len(b.nodes), b.arcs, func(a arc) (int32, int32) { return a.from, a.to })
	})
	b.in = newAdjacency(len(b.nodes), b.arcs, func(a arc) (int32, int32) { return a.to, a.from })
	b.beside.Wait()
	return b.Graph, b.confirmAbsences(ctx)
}

type builder struct {
	*Graph
	reader   snapshot.Reader
	kinds    *kinds
	scanner  *scanner
	lists    []list
	provided []Relation
	selection

	// beside does work on the cores that a pass leaves free.
	beside    sync.WaitGroup
	arcs      []arc
	linking   sync.Mutex
	linkIndex map[Link]int32
	listings  map[listKey]snapshot.Listing
	replaced  map[types.UID]*Node
	// byUID is made only once a name has failed to find an owner.
	byUID map[types.UID]*Node
}

// A list holds the objects of one kind.
type list struct {
	kind       kind
	namespaced bool
	nodes      []*Node
}

type listKey struct {
	kind      kind
	namespace string
}

func (b *builder) addObjects(ctx context.Context) error {
	if len(b.namespaces) == 0 {
		b.nodes = make([]*Node, 0, b.reader.Manifest().Objects())
	}
	listed := make([][]Node, len(b.lists))
	var listing errgroup.Group
	listing.SetLimit(runtime.GOMAXPROCS(0) + 1)
	for i, l := range b.lists {
		q := snapshot.Query{Kind: l.kind}
		if l.namespaced && len(b.namespaces) > 0 {
			// A manifest that was never applied may name no namespace.
			q.Namespaces = append([]string{""}, b.namespaces...)
		}
		listing.Go(func() (err error) {
			listed[i], err = b.listNodes(ctx, q)
			return err
		})
	}
	if err := listing.Wait(); err != nil {
		return err
	}
	for i, l := range b.lists {
		nodes := listed[i]
		first := len(b.nodes)
		for j := range nodes {
			nodes[j].index = int32(len(b.nodes))
			b.nodes = append(b.nodes, &nodes[j])
		}
		if b.lists[i].nodes = b.nodes[first:]; l.kind == snapshot.PodKind {
			b.podNodes = b.lists[i].nodes
		}
		b.byName[l.kind] = newRoster(b.lists[i].nodes)
	}
	b.index = sync.OnceValue(func() *pods.Index { return pods.NewIndex(b.pods) })
	b.beside.Go(func() { b.index() })
	// A pod has about this many edges, and growing their list would double its peak.
	const edgesPerPod = 12
	b.arcs = make([]arc, 0, edgesPerPod*len(b.pods))
	return nil
}

func (b *builder) listNodes(ctx context.Context, q snapshot.Query) ([]Node, error) {
	if q.Kind == snapshot.PodKind {
		var err error
		b.pods, err = b.reader.Pods(ctx, q, nil)
		nodes := make([]Node, len(b.pods))
		for i := range b.pods {
			nodes[i] = Node{Entry: &b.pods[i].Entry, Pod: &b.pods[i].PodFacts, Presence: Present}
		}
		return nodes, err
	}
	entries, err := b.reader.List(ctx, q)
	nodes := make([]Node, len(entries))
	for i := range entries {
		nodes[i] = Node{Entry: &entries[i], Presence: Present}
	}
	return nodes, err
}

func (b *builder) addNode(k kind, n *Node) {
	n.index = int32(len(b.nodes))
	b.nodes = append(b.nodes, n)
	if n.replaced {
		b.replaced[n.UID] = n
		return
	}
	if b.byName[k] == nil {
		b.byName[k] = newRoster(nil)
	}
	b.byName[k].absent[name{n.Namespace, n.Name}] = n
}

// refer adds the edge for one of n's references, and returns its other node.
func (b *builder) refer(n *Node, ref reference) *Node {
	other := b.resolve(ref)
	if other != nil {
		b.join(n, other, ref.Link)
	}
	return other
}

// join adds an edge between the node that holds link's field and another.
func (b *builder) join(holder, other *Node, link Link) { b.addArc(holder, other, b.intern(link)) }

func (b *builder) addArc(holder, other *Node, link int32) {
	if holder == other {
		return
	}
	if b.links[link].Reversed {
		holder, other = other, holder
	}
	b.arcs = append(b.arcs, arc{holder.index, other.index, link})
}

// intern returns link's position in b.links. It is safe for concurrent use.
func (b *builder) intern(link Link) int32 {
	b.linking.Lock()
	defer b.linking.Unlock()
	index, known := b.linkIndex[link]
	if !known {
		index = int32(len(b.links))
		b.links, b.linkIndex[link] = append(b.links, new(link)), index
	}
	return index
}

// lookUp is as much of resolve as changes nothing. Unless it is sure, it returns
// any node that has ref's name.
func (b *builder) lookUp(ref *reference) (n *Node, sure bool) {
	n = b.named(ref.kind, name{ref.namespace, ref.name})
	sure = n != nil && (ref.uid == "" || n.UID == "" || n.UID == ref.uid)
	if sure && ref.ifPresent && n.Presence != Present {
		return nil, true
	}
	return n, sure
}

// resolve returns the node that ref means, and adds one if the object is
// absent. It returns nil for what has no place in the graph.
func (b *builder) resolve(ref reference) *Node {
	named, sure := b.lookUp(&ref)
	if sure {
		return named
	}
	if ref.uid != "" {
		if n := b.withUID(ref.uid); n != nil {
			return n
		}
	}
	if ref.ifPresent || !b.Holds(ref.namespace) && !isExternal(ref.kind) {
		return nil
	}
	n := b.absent(ref)
	if n.replaced = named != nil; n.replaced && named.Presence == Present {
		n.Presence, n.Unlisted = Missing, false
	}
	b.addNode(n.GroupKind(), n)
	return n
}

func (b *builder) withUID(uid types.UID) *Node {
	if b.byUID == nil {
		b.byUID = map[types.UID]*Node{}
		for _, n := range b.nodes {
			if n.Presence == Present && n.Pod == nil {
				b.byUID[n.UID] = n
			}
		}
	}
	if n := b.byUID[uid]; n != nil {
		return n
	}
	return b.replaced[uid]
}

// absent makes the node for an object that the snapshot lacks.
func (b *builder) absent(ref reference) *Node {
	entry := &snapshot.Entry{UID: ref.uid}
	entry.Ref = snapshot.Ref{APIVersion: ref.apiVersion, Kind: ref.kind.Kind, Namespace: ref.namespace, Name: ref.name}
	if entry.APIVersion == "" || entry.GroupKind() != ref.kind {
		entry.APIVersion = b.kinds.apiVersion(ref.kind)
	}
	if isExternal(ref.kind) {
		return &Node{Entry: entry, Presence: External}
	}
	key := listKey{entry.GroupKind(), entry.Namespace}
	listing, known := b.listings[key]
	if !known {
		listing = b.kinds.manifest.Coverage.Of(key.kind, strings.Fields(key.namespace)...)
		b.listings[key] = listing
	}
	if listing.RulesOut(entry.Name) || listing.State == snapshot.NotTaken && b.kinds.unserved(key.kind) {
		return &Node{Entry: entry, Presence: Missing}
	}
	return &Node{Entry: entry, Presence: NotCaptured, Unlisted: listing.Presumed}
}
