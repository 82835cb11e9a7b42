// Package resources adds up what nodes have and what pods ask for and use.
package resources

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/analyze/internal/natural"
	"cmt/snapshot"
)

// Options choose the pods and nodes to add up, and how to group them.
type Options struct {
	By         Grouping
	Namespaces []string
	PodLabels  labels.Selector
	// NodeLabels keeps the nodes that match, and only the pods on them.
	NodeLabels labels.Selector
	// Only, unless nil, limits the sums to these pods.
	Only []snapshot.Pod
	// SortBy puts the groups that request most of this resource first. Without
	// it they go by name.
	SortBy corev1.ResourceName
	// Explain asks how each pod's figures came about.
	Explain bool
}

// A Report is the sums, and the JSON of "cmt resources".
type Report struct {
	Total  Sums    `json:"total"`
	Groups []Group `json:"groups"`
	// LowerBound says that pods may be missing, so that requests, limits and
	// usage may be higher and less may be free. NodesLowerBound says the same
	// of nodes, and so of capacity.
	LowerBound      bool          `json:"lowerBound"`
	NodesLowerBound bool          `json:"nodesLowerBound"`
	Notes           []string      `json:"notes"`
	Unparsed        []Unparsed    `json:"unparsed"`
	Explanations    []Explanation `json:"explanations,omitzero"`
}

// Sums are the figures of some nodes and some pods.
type Sums struct {
	Nodes       int     `json:"nodes"`
	Pods        int     `json:"pods"`
	Capacity    Amounts `json:"capacity"`
	Allocatable Amounts `json:"allocatable"`
	Requests    Amounts `json:"requests"`
	Limits      Amounts `json:"limits"`
	// Free is what no pod has requested, chosen or not, on nodes that take pods.
	Free Amounts `json:"free"`
	// Usage is nil without metrics.
	Usage Amounts `json:"usage,omitzero"`
	// UsageOfRequests is what the pods that have metrics use, in percent of what
	// those pods request. It is nil where Usage is the nodes' own.
	UsageOfRequests map[corev1.ResourceName]int64 `json:"usagePercentOfRequests,omitempty"`
}

// A Group is the sums of one node, namespace, workload, pod or label value.
type Group struct {
	Name string `json:"name"`
	// Kind tells workloads of the same name apart.
	Kind string `json:"kind,omitempty"`
	// Unavailable says why a node takes no pods.
	Unavailable string `json:"unavailable,omitempty"`
	Sums
}

// Unparsed is a value that is no quantity, and was left out of the sums.
type Unparsed struct {
	Object snapshot.Ref `json:"object"`
	snapshot.Unparsed
}

// Sum adds up the pods that hold resources, which is all but the finished ones.
func Sum(ctx context.Context, r snapshot.Reader, opts Options) (*Report, error) {
	c, err := readSelection(ctx, r, opts)
	if err != nil {
		return nil, err
	}
	groupOf, note, err := opts.By.grouper(ctx, r, c)
	if err != nil {
		return nil, err
	}
	report := &Report{Unparsed: c.unparsed}
	report.add(c, groupOf)
	if err := report.sort(opts.SortBy); err != nil {
		return nil, err
	}
	report.qualify(r.Manifest().Coverage, opts)
	if err := report.qualifyPartial(ctx, r, opts); err != nil {
		return nil, err
	}
	if note != "" {
		report.Notes = append(report.Notes, note)
	}
	if opts.Explain {
		report.Explanations, err = explain(ctx, r, c.pods)
	}
	return report, err
}

func (r *Report) add(c *selection, groupOf grouper) {
	total := newTally()
	groups := map[groupKey]*tally{}
	group := func(key groupKey) *tally {
		if groups[key] == nil {
			groups[key] = newTally()
		}
		return groups[key]
	}
	for _, n := range c.nodes {
		total.addNode(n)
		if groupOf.node != nil {
			group(groupOf.node(n)).addNode(n)
		}
	}
	for p := range c.pods {
		usage := c.podUsage[objectKey{p.Namespace, p.Name}]
		total.addPod(p, usage)
		if groupOf.pod != nil {
			group(groupOf.pod(p)).addPod(p, usage)
		}
	}
	r.Total = total.sums(c.allPods)
	for key, t := range groups {
		r.Groups = append(r.Groups, Group{Name: key.name, Kind: key.kind, Unavailable: key.unavailable, Sums: t.sums(c.allPods)})
	}
}

func (r *Report) sort(by corev1.ResourceName) error {
	if names := r.Total.Names(); by != "" && by != corev1.ResourcePods && !slices.Contains(names, by) {
		return fmt.Errorf("cannot sort by %q; the resources are %s", by, names)
	}
	slices.SortFunc(r.Groups, func(a, b Group) int {
		requested := b.Requested(by)
		return cmp.Or(requested.Cmp(a.Requested(by)),
			cmp.Compare(rank(a.Name), rank(b.Name)), natural.Compare(a.Name, b.Name), cmp.Compare(a.Kind, b.Kind))
	})
	return nil
}

// qualify marks sums that rest on incomplete lists.
func (r *Report) qualify(coverage snapshot.Coverage, opts Options) {
	incomplete := func(what, effect string, kind schema.GroupKind, namespaces ...string) bool {
		listing := coverage.Of(kind, namespaces...)
		if listing.State != snapshot.Complete {
			r.Notes = append(r.Notes, fmt.Sprintf("%s may be missing (%s), so %s", what, listing.Why(), effect))
		}
		return listing.State != snapshot.Complete
	}
	r.LowerBound = incomplete("pods", "requests and limits are lower bounds", snapshot.PodKind, opts.Namespaces...)
	if !r.LowerBound && r.Total.Nodes > 0 {
		incomplete("pods of other namespaces", "less may be free", snapshot.PodKind)
	}
	r.NodesLowerBound = incomplete("nodes", "capacity is a lower bound", snapshot.NodeKind)
}

// Requested counts each pod as requesting one of its node's pod slots.
func (s Sums) Requested(name corev1.ResourceName) resource.Quantity {
	if name == corev1.ResourcePods {
		return *resource.NewQuantity(int64(s.Pods), resource.DecimalSI)
	}
	return s.Requests[name]
}

// Names returns the resources of which s has any, the most asked about first.
func (s Sums) Names() []corev1.ResourceName {
	names := []corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory}
	usual := len(names)
	for _, amounts := range []Amounts{s.Capacity, s.Allocatable, s.Requests, s.Limits} {
		for name, amount := range amounts {
			if !amount.IsZero() && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names[usual:])
	return names
}
