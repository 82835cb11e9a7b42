package pod

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"cmt/analyze/graph"
	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/snapshot"
)

func multiAttach(p *triage.Pass, o triage.Object) []*triage.Observation {
	for _, claim := range facts.OfKind(p.Graph.Targets(o.Node, graph.Mounts), snapshot.PVCKind) {
		modes := facts.Texts(p.Read(claim).Get("spec.accessModes"))
		if p.Read(claim).Omits("spec.accessModes") {
			modes = facts.Texts(p.Read(claim).Get("status.accessModes"))
		}
		if !slices.Equal(modes, []string{string(corev1.ReadWriteOnce)}) || needsNoAttachment(p, claim) {
			continue
		}
		for _, holder := range holdersOf(p, claim) {
			if holder.Pod.Node == o.Pod.Node {
				continue
			}
			made := facts.ObservePod(p, o.Node, triage.Symptom,
				"Multi-Attach: claim %s is ReadWriteOnce and in use on node %s by pod %s, so it cannot be "+
					"attached on %s",
				claim.Name, holder.Pod.Node, holder.Name, o.Pod.Node).
				WithEvidence(facts.Events(p, o.Node, "FailedAttachVolume", "FailedMount")...).
				WithFix("Stop the other pod (%s), or keep both on one node. A Deployment with such a volume needs "+
					"the Recreate strategy.", phrase.Kubectl("delete", holder.Ref))
			made.Subject = claim.Ref
			if holder.Pod.Terminating && !facts.NodeIsDown(p, holder.Pod.Node) {
				made.Role = triage.Transient
			}
			if holder.Pod.Terminating || facts.NodeIsDown(p, holder.Pod.Node) {
				made.ReliesOn = []*graph.Node{holder}
			}
			return triage.Only(made)
		}
		if made := attachedElsewhere(p, o, claim); made != nil {
			return triage.Only(made)
		}
	}
	return nil
}

// holdersOf returns the running pods that mount a claim.
var holdersOf = triage.SharedBy(func(p *triage.Pass, claim *graph.Node) []*graph.Node {
	return facts.Filter(p.Graph.Sources(claim, graph.Mounts), func(n *graph.Node) bool {
		return n.Pod != nil && n.Pod.Node != "" && n.Pod.Phase == corev1.PodRunning
	})
})

// attachedElsewhere finds a volume that no pod holds, and is still attached to another node.
func attachedElsewhere(p *triage.Pass, o triage.Object, claim *graph.Node) *triage.Observation {
	for _, volume := range p.Graph.Targets(claim, graph.BoundTo) {
		for _, n := range p.Graph.Sources(volume, graph.Uses) {
			attachment := p.Read(n)
			node := attachment.Get("spec.nodeName").Str
			if n.GroupKind() != snapshot.VolumeAttachmentKind || node == o.Pod.Node ||
				!attachment.Get("status.attached").Bool() || facts.InGrace(p, o.Created) {
				continue
			}
			made := facts.ObservePod(p, o.Node, triage.Symptom,
				"Multi-Attach: claim %s is ReadWriteOnce, and its volume %s is still attached to node %s, so "+
					"it cannot be attached on %s",
				claim.Name, volume.Name, node, o.Pod.Node).WithEvidence("VolumeAttachment "+n.Name).
				WithFix("See why the volume is not detached. If nothing on node %s uses it, run %s.", node,
					phrase.Kubectl("delete", n.Ref))
			made.Subject = claim.Ref
			if facts.NodeIsDown(p, node) {
				made.ReliesOn = p.Graph.Targets(n, graph.AttachesTo)
				made.Mention = "volume " + volume.Name + " is still attached to it"
			}
			return made
		}
	}
	return nil
}

// needsNoAttachment reports whether a claim's volume is of a sort that is only mounted,
// on any number of nodes, whatever its access mode says.
func needsNoAttachment(p *triage.Pass, claim *graph.Node) bool {
	return slices.ContainsFunc(p.Graph.Targets(claim, graph.BoundTo), func(volume *graph.Node) bool {
		spec := p.Read(volume).Get("spec")
		driver, presence := p.Find(snapshot.CSIDriverKind, "", spec.Get("csi.driver").Str)
		if presence == graph.Present {
			required := p.Read(driver).Get("spec.attachRequired")
			return required.Exists() && !required.Bool()
		}
		return slices.ContainsFunc([]string{"nfs", "hostPath", "local", "cephfs", "glusterfs", "azureFile"},
			func(source string) bool { return spec.Get(source).Exists() })
	})
}
