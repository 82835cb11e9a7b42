package triage

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"cmt/analyze/graph"
	"cmt/analyze/scheduling"
	"cmt/snapshot"
	"cmt/snapshot/words"
)

func (c *cluster) explainFit(pod *corev1.Pod) (explanation scheduling.Explanation) {
	scheduler := memo(c, "scheduler", func() *scheduling.Scheduler {
		loaded, err := scheduling.Load(c.ctx, c.reader)
		c.failed(err)
		return loaded
	})
	if scheduler != nil {
		c.scheduling.Lock()
		defer c.scheduling.Unlock()
		var err error
		explanation, err = scheduler.Explain(c.ctx, pod)
		c.failed(err)
	}
	return explanation
}

func unschedulable(c *cluster, o object) []*observation {
	if len(o.pod.Spec.SchedulingGates) > 0 || o.Pod.NominatedNode != "" {
		return nil
	}
	scheduled := o.conditions().Get(string(corev1.PodScheduled))
	// What follows in the scheduler's message is about preemption and devices.
	verdict, _, _ := strings.Cut(scheduled.Message, ". ")
	fit := c.explainFit(o.pod)
	var made *observation
	switch name := o.pod.Spec.SchedulerName; {
	case fit.Constraint != "" && (scheduled.IsFalse() || c.covered(snapshot.NodeKind, "") && !c.inGrace(o.Created)):
		made = c.misfit(o, fit)
	case scheduled.IsFalse():
		made = c.observePod(o.Node, symptom, "%s", joined("cannot be scheduled", brief(verdict))+demandsIn(verdict, o)).
			withFix("Compare the pod's requests and constraints with the nodes.")
		made.after = c.strandedSiblings(o.Node)
		if len(fit.Fits) > 0 {
			made.withEvidence("as far as the snapshot shows, it would fit on " + some(fit.Fits))
		}
	case c.beyond(o.Created, grace) && name != "" && name != corev1.DefaultSchedulerName:
		made = c.observePod(o.Node, cause, "waits for the scheduler %s, which has not looked at it", name).
			withFix("Run that scheduler, or correct spec.schedulerName.")
	default:
		return nil
	}
	if verdict != "" {
		made.withEvidence("scheduler: " + brief(verdict))
	}
	return only(made.withEvidence(fit.Unknown...))
}

// demandsIn adds what a pod asks for to a scheduler's verdict, which only counts nodes.
func demandsIn(verdict string, o object) string {
	var demands []string
	for _, name := range slices.Sorted(maps.Keys(o.Pod.Requests)) {
		if strings.Contains(verdict, "Insufficient "+string(name)) {
			demands = append(demands, words.Quantity(name, o.Pod.Requests[name])+" "+string(name))
		}
	}
	if selector := o.pod.Spec.NodeSelector; len(selector) > 0 && strings.Contains(verdict, "selector") {
		demands = append(demands, labels.Set(selector).String())
	}
	if len(demands) == 0 {
		return ""
	}
	return "; it asks for " + strings.Join(demands, ", ")
}

// strandedSiblings returns a pod that this one may be meant to replace, where
// no list of nodes can tell.
func (c *cluster) strandedSiblings(pod *graph.Node) []*graph.Node {
	owners := c.sources(pod, graph.Owns)
	if len(owners) == 0 || c.covered(snapshot.NodeKind, "") {
		return nil
	}
	return memo(c, "stranded of "+owners[0].String(), func() []*graph.Node {
		stranded := slices.DeleteFunc(c.podsOf(owners[0]), func(n *graph.Node) bool { return !isStranded(n) })
		return stranded[:min(1, len(stranded))]
	})
}

func (c *cluster) misfit(o object, fit scheduling.Explanation) *observation {
	const mostGroups = 12
	made := c.observePod(o.Node, cause, "%s", fit.Summary).
		withFix("Loosen what the pod asks for, or add a node that meets it.")
	made.detail = string(fit.Constraint)
	for i, group := range fit.Nodes {
		if i == mostGroups {
			made.withEvidence(fmt.Sprintf("and %s of nodes more", words.Count(len(fit.Nodes)-i, "group")))
			break
		}
		made.withEvidence(group.String())
	}
	// It follows from a node's trouble, or a claim's, if there is any.
	for _, name := range fit.Blocked[:min(len(fit.Blocked), mostGroups)] {
		if c.nodeIsDown(name) || fit.Constraint == scheduling.Taint {
			made.role, made.after, made.mention = symptom, append(made.after, c.find(snapshot.NodeKind, "", name)), fit.Otherwise.Summary
		}
	}
	if fit.Constraint == scheduling.Volume {
		made.role = symptom
		if claim := c.find(claimKind, o.Namespace, fit.Claim); claim != nil && c.beingProvisioned(c.read(claim)) {
			made.role = transient
		}
	}
	made.corroboration = []string{fmt.Sprintf("pod %s is not scheduled: %s", o.Name, fit.Summary)}
	return made
}
