package storage

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"cmt/analyze/graph"
	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/snapshot"
)

func resizeFails(p *triage.Pass, claim triage.Object) []*triage.Observation {
	// Clouds take minutes for a large disk.
	const patience = time.Hour
	growth, growing := growthOf(claim)
	if !growing {
		return nil
	}
	conditions := claim.Conditions()
	resizing := conditions.Get(string(corev1.PersistentVolumeClaimResizing))
	onNode := conditions.Get(string(corev1.PersistentVolumeClaimFileSystemResizePending))
	failure, since := resizeError(p, claim)
	var o *triage.Observation
	switch {
	case failure != "":
		o = triage.Observe(claim.Node, triage.Cause, triage.Warning, "claim %s has failed to grow%s%s: %s", claim.Name,
			growth, lasting(p, cmp.Or(resizing.Since, since)), phrase.Brief(failure)).
			WithFix("Give the driver what it lacks, or ask for a size that it can give: %s.",
				phrase.Kubectl("edit", claim.Ref))
	case onNode.IsTrue() && p.Beyond(onNode.Since, facts.Recent):
		o = triage.Remark(claim.Node, triage.Info, "claim %s waits to grow%s until a pod mounts it anew", claim.Name,
			growth).WithFix("Restart the pod that uses it, or start one.")
	case resizing.IsTrue() && p.Beyond(resizing.Since, patience):
		o = triage.Observe(claim.Node, triage.Symptom, triage.Warning,
			"claim %s has waited to grow%s%s, and its driver reports nothing", claim.Name, growth,
			lasting(p, resizing.Since)).
			WithFix("Read the log of the csi-resizer container in the driver's controller.")
	default:
		return nil
	}
	o.Endangers = p.Graph.Sources(claim.Node, graph.Mounts)
	return triage.Only(o.WithState("not resized").WithEvidence(facts.Events(p, claim.Node)...))
}

// growthOf gives " from 10Gi to 20Gi", and whether a claim may be asking for more than it has.
func growthOf(claim triage.Object) (growth string, growing bool) {
	asked, held := claim.Get("spec.resources.requests"), claim.Get("status.capacity")
	if asked.Raw == held.Raw || claim.Get("status.phase").Str != string(corev1.ClaimBound) || claim.Deleting {
		return "", false
	}
	asks, _ := snapshot.Quantities(asked, "")
	has, _ := snapshot.Quantities(held, "")
	if !asked.Exists() { // Text doesn't show it, but only a claim that grows has conditions.
		return " from " + has.Storage().String(), len(claim.Conditions()) > 0
	}
	return fmt.Sprintf(" from %s to %s", has.Storage(), asks.Storage()), asks.Storage().Cmp(*has.Storage()) > 0
}

// resizeError returns what the driver or the kubelet says, and since when.
func resizeError(p *triage.Pass, claim triage.Object) (failure string, since time.Time) {
	for _, w := range p.Warnings.Of(*claim.Entry, "VolumeResizeFailed", "FileSystemResizeFailed") {
		// A conflict with another writer is tried again at once.
		if !p.Beyond(w.LastSeen, time.Hour) && !strings.Contains(w.Message, "the object has been modified") {
			failure, since = w.Message, w.FirstSeen
			break
		}
	}
	for _, c := range claim.Conditions() {
		if c.IsTrue() && strings.HasSuffix(c.Type, "ResizeError") {
			return cmp.Or(c.Message, failure, c.Type), c.Since
		}
	}
	if state := claim.Get("status.allocatedResourceStatuses.storage").Str; facts.ContainsAny(state, "Infeas", "Fail") {
		return cmp.Or(failure, state), since
	}
	return failure, since
}

// lasting gives " for 15h", if that is known.
func lasting(p *triage.Pass, since time.Time) string {
	if since.IsZero() || p.Now.IsZero() {
		return ""
	}
	return " for " + phrase.Age(p.Clock, since)
}
