package triage

import (
	"iter"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/version"

	"cmt/analyze/events"
	"cmt/analyze/graph"
	"cmt/analyze/health"
	"cmt/analyze/pods"
	"cmt/analyze/scheduling"
	"cmt/snapshot"
	"cmt/snapshot/helm"
)

// A Pass is all that a rule may know beside its object. Each answer says when it
// is unknown. None is an error: if reading fails, so does the whole analysis.
// Rules share a Pass, and change nothing that it gives them.
type Pass struct {
	snapshot.Clock
	// TrueClock is [snapshot.HasTrueClock]. Without it, nothing is known to be young.
	TrueClock bool
	Manifest  *snapshot.Manifest
	Graph     *graph.Graph
	Workloads *pods.Workloads
	Warnings  *events.Warnings
	// Namespaces and TargetVersion are those of the [Options].
	Namespaces    []string
	TargetVersion *version.Version

	source
}

// A List holds objects of one kind. Unless it is Complete, there may be others.
type List struct {
	Items    []*graph.Node
	Complete bool
	// Presumed says that a Complete list proves no absence unless something else agrees.
	Presumed bool
}

// Proven reports whether what the list lacks did not exist.
func (l List) Proven() bool { return l.Complete && !l.Presumed }

// List returns the objects of a kind in the whole cluster.
func (p *Pass) List(kind schema.GroupKind) List { return p.list(kind, "", p.Graph.OfKind(kind)) }

// ListIn returns the objects of a kind in one namespace.
func (p *Pass) ListIn(kind schema.GroupKind, namespace string) List {
	return p.list(kind, namespace, inNamespace(p.Graph.OfKind(kind), namespace))
}

// Find says whether an object is Present, Missing or, where that is unknown,
// NotCaptured. The node is nil for an absent one to which nothing refers.
func (p *Pass) Find(kind schema.GroupKind, namespace, name string) (*graph.Node, graph.Presence) {
	ref := snapshot.Ref{APIVersion: kind.Group + "/v1", Kind: kind.Kind, Namespace: namespace, Name: name}
	if n := p.Graph.Find(ref); n != nil {
		return n, n.Presence
	}
	if p.holds(kind, namespace) && p.cluster.Coverage(kind, namespace).RulesOut(name) {
		return nil, graph.Missing
	}
	return nil, graph.NotCaptured
}

// Has reports whether the snapshot holds such an object, be it outside the namespaces of the graph.
func (p *Pass) Has(q snapshot.Query) bool {
	entries, err := p.cluster.List(p.ctx, q)
	return !p.failed(err) && len(entries) > 0
}

// Read returns a node's object, without managedFields. One that is not Present has no fields.
func (p *Pass) Read(n *graph.Node) Object { return p.cached(n) }

// ReadWhole is Read with managedFields, which take as long to read as all else.
func (p *Pass) ReadWhole(n *graph.Node) Object { return p.load(n, snapshot.Whole) }

// ReadAll is a quicker Read for many nodes. It gives the absent ones first.
func (p *Pass) ReadAll(nodes []*graph.Node) iter.Seq[Object] { return p.loadAll(nodes) }

// Skim returns what read makes of each node's object, all of which must be Present. For a
// field or two of very many objects it is far cheaper than ReadAll. It calls read concurrently.
func Skim[T any](p *Pass, nodes []*graph.Node, read func(snapshot.Borrowed) T) []T {
	results := make([]T, len(nodes))
	p.failed(snapshot.ScanEach(p.ctx, p.cluster, graph.Entries(nodes), func(i int, o snapshot.Borrowed) {
		results[i] = read(o)
	}))
	return results
}

// Health gives an object's own verdict, which is Unknown unless it is Present.
func (p *Pass) Health(o Object) health.Verdict {
	if o.Presence != graph.Present {
		return health.Verdict{Health: health.Unknown, Message: string(o.Presence)}
	}
	verdict, err := p.cluster.Health.Of(p.ctx, o.Object)
	p.failed(err)
	return verdict
}

// HasHealthConfig reports whether the user has rules for the health of one of the kinds, or with none, of any.
func (p *Pass) HasHealthConfig(kinds ...schema.GroupKind) bool {
	return p.cluster.Health.IsConfigured(kinds...)
}

// DegradedByConfig reports whether those rules make an object Degraded.
func (p *Pass) DegradedByConfig(o Object) bool { return p.cluster.Health.DegradedByTable(o.Object) }

// Readiness gives a node's state, which is NodeUnreported unless it is Present.
func (p *Pass) Readiness(node string) snapshot.Readiness { return p.readiness()[node] }

// ControlPlaneVersion gives the API server's version, or nil if nothing tells. Each call works it out anew.
func (p *Pass) ControlPlaneVersion() *version.Version {
	v, err := p.cluster.ControlPlaneVersion(p.ctx)
	p.failed(err)
	return v
}

// CollectedReleases returns the Helm releases that a bundle lists apart from its objects.
func (p *Pass) CollectedReleases() []helm.Release {
	releases, err := helm.Collected(p.ctx, p.cluster)
	p.failed(err)
	return releases
}

// Fit says where a pod would fit, if nowhere why not, and what can't be judged.
func (p *Pass) Fit(pod Object) scheduling.Explanation {
	if pod.Omits("spec.tolerations") {
		return scheduling.Explanation{Unknown: []string{"the text doesn't show what the pod asks for"}}
	}
	explanation, err := p.cluster.Fit(p.ctx, pod.Object)
	p.failed(err)
	// What is not shown can bar further nodes, but opens none.
	if len(explanation.Fits) > 0 && !pod.Shows("spec.affinity") {
		return scheduling.Explanation{Unknown: []string{"the text doesn't show the pod's affinity"}}
	}
	return explanation
}
