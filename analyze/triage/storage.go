package triage

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"cmt/analyze/graph"
)

const noProvisioner = "kubernetes.io/no-provisioner"

func storageRules() []Rule {
	return []Rule{
		{
			Name: "claim-pending", Kinds: kinds(claimKind), check: claimPending,
			Description: "A claim has no volume: there is no default class, no volume matches, or the provisioner fails. One that waits for its first pod is fine.",
		},
		{
			Name: "volume-lost", Kinds: kinds(claimKind, volumeKind), check: volumeLost,
			Description: "A claim has lost its volume, or a volume could not be reclaimed. A released volume is info.",
		},
		{
			Name: "volume-attachment", Kinds: kinds(attachmentKind), check: attachmentFails,
			Description: "A volume cannot be attached to a node, or detached from it.",
		},
	}
}

func claimPending(c *cluster, claim object) []*observation {
	if claim.Get("status.phase").Str != string(corev1.ClaimPending) || claim.Get("metadata.deletionTimestamp").Exists() {
		return nil
	}
	why, fix, r := c.whyPending(claim)
	if why == "" {
		return nil
	}
	o := observe(claim.Node, r, Warning, "claim %s is pending: %s", claim.Name, why).withState("Pending").withFix("%s", fix).
		withEvidence(fmt.Sprintf("it asks for %s, %s, and was created %s", claim.Get("spec.resources.requests.storage"),
			some(texts(claim.Get("spec.accessModes"))), c.ago(claim.Created))).withEvidence(c.events(*claim.Entry)...)
	// The claims of one StatefulSet, and any others of the class, wait for the same thing.
	o.sharedCause = fmt.Sprint(claim.Namespace, " ", claim.Get("spec.storageClassName").Str, " ", claim.Get("spec.volumeName").Str)
	return only(o)
}

// beingProvisioned reports whether a claim is too young to have its volume.
func (c *cluster) beingProvisioned(claim object) bool {
	if claim.Get("status.phase").Str != string(corev1.ClaimPending) {
		return false
	}
	why, _, r := c.whyPending(claim)
	return why != "" && r == transient
}

// whyPending gives no reason for a claim that has every right to wait.
func (c *cluster) whyPending(claim object) (why, fix string, r role) {
	failure := brief(c.lastWarning(*claim.Entry, ""))
	name := cmp.Or(claim.Get("spec.storageClassName").Str, claim.Get(`metadata.annotations.volume\.beta\.kubernetes\.io/storage-class`).Str)
	if volume := claim.Get("spec.volumeName").Str; volume != "" {
		for _, n := range c.targets(claim.Node, graph.BoundTo) {
			failure = cmp.Or(failure, mismatch(claim, c.read(n)))
		}
		return joined("it cannot be bound to volume "+volume, failure), "Compare the claim's class, size and access modes with the volume's, and see whose it is.", c.afterGrace(claim)
	}
	if name == "" {
		why = "it names no StorageClass, and no PersistentVolume matches it"
		if !claim.Get("spec.storageClassName").Exists() && c.covered(storageClassKind, "") {
			why = "it names no StorageClass, none is the default" + alternatives("", names(c.byKind[storageClassKind])) + ", and no PersistentVolume matches it"
		}
		return why + c.nearestVolume(claim, ""), "Name a StorageClass in the claim, mark one as the default, or create a volume for it.", symptom
	}

	var class object
	if node := c.find(storageClassKind, "", name); node != nil {
		class = c.read(node)
	}
	provisioner := cmp.Or(class.Get("provisioner").Str, claim.Get(`metadata.annotations.volume\.kubernetes\.io/storage-provisioner`).Str)
	onFirstUse := class.Get("volumeBindingMode").Str == "WaitForFirstConsumer"
	placed := claim.Get(`metadata.annotations.volume\.kubernetes\.io/selected-node`).Exists()
	switch {
	case onFirstUse && !placed:
		return "", "", transient // If a pod does want it, the scheduler's verdict says why it waits.
	case provisioner == "" && failure == "" && !placed && !slices.ContainsFunc(c.sources(claim.Node, graph.Mounts), isWaitingPod):
		return "class " + name + " has given it no volume", "Check that the class exists.", transient
	case provisioner == noProvisioner:
		return fmt.Sprintf("class %s provisions nothing, and no PersistentVolume of it matches%s", name, c.nearestVolume(claim, name)),
			"Create a PersistentVolume of that class that is large enough, with the same access modes.", symptom
	case failure != "":
		return fmt.Sprintf("class %s: %s", name, failure), "Mend what the provisioner's message names.", symptom
	}
	return fmt.Sprintf("%s of StorageClass %s has made no volume", strings.TrimSpace("the provisioner "+provisioner), name),
		"Check that the provisioner is installed and running, and read its log.", c.afterGrace(claim)
}

