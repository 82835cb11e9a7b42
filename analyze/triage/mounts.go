package triage

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"cmt/analyze/graph"
)

func multiAttach(c *cluster, o object) []*observation {
	for _, claim := range c.targets(o.Node, graph.Mounts) {
		if claim.GroupKind() != claimKind {
			continue
		}
		modes := texts(c.read(claim).Get("spec.accessModes"))
		if !slices.Equal(modes, []string{string(corev1.ReadWriteOnce)}) || c.unattached(claim) {
			continue
		}
		for _, holder := range c.sources(claim, graph.Mounts) {
			if p := holder.Pod; p == nil || p.Node == "" || p.Node == o.Pod.Node || p.Phase != corev1.PodRunning {
				continue
			}
			made := c.observePod(o.Node, symptom, "Multi-Attach: claim %s is ReadWriteOnce and in use on node %s by pod %s, so it cannot be attached on %s",
				claim.Name, holder.Pod.Node, holder.Name, o.Pod.Node).withEvidence(c.events(*o.Entry, "FailedAttachVolume", "FailedMount")...).
				withFix("Stop the other pod, or keep both on one node. A Deployment with such a volume needs the Recreate strategy.")
			if made.subject = claim.Ref; holder.Pod.Terminating && !c.nodeIsDown(holder.Pod.Node) {
				made.role = transient
			}
			if holder.Pod.Terminating || c.nodeIsDown(holder.Pod.Node) {
				made.after = []*graph.Node{holder}
			}
			return only(made)
		}
		if made := c.attachedElsewhere(o, claim); made != nil {
			return only(made)
		}
	}
	return nil
}

// attachedElsewhere finds a volume that no pod holds, and is still attached to another node.
func (c *cluster) attachedElsewhere(o object, claim *graph.Node) *observation {
	for _, volume := range c.targets(claim, graph.BoundTo) {
		for _, n := range c.sources(volume, graph.Uses) {
			attachment := c.read(n)
			node := attachment.Get("spec.nodeName").Str
			if n.GroupKind() != attachmentKind || node == o.Pod.Node || !attachment.Get("status.attached").Bool() || c.inGrace(o.Created) {
				continue
			}
			made := c.observePod(o.Node, symptom, "Multi-Attach: claim %s is ReadWriteOnce, and its volume %s is still attached to node %s, so it cannot be attached on %s",
				claim.Name, volume.Name, node, o.Pod.Node).withEvidence("VolumeAttachment " + n.Name).
				withFix("See why the volume is not detached. If nothing on that node uses it, delete the VolumeAttachment.")
			if made.subject = claim.Ref; c.nodeIsDown(node) {
				made.after, made.mention = c.targets(n, graph.AttachesTo), "volume "+volume.Name+" is still attached to it"
			}
			return made
		}
	}
	return nil
}

// unattached reports whether a claim's volume is of a sort that any number of
// nodes can mount, whatever its access mode says.
func (c *cluster) unattached(claim *graph.Node) bool {
	return slices.ContainsFunc(c.targets(claim, graph.BoundTo), func(volume *graph.Node) bool {
		return c.read(volume).Get("spec.nfs").Exists()
	})
}

func notSetUp(c *cluster, o object) []*observation {
	reasons := []string{"FailedAttachVolume", "FailedMount", "FailedMapVolume", "FailedCreatePodSandBox", "NetworkNotReady"}
	warnings := c.warnings(*o.Entry, reasons...)
	if len(warnings) == 0 {
		return nil
	}
	// "Unable to attach or mount volumes: timed out" follows the warning that says why.
	w := warnings[max(0, slices.IndexFunc(warnings, func(w warning) bool { return !strings.HasPrefix(w.Message, "Unable to ") }))]
	made := c.observePod(o.Node, symptom, "%s", joined(w.Reason, brief(w.Message))).withEvidence(c.events(*o.Entry, reasons...)...).
		withFix("Mend what the message names. The kubelet's log on node %s has more.", o.Pod.Node)
	if made.corroboration = made.evidence; c.inGrace(o.Created) {
		made.role = transient
	}
	return only(blameLacking(made, w.Message))
}
