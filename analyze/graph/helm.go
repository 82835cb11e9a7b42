package graph

import (
	"cmp"

	"cmt/snapshot"
)

const managedByLabel, helm = "app.kubernetes.io/managed-by", "Helm"

// installedByHelm passes over pods and ReplicaSets, which inherit Helm's label.
func installedByHelm(e *snapshot.Entry) bool {
	return len(e.Owners) == 0 && e.Labels.Get(managedByLabel) == helm
}

// releaseOf returns the reference to the release that installed an object, if any.
func releaseOf(e *snapshot.Entry, o snapshot.Borrowed) []reference {
	if !installedByHelm(e) {
		return nil
	}
	annotations := o.Get("metadata.annotations")
	release := reference{
		Link: Link{Type: Manages, Field: "metadata.annotations.meta.helm.sh/release-name", Reversed: true, Loose: true},
		kind: ReleaseKind, name: annotations.Get(`meta\.helm\.sh/release-name`).Str,
		namespace: cmp.Or(annotations.Get(`meta\.helm\.sh/release-namespace`).Str, e.Namespace),
	}
	if release.name == "" {
		return nil
	}
	return []reference{release}
}

// addReleaseRecord joins a release to a Secret or ConfigMap that holds one of its revisions.
func (b *builder) addReleaseRecord(n *Node) {
	if n.Labels.Get("owner") == "helm" && n.Labels.Get("name") != "" {
		b.refer(n, reference{
			Link: Link{Type: Uses, Field: "metadata.labels.name", Reversed: true, Loose: true},
			kind: ReleaseKind, namespace: n.Namespace, name: n.Labels.Get("name"),
		})
	}
}
