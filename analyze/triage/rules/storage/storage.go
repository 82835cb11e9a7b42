// Package storage has the rules for claims, volumes and their attachments.
package storage

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"cmt/analyze/graph"
	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/snapshot"
	"cmt/snapshot/words"
)

const (
	noProvisioner        = "kubernetes.io/no-provisioner"
	waitForFirstConsumer = "WaitForFirstConsumer"
)

// Rules returns the rules of this topic.
func Rules() []triage.Rule {
	return []triage.Rule{
		{
			Name: "claim-pending", Kinds: facts.Kinds(snapshot.PVCKind), Check: claimPending,
			Description: "A claim has no volume: there is no default class, no volume matches, or the " +
				"provisioner fails. One that waits for its first pod is fine.",
		},
		{
			Name: "claim-resize-fails", Kinds: facts.Kinds(snapshot.PVCKind), Check: resizeFails,
			Description: "A claim has not grown to the size that it asks for. One that only waits for its pod " +
				"to restart is info.",
		},
		{
			Name: "volume-lost", Kinds: facts.Kinds(snapshot.PVCKind, snapshot.PVKind), Check: volumeLost,
			Description: "A claim has lost its volume, or a volume could not be reclaimed. A released volume is info.",
		},
		{
			Name: "volume-attachment", Kinds: facts.Kinds(snapshot.VolumeAttachmentKind), Check: attachmentFails,
			Description: "A volume cannot be attached to a node, or detached from it.",
		},
	}
}

func claimPending(p *triage.Pass, claim triage.Object) []*triage.Observation {
	if !isPending(claim) || claim.Deleting {
		return nil
	}
	reason, r := whyPending(p, claim)
	if reason.Why == "" {
		return nil
	}
	o := triage.Observe(claim.Node, r, triage.Warning, "claim %s is pending: %s", claim.Name, reason.Why).
		WithState("Pending").WithFix("%s", reason.Fix).
		WithEvidence(demandOf(p, claim)).
		WithEvidence(reason.Others...).
		WithEvidence(facts.Events(p, claim.Node)...)
	// The claims of one StatefulSet, and any others of the class, wait for the same thing.
	o.SharedCause = fmt.Sprint(claim.Namespace, " ", claim.Get("spec.storageClassName").Str, " ",
		claim.Get("spec.volumeName").Str)
	return triage.Only(o)
}

func isPending(claim triage.Object) bool {
	return claim.Get("status.phase").Str == string(corev1.ClaimPending)
}

func demandOf(p *triage.Pass, claim triage.Object) string {
	const size = "spec.resources.requests.storage"
	created := phrase.Ago(p.Clock, claim.Created)
	if claim.Omits(size) {
		return "it was created " + created + "; the text doesn't show what it asks for"
	}
	return fmt.Sprintf("it asks for %s, %s, and was created %s",
		claim.Get(size), phrase.Some(facts.Texts(claim.Get("spec.accessModes"))), created)
}

// BeingProvisioned reports whether a claim is too young to have its volume.
func BeingProvisioned(p *triage.Pass, claim triage.Object) bool {
	if !isPending(claim) {
		return false
	}
	reason, r := whyPending(p, claim)
	return reason.Why != "" && r == triage.Transient
}

// A Reason is why a claim has no volume.
type Reason struct {
	Why, Fix string
	// Others says why it can't have other volumes either.
	Others []string
	// remote says that nothing shows the volume to have been meant for the claim.
	remote bool
}

// or returns r if its volume may have been meant for the claim, and else puts it after a more general reason.
func (r Reason) or(general Reason) Reason {
	if r.Why == "" {
		return general
	}
	if r.remote {
		r.Why, r.Fix = general.Why+": "+r.Why, general.Fix
	}
	return r
}

func classOf(claim triage.Object) string {
	return cmp.Or(claim.Get("spec.storageClassName").Str,
		claim.Get(`metadata.annotations.volume\.beta\.kubernetes\.io/storage-class`).Str)
}

// classNamed has no fields if the class is absent.
func classNamed(p *triage.Pass, name string) triage.Object {
	if class, _ := p.Find(snapshot.StorageClassKind, "", name); class != nil {
		return p.Read(class)
	}
	return triage.Object{}
}

// whyPending gives no reason for a claim that has every right to wait.
func whyPending(p *triage.Pass, claim triage.Object) (Reason, triage.Role) {
	failure := phrase.Brief(facts.LastWarning(p, claim.Node, ""))
	name := classOf(claim)
	if claim.Get("spec.volumeName").Str != "" {
		return namedVolume(p, claim, failure), afterGrace(p, claim)
	}
	if name == "" {
		return classless(p, claim), triage.Symptom
	}

	class := classNamed(p, name)
	provisioner := cmp.Or(class.Get("provisioner").Str,
		claim.Get(`metadata.annotations.volume\.kubernetes\.io/storage-provisioner`).Str)
	onFirstUse := class.Get("volumeBindingMode").Str == waitForFirstConsumer
	placed := claim.Get(`metadata.annotations.volume\.kubernetes\.io/selected-node`).Exists()
	switch {
	case onFirstUse && !placed:
		return Reason{}, triage.Transient // If a pod does want it, the scheduler's verdict says why it waits.
	case provisioner == "" && failure == "" && !placed &&
		!slices.ContainsFunc(p.Graph.Sources(claim.Node, graph.Mounts), isWaitingPod):
		return Reason{
			Why: "class " + name + " has given it no volume",
			Fix: "Check that the class exists: " + phrase.Command("kubectl get storageclass %s.", name),
		}, triage.Transient
	case provisioner == noProvisioner:
		return NearestVolume(p, claim).or(Reason{
			Why: "class " + name + " provisions nothing, and no PersistentVolume of it matches",
			Fix: "Create a PersistentVolume of class " + name + " with the claim's size and access modes.",
		}), triage.Symptom
	case failure != "":
		return Reason{
			Why: fmt.Sprintf("the provisioner of class %s fails to make its volume: %s", name, failure),
			Fix: "Correct the claim or the class (" + phrase.Command("kubectl describe storageclass %s", name) +
				"), or give the provisioner what it lacks.",
		}, triage.Symptom
	}
	return Reason{
		Why: strings.TrimSpace("the provisioner "+provisioner) + " of StorageClass " + name + " has made no volume",
		Fix: "Check that the provisioner is installed and running, and read its log.",
	}, afterGrace(p, claim)
}

