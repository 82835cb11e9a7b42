package facts

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"cmt/analyze/graph"
	"cmt/analyze/triage"
	"cmt/snapshot"
)

// NodeRef refers to a node, be it in the snapshot or not.
func NodeRef(name string) snapshot.Ref {
	return snapshot.Ref{APIVersion: "v1", Kind: snapshot.NodeKind.Kind, Name: name}
}

// NodeIsDown reports whether a node is known not to be ready.
func NodeIsDown(p *triage.Pass, name string) bool { return p.Readiness(name).Down() }

// DownNodes returns the nodes that are known not to be ready, which callers must not change.
var DownNodes = triage.Shared(func(p *triage.Pass) []*graph.Node {
	return slices.Clip(Filter(p.List(snapshot.NodeKind).Items, func(n *graph.Node) bool { return NodeIsDown(p, n.Name) }))
})

// ArchitectureOf returns that of a pod's node, or "".
func ArchitectureOf(p *triage.Pass, pod *graph.Node) string {
	if node, presence := p.Find(snapshot.NodeKind, "", pod.Pod.Node); presence == graph.Present {
		return node.Labels.Get(corev1.LabelArchStable)
	}
	return ""
}
