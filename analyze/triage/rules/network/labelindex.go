package network

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/labels"

	"cmt/analyze/graph"
	"cmt/analyze/triage"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/snapshot"
	"cmt/snapshot/spelling"
)

// A labelIndex spares comparing a selector with every pod of a large namespace.
type labelIndex struct {
	// pods has one of each workload, since replicas have the same labels. The maps hold positions in it.
	pods       []*graph.Node
	byWorkload map[string]int
	// byValue holds the first pod with a label of that value, or the first that has no Service.
	byValue map[string]int
	values  spelling.Index
}

var labelIndexOf = triage.SharedBy(func(p *triage.Pass, namespace string) labelIndex {
	x := labelIndex{byWorkload: map[string]int{}, byValue: map[string]int{}}
	seen := map[snapshot.Ref]bool{}
	var served []bool
	for _, pod := range p.ListIn(snapshot.PodKind, namespace).Items {
		workload := facts.WorkloadOf(p, pod)
		if seen[workload] || pod.Pod.Finished() {
			continue
		}
		at := len(x.pods)
		seen[workload], x.byWorkload[workload.Name] = true, at
		x.pods, served = append(x.pods, pod), append(served, facts.HasService(p, pod))
		for _, value := range pod.Labels.All() {
			if first, known := x.byValue[value]; !known || served[first] && !served[at] {
				x.byValue[value] = at
			}
		}
	}
	x.values = spelling.NewIndex(slices.Collect(maps.Keys(x.byValue)))
	return x
})

// candidates returns the pods for which a Service may have been meant.
func (x labelIndex) candidates(service string, selector labels.Set) []*graph.Node {
	const few = 64
	if len(x.pods) <= few {
		return x.pods
	}
	var positions []int
	if at, found := x.byWorkload[service]; found {
		positions = append(positions, at)
	}
	for _, wanted := range selector {
		for _, value := range x.values.Around(wanted) {
			positions = append(positions, x.byValue[value])
		}
	}
	slices.Sort(positions)
	var pods []*graph.Node
	for _, at := range slices.Compact(positions) {
		pods = append(pods, x.pods[at])
	}
	return pods
}
