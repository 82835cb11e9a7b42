package scheduling

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"cmt/snapshot"
	"cmt/snapshot/words"
)

// amounts are quantities in [snapshot.Units].
type amounts map[corev1.ResourceName]int64

// maxAmount is far more than any node has, yet safe to add up.
const maxAmount = 1 << 53

func amountsOf(list corev1.ResourceList) amounts {
	a := make(amounts, len(list))
	for name, quantity := range list {
		a[name] = maxAmount
		if units := snapshot.Units(name, quantity); units.IsInt64() {
			a[name] = min(max(units.Int64(), 0), maxAmount)
		}
	}
	return a
}

// A supply is one resource on every node, by the node's index.
type supply struct {
	name              corev1.ResourceName
	allocatable, held []int64
}

func (c *Scheduler) supply(name corev1.ResourceName) *supply {
	if c.supplies[name] == nil {
		c.supplies[name] = &supply{name, make([]int64, len(c.nodes)), make([]int64, len(c.nodes))}
	}
	return c.supplies[name]
}

// charge counts what r requests against its node, or with -1 gives it back.
func (c *Scheduler) charge(r *boundPod, sign int64) {
	c.supply(corev1.ResourcePods).held[r.node.index] += sign
	for name, amount := range r.requests {
		c.supply(name).held[r.node.index] += sign * amount
	}
}

func (s *supply) size(n *node) int64 { return s.allocatable[n.index] }
func (s *supply) free(n *node) int64 { return s.allocatable[n.index] - s.held[n.index] }

// figure gives "100m", and amount "100m CPU".
func (s *supply) figure(units int64) string {
	if s.name == corev1.ResourceCPU {
		return words.Quantity(s.name, *resource.NewMilliQuantity(units, resource.DecimalSI))
	}
	return words.Quantity(s.name, *resource.NewQuantity(units, resource.DecimalSI))
}

func (s *supply) amount(units int64) string { return s.figure(units) + " " + s.noun() }

func (s *supply) noun() string {
	if s.name == corev1.ResourceCPU {
		return "CPU"
	}
	return string(s.name)
}

// wanted returns the supplies that the pod draws on. A request of zero fits
// even a node that is overcommitted.
func (t *cycle) wanted() []*supply {
	var supplies []*supply
	for _, name := range slices.Sorted(maps.Keys(t.requests)) {
		if t.requests[name] > 0 && name != corev1.ResourcePods {
			supplies = append(supplies, t.supply(name))
		}
	}
	return supplies
}

// addDevices treats a request for an extended resource as a selector, since a
// pod that asks for a GPU is meant for the nodes that have one.
func (t *cycle) addDevices(ctx context.Context) error {
	for _, s := range t.wanted() {
		if !isExtended(s.name) {
			continue
		}
		if err := t.readDynamicDevices(ctx); err != nil {
			return err
		}
		if t.dynamic.resources.Has(s.name) {
			t.noteUnknown(fmt.Sprintf("a DeviceClass serves %s, and which devices are free is not judged", s.name))
		}
		before := t.selection()
		t.add(filter{
			constraint: Resources, stage: selecting, name: s.noun(),
			rejects: func(n *node) bool { return t.lacks(s, n, 1) },
			reason:  func([]*node) string { return "no " + s.noun() },
			summary: func(shortlist) string {
				if before != "" && slices.Max(s.allocatable) > 0 {
					return fmt.Sprintf("asks for %s; no node with %s has any", s.amount(t.requests[s.name]), before)
				}
				return fmt.Sprintf("asks for %s; no node has any", s.amount(t.requests[s.name]))
			},
		})
	}
	return nil
}

func (t *cycle) addResources() {
	for _, s := range t.wanted() {
		t.addSize(s, t.requests[s.name])
		t.addRoom(s, t.requests[s.name])
	}
	slots := t.supply(corev1.ResourcePods)
	limit := func(nodes []*node) string {
		least, most := extremes(nodes, slots.size)
		return span(words.Number(int(slots.size(least))), words.Number(int(slots.size(most))))
	}
	t.add(filter{
		constraint: PodCount, stage: crowding, name: "the limit on pods",
		rejects: func(n *node) bool { return slots.free(n) < 1 },
		reason:  func(nodes []*node) string { return "full: limit of " + limit(nodes) + " pods" },
		summary: func(l shortlist) string {
			return fmt.Sprintf("too many pods: the limit of %s is reached on %s", limit(l.nodes), l)
		},
	})
}

// addSize rejects the nodes that would be too small even if they were empty.
func (t *cycle) addSize(s *supply, want int64) {
	t.add(filter{
		constraint: Resources, stage: suitability, name: "its request for " + s.amount(want),
		rejects: func(n *node) bool { return t.lacks(s, n, want) },
		reason: func(nodes []*node) string {
			least, most := extremes(nodes, s.size)
			return fmt.Sprintf("%s %s short (has %s in all)",
				s.shortfall(nodes, want), s.noun(), span(s.figure(s.size(least)), s.figure(s.size(most))))
		},
		summary: func(l shortlist) string {
			_, largest := extremes(l.nodes, s.size)
			return fmt.Sprintf("asks for %s; the largest %s has %s",
				s.amount(want), l.describe("node"), s.figure(s.size(largest)))
		},
	})
}

func (t *cycle) addRoom(s *supply, want int64) {
	t.add(filter{
		constraint: Resources, stage: crowding, name: "its request for " + s.amount(want),
		rejects: func(n *node) bool { return s.size(n) >= want && s.free(n) < want },
		reason: func(nodes []*node) string {
			text := s.shortfall(nodes, want) + " " + s.noun() + " short"
			if n := nodes[0]; len(nodes) == 1 {
				text += fmt.Sprintf(" (%s free; held by %s)", s.figure(max(s.free(n), 0)), s.holders(n))
			}
			return text
		},
		summary: func(l shortlist) string {
			_, nearest := extremes(l.nodes, s.free)
			short := want - s.free(nearest)
			if len(l.nodes) == 1 {
				return fmt.Sprintf("%s short on %s", s.amount(short), l)
			}
			return fmt.Sprintf("asks for %s; %s short on %s, the freest of the %s %s",
				s.amount(want), s.amount(short), nearest.Name, words.Number(len(l.nodes)), l.describe("nodes"))
		},
	})
}

func (s *supply) shortfall(nodes []*node, want int64) string {
	fullest, freest := extremes(nodes, s.free)
	return span(s.figure(want-s.free(freest)), s.figure(want-s.free(fullest)))
}

// holders names the pod that holds most of the resource on n, and counts the rest.
func (s *supply) holders(n *node) string {
	holding := slices.DeleteFunc(slices.Clone(n.boundPods), func(r *boundPod) bool { return r.requests[s.name] == 0 })
	largest := slices.MaxFunc(holding,
		func(a, b *boundPod) int { return cmp.Compare(a.requests[s.name], b.requests[s.name]) })
	if len(holding) == 1 {
		return largest.String()
	}
	return fmt.Sprintf("%s and %s more", largest, words.Number(len(holding)-1))
}

// extremes returns the first nodes with the least and the most of something.
func extremes(nodes []*node, measure func(*node) int64) (least, most *node) {
	least, most = nodes[0], nodes[0]
	low, high := measure(least), measure(most)
	for _, n := range nodes[1:] {
		if amount := measure(n); amount < low {
			least, low = n, amount
		} else if amount > high {
			most, high = n, amount
		}
	}
	return least, most
}

func span(from, to string) string {
	if from == to {
		return from
	}
	return from + " to " + to
}
