package pod

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"cmt/analyze/graph"
	"cmt/analyze/scheduling"
	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/analyze/triage/rules/storage"
	"cmt/snapshot"
	"cmt/snapshot/event"
	"cmt/snapshot/words"
)

func unschedulable(p *triage.Pass, o triage.Object) []*triage.Observation {
	made := whyUnscheduled(p, o)
	if made == nil {
		return nil
	}
	if said := p.Warnings.ScaleUp(o.Ref); said.Reason != "" {
		made.WithEvidence(phrase.Warnings(p.Clock, []event.Facts{said})...)
		if nodeIsComing(p, o, said) {
			made.Role = triage.Transient
		}
	}
	return triage.Only(made)
}

// whyUnscheduled returns nil for a pod that no scheduler is known to have refused.
func whyUnscheduled(p *triage.Pass, o triage.Object) *triage.Observation {
	if isGated(o) || o.Pod.NominatedNode != "" {
		return nil
	}
	scheduled := o.Conditions().Get(string(corev1.PodScheduled))
	said := verdictOn(p, o, scheduled)
	refused := scheduled.IsFalse() || said.text != ""
	if !refused && (!p.List(snapshot.NodeKind).Proven() || facts.InGrace(p, o.Created)) {
		return nil
	}
	fit := p.Fit(o)
	var made *triage.Observation
	switch {
	case fit.Constraint != "":
		made = unfit(p, o, fit)
	case refused:
		made = refusedBy(p, o, said)
		if len(fit.Fits) > 0 {
			made.WithEvidence("as far as the snapshot shows, it would fit on " + phrase.Some(fit.Fits))
		}
	default:
		return nil
	}
	if said.text != "" {
		made.WithEvidence("scheduler: " + phrase.Brief(said.text))
	}
	return made.WithEvidence(fit.Unknown...)
}

// refusedBy goes by the scheduler's verdict, where the snapshot doesn't show enough to work it out.
func refusedBy(p *triage.Pass, o triage.Object, said verdict) *triage.Observation {
	constraint, why := said.explain(p, o)
	made := facts.ObservePod(p, o.Node, triage.Symptom, "%s", words.Joined("cannot be scheduled", why))
	made.Fix = howToFit(constraint, made.Subject)
	made.ReliesOn = siblingsOnLostNode(p, o.Node)
	crowded := []scheduling.Constraint{scheduling.NotReady, scheduling.PodAntiAffinity, scheduling.TopologySpread}
	if said.count(scheduling.NotReady) > 0 && slices.Contains(crowded, constraint) {
		made.ReliesOn = slices.Concat(made.ReliesOn, firstDownNode(p))
	}
	return made
}

var firstDownNode = triage.Shared(func(p *triage.Pass) []*graph.Node {
	down := facts.Filter(p.List(snapshot.NodeKind).Items, func(n *graph.Node) bool {
		return facts.NodeIsDown(p, n.Name)
	})
	return down[:min(1, len(down))]
})

