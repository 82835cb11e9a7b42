package fallback

import (
	"fmt"
	"slices"
	"strings"

	"cmt/analyze/graph"
	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/snapshot"
	"cmt/snapshot/event"
	"cmt/snapshot/words"
)

// routine lists the reasons of warnings that healthy clusters give too.
var routine = []string{
	"Unhealthy", "ProbeWarning", "DNSConfigForming", "FailedToUpdateEndpoint",
	"FailedToUpdateEndpointSlices",
	"FailedToCreateEndpoint", "ClusterIPNotAllocated", "InvalidDiskCapacity", "NodeNotReady",
	"Rebooted",
}

// fromEvents observes the objects that only Events tell of.
func fromEvents(p *triage.Pass) []*triage.Observation {
	var made []*triage.Observation
	for _, ref := range p.Warnings.Objects() {
		warnings := slices.DeleteFunc(p.Warnings.Of(snapshot.Entry{Ref: ref}), func(w event.Facts) bool {
			// A probe's failures tell something where a workload is there to show that they last.
			lasting := w.Reason == "Unhealthy" && !facts.InGrace(p, w.FirstSeen) && ownerByName(p, w.About) != nil
			return slices.Contains(routine, w.Reason) && !lasting ||
				facts.HasStopped(p, w)
		})
		if len(warnings) > 0 && notCaptured(p, warnings[0].About) {
			made = append(made, triage.Only(fromWarnings(p, warnings))...)
		}
	}
	return made
}

// notCaptured reports whether an Event's object may exist, and is not in the snapshot.
func notCaptured(p *triage.Pass, ref snapshot.Ref) bool {
	kind := ref.GroupKind()
	if !facts.IsBuiltin(kind) && !strings.Contains(ref.APIVersion, "/") {
		return false // Without a group and version there is no telling which list it would be in.
	}
	if facts.IsClusterScoped(kind) {
		ref.Namespace = ""
	}
	_, presence := p.Find(kind, ref.Namespace, ref.Name)
	return presence == graph.NotCaptured && p.Reaches(ref.Namespace)
}

// fromWarnings takes one object's warnings, and returns nil if its workload
// shows that the trouble is over.
func fromWarnings(p *triage.Pass, warnings []event.Facts) *triage.Observation {
	// A back-off only says that something else went wrong before, and probes fail along with it.
	w := warnings[max(0, slices.IndexFunc(warnings, func(w event.Facts) bool {
		return w.Reason != "BackOff" && w.Reason != "Unhealthy" &&
			!strings.HasPrefix(w.Message, "Error: ErrImagePull") &&
			!strings.HasPrefix(w.Message, "Error: ImagePullBackOff")
	}))]
	evidence := phrase.Warnings(p.Clock, []event.Facts{w})
	o := &triage.Observation{
		Role: triage.Symptom, Severity: triage.Warning, Subject: w.About, At: p.Graph.Find(w.About),
		Message:  fmt.Sprintf("%s: %s", phrase.Named(w.About), words.Joined(w.Reason, phrase.Brief(w.Message))),
		Fix:      "Fix what the event names. The snapshot lacks the object: " + describe(w.About) + ".",
		Evidence: evidence, Corroboration: evidence,
	}
	if w.About.Namespace != "" && operatorsWell(p)[w.About.Namespace] {
		o.Severity = triage.Info // Cluster operators warn of every step that they take.
	}
	if w.About.GroupKind() == snapshot.JobKind {
		o.Mention = phrase.Brief(w.Message) // Its pods tell how it failed, but not that it gave up.
	}
	if owner := ownerByName(p, w.About); owner != nil {
		if r := facts.Replicas(p.Read(owner)); r.Ready >= r.Desired && r.Current <= r.Desired {
			return nil
		}
		o.Subject, o.At = owner.Ref, owner
	}
	// A node's warnings seldom account for the trouble of its pods.
	if o.At != nil && w.About.Kind != snapshot.NodeKind.Kind {
		o.Harms = []*graph.Node{o.At}
	}
	return facts.BlameNotFound(o, w.Message)
}

// ownerByName finds the workload after which a pod or a ReplicaSet is named.
func ownerByName(p *triage.Pass, ref snapshot.Ref) *graph.Node {
	if kind := ref.GroupKind(); kind != snapshot.PodKind && kind != snapshot.ReplicaSetKind {
		return nil
	}
	kinds := facts.Kinds(snapshot.DeploymentKind, snapshot.StatefulSetKind, snapshot.DaemonSetKind, snapshot.JobKind)
	for name := ref.Name; strings.Contains(name, "-"); {
		name = name[:strings.LastIndex(name, "-")]
		for _, kind := range kinds {
			if n, presence := p.Find(kind, ref.Namespace, name); presence == graph.Present {
				return n
			}
		}
	}
	return nil
}
