package page

import (
	"cmp"
	"context"
	"slices"

	"cmt/analyze/events"
	"cmt/analyze/graph"
	"cmt/analyze/health"
	"cmt/analyze/listing"
	"cmt/analyze/logs"
	"cmt/analyze/triage"
	"cmt/snapshot"
	"cmt/snapshot/catalog"
)

// An inventory holds what can be browsed: objects, and all that they refer to.
type inventory struct {
	graph *graph.Graph
	// items is in the graph's order, followed by the traces.
	items  []*item
	byNode map[*graph.Node]*item
	// traces holds the items that the graph lacks, by [keyOf].
	traces map[snapshot.Ref]*item
	types  catalog.Catalog
	// logs are those of all namespaces, as a cause may lie in any.
	logs []snapshot.Log
}

// An item is a node of the graph with its health.
type item struct {
	*graph.Node
	health.Verdict
	claim  claim
	events []*events.Event
	// pods are those of a workload that was not captured.
	pods []*item
	// row is its place in the page's index, from 1, or 0 if it is left out.
	row int
}

// A claim says who gets room in the page first.
type claim int

const (
	cause    claim = iota // the subject of a finding, or the first that it affects
	troubled              // unhealthy
	repeated              // affected, or unhealthy in a way that another object shows already
	nearby                // relied on by any of these, and no pod
	everyday              // a healthy workload, Service or node
	rest
	outside // cluster-scoped, in a report on some namespaces
)

func (it *item) troubled() bool {
	return it.Health == health.Degraded || it.Health == health.Progressing
}

func readInventory(ctx context.Context, s Subject) (*inventory, error) {
	g, err := s.Cluster.Graph(ctx, graph.Options{Namespaces: graphNamespaces(s)})
	if err != nil {
		return nil, err
	}
	inv := &inventory{graph: g, byNode: map[*graph.Node]*item{}, traces: map[snapshot.Ref]*item{}}
	if inv.types, err = catalog.Load(ctx, s.Cluster); err != nil {
		return nil, err
	}
	if inv.logs, err = logs.List(ctx, s.Cluster, nil); err != nil {
		return nil, err
	}
	wanted := wantedNodes(g, s)
	var present []*item
	var list []listing.Item
	for _, n := range g.Nodes() {
		// An object that is gone shares its name with the one that replaced it.
		if wanted != nil && !wanted[n] || g.Find(n.Ref) != n {
			continue
		}
		it := &item{Node: n, claim: rest}
		if wanted != nil && n.Namespace == "" {
			it.claim = outside
		}
		inv.items, inv.byNode[n] = append(inv.items, it), it
		if n.Presence == graph.Present {
			present, list = append(present, it), append(list, listing.Item{Entry: n.Entry, Pod: n.Pod})
		}
	}
	verdicts, err := s.Cluster.Health.OfList(ctx, list)
	if err != nil {
		return nil, err
	}
	s.Report.Faults.Overrule(verdicts)
	for i, v := range verdicts {
		present[i].Verdict = v.Verdict
	}
	if err := inv.addWorkloads(ctx, s); err != nil {
		return nil, err
	}
	inv.weigh(s.Report.Findings)
	inv.addNamespaces(s)
	return inv, inv.addEvents(ctx, s)
}

// graphNamespaces adds those of the causes, to which no edge need lead: a policy elsewhere may block a call.
func graphNamespaces(s Subject) []string {
	namespaces := slices.Clone(s.Namespaces)
	for _, ref := range s.causes() {
		if ref.Namespace != "" && !s.covers(ref.Namespace) && !slices.Contains(namespaces, ref.Namespace) {
			namespaces = append(namespaces, ref.Namespace)
		}
	}
	return namespaces
}

