package page

import (
	"cmp"
	"context"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"cmt/analyze/resources"
	"cmt/snapshot"
	"cmt/snapshot/words"
)

// capacity is what the nodes have, and what is asked of them.
type capacity struct {
	// Totals begins with CPU and memory.
	Totals []*meter
	Notes  []string
	// Unscheduled is what the pods without a node ask for, or nil.
	Unscheduled *load
	// nodes and namespaces have the fullest first.
	nodes, namespaces []*load
}

// A load is the CPU and memory of one node or namespace.
type load struct {
	Object      snapshot.Ref
	Pods        int
	Unavailable string
	CPU, Memory *meter
	// Doubt says why the figures are lower bounds, if they are.
	Doubt string
}

func newLoad(kind string, g resources.Group, whole resources.Sums, doubt string) *load {
	return &load{
		Object: snapshot.Ref{APIVersion: "v1", Kind: kind, Name: g.Name}, Pods: g.Pods, Unavailable: g.Unavailable,
		CPU:    newMeter(corev1.ResourceCPU, g.Sums, whole, doubt != ""),
		Memory: newMeter(corev1.ResourceMemory, g.Sums, whole, doubt != ""),
		Doubt:  doubt,
	}
}

// PodReading is the number of pods.
func (l *load) PodReading() reading {
	return reading{Amount: words.Number(l.Pods), AtLeast: l.Doubt != ""}
}

// PodCount gives "3 pods", "at least 3 pods", or "no pods seen".
func (l *load) PodCount() string {
	if l.PodReading().isUnseen() {
		return "no pods seen"
	}
	return l.PodReading().bounded("at least ", words.Count(l.Pods, "pod"))
}

// Meters returns the CPU's and the memory's.
func (l *load) Meters() []*meter { return []*meter{l.CPU, l.Memory} }

// fullness is the share that is requested of the scarcer resource.
func (l *load) fullness() float64 { return max(l.CPU.Requests.Share, l.Memory.Requests.Share) }

func readCapacity(ctx context.Context, s Subject) (*capacity, error) {
	of, namespaces := s.Cluster, s.Namespaces
	byNode, err := of.Resources(ctx, resources.Options{By: resources.ByNode, Namespaces: namespaces})
	if err != nil {
		return nil, err
	}
	byNamespace, err := of.Resources(ctx, resources.Options{By: resources.ByNamespace, Namespaces: namespaces})
	if err != nil {
		return nil, err
	}
	total := byNode.Total
	c := &capacity{Notes: byNode.Notes}
	for i, name := range total.Names() {
		if requested := total.Requests[name]; i < 2 || !requested.IsZero() {
			m := newMeter(name, total, total, byNode.LowerBound)
			shareScale([]*meter{m}, 1)
			c.Totals = append(c.Totals, m)
		}
	}
	var doubt string
	if byNode.LowerBound {
		doubt = "Note: " + clip(strings.Join(byNode.Notes, "; ")) + "."
	}
	nodeDoubt := doubt
	if len(namespaces) > 0 {
		only := "only the pods of " + words.Some(namespaces, 5) + " are counted"
		c.Notes = append([]string{only}, c.Notes...)
		nodeDoubt = "Note: " + clip(strings.Join(c.Notes, "; ")) + "."
	}
	for _, g := range byNode.Groups {
		l := newLoad(snapshot.NodeKind.Kind, g, resources.Sums{Allocatable: g.Allocatable}, nodeDoubt)
		if g.Name == resources.Unscheduled {
			c.Unscheduled = l
		} else {
			c.nodes = append(c.nodes, l)
		}
	}
	// A namespace with a list of its own is exact, whatever became of the others.
	var exact []string
	if of.Manifest().Partial(snapshot.PodKind) == 0 {
		exact = completeIn(listsByKind(s)[snapshot.PodKind])
	}
	for _, g := range byNamespace.Groups {
		own := doubt
		if _, found := slices.BinarySearch(exact, g.Name); found {
			own = ""
		}
		c.namespaces = append(c.namespaces, newLoad(snapshot.NamespaceKind.Kind, g, total, own))
	}
	rank(c.nodes, 1)
	rank(c.namespaces, 0)
	return c, nil
}

// rank puts the fullest first, and gives each resource's meters one scale.
func rank(loads []*load, leastScale float64) {
	slices.SortStableFunc(loads, func(a, b *load) int { return cmp.Compare(b.fullness(), a.fullness()) })
	var cpu, memory []*meter
	for _, l := range loads {
		cpu, memory = append(cpu, l.CPU), append(memory, l.Memory)
	}
	shareScale(cpu, leastScale)
	shareScale(memory, leastScale)
}

// A loadTable lists the fullest nodes or namespaces.
type loadTable struct {
	Kind    string
	Loads   []*load
	LeftOut int
}

func newLoadTable(kind string, loads []*load, room room) loadTable {
	t := loadTable{Kind: kind}
	t.Loads, t.LeftOut = cut(loads, room.loads())
	return t
}

// A histogram counts nodes by how much of one resource is requested.
type histogram struct {
	Name string
	Bins []bin
}

// A bin is a tenth of the range. The last also holds what is past 100%.
type bin struct {
	From, To, Nodes int
	Bar             span
}

// histograms returns none for nodes that are few enough to be read one by one.
func (c *capacity) histograms() []histogram {
	const bins = 10
	if len(c.nodes) <= fewNodes {
		return nil
	}
	var all []histogram
	for i, m := range c.nodes[0].Meters() {
		var counts [bins]int
		for _, l := range c.nodes {
			if own := l.Meters()[i]; own.Allocatable != "" {
				counts[int(min(own.Requests.Share*bins, bins-1))]++
			}
		}
		h, tallest := histogram{Name: m.Name}, max(slices.Max(counts[:]), 1)
		for j, n := range counts {
			h.Bins = append(h.Bins, bin{From: j * bins, To: (j + 1) * bins, Nodes: n, Bar: newSpan(0, n, tallest)})
		}
		all = append(all, h)
	}
	return all
}
