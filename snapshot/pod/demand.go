package pod

import (
	"fmt"
	"slices"

	"github.com/tidwall/gjson"
	corev1 "k8s.io/api/core/v1"
	resourcehelper "k8s.io/component-helpers/resource"

	"cmt/snapshot"
)

// demand counts what the spec asks for, as the totals of "kubectl describe
// node" do; a resize in progress is not taken into account.
func (p *slimPod) demand() *snapshot.Demand {
	pod, unparsed := p.resources()
	return &snapshot.Demand{
		Requests:     resourcehelper.PodRequests(pod, resourcehelper.PodResourcesOptions{}),
		Limits:       resourcehelper.PodLimits(pod, resourcehelper.PodResourcesOptions{}),
		AntiAffinity: p.antiAffinity,
		Unparsed:     unparsed,
	}
}

// asksSameAs reports whether p is sure to have other's demand.
func (p *slimPod) asksSameAs(other *slimPod) bool {
	return p.podLevel == nil && other.podLevel == nil && p.overhead == other.overhead &&
		p.antiAffinity == other.antiAffinity &&
		slices.Equal(p.initContainers, other.initContainers) && slices.Equal(p.containers, other.containers)
}

// resources returns a pod that holds only what resource arithmetic reads, and
// the values that were left out of it.
func (p *slimPod) resources() (*corev1.Pod, []snapshot.Unparsed) {
	var q quantityParser
	pod := &corev1.Pod{Spec: corev1.PodSpec{
		InitContainers: q.containers("initContainers", p.initContainers),
		Containers:     q.containers("containers", p.containers),
		Overhead:       q.list(p.overhead, "spec.overhead"),
	}}
	if p.podLevel != nil {
		level := q.requirements(*p.podLevel, "spec.resources")
		// What the containers request comes before the pod's limit as a default.
		for name := range resourcehelper.AggregateContainerRequests(pod, resourcehelper.PodResourcesOptions{}) {
			if !states(p.podLevel.requests, name) {
				delete(level.Requests, name)
			}
		}
		pod.Spec.Resources = &level
	}
	return pod, q.unparsed
}

// quantityParser collects the values that are no quantity as it goes.
type quantityParser struct {
	unparsed []snapshot.Unparsed
}

func (q *quantityParser) containers(field string, raw []container) []corev1.Container {
	parsed := make([]corev1.Container, len(raw))
	for i, c := range raw {
		parsed[i].Name = c.name
		parsed[i].Resources = q.requirements(c.resources, fmt.Sprintf("spec.%s[%d].resources", field, i))
		if c.restartsAlways {
			parsed[i].RestartPolicy = new(corev1.ContainerRestartPolicyAlways)
		}
	}
	return parsed
}

// requirements copies limits into missing requests, as the API server does. It
// matters for manifests, which no server has seen.
func (q *quantityParser) requirements(raw requirements, field string) corev1.ResourceRequirements {
	r := corev1.ResourceRequirements{
		Requests: q.list(raw.requests, field+".requests"),
		Limits:   q.list(raw.limits, field+".limits"),
	}
	for name, limit := range r.Limits {
		if _, parsed := r.Requests[name]; !parsed && !states(raw.requests, name) {
			r.Requests[name] = limit.DeepCopy()
		}
	}
	return r
}

func (q *quantityParser) list(raw rawResources, field string) corev1.ResourceList {
	list, unparsed := snapshot.Quantities(gjson.Parse(raw), field)
	q.unparsed = append(q.unparsed, unparsed...)
	return list
}

func states(raw rawResources, name corev1.ResourceName) bool {
	return gjson.Get(raw, gjson.Escape(string(name))).Exists()
}
