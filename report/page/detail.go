package page

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"

	"cmt/analyze/cluster"
	"cmt/analyze/events"
	"cmt/analyze/graph"
	"cmt/analyze/logs"
	"cmt/report/term"
	"cmt/report/view"
	"cmt/snapshot"
	"cmt/snapshot/jsonpath"
	"cmt/snapshot/words"
)

// A detail is what the page shows of one item, beyond its row in the index.
type detail struct {
	YAML      part[string]    `json:"yaml"`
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
	mostYAMLBytes  = 128 << 10
	mostEvents     = 30
	mostNeighbours = 200
	mostLogs       = 8
	mostLogLines   = 40
)

// A detailer gathers details.
type detailer struct {
	cluster *cluster.Cluster
	inv     *inventory
	// events and logs are filed by kind, namespace and name. Events have the newest first.
	events map[snapshot.Ref][]events.Event
	logs   map[snapshot.Ref][]snapshot.Log
}

func newDetailer(ctx context.Context, s Subject, inv *inventory) (*detailer, error) {
	d := &detailer{
		cluster: s.Cluster, inv: inv, events: map[snapshot.Ref][]events.Event{}, logs: map[snapshot.Ref][]snapshot.Log{},
	}
	// The Events of a node are in any namespace.
	all, err := events.List(ctx, s.Cluster, events.Query{})
	if err != nil {
		return nil, err
	}
	for _, e := range slices.Backward(all) {
		for _, key := range e.Subjects() {
			d.events[key] = append(d.events[key], e)
		}
	}
	files, err := logs.List(ctx, s.Cluster, s.Namespaces)
	for _, log := range files {
		key := snapshot.Ref{Kind: snapshot.PodKind.Kind, Namespace: log.Namespace, Name: log.Pod}
		d.logs[key] = append(d.logs[key], log)
	}
	return d, err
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
	key := snapshot.Ref{Kind: it.Kind, Namespace: it.Namespace, Name: it.Name}
	dependsOn, usedBy := d.edges(it.Node)
	out := detail{
		Events:    first(d.eventLines(it, d.events[key]), mostEvents),
		DependsOn: d.neighbours(dependsOn, func(e graph.Edge) *graph.Node { return e.To }),
		UsedBy:    d.neighbours(usedBy, func(e graph.Edge) *graph.Node { return e.From }),
	}
	var err error
	if body.JSON != nil {
		if out.YAML, err = yamlLines(body); err != nil {
			return out, fmt.Errorf("%s: %w", it.Ref, err)
		}
	}
	// A page goes further than a snapshot, so it takes no logs that explain nothing.
	if it.Pod != nil && (it.claim <= repeated || it.Pod.Restarts > 0) {
		out.Logs, err = d.logTails(ctx, d.logs[key])
	}
	return out, err
}

func yamlLines(body snapshot.Object) (part[string], error) {
	data, err := term.YAML(jsonpath.Decode(body.JSON))
	lines := strings.Split(strings.TrimSuffix(string(data), "\n"), "\n")
	size := 0
	for i := range lines {
		lines[i] = words.Shorten(lines[i], mostYAMLBytes/16)
		if size += len(lines[i]) + 1; size > mostYAMLBytes {
			return first(lines, i), err
		}
	}
	return part[string]{Items: lines}, err
}

func (d *detailer) eventLines(it *item, all []events.Event) (lines []eventLine) {
	for _, e := range all {
		if e.FitsGroup(it.GroupKind().Group) {
			lines = append(lines, eventLine{
				Type: term.Safe(clip(e.Type)), Reason: term.Safe(clip(e.Reason)), Message: term.SafeLines(clip(e.Message)),
				Count: e.Count, Age: view.Age(e.LastSeen, d.cluster.Clock.Now),
			})
		}
	}
	return lines
}

// edges gives a workload its pods and what selects them, as users think of it.
func (d *detailer) edges(n *graph.Node) (out, in []graph.Edge) {
	g := d.inv.graph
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