func isWaitingPod(n *graph.Node) bool { return n.Pod != nil && n.Pod.Phase == corev1.PodPending }

func (c *cluster) afterGrace(o object) role {
	if c.inGrace(o.Created) {
		return transient
	}
	return symptom
}

// nearestVolume says what is wrong with a free volume of a class, if there is one.
func (c *cluster) nearestVolume(claim object, class string) string {
	for _, n := range c.byKind[volumeKind] {
		if volume := c.read(n); volume.Get("spec.storageClassName").Str == class && volume.Get("status.phase").Str == string(corev1.VolumeAvailable) {
			return " (" + joined("nearest is "+n.Name, mismatch(claim, volume)) + ")"
		}
	}
	return ""
}

// mismatch says what keeps a claim from a volume, or "" if nothing plainly does.
func mismatch(claim, volume object) string {
	asks, has := decode[corev1.PersistentVolumeClaimSpec](claim.Get("spec")), decode[corev1.PersistentVolumeSpec](volume.Get("spec"))
	switch size, owner := asks.Resources.Requests.Storage(), has.ClaimRef; {
	case volume.Presence != graph.Present:
		return ""
	case owner != nil && (owner.Namespace != claim.Namespace || owner.Name != claim.Name):
		return fmt.Sprintf("that belongs to claim %s/%s", owner.Namespace, owner.Name)
	case volume.Get("status.phase").Str == string(corev1.VolumeReleased):
		return "that is Released, and keeps the claimRef of a deleted claim"
	case size.Cmp(*has.Capacity.Storage()) > 0:
		return fmt.Sprintf("that has a size of %s, and the claim asks for %s", has.Capacity.Storage(), size)
	case ptr.Deref(asks.StorageClassName, "") != has.StorageClassName:
		return fmt.Sprintf("that is of class %q", has.StorageClassName)
	}
	for _, mode := range asks.AccessModes {
		if !slices.Contains(has.AccessModes, mode) {
			return fmt.Sprintf("that lacks the access mode %s", mode)
		}
	}
	return ""
}

func volumeLost(c *cluster, o object) []*observation {
	switch o.Get("status.phase").Str {
	case string(corev1.ClaimLost):
		made := observe(o.Node, symptom, Critical, "claim %s has lost its volume %s", o.Name, o.Get("spec.volumeName").Str).withState("Lost").
			withEvidence(c.events(*o.Entry)...).withFix("Recreate the PersistentVolume if its disk still exists; otherwise restore from a backup.")
		made.mention, made.endangers = "claim "+o.Name+" is Lost", c.sources(o.Node, graph.Mounts)
		return only(made)
	case string(corev1.VolumeFailed):
		return only(remark(o.Node, Warning, "%s", joined("volume "+o.Name+" has Failed", brief(o.Get("status.message").Str))).
			withEvidence(c.events(*o.Entry)...).withFix("Delete the disk by hand, then the PersistentVolume."))
	case string(corev1.VolumeReleased):
		return only(remark(o.Node, Info, "volume %s is Released: its claim %s is gone", o.Name, o.Get("spec.claimRef.name").Str).
			withFix("Delete it with its disk, or clear spec.claimRef to use it again."))
	}
	return nil
}

func attachmentFails(c *cluster, o object) []*observation {
	volume, node := o.Get("spec.source.persistentVolumeName").Str, o.Get("spec.nodeName").Str
	problem, message := "cannot be attached to", o.Get("status.attachError.message").Str
	detach := o.Get("status.detachError.message").Str
	unacted := message+detach == ""
	switch {
	case detach != "":
		problem, message = "cannot be detached from", detach
	case o.Get("status.attached").Bool() || o.Get("metadata.deletionTimestamp").Exists():
		return nil
	case unacted && (o.Created.IsZero() || c.inGrace(o.Created)):
		return nil
	case unacted:
		message = "the attacher " + o.Get("spec.attacher").Str + " has not acted"
	}
	made := observe(o.Node, symptom, Warning, "volume %s %s node %s: %s", volume, problem, node, brief(message)).
		withState("not attached").withEvidence("VolumeAttachment " + o.Name).withFix("Mend what the message names, and read the CSI controller's log.")
	for _, persistent := range c.targets(o.Node, graph.Uses) {
		for _, claim := range c.sources(persistent, graph.BoundTo) {
			users := c.sources(claim, graph.Mounts)
			if unacted && slices.ContainsFunc(users, func(n *graph.Node) bool { return isReady(n) && n.Pod.Node == node }) {
				return nil // It is in use there all the same.
			}
			waiting := slices.DeleteFunc(users, func(n *graph.Node) bool { return !isWaitingPod(n) })
			made.harms, made.endangers = append(made.harms, waiting...), append(made.endangers, claim)
		}
	}
	if strings.Contains(problem, "detached") {
		made.state = "not detached"
	}
	return only(made)
}
