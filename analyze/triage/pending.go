package triage

import (
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"cmt/analyze/graph"
	"cmt/analyze/health"
	"cmt/analyze/scheduling"
	"cmt/snapshot"
	"cmt/snapshot/words"
)

func (c *cluster) explainFit(pod *corev1.Pod) (explanation scheduling.Explanation) {
	scheduler := memo(c, "scheduler", func() *scheduling.Cluster {
		loaded, err := scheduling.Load(c.ctx, c.reader)
		c.failed(err)
		return loaded
	})
	if scheduler != nil {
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
	scheduled := health.ConditionsOf(o.Object).Get(string(corev1.PodScheduled))
	// What follows in the scheduler's message is about preemption and devices.
	verdict, _, _ := strings.Cut(scheduled.Message, ". ")
	fit := c.explainFit(o.pod)
	var made *observation
	switch name := o.pod.Spec.SchedulerName; {
	case fit.Constraint != "" && (scheduled.IsFalse() || c.covered(snapshot.NodeKind, "") && !c.within(o.Created, grace)):
		made = c.misfit(o, fit)
	case scheduled.IsFalse():
		made = c.observePod(o.Node, symptom, "%s", joined("cannot be scheduled", brief(verdict))).
			withFix("Compare the pod's requests and constraints with the nodes.")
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

func (c *cluster) misfit(o object, fit scheduling.Explanation) *observation {
	const mostGroups = 8
	made := c.observePod(o.Node, cause, "%s", fit.Summary).
		withFix("Loosen what the pod asks for, or add a node that meets it. 'cmt why' shows each node.")
	made.detail = string(fit.Constraint)
	for i, group := range fit.Nodes {
		if i == mostGroups {
			made.withEvidence(fmt.Sprintf("and %s of nodes more", words.Count(len(fit.Nodes)-i, "group")))
			break
		}
		made.withEvidence(group.String())
	}
	// It follows from a node's trouble, or a claim's, if there is any.
	for _, name := range fit.Blocked {
		if c.nodeIsDown(name) || fit.Constraint == scheduling.Taint {
			made.role, made.after, made.mention = symptom, []*graph.Node{c.find(snapshot.NodeKind, "", name)}, fit.Summary
			break
		}
	}
	if fit.Constraint == scheduling.Volume {
		made.role = symptom
	}
	made.corroboration = []string{fmt.Sprintf("pod %s is not scheduled: %s", o.Name, fit.Summary)}
	return made
}
