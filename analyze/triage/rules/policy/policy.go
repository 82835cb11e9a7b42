// Package policy has the rules for autoscalers and disruption budgets.
package policy

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"
	corev1 "k8s.io/api/core/v1"

	"cmt/analyze/graph"
	"cmt/analyze/health"
	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/snapshot"
	"cmt/snapshot/words"
	"cmt/snapshot/workload"
)

// Rules returns the rules of this topic.
func Rules() []triage.Rule {
	autoscaler := facts.Kinds(snapshot.HPAKind)
	return []triage.Rule{
		{
			Name: "autoscaler-without-target", Kinds: autoscaler, Check: autoscalerWithoutTarget,
			Description: "A HorizontalPodAutoscaler scales a workload that does not exist.",
		},
		{
			Name: "autoscaler-without-requests", Kinds: autoscaler, Check: autoscalerWithoutRequests,
			Reads:       []string{"spec.metrics"},
			Description: "An autoscaler aims at a share of a request that its pods do not make.",
		},
		{
			Name: "autoscaler-without-metrics", Kinds: autoscaler, Check: autoscalerWithoutMetrics,
			Reads:       []string{"status.conditions"},
			Description: "An autoscaler cannot get its metrics, or cannot scale for another reason of its own.",
		},
		{
			Name: "autoscaler-at-maximum", Kinds: autoscaler, Check: autoscalerAtMaximum,
			Description: "An autoscaler wants more replicas than it may have. That is only info unless the load is " +
				"half above its target, and has come within the last day.",
		},
		{
			Name: "budget-blocks-drain", Kinds: facts.Kinds(snapshot.PDBKind), Check: budgetBlocksDrain,
			Reads: []string{"status.disruptionsAllowed"},
			Description: "A PodDisruptionBudget allows no eviction even when all its pods are well, or shares " +
				"a pod with another, so every drain of their nodes hangs.",
		},
	}
}

func scaleTarget(p *triage.Pass, autoscaler triage.Object) *graph.Node {
	for _, target := range p.Graph.Targets(autoscaler.Node, graph.Scales) {
		return target
	}
	return nil
}

func autoscalerWithoutTarget(p *triage.Pass, o triage.Object) []*triage.Observation {
	target, able := scaleTarget(p, o), o.Conditions().Get("AbleToScale")
	if target == nil ||
		target.Presence != graph.Missing && (able.Reason != "FailedGetScale" || target.Presence == graph.Present) {
		return nil
	}
	made := triage.Observe(o.Node, triage.Cause, triage.Warning, "the target of autoscaler %s, %s, is missing%s",
		o.Name, phrase.Named(target.Ref),
		phrase.Alternatives(target.Name, facts.NamesAround(p, target.Ref))).
		WithState("cannot scale").
		WithFix("Correct spec.scaleTargetRef (%s), or delete the autoscaler.", phrase.Kubectl("edit", o.Ref))
	if able.IsFalse() {
		made.WithEvidence(able.String())
	}
	return triage.Only(made)
}

// A utilization is a resource, of one container or of all, whose use an
// autoscaler compares with its request.
type utilization struct{ resource, container string }

func utilizations(autoscaler triage.Object) []utilization {
	spec := autoscaler.Get("spec")
	if spec.Get("targetCPUUtilizationPercentage").Exists() {
		return []utilization{{resource: string(corev1.ResourceCPU)}}
	}
	var all []utilization
	for _, metric := range spec.Get("metrics").Array() {
		for _, source := range []gjson.Result{metric.Get("resource"), metric.Get("containerResource")} {
			if source.Get("target.type").Str == "Utilization" || source.Get("targetAverageUtilization").Exists() {
				all = append(all, utilization{source.Get("name").Str, source.Get("container").Str})
			}
		}
	}
	return all
}

func autoscalerWithoutRequests(p *triage.Pass, o triage.Object) []*triage.Observation {
	target := scaleTarget(p, o)
	if target == nil || o.Conditions().Get("ScalingActive").IsTrue() {
		return nil
	}
	// A pod may have been given requests, or a sidecar, that its template lacks.
	holder, path := p.Read(target), workload.TemplatePath(target.Kind)+".spec"
	if live := facts.PodsOf(p, target); len(live) > 0 {
		holder, path = p.Read(live[0]), "spec"
	} else if facts.Replicas(holder).Desired == 0 {
		return nil
	}
	if holder.Omits(path + ".containers.resources") {
		return nil
	}
	spec := holder.Get(path)
	for _, u := range utilizations(o) {
		states := func(holder gjson.Result) bool {
			return holder.Get("resources.requests."+u.resource).Exists() ||
				holder.Get("resources.limits."+u.resource).Exists()
		}
		for _, container := range spec.Get("containers").Array() {
			name := container.Get("name").Str
			if (u.container == "" || u.container == name) && !states(container) && !states(spec) {
				return triage.Only(triage.Observe(o.Node, triage.Cause, triage.Warning,
					"autoscaler %s goes by %s utilization, and container %s of %s has no %s request",
					o.Name, u.resource, name, phrase.Named(target.Ref), u.resource).WithState("cannot scale").
					WithEvidence(facts.Events(p, o.Node)...).
					WithFix("Give every container of the pod a %s request: %s %s.",
						u.resource, phrase.Kubectl("set resources", target.Ref),
						words.Command("-c", name, "--requests", u.resource+"=AMOUNT")))
			}
		}
	}
	return nil
}

func metricNames(autoscaler triage.Object) []string {
	var all []string
	for _, metric := range autoscaler.Get("spec.metrics").Array() {
		if name, _ := sourceOf(metric); name != "" {
			all = append(all, name)
		}
	}
	return all
}

func autoscalerWithoutMetrics(p *triage.Pass, o triage.Object) []*triage.Observation {
	verdict := p.Health(o)
	if verdict.Health != health.Degraded {
		return nil
	}
	made := triage.Observe(o.Node, triage.Symptom, triage.Warning, "autoscaler %s cannot scale: %s", o.Name,
		phrase.Brief(verdict.Message)).WithState("cannot scale").
		WithEvidence(verdict.Message).
		WithFix("Check that its pods are ready, and that its metrics are served: %s.",
			phrase.Kubectl("describe", o.Ref))
	group := facts.MetricsAPIs[o.Conditions().Get("ScalingActive").Reason]
	made.ReliesOn = facts.Filter(p.List(snapshot.APIServiceKind).Items, func(n *graph.Node) bool {
		_, served, _ := strings.Cut(n.Name, ".")
		return group != "" && served == group
	})
	_, api := p.Find(snapshot.APIServiceKind, "", "v1beta1."+group)
	if group != "" && len(made.ReliesOn) == 0 && api == graph.Missing {
		// With no API to ask, the state of its pods is beside the point.
		made.Role = triage.Cause
		made.Subject = facts.MetricsAPIRef(group)
		made.Message = fmt.Sprintf("nothing serves the metrics API %s, so autoscalers cannot scale by %s", group,
			cmp.Or(phrase.Some(metricNames(o)), "it"))
		made.WithFix("Install metrics-server, or the adapter for these metrics.")
		if len(autoscalerWithoutRequests(p, o)) > 0 {
			return nil
		}
	}
	return triage.Only(made)
}
