package triage

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	corev1 "k8s.io/api/core/v1"

	"cmt/analyze/graph"
	"cmt/analyze/health"
	"cmt/snapshot"
)

func policyRules() []Rule {
	autoscaler := kinds(autoscalerKind)
	return []Rule{
		{
			Name: "autoscaler-without-target", Kinds: autoscaler, check: autoscalerWithoutTarget,
			Description: "A HorizontalPodAutoscaler scales a workload that does not exist.",
		},
		{
			Name: "autoscaler-without-requests", Kinds: autoscaler, check: autoscalerWithoutRequests,
			Description: "An autoscaler aims at a share of a request that its pods do not make.",
		},
		{
			Name: "autoscaler-without-metrics", Kinds: autoscaler, check: autoscalerWithoutMetrics,
			Description: "An autoscaler cannot get its metrics, or cannot scale for another reason of its own.",
		},
		{
			Name: "budget-blocks-drain", Kinds: kinds(budgetKind), check: budgetBlocksDrain,
			Description: "A PodDisruptionBudget allows no eviction even when all its pods are well, or shares a pod with another, so every drain of their nodes hangs.",
		},
	}
}

func (c *cluster) scaleTarget(autoscaler object) *graph.Node {
	for _, target := range c.targets(autoscaler.Node, graph.Scales) {
		return target
	}
	return nil
}

func autoscalerWithoutTarget(c *cluster, o object) []*observation {
	target, able := c.scaleTarget(o), o.conditions().Get("AbleToScale")
	if target == nil || target.Presence != graph.Missing && (able.Reason != "FailedGetScale" || target.Presence == graph.Present) {
		return nil
	}
	made := observe(o.Node, cause, Warning, "the target of autoscaler %s, %s, is missing%s", o.Name, named(target.Ref),
		alternatives(target.Name, names(c.in(target.GroupKind(), o.Namespace)))).withState("cannot scale").
		withFix("Correct spec.scaleTargetRef, or delete the autoscaler.")
	if able.IsFalse() {
		made.withEvidence(able.String())
	}
	return only(made)
}

// A utilization is a resource, of one container or of all, whose use an
// autoscaler compares with its request.
type utilization struct{ resource, container string }

func utilizations(autoscaler object) []utilization {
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

func autoscalerWithoutRequests(c *cluster, o object) []*observation {
	target := c.scaleTarget(o)
	if target == nil || o.conditions().Get("ScalingActive").IsTrue() {
		return nil
	}
	// A pod may have been given requests, or a sidecar, that its template lacks.
	spec := c.read(target).Get("spec.template.spec")
	if live := c.podsOf(target); len(live) > 0 {
		spec = c.read(live[0]).Get("spec")
	} else if c.read(target).replicas().desired == 0 {
		return nil
	}
	for _, u := range utilizations(o) {
		states := func(holder gjson.Result) bool {
			return holder.Get("resources.requests."+u.resource).Exists() || holder.Get("resources.limits."+u.resource).Exists()
		}
		for _, container := range spec.Get("containers").Array() {
			if name := container.Get("name").Str; (u.container == "" || u.container == name) && !states(container) && !states(spec) {
				return only(observe(o.Node, cause, Warning, "autoscaler %s goes by %s utilization, and container %s of %s has no %s request",
					o.Name, u.resource, name, named(target.Ref), u.resource).withState("cannot scale").
					withEvidence(c.events(*o.Entry)...).withFix("Give every container of the pod a %s request.", u.resource))
			}
		}
	}
	return nil
}

// metricsAPIs maps the reasons of a failing autoscaler to the API that it asked.
var metricsAPIs = map[string]string{
	"FailedGetResourceMetric":          "metrics.k8s.io",
	"FailedGetContainerResourceMetric": "metrics.k8s.io",
	"FailedGetPodsMetric":              "custom.metrics.k8s.io",
	"FailedGetObjectMetric":            "custom.metrics.k8s.io",
	"FailedGetExternalMetric":          "external.metrics.k8s.io",
}

func metricNames(autoscaler object) []string {
	var all []string
	for _, metric := range autoscaler.Get("spec.metrics").Array() {
		for _, source := range metric.ForEach {
			if name := cmp.Or(source.Get("metric.name").Str, source.Get("name").Str); name != "" {
				all = append(all, name)
			}
		}
	}
	return all
}

func autoscalerWithoutMetrics(c *cluster, o object) []*observation {
	verdict := c.opts.Judge.Of(o.Object)
	if verdict.Health != health.Degraded {
		return nil
	}
	made := observe(o.Node, symptom, Warning, "autoscaler %s cannot scale: %s", o.Name, brief(verdict.Message)).withState("cannot scale").
		withEvidence(verdict.Message).withFix("Check that the metrics it goes by are served, and its pods ready.")
	group := metricsAPIs[o.conditions().Get("ScalingActive").Reason]
	made.after = slices.DeleteFunc(slices.Clone(c.byKind[apiServiceKind]), func(n *graph.Node) bool {
		_, served, _ := strings.Cut(n.Name, ".")
		return group == "" || served != group
	})
	if group != "" && len(made.after) == 0 && c.listing(apiServiceKind).RulesOut("v1beta1."+group) {
		// With no API to ask, the state of its pods is beside the point.
		made.role, made.subject = cause, snapshot.Ref{APIVersion: "apiregistration.k8s.io/v1", Kind: apiServiceKind.Kind, Name: "v1beta1." + group}
		made.message = fmt.Sprintf("nothing serves the metrics API %s, so autoscalers cannot scale by %s", group, cmp.Or(some(metricNames(o)), "it"))
		made.withFix("Install metrics-server, or the adapter for these metrics.")
		if len(autoscalerWithoutRequests(c, o)) > 0 {
			return nil
		}
	}
	return only(made)
}
