package pod

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"cmt/analyze/graph"
	"cmt/analyze/scheduling"
	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/analyze/triage/rules/storage"
	"cmt/snapshot"
	"cmt/snapshot/words"
)

func unschedulable(p *triage.Pass, o triage.Object) []*triage.Observation {
	if isGated(o) || o.Pod.NominatedNode != "" {
		return nil
	}
	scheduled := o.Conditions().Get(string(corev1.PodScheduled))
	// What follows in the scheduler's message is about preemption and devices.
	verdict, _, _ := strings.Cut(scheduled.Message, ". ")
	fit := p.Fit(o)
	var made *triage.Observation
	refused := scheduled.IsFalse() || p.List(snapshot.NodeKind).Proven() && !facts.InGrace(p, o.Created)
	switch {
	case refused && fit.Constraint != "":
		made = unfit(p, o, fit)
	case scheduled.IsFalse():
		made = facts.ObservePod(p, o.Node, triage.Symptom, "%s",
			words.Joined("cannot be scheduled", phrase.Brief(verdict))+demandsIn(verdict, o)).
			WithFix("Compare the pod's requests and constraints with the nodes.")
		made.ReliesOn = siblingsOnLostNode(p, o.Node)
		if len(fit.Fits) > 0 {
			made.WithEvidence("as far as the snapshot shows, it would fit on " + phrase.Some(fit.Fits))
		}
	default:
		return nil
	}
	if verdict != "" {
		made.WithEvidence("scheduler: " + phrase.Brief(verdict))
	}
	return triage.Only(made.WithEvidence(fit.Unknown...))
}

// demandsIn adds what a pod asks for to a scheduler's verdict, which only counts nodes.
func demandsIn(verdict string, o triage.Object) string {
	var demands []string
	for _, name := range slices.Sorted(maps.Keys(o.Pod.Requests)) {
		if strings.Contains(verdict, "Insufficient "+string(name)) {
			demands = append(demands, words.Quantity(name, o.Pod.Requests[name])+" "+string(name))
		}
	}
	if selector := o.FullPod.Spec.NodeSelector; len(selector) > 0 && strings.Contains(verdict, "selector") {
		demands = append(demands, labels.Set(selector).String())
	}
	if len(demands) == 0 {
		return ""
	}
	return "; it asks for " + strings.Join(demands, ", ")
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
	made := facts.ObservePod(p, o.Node, triage.Cause, "%s", fit.Summary).
		WithFix("Loosen what the pod asks for, or add a node that meets it.")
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
			made.Role = triage.Symptom
			if len(fit.Blocked) < len(p.List(snapshot.NodeKind).Items) {
				made.Mention = fit.Otherwise.Summary
			}
		}
	}
	if fit.Constraint == scheduling.Volume {
		made.Role = triage.Symptom
		claim, _ := p.Find(snapshot.PVCKind, o.Namespace, fit.Claim)
		if claim != nil && storage.BeingProvisioned(p, p.Read(claim)) {
			made.Role = triage.Transient
		}
	}
	made.Corroboration = []string{fmt.Sprintf("pod %s is not scheduled: %s", o.Name, fit.Summary)}
	return made
}
