package node

import (
	"fmt"

	"k8s.io/apimachinery/pkg/util/version"

	"cmt/analyze/graph"
	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
)

var controlPlaneVersion = triage.Shared((*triage.Pass).ControlPlaneVersion)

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
	switch target := p.TargetVersion; {
	case behind > allowed:
		o.Message = fmt.Sprintf("version skew: kubelet v%s on %s is %d minor versions behind v%s, and %d are "+
			"supported", kubelet, node.Name, behind, server, allowed)
		o.WithFix("Run %s, then upgrade or replace the node.",
			phrase.Command("kubectl drain %s --ignore-daemonsets", node.Name))
	case behind < 0:
	case target != nil && target.Major() == kubelet.Major() && int(target.Minor())-int(kubelet.Minor()) > allowed:
		o.Message = fmt.Sprintf("version skew: kubelet v%s on %s would be %d minor versions behind v%s, and %d are "+
			"supported", kubelet, node.Name, target.Minor()-kubelet.Minor(), target, allowed)
		o.WithFix("Upgrade the node before the control plane goes beyond v1.%d.", int(kubelet.Minor())+allowed)
	default:
		return nil
	}
	o.Foreseen = true
	o.SharedCause, o.Endangers = fmt.Sprint(kubelet.Major(), ".", kubelet.Minor()), []*graph.Node{node.Node}
	return triage.Only(o.WithEvidence(fmt.Sprintf("node %s runs kubelet v%s", node.Name, kubelet)))
}
