package pod

import (
	"bytes"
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
		Requests: resourcehelper.PodRequests(pod, resourcehelper.PodResourcesOptions{}),
		Limits:   resourcehelper.PodLimits(pod, resourcehelper.PodResourcesOptions{}),
		Unparsed: unparsed,
	}
}

// asksSameAs reports whether p is sure to have other's demand.
func (p *slimPod) asksSameAs(other *slimPod) bool {
	same := func(a, b container) bool {
		return a.RestartPolicy == b.RestartPolicy &&
			bytes.Equal(a.Resources.Requests, b.Resources.Requests) && bytes.Equal(a.Resources.Limits, b.Resources.Limits)
	}
	a, b := &p.Spec, &other.Spec
	return a.Resources == nil && b.Resources == nil && bytes.Equal(a.Overhead, b.Overhead) &&
		slices.EqualFunc(a.InitContainers, b.InitContainers, same) && slices.EqualFunc(a.Containers, b.Containers, same)
}

// resources returns a pod that holds only what resource arithmetic reads, and
// the values that were left out of it.
func (p *slimPod) resources() (*corev1.Pod, []snapshot.Unparsed) {
	var q quantityParser
	pod := &corev1.Pod{Spec: corev1.PodSpec{
		InitContainers: q.containers("initContainers", p.Spec.InitContainers),
		Containers:     q.containers("containers", p.Spec.Containers),
		Overhead:       q.list(p.Spec.Overhead, "spec.overhead"),
	}}
	if p.Spec.Resources != nil {
		level := q.requirements(*p.Spec.Resources, "spec.resources")
		// What the containers request comes before the pod's limit as a default.
		for name := range resourcehelper.AggregateContainerRequests(pod, resourcehelper.PodResourcesOptions{}) {
			if !states(p.Spec.Resources.Requests, name) {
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
		parsed[i].Name = c.Name
		parsed[i].Resources = q.requirements(c.Resources, fmt.Sprintf("spec.%s[%d].resources", field, i))
		if c.isSidecar() {
			parsed[i].RestartPolicy = &raw[i].RestartPolicy
		}
	}
	return parsed
}

// requirements copies limits into missing requests, as the API server does. It
// matters for manifests, which no server has seen.
func (q *quantityParser) requirements(raw requirements, field string) corev1.ResourceRequirements {
	r := corev1.ResourceRequirements{Requests: q.list(raw.Requests, field+".requests"), Limits: q.list(raw.Limits, field+".limits")}
	for name, limit := range r.Limits {
		if _, parsed := r.Requests[name]; !parsed && !states(raw.Requests, name) {
			r.Requests[name] = limit.DeepCopy()
		}
	}
	return r
}

func (q *quantityParser) list(raw rawResources, field string) corev1.ResourceList {
	list, unparsed := snapshot.Quantities(gjson.ParseBytes(raw), field)
	q.unparsed = append(q.unparsed, unparsed...)
	return list
}

func states(raw rawResources, name corev1.ResourceName) bool {
	return gjson.GetBytes(raw, gjson.Escape(string(name))).Exists()
}
