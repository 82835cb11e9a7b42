package triage

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"sort"
	"sync"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/analyze/cluster"
	"cmt/analyze/graph"
	"cmt/snapshot"
)

// A source is the part of a [Pass] that rules don't see.
type source struct {
	// reached are the namespaces that the graph was built for; none means all.
	reached []string
	ctx     context.Context
	cluster *cluster.Cluster
	shared  sync.Map
	// readiness is not among the shared, since the report needs it after those are forgotten.
	readiness func() map[string]snapshot.Readiness

	mu     sync.Mutex
	err    error
	bodies map[*graph.Node]Object
}

// newPass looks at all of a small cluster, since a cause in one namespace may show only in
// another. In a larger one it takes the namespaces asked about, and those that they fail to call.
func newPass(ctx context.Context, c *cluster.Cluster, opts Options) (*Pass, error) {
	if c.IsSmall() {
		return passOver(ctx, c, opts, nil)
	}
	reached := opts.Namespaces
	for {
		p, err := passOver(ctx, c, opts, reached)
		if err != nil || len(reached) == 0 {
			return p, err
		}
		further := p.calledInVain()
		if len(further) == 0 {
			return p, p.err
		}
		reached = slices.Concat(reached, further)
	}
}

func passOver(ctx context.Context, c *cluster.Cluster, opts Options, reached []string) (*Pass, error) {
	p := &Pass{
		Clock: c.Clock, Manifest: c.Manifest(), Namespaces: opts.Namespaces, TargetVersion: opts.TargetVersion,
		source: source{ctx: ctx, cluster: c, reached: reached, bodies: map[*graph.Node]Object{}},
	}
	p.readiness = sync.OnceValue(p.readReadiness)
	// Parts of building the graph leave a core free for these.
	var beside errgroup.Group
	beside.Go(func() (err error) {
		if p.Warnings, err = c.Warnings(ctx); err != nil {
			return err
		}
		if p.TrueClock, err = snapshot.HasTrueClock(ctx, c); err != nil {
			return err
		}
		p.Workloads, err = c.Workloads(ctx)
		return err
	})
	var err error
	p.Graph, err = c.Graph(ctx, graph.Options{Namespaces: reached})
	if err = cmp.Or(err, beside.Wait()); err != nil {
		return nil, err
	}
	return p, nil
}

// failed keeps the first error, and reports whether err is one.
func (s *source) failed(err error) bool {
	if err == nil {
		return false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.err = cmp.Or(s.err, err)
	return true
}

// forget lets go of what the rules have worked out, to make room for the findings.
func (s *source) forget() {
	s.shared.Clear()
	clear(s.bodies)
	s.cluster.ReleaseScheduler()
}

// Reaches reports whether the pass has a namespace in view, which it may though that was not asked about.
func (p *Pass) Reaches(namespace string) bool {
	return len(p.reached) == 0 || slices.Contains(p.reached, namespace)
}

// holds reports whether the graph has all that the snapshot has of a kind in a
// namespace, or with "", anywhere. That of a few namespaces leaves others out.
func (p *Pass) holds(kind schema.GroupKind, namespace string) bool {
	if len(p.reached) == 0 {
		return true
	}
	if namespace != "" {
		return p.Graph.Holds(namespace)
	}
	return len(p.Graph.OfKind(kind)) == p.Manifest.Count(kind)
}

func (p *Pass) list(kind schema.GroupKind, namespace string, items []*graph.Node) List {
	listing := p.cluster.Coverage(kind, namespace)
	complete := listing.State == snapshot.Complete && p.holds(kind, namespace)
	return List{Items: items, Complete: complete, Presumed: complete && listing.Presumed}
}

func inNamespace(sorted []*graph.Node, namespace string) []*graph.Node {
	from, _ := slices.BinarySearchFunc(sorted, snapshot.Ref{Namespace: namespace},
		func(n *graph.Node, first snapshot.Ref) int { return snapshot.CompareRefs(n.Ref, first) })
	to := from + sort.Search(len(sorted)-from, func(i int) bool { return sorted[from+i].Namespace != namespace })
	return sorted[from:to:to]
}

func (s *source) load(n *graph.Node, detail snapshot.Detail) Object {
	body := snapshot.Object{Ref: n.Ref}
	if n.Presence == graph.Present {
		loaded, err := snapshot.LoadOne(s.ctx, s.cluster, *n.Entry, detail)
		s.failed(err)
		body.JSON = loaded.JSON
	}
	return newObject(n, body)
}

func (s *source) cached(n *graph.Node) Object {
	const maxCached = 1024
	s.mu.Lock()
	o, known := s.bodies[n]
	s.mu.Unlock()
	if known {
		return o
	}
	o = s.load(n, snapshot.Lean)
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.bodies) == maxCached {
		clear(s.bodies)
	}
	s.bodies[n] = o
	return o
}

func (s *source) loadAll(nodes []*graph.Node) iter.Seq[Object] {
	return func(yield func(Object) bool) {
		entries := make([]snapshot.Entry, 0, len(nodes))
		present := make([]*graph.Node, 0, len(nodes))
		for _, n := range nodes {
			if n.Presence == graph.Present {
				entries, present = append(entries, *n.Entry), append(present, n)
			} else if !yield(s.load(n, snapshot.Lean)) {
				return
			}
		}
		for body, err := range s.cluster.Load(s.ctx, entries, snapshot.Lean) {
			if s.failed(err) || !yield(newObject(present[0], body)) {
				return
			}
			present = present[1:]
		}
	}
}

func (p *Pass) readReadiness() map[string]snapshot.Readiness {
	nodes := p.Graph.OfKind(snapshot.NodeKind)
	all := make(map[string]snapshot.Readiness, len(nodes))
	for i, state := range Skim(p, nodes, func(node snapshot.Borrowed) snapshot.Readiness {
		return snapshot.ReadinessIn(node.Pick("status", "conditions")[0])
	}) {
		all[nodes[i].Name] = state
	}
	return all
}
