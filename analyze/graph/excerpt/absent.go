package excerpt

import (
	"slices"

	"cmt/analyze/graph"
	"cmt/analyze/listing"
	"cmt/snapshot"
)

// Absent returns the nodes, in some namespaces or in any, for an object that
// the snapshot lacks and others refer to.
func (s Source) Absent(miss listing.Miss, namespaces []string) []*graph.Node {
	var nodes []*graph.Node
	for _, n := range s.Graph.Nodes() {
		if n.Name == miss.Name && n.GroupKind() == miss.Type.GroupKind() && s.Graph.Find(n.Ref) == n &&
			(len(namespaces) == 0 || slices.Contains(namespaces, n.Namespace)) {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

// Unlisted names the resources, other than pods, whose lists were wanted in
// those namespaces and could not be had.
func Unlisted(m *snapshot.Manifest, namespaces []string) []string {
	var names []string
	for _, l := range m.Coverage.Missed() {
		near := len(namespaces) == 0 || l.Namespace == "" || slices.Contains(namespaces, l.Namespace)
		if name := l.Name(); near && name != "pods" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}
