package resources

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"cmt/analyze/pods"
	"cmt/snapshot"
)

// A Grouping is "node", "namespace", "workload", "pod", "label=KEY" or
// "node-label=KEY". The empty one gives only the total.
type Grouping string

// The groupings that take no key.
const (
	ByNode      Grouping = "node"
	ByNamespace Grouping = "namespace"
	ByWorkload  Grouping = "workload"
	ByPod       Grouping = "pod"
)

// The groups for what fits no other. No name or label value can look like them.
const (
	Unscheduled = "<unscheduled>"
	NoLabel     = "<none>"
)

// rank puts those groups last.
func rank(group string) int { return slices.Index([]string{NoLabel, Unscheduled}, group) }

// ParseGrouping checks a grouping, and also takes plurals.
func ParseGrouping(text string) (Grouping, error) {
	if by, key, _ := strings.Cut(text, "="); key != "" && (by == "label" || by == "node-label") {
		return Grouping(text), nil
	}
	if g := Grouping(strings.TrimSuffix(text, "s")); slices.Contains([]Grouping{ByNode, ByNamespace, ByWorkload, ByPod}, g) {
		return g, nil
	}
	return "", fmt.Errorf("cannot group by %q; choose from node, namespace, workload, pod, label=KEY, node-label=KEY", text)
}

type groupKey struct{ name, kind, unavailable string }

// A grouper assigns pods to groups, and nodes too if groups consist of nodes.
type grouper struct {
	pod  func(*snapshot.Pod) groupKey
	node func(*node) groupKey
}

// grouper also returns a note, if it had to interpret g.
func (g Grouping) grouper(ctx context.Context, r snapshot.Reader, c *selection) (grouper, string, error) {
	by, key, _ := strings.Cut(string(g), "=")
	switch Grouping(by) {
	case "":
		return grouper{}, "", nil
	case ByNode:
		return c.byNode(func(n *node) groupKey { return groupKey{name: n.Name, unavailable: n.unavailable} }), "", nil
	case ByNamespace:
		return grouper{pod: func(p *snapshot.Pod) groupKey { return groupKey{name: p.Namespace} }}, "", nil
	case ByPod:
		return grouper{pod: func(p *snapshot.Pod) groupKey { return groupKey{name: p.Namespace + "/" + p.Name} }}, "", nil
	case ByWorkload:
		workloads, err := pods.NewWorkloads(ctx, r, nil)
		return grouper{pod: func(p *snapshot.Pod) groupKey {
			workload := workloads.Of(p.Entry)
			return groupKey{name: workload.Namespace + "/" + workload.Name, kind: workload.Kind}
		}}, "", err
	case "node-label":
		return c.byNodeLabel(key), "", nil
	case "label":
		if c.onlyNodesHave(key) {
			return c.byNodeLabel(key), fmt.Sprintf("no pod has the label %s, so these groups go by the label of the node", key), nil
		}
		return grouper{pod: func(p *snapshot.Pod) groupKey { return labelGroup(p.Labels, key) }}, "", nil
	}
	_, err := ParseGrouping(string(g))
	return grouper{}, "", err
}

func (c *selection) byNode(groupOf func(*node) groupKey) grouper {
	return grouper{node: groupOf, pod: func(p *snapshot.Pod) groupKey {
		switch n := c.nodes[p.Node]; {
		case p.Node == "":
			return groupKey{name: Unscheduled}
		case n == nil:
			return groupOf(&node{Ref: snapshot.Ref{Name: p.Node}, unavailable: "not in the snapshot"})
		default:
			return groupOf(n)
		}
	}}
}

func (c *selection) byNodeLabel(key string) grouper {
	return c.byNode(func(n *node) groupKey { return labelGroup(n.labels, key) })
}

func labelGroup(labels snapshot.Labels, key string) groupKey {
	if value, has := labels.Lookup(key); has {
		return groupKey{name: value}
	}
	return groupKey{name: NoLabel}
}

func (c *selection) onlyNodesHave(key string) bool {
	for p := range c.pods {
		if p.Labels.Has(key) {
			return false
		}
	}
	return slices.ContainsFunc(slices.Collect(maps.Values(c.nodes)), func(n *node) bool { return n.labels.Has(key) })
}
