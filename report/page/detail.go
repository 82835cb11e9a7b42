package page

import (
	"context"
	"fmt"
	"iter"
	"slices"

	"cmt/analyze/cluster"
	"cmt/analyze/graph"
	"cmt/analyze/logs"
	"cmt/report/term"
	"cmt/report/view"
	"cmt/snapshot"
)

// A detail is what the page shows of one item, beyond its row in the index.
type detail struct {
	YAML      excerpt         `json:"yaml"`
	Events    part[eventLine] `json:"events"`
	DependsOn part[neighbour] `json:"dependsOn"`
	UsedBy    part[neighbour] `json:"usedBy"`
	Logs      []logTail       `json:"logs"`
}

// A part is as much of a list as the page keeps.
type part[T any] struct {
	Items []T `json:"items"`
	More  int `json:"more"`
}

func first[T any](items []T, most int) (p part[T]) {
	p.Items, p.More = cut(items, most)
	return p
}

type eventLine struct {
	Type    string `json:"type"`
	Reason  string `json:"reason"`
	Message string `json:"message"`
	Count   int    `json:"count"`
	Age     string `json:"age"`
}

type neighbour struct {
	Row  int        `json:"row"`
	Type graph.Type `json:"type"`
}

type logTail struct {
	Container string `json:"container"`
	Previous  bool   `json:"previous"`
	// Earlier counts the lines before these.
	Earlier int      `json:"earlier"`
	Lines   []string `json:"lines"`
}

// The most that is kept of one object.
const (
	mostEvents     = 30
	mostNeighbours = 200
	mostLogs       = 8
	mostLogLines   = 40
)

// A detailer gathers details.
type detailer struct {
	cluster *cluster.Cluster
	inv     *inventory
	// logs are filed by their pods' namespace and name.
	logs map[snapshot.Ref][]snapshot.Log
}

func newDetailer(c *cluster.Cluster, inv *inventory) *detailer {
	d := &detailer{cluster: c, inv: inv, logs: map[snapshot.Ref][]snapshot.Log{}}
	for _, log := range inv.logs {
		key := snapshot.Ref{Namespace: log.Namespace, Name: log.Pod}
		d.logs[key] = append(d.logs[key], log)
	}
	return d
}

// each yields the detail of each item, in order.
func (d *detailer) each(ctx context.Context, items []*item) iter.Seq2[detail, error] {
	var entries []snapshot.Entry
	for _, it := range items {
		if it.Presence == graph.Present {
			entries = append(entries, *it.Entry)
		}
	}
	return func(yield func(detail, error) bool) {
		nextBody, stop := iter.Pull2(d.cluster.Load(ctx, entries, snapshot.Lean))
		defer stop()
		for _, it := range items {
			var body snapshot.Object
			var err error
			if it.Presence == graph.Present {
				body, err, _ = nextBody()
			}
			if err != nil {
				yield(detail{}, err)
				return
			}
			if !yield(d.of(ctx, it, body)) {
				return
			}
		}
	}
}

func (d *detailer) of(ctx context.Context, it *item, body snapshot.Object) (detail, error) {
	dependsOn, usedBy := d.edges(it)
	out := detail{
		Events:    d.eventLines(it),
		DependsOn: d.neighbours(dependsOn, func(e graph.Edge) *graph.Node { return e.To }),
		UsedBy:    d.neighbours(usedBy, func(e graph.Edge) *graph.Node { return e.From }),
	}
	var err error
	if body.JSON != nil {
		if out.YAML, err = excerptOf(body); err != nil {
			return out, fmt.Errorf("%s: %w", it.Ref, err)
		}
	}
	// A page goes further than a snapshot, so it takes no logs that explain nothing.
	if it.Pod != nil && (it.claim <= repeated || it.Pod.Restarts > 0) {
		out.Logs, err = d.logTails(ctx, d.logs[snapshot.Ref{Namespace: it.Namespace, Name: it.Name}])
	}
	return out, err
}

func (d *detailer) eventLines(it *item) part[eventLine] {
	kept, more := cut(it.events, mostEvents)
	lines := part[eventLine]{More: more}
	for _, e := range kept {
		lines.Items = append(lines.Items, eventLine{
			Type: term.Safe(clip(e.Type)), Reason: term.Safe(clip(e.Reason)), Message: term.SafeLines(clip(e.Message)),
			Count: e.Count, Age: view.Age(e.LastSeen, d.cluster.Clock.Now),
		})
	}
	return lines
}

// edges gives a workload its pods and what selects them, as users think of it.
func (d *detailer) edges(it *item) (out, in []graph.Edge) {
	if !d.inv.inGraph(it) {
		for _, pod := range it.pods {
			out = append(out, graph.Edge{From: it.Node, To: pod.Node, Link: &graph.Link{Type: graph.Owns}})
		}
		return out, nil
	}
	g, n := d.inv.graph, it.Node
	out, in = slices.Collect(g.Out(n)), slices.Collect(g.In(n))
	if group := n.GroupKind().Group; group != snapshot.DeploymentKind.Group && group != snapshot.JobKind.Group {
		return out, in
	}
	for owned := range g.Dependencies(n, func(e graph.Edge) bool { return e.Type == graph.Owns }) {
		out = append(out, owned)
		for edge := range g.In(owned.To) {
			if edge.Type == graph.Selects {
				in = append(in, edge)
			}
		}
	}
	return out, in
}

// neighbours puts those with the strongest claim first.
func (d *detailer) neighbours(edges []graph.Edge, far func(graph.Edge) *graph.Node) part[neighbour] {
	var byClaim [outside + 1][]neighbour
	seen, unlisted := map[*graph.Node]bool{}, 0
	for _, edge := range edges {
		switch it := d.inv.byNode[far(edge)]; {
		case seen[far(edge)]:
		case rowOf(it) == 0:
			unlisted++
		default:
			byClaim[it.claim] = append(byClaim[it.claim], neighbour{it.row, edge.Type})
		}
		seen[far(edge)] = true
	}
	p := first(slices.Concat(byClaim[:]...), mostNeighbours)
	p.More += unlisted
	return p
}

func (d *detailer) logTails(ctx context.Context, files []snapshot.Log) (tails []logTail, _ error) {
	for _, log := range files {
		lines, err := d.cluster.Log(ctx, log, logs.Filter{Tail: new(mostLogLines)})
		if err != nil {
			return nil, err
		}
		if len(lines) == 0 || len(tails) == mostLogs {
			continue
		}
		tail := logTail{Container: term.Safe(log.Container), Previous: log.Previous, Earlier: lines[0].Number - 1}
		for _, line := range lines {
			tail.Lines = append(tail.Lines, term.SafeLines(clip(line.Text)))
		}
		tails = append(tails, tail)
	}
	return tails, nil
}
