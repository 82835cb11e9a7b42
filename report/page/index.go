package page

import (
	"slices"
	"time"

	"cmt/analyze/graph"
	"cmt/analyze/triage"
	"cmt/report/term"
	"cmt/report/view"
	"cmt/snapshot"
)

// An index has a row for each item, and is what the browser searches. It is
// kept by column, which compresses best. assets/data.js reads it.
type index struct {
	Kind      []string `json:"kind"`
	Namespace []string `json:"namespace"`
	Name      []string `json:"name"`
	// State is the health of an object, or else its presence.
	State   []string `json:"state"`
	Message []string `json:"message"`
	Age     []string `json:"age"`
	// Owner and Node are rows. They link what has no detail.
	Owner []int `json:"owner"`
	Node  []int `json:"node"`
	// Loads gives the CPU and memory of nodes and namespaces, by row, and why they may be more.
	Loads    map[int][]string `json:"loads"`
	Findings []indexedFinding `json:"findings"`
}

type indexedFinding struct {
	ID       string          `json:"id"`
	Severity triage.Severity `json:"severity"`
	Message  string          `json:"message"`
	// Subject and Affected are rows.
	Subject  int   `json:"subject"`
	Affected []int `json:"affected"`
}

// newIndex gives rows to the chosen items, and takes them from the others.
func (inv *inventory) newIndex(chosen []*item, now time.Time) *index {
	for _, it := range inv.items {
		it.row = 0
	}
	for _, it := range chosen {
		it.row = 1
	}
	listed := slices.DeleteFunc(slices.Clone(inv.items), func(it *item) bool { return it.row == 0 })
	for i, it := range listed {
		it.row = i + 1
	}
	x := &index{Loads: map[int][]string{}}
	for _, it := range listed {
		state, host := string(it.Health), (*item)(nil)
		if it.Presence != graph.Present {
			state = string(it.Presence)
		}
		if it.Pod != nil {
			host = inv.find(snapshot.Ref{Kind: snapshot.NodeKind.Kind, Name: it.Pod.Node})
		}
		x.Kind = append(x.Kind, it.GroupKind().String())
		x.Namespace = append(x.Namespace, it.Namespace)
		x.Name = append(x.Name, it.Name)
		x.State = append(x.State, state)
		x.Message = append(x.Message, term.Safe(clip(it.Message)))
		x.Age = append(x.Age, view.Age(it.Created, now))
		x.Owner = append(x.Owner, rowOf(inv.source(it, graph.Owns)))
		x.Node = append(x.Node, rowOf(host))
	}
	return x
}

func rowOf(it *item) int {
	if it == nil {
		return 0
	}
	return it.row
}

func (x *index) addLoads(inv *inventory, c *capacity) {
	for _, l := range slices.Concat(c.nodes, c.namespaces) {
		if row := rowOf(inv.find(l.Object)); row > 0 {
			x.Loads[row] = []string{l.CPU.String(), l.Memory.String()}
			if l.Doubt != "" {
				x.Loads[row] = append(x.Loads[row], term.Safe(l.Doubt))
			}
		}
	}
}

func (x *index) addFindings(inv *inventory, findings []triage.Finding) {
	for _, f := range findings {
		indexed := indexedFinding{ID: f.ID, Severity: f.Severity, Message: term.Safe(clip(f.Message)), Subject: rowOf(inv.find(f.Subject))}
		for _, ref := range f.Affected {
			if row := rowOf(inv.find(ref)); row > 0 {
				indexed.Affected = append(indexed.Affected, row)
			}
		}
		if indexed.Subject > 0 || len(indexed.Affected) > 0 {
			x.Findings = append(x.Findings, indexed)
		}
	}
}
