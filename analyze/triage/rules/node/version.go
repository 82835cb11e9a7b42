package node

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/util/version"

	"cmt/analyze/graph"
	"cmt/analyze/triage"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/snapshot"
)

// controlPlaneVersion is the API server's. If that is not recorded, its pod's
// image tells, or failing that the newest kubelet of the control plane, or of all.
var controlPlaneVersion = triage.Shared(func(p *triage.Pass) (newest *version.Version) {
	consider := func(text string) {
		if v, err := version.ParseGeneric(text); err == nil && (newest == nil || v.GreaterThan(newest)) {
			newest = v
		}
	}
	if info := p.Manifest.Cluster.Version; info != nil {
		consider(info.GitVersion)
		return newest
	}
	for _, pod := range p.ListIn(snapshot.PodKind, "kube-system").Items {
		if pod.Labels["component"] == "kube-apiserver" {
			image := p.Read(pod).Get("spec.containers.0.image").Str
			consider(image[strings.LastIndex(image, ":")+1:])
		}
	}
	if newest != nil {
		return newest
	}
	nodes := p.List(snapshot.NodeKind).Items
	inControlPlane := func(n *graph.Node) bool { return n.Labels.Has("node-role.kubernetes.io/control-plane") }
	if own := facts.Filter(nodes, inControlPlane); len(own) > 0 {
		nodes = own
	}
	for node := range p.ReadAll(nodes) {
		consider(node.Get(kubeletVersion).Str)
	}
	return newest
})

const kubeletVersion = "status.nodeInfo.kubeletVersion"

func versionSkew(p *triage.Pass, node triage.Object) []*triage.Observation {
	kubelet, _ := version.ParseGeneric(node.Get(kubeletVersion).Str)
	server := controlPlaneVersion(p)
	if kubelet == nil || server == nil || kubelet.Major() != server.Major() {
		return nil
	}
	allowed := 3
	if kubelet.LessThan(version.MajorMinor(1, 25)) {
		allowed = 2
	}
	behind := int(server.Minor()) - int(kubelet.Minor())
	o := triage.Remark(node.Node, triage.Warning,
		"version skew: kubelet v%s on %s is newer than the control plane's v%s", kubelet, node.Name, server).
		WithFix("Upgrade the control plane first, or take the kubelet back.")
	if behind > allowed {
		o.Message = fmt.Sprintf("version skew: kubelet v%s on %s is %d minor versions behind v%s, and %d are "+
			"supported", kubelet, node.Name, behind, server, allowed)
		o.WithFix("Run kubectl drain %s --ignore-daemonsets, then upgrade or replace the node.", node.Name)
	} else if behind >= 0 {
		return nil
	}
	o.Foreseen = true
	o.SharedCause, o.Endangers = fmt.Sprint(kubelet.Major(), ".", kubelet.Minor()), []*graph.Node{node.Node}
	return triage.Only(o.WithEvidence(fmt.Sprintf("node %s runs kubelet v%s", node.Name, kubelet)))
}
