package pods

import (
	"slices"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"

	"cmt/snapshot"
)

// An Index finds pods by namespace and label, so that matching every selector
// of a namespace does not take the square of its size.
type Index struct {
	pods []snapshot.Pod
	// positions lists pods under each of their labels, and under the empty one.
	positions map[indexKey][]int32
	// unlabelled holds the namespaces with a pod whose labels are unknown.
	unlabelled map[string]bool
}

type indexKey struct{ namespace, label, value string }

// NewIndex indexes pods, which it keeps.
func NewIndex(pods []snapshot.Pod) *Index {
	x := &Index{pods: pods, positions: map[indexKey][]int32{}, unlabelled: map[string]bool{}}
	// Replicas are neighbours, and are added together.
	var replicas []int32
	add := func(key indexKey) { x.positions[key] = append(x.positions[key], replicas...) }
	for i := range pods {
		p := &pods[i]
		if p.LabelsUnknown {
			x.unlabelled[p.Namespace] = true
		}
		replicas = append(replicas, int32(i))
		if i+1 < len(pods) && pods[i+1].Namespace == p.Namespace && pods[i+1].Labels == p.Labels {
			continue
		}
		add(indexKey{namespace: p.Namespace})
		for label, value := range p.Labels.All() {
			if label != "" {
				add(indexKey{p.Namespace, label, value})
			}
		}
		replicas = replicas[:0]
	}
	return x
}

// LacksLabels reports whether a selector may match more pods of a namespace than it is known to.
func (x *Index) LacksLabels(namespace string) bool { return x.unlabelled[namespace] }

// Matching returns the pods of a namespace that selector is known to match, in order.
func (x *Index) Matching(namespace string, selector labels.Selector) []snapshot.Pod {
	var matching []snapshot.Pod
	for _, i := range x.Positions(namespace, selector) {
		matching = append(matching, x.pods[i])
	}
	return matching
}

// Positions returns where the pods of [Index.Matching] are among those indexed.
func (x *Index) Positions(namespace string, selector labels.Selector) []int32 {
	requirements, selectable := selector.Requirements()
	if !selectable {
		return nil
	}
	narrowest := x.positions[indexKey{namespace: namespace}]
	for _, r := range requirements {
		values := r.ValuesUnsorted()
		exact := slices.Contains([]selection.Operator{selection.Equals, selection.DoubleEquals, selection.In}, r.Operator())
		if !exact || len(values) != 1 {
			continue
		}
		if positions := x.positions[indexKey{namespace, r.Key(), values[0]}]; len(positions) < len(narrowest) {
			narrowest = positions
		}
	}
	return slices.DeleteFunc(slices.Clone(narrowest), func(i int32) bool {
		return !selector.Matches(&x.pods[i].Labels) || x.pods[i].LabelsUnknown && len(requirements) > 0
	})
}
