package pod

import (
	"fmt"
	"slices"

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
		if facts.NodeIsComing(p, o.Node) {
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
	made.Fix = howToFit(p, scheduling.Explanation{Constraint: constraint}, o.Node)
	made.ReliesOn = siblingsOnLostNode(p, o.Node)
	crowded := []scheduling.Constraint{scheduling.NotReady, scheduling.PodAntiAffinity, scheduling.TopologySpread}
	if said.count(scheduling.NotReady) > 0 && slices.Contains(crowded, constraint) {
		down := facts.DownNodes(p)
		made.ReliesOn = slices.Concat(made.ReliesOn, down[:min(1, len(down))])
	}
	return made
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
	made.Fix = howToFit(p, fit, o.Node)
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
			if node, _ := p.Find(snapshot.NodeKind, "", name); node != nil {
				made.ReliesOn = append(made.ReliesOn, node)
			}
			made.Role = triage.Symptom
			if len(fit.Blocked) < len(p.List(snapshot.NodeKind).Items) {
				made.Mention = fit.Otherwise.Summary
			}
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
