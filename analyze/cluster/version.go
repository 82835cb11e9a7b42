package cluster

import (
	"context"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/version"

	"cmt/snapshot"
)

// ControlPlaneVersion is the API server's. If that is not recorded, its pod's image
// tells, or failing that the newest kubelet of the control plane, or of all. It may be nil.
func (c *Cluster) ControlPlaneVersion(ctx context.Context) (*version.Version, error) {
	var newest *version.Version
	consider := func(text string) {
		if v, err := version.ParseGeneric(text); err == nil && (newest == nil || v.GreaterThan(newest)) {
			newest = v
		}
	}
	if info := c.Manifest().Cluster.Version; info != nil {
		consider(info.GitVersion)
		return newest, nil
	}
	servers := snapshot.Query{
		Kind: snapshot.PodKind, Namespaces: []string{"kube-system"},
		Labels: labels.SelectorFromValidatedSet(labels.Set{"component": "kube-apiserver"}),
	}
	for pod, err := range snapshot.Objects(ctx, c, servers, snapshot.Lean) {
		if err != nil {
			return nil, err
		}
		image := pod.Get("spec.containers.0.image").Str
		consider(image[strings.LastIndex(image, ":")+1:])
	}
	if newest != nil {
		return newest, nil
	}
	nodes, err := c.shared.List(ctx, snapshot.Query{Kind: snapshot.NodeKind})
	if err != nil {
		return nil, err
	}
	isWorker := func(n snapshot.Entry) bool { return !n.Labels.Has("node-role.kubernetes.io/control-plane") }
	if own := slices.DeleteFunc(slices.Clone(nodes), isWorker); len(own) > 0 {
		nodes = own
	}
	kubelets := make([]string, len(nodes))
	err = snapshot.ScanEach(ctx, c, snapshot.Pointers(nodes), func(i int, node snapshot.Borrowed) {
		kubelets[i] = node.Pick("status", "nodeInfo")[0].Get("kubeletVersion").Str
	})
	for _, kubelet := range slices.Compact(kubelets) {
		consider(kubelet)
	}
	return newest, err
}