// howToFit says what would get a workload's pod past a constraint.
func howToFit(constraint scheduling.Constraint, workload snapshot.Ref) string {
	edit := phrase.Kubectl("edit", workload)
	if workload.GroupKind() == snapshot.PodKind || workload.GroupKind() == snapshot.JobKind {
		edit = "in its manifest, since that can't be changed in place"
	}
	switch constraint {
	case scheduling.Resources:
		return "Lower its requests (" + edit + "), or free or add a node that has room."
	case scheduling.PodCount:
		return "Add a node, or raise the kubelets' maxPods."
	case scheduling.Selector:
		return "Correct the labels that it wants of a node (" + edit + "), or give them to one: " +
			"kubectl label node NODE KEY=VALUE."
	case scheduling.Taint:
		return "Give it a toleration (" + edit + "), or remove the taint: kubectl taint node NODE KEY-."
	case scheduling.Cordon:
		return "Once the maintenance is over, run kubectl uncordon NODE."
	case scheduling.NotReady, scheduling.NoNodes:
		return "Bring a node back, or add one: kubectl get nodes."
	case scheduling.HostPort:
		return "Give it another host port or none (" + edit + "), or remove the pod that holds the port."
	case scheduling.PodAffinity:
		return "Start the pod that it wants to be near, or correct its podAffinity (" + edit + ")."
	case scheduling.PodAntiAffinity:
		return "Add a node, run fewer replicas, or make the podAntiAffinity preferred, not required (" + edit + ")."
	case scheduling.TopologySpread:
		return "Add a node where it has too few pods, or set whenUnsatisfiable to ScheduleAnyway (" + edit + ")."
	case scheduling.Volume:
		return "Give its claim a volume that a node with room can reach: kubectl describe pvc -n " +
			workload.Namespace + "."
	default:
		return "Read what the scheduler says: kubectl get events --field-selector reason=FailedScheduling -n " +
			workload.Namespace + "."
	}
}

// siblingsOnLostNode returns a pod that this one may be meant to replace, where
// no list of nodes can tell.
func siblingsOnLostNode(p *triage.Pass, pod *graph.Node) []*graph.Node {
	owners := p.Graph.Sources(pod, graph.Owns)
	if len(owners) == 0 || p.List(snapshot.NodeKind).Complete {
		return nil
	}
	return firstMarkedNotReady(p, owners[0])
}

var firstMarkedNotReady = triage.SharedBy(func(p *triage.Pass, owner *graph.Node) []*graph.Node {
	marked := facts.Filter(facts.PodsOf(p, owner), facts.MarkedNotReady)
	return marked[:min(1, len(marked))]
})

func unfit(p *triage.Pass, o triage.Object, fit scheduling.Explanation) *triage.Observation {
	const mostGroups = 12
	made := facts.ObservePod(p, o.Node, triage.Cause, "%s", fit.Summary)
	made.Fix = howToFit(fit.Constraint, made.Subject)
	if fit.Constraint == scheduling.Cordon && len(fit.Blocked) > 0 {
		made.Fix = strings.Replace(made.Fix, "NODE", fit.Blocked[0], 1)
	}
	made.Detail = string(fit.Constraint)
	for i, group := range fit.Nodes {
		if i == mostGroups {
			made.WithEvidence(fmt.Sprintf("and %s of nodes more", words.Count(len(fit.Nodes)-i, "group")))
			break
		}
		made.WithEvidence(group.String())
	}
	// It follows from a node's trouble, or a claim's, if there is any.
	for _, name := range fit.Blocked[:min(len(fit.Blocked), mostGroups)] {
		if facts.NodeIsDown(p, name) || fit.Constraint == scheduling.Taint {
			node, _ := p.Find(snapshot.NodeKind, "", name)
			made.ReliesOn = append(made.ReliesOn, node)
			made.Role, made.Mention = triage.Symptom, fit.Otherwise.Summary
		}
	}
	if fit.Constraint == scheduling.Volume {
		made.Role = triage.Symptom
		if claim, presence := p.Find(snapshot.PVCKind, o.Namespace, fit.Claim); presence == graph.Present {
			addClaim(p, made, p.Read(claim))
		}
	}
	made.Corroboration = []string{fmt.Sprintf("pod %s is not scheduled: %s", o.Name, fit.Summary)}
	return made
}

// addClaim adds what is known of the claim that keeps a pod waiting.
func addClaim(p *triage.Pass, made *triage.Observation, claim triage.Object) {
	if storage.BeingProvisioned(p, claim) {
		made.Role = triage.Transient
	}
	if nearest := storage.NearestVolume(p, claim); nearest.Why != "" {
		made.Message += "; " + nearest.Why
		made.Fix = nearest.Fix
		made.WithEvidence(nearest.Others...)
	}
}