// classless is for a claim that names no class, and so can have only a volume that was made by hand.
func classless(p *triage.Pass, claim triage.Object) Reason {
	nearest, classes := NearestVolume(p, claim), p.List(snapshot.StorageClassKind)
	why := "it names no StorageClass"
	// Text prints an unset class as it does the empty one, which refuses the default.
	unset := claim.Shows("spec.storageClassName") && !claim.Get("spec.storageClassName").Exists()
	isDefault := func(n *graph.Node) bool { return snapshot.IsDefaultStorageClass(p.Read(n).Value()) }
	if unset && classes.Proven() && !slices.ContainsFunc(classes.Items, isDefault) {
		why += ", none is the default" + phrase.Alternatives("", facts.Names(classes.Items))
		if nearest.remote {
			nearest = Reason{} // It was most likely written for a cluster that has a default.
		}
	}
	return nearest.or(Reason{
		Why: why + ", and no PersistentVolume matches it",
		Fix: "Create a volume for it, or create the claim anew with one of these classes: kubectl get storageclass.",
	})
}

func isWaitingPod(n *graph.Node) bool { return n.Pod != nil && n.Pod.Phase == corev1.PodPending }

func afterGrace(p *triage.Pass, o triage.Object) triage.Role {
	if facts.InGrace(p, o.Created) {
		return triage.Transient
	}
	return triage.Symptom
}

func volumeLost(p *triage.Pass, o triage.Object) []*triage.Observation {
	switch o.Get("status.phase").Str {
	case string(corev1.ClaimLost):
		made := triage.Observe(o.Node, triage.Symptom, triage.Critical, "claim %s has lost its volume %s", o.Name,
			o.Get("spec.volumeName").Str).WithState("Lost").
			WithEvidence(facts.Events(p, o.Node)...).
			WithFix("Recreate the PersistentVolume if its disk still exists; otherwise restore from a backup.")
		made.Mention, made.Endangers = "claim "+o.Name+" is Lost", p.Graph.Sources(o.Node, graph.Mounts)
		return triage.Only(made)
	case string(corev1.VolumeFailed):
		return triage.Only(triage.Remark(o.Node, triage.Warning, "%s",
			words.Joined("volume "+o.Name+" has Failed", phrase.Brief(o.Get("status.message").Str))).
			WithEvidence(facts.Events(p, o.Node)...).
			WithFix("Delete the disk by hand, and then run %s.", phrase.Command("kubectl delete pv %s", o.Name)))
	case string(corev1.VolumeReleased):
		return triage.Only(triage.Remark(o.Node, triage.Info, "volume %s is Released: its claim %s is gone", o.Name,
			o.Get("spec.claimRef.name").Str).
			WithFix("Delete it with its disk, or to use it again: %s.", clearClaimRef(o.Name)))
	}
	return nil
}

func attachmentFails(p *triage.Pass, o triage.Object) []*triage.Observation {
	volume, node := o.Get("spec.source.persistentVolumeName").Str, o.Get("spec.nodeName").Str
	problem, message := "cannot be attached to", o.Get("status.attachError.message").Str
	detach := o.Get("status.detachError.message").Str
	unacted := message+detach == ""
	switch {
	case detach != "":
		problem, message = "cannot be detached from", detach
	case o.Get("status.attached").Bool() || o.Deleting:
		return nil
	case unacted && (o.Created.IsZero() || facts.InGrace(p, o.Created)):
		return nil
	case unacted:
		message = "the attacher " + o.Get("spec.attacher").Str + " has not acted"
	}
	made := triage.Observe(o.Node, triage.Symptom, triage.Warning, "volume %s %s node %s: %s", volume, problem, node,
		phrase.Brief(message)).
		WithState("not attached").WithEvidence("VolumeAttachment "+o.Name).
		WithFix("Read the log of the controller of %s, and the whole error: %s.", o.Get("spec.attacher").Str,
			phrase.Kubectl("describe", o.Ref))
	for _, persistent := range p.Graph.Targets(o.Node, graph.Uses) {
		for _, claim := range p.Graph.Sources(persistent, graph.BoundTo) {
			users := p.Graph.Sources(claim, graph.Mounts)
			runsThere := func(n *graph.Node) bool { return facts.IsReady(n) && n.Pod.Node == node }
			if unacted && slices.ContainsFunc(users, runsThere) {
				return nil // It is in use there all the same.
			}
			waiting := facts.Filter(users, isWaitingPod)
			made.Harms, made.Endangers = append(made.Harms, waiting...), append(made.Endangers, claim)
		}
	}
	if strings.Contains(problem, "detached") {
		made.State = "not detached"
	}
	return triage.Only(made)
}