// wantedNodes returns nil for all. A report on some namespaces holds nothing
// of the others, which the graph may, but for the causes that lie there.
func wantedNodes(g *graph.Graph, s Subject) map[*graph.Node]bool {
	if len(s.Namespaces) == 0 {
		return nil
	}
	wanted := map[*graph.Node]bool{}
	for _, n := range g.Nodes() {
		switch kind := n.GroupKind(); {
		case kind == snapshot.NodeKind, kind == snapshot.NamespaceKind && slices.Contains(s.Namespaces, n.Name):
			wanted[n] = true
		case slices.Contains(s.Namespaces, n.Namespace):
			wanted[n] = true
			for edge := range g.Out(n) {
				wanted[edge.To] = wanted[edge.To] || edge.To.Namespace == ""
			}
		}
	}
	for _, ref := range s.causes() {
		wanted[g.Find(ref)] = true
	}
	return wanted
}

// find returns nil for an object that the inventory lacks.
func (inv *inventory) find(ref snapshot.Ref) *item {
	if it := inv.byNode[inv.graph.Find(ref)]; it != nil {
		return it
	}
	return inv.traces[keyOf(ref)]
}

// inGraph is false of a trace, which has no edges.
func (inv *inventory) inGraph(it *item) bool { return inv.byNode[it.Node] != nil }

// weigh gives each item its claim.
func (inv *inventory) weigh(findings []triage.Finding) {
	for _, f := range findings {
		inv.weighFinding(f)
	}
	represented := map[*item]bool{}
	for _, it := range inv.items {
		switch owner := inv.source(it, graph.Owns); {
		case !it.troubled():
			if it.claim != outside && slices.Contains(everydayKinds, it.Kind) {
				it.raise(everyday)
			}
		case slices.Contains(echoingKinds, it.Kind), it.Pod != nil && represented[owner]:
			it.raise(repeated)
		default:
			it.raise(troubled)
			if it.Pod != nil && owner != nil {
				represented[owner] = true
			}
		}
	}
	for _, it := range inv.items {
		if it.claim <= repeated && inv.inGraph(it) {
			for edge := range inv.graph.Out(it.Node) {
				if edge.To.Pod == nil {
					inv.byNode[edge.To].raise(nearby)
				}
			}
		}
	}
}

func (inv *inventory) weighFinding(f triage.Finding) {
	if f.Severity == triage.Info {
		inv.find(f.Subject).raise(nearby)
		return
	}
	inv.find(f.Subject).raise(cause)
	for _, ref := range f.Affected {
		inv.find(ref).raise(repeated)
	}
	if len(f.Affected) > 0 {
		inv.find(f.Affected[0]).raise(cause)
	}
}

// raise strengthens the claim of an item, which may be nil.
func (it *item) raise(c claim) {
	if it != nil {
		it.claim = min(it.claim, c)
	}
}

// echoingKinds are unhealthy only because their pods are.
var echoingKinds = []string{
	snapshot.ReplicaSetKind.Kind, snapshot.EndpointsKind.Kind, snapshot.EndpointSliceKind.Kind,
}

var everydayKinds = []string{
	snapshot.NodeKind.Kind, snapshot.NamespaceKind.Kind, snapshot.DeploymentKind.Kind, snapshot.StatefulSetKind.Kind,
	snapshot.DaemonSetKind.Kind, snapshot.CronJobKind.Kind, snapshot.JobKind.Kind, snapshot.ServiceKind.Kind,
	snapshot.IngressKind.Kind, snapshot.PVCKind.Kind,
}

// source returns the first item that has an edge of some type to it, or nil.
func (inv *inventory) source(it *item, t graph.Type) *item {
	if !inv.inGraph(it) {
		return nil
	}
	for edge := range inv.graph.In(it.Node) {
		if edge.Type == t {
			return inv.byNode[edge.From]
		}
	}
	return nil
}

// byClaim returns the items, the strongest claim first.
func (inv *inventory) byClaim() []*item {
	return slices.SortedStableFunc(slices.Values(inv.items), func(a, b *item) int { return cmp.Compare(a.claim, b.claim) })
}
