package graph

import (
	"cmp"

	"cmt/snapshot"
)

// installedByHelm passes over pods and ReplicaSets, which inherit Helm's label.
func installedByHelm(n *Node) bool {
	return len(n.Owners) == 0 && n.Labels["app.kubernetes.io/managed-by"] == "Helm"
}

func (b *builder) addRelease(n *Node, o snapshot.Object) {
	annotations := o.Get("metadata.annotations")
	release := reference{
		Link: Link{Type: Manages, Field: "metadata.annotations.meta.helm.sh/release-name", Reversed: true, Loose: true},
		kind: ReleaseKind, name: annotations.Get(`meta\.helm\.sh/release-name`).Str,
		namespace: cmp.Or(annotations.Get(`meta\.helm\.sh/release-namespace`).Str, n.Namespace),
	}
	if release.name != "" {
		b.refer(n, release)
	}
}

// addReleaseRecord joins a release to a Secret or ConfigMap that holds one of its revisions.
func (b *builder) addReleaseRecord(n *Node) {
	if n.Labels["owner"] == "helm" && n.Labels["name"] != "" {
		b.refer(n, reference{
			Link: Link{Type: Uses, Field: "metadata.labels.name", Reversed: true, Loose: true},
			kind: ReleaseKind, namespace: n.Namespace, name: n.Labels["name"],
		})
	}
}
