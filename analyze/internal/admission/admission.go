// Package admission predicts whether the API server would admit a pod or a
// claim, going by its namespace's LimitRanges, ResourceQuotas and Pod Security labels.
package admission

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	resourcehelper "k8s.io/component-helpers/resource"

	"cmt/snapshot"
	"cmt/snapshot/words"
)

// A Namespace holds the policies of one namespace. Its Admit methods return why
// an object is refused, or else charge it to the quotas and return nil.
type Namespace struct {
	ranges []*corev1.LimitRange
	quotas []*quota
}

// NewNamespace starts from the use that the quotas record, and modifies none of them.
func NewNamespace(ranges []*corev1.LimitRange, quotas []*corev1.ResourceQuota) *Namespace {
	n := &Namespace{ranges: ranges}
	for _, q := range quotas {
		n.quotas = append(n.quotas, &quota{ResourceQuota: q, after: corev1.ResourceList{}})
	}
	return n
}

// The kinds of policy that a [Refusal] names.
var (
	LimitRange    = snapshot.LimitRangeKind.Kind
	ResourceQuota = snapshot.ResourceQuotaKind.Kind
)

// A Refusal is a policy that would not admit an object.
type Refusal struct {
	Kind, Name, Reason string
}

// String is empty for no refusal.
func (r *Refusal) String() string {
	switch {
	case r == nil:
		return ""
	case r.Kind == ResourceQuota:
		return fmt.Sprintf("quota %s: %s", r.Name, r.Reason)
	}
	return fmt.Sprintf("%s %s: %s", r.Kind, r.Name, r.Reason)
}

func containersOf(pod *corev1.Pod) []*corev1.Container {
	var all []*corev1.Container
	for _, containers := range [][]corev1.Container{pod.Spec.Containers, pod.Spec.InitContainers} {
		for i := range containers {
			all = append(all, &containers[i])
		}
	}
	return all
}

// SetDefaults fills in requests and limits: a container's own limit comes
// before what a LimitRange has to say.
func (n *Namespace) SetDefaults(pod *corev1.Pod) {
	for _, c := range containersOf(pod) {
		c.Resources.Requests = firstOf(c.Resources.Requests, c.Resources.Limits)
		for _, lr := range n.ranges {
			for _, item := range lr.Spec.Limits {
				if item.Type == corev1.LimitTypeContainer {
					c.Resources.Limits = firstOf(c.Resources.Limits, item.Default, item.Max)
					c.Resources.Requests = firstOf(c.Resources.Requests,
						item.DefaultRequest, item.Default, item.Max, item.Min)
				}
			}
		}
	}
	if level := pod.Spec.Resources; level != nil {
		sum := resourcehelper.AggregateContainerRequests(pod, resourcehelper.PodResourcesOptions{})
		level.Requests = firstOf(level.Requests, sum, level.Limits)
	}
}

// firstOf takes each resource from the first list that has it.
func firstOf(lists ...corev1.ResourceList) corev1.ResourceList {
	merged := corev1.ResourceList{}
	for _, list := range slices.Backward(lists) {
		maps.Copy(merged, list)
	}
	return merged
}

// AdmitPod takes a pod that has its defaults.
func (n *Namespace) AdmitPod(pod *corev1.Pod) *Refusal {
	for _, c := range containersOf(pod) {
		what := "container " + c.Name
		refusal := n.outOfRange(corev1.LimitTypeContainer, what, c.Resources.Requests, c.Resources.Limits)
		if refusal != nil {
			return refusal
		}
	}
	requests, limits := withoutOverhead(pod)
	if refusal := n.outOfRange(corev1.LimitTypePod, "the pod", requests, limits); refusal != nil {
		return refusal
	}
	quotas := slices.DeleteFunc(slices.Clone(n.quotas), func(q *quota) bool { return !q.coversPod(pod) })
	for _, q := range quotas {
		if why := q.unstated(pod); why != "" {
			return &Refusal{ResourceQuota, q.Name, why}
		}
	}
	return charge(quotas, "pod", podUsage(pod))
}

func withoutOverhead(pod *corev1.Pod) (requests, limits corev1.ResourceList) {
	bare := resourcehelper.PodResourcesOptions{ExcludeOverhead: true}
	return resourcehelper.PodRequests(pod, bare), resourcehelper.PodLimits(pod, bare)
}

// AdmitClaim takes a claim that has its class.
func (n *Namespace) AdmitClaim(claim *corev1.PersistentVolumeClaim) *Refusal {
	size := claim.Spec.Resources.Requests
	if refusal := n.outOfRange(corev1.LimitTypePersistentVolumeClaim, "claim "+claim.Name, size, size); refusal != nil {
		return refusal
	}
	unscoped := slices.DeleteFunc(slices.Clone(n.quotas), func(q *quota) bool { return len(q.scopes()) > 0 })
	return charge(unscoped, "claim", claimUsage(claim))
}

func (n *Namespace) outOfRange(kind corev1.LimitType, what string, requests, limits corev1.ResourceList) *Refusal {
	for _, lr := range n.ranges {
		for _, item := range lr.Spec.Limits {
			if item.Type != kind {
				continue
			}
			why := cmp.Or(belowMin(item, requests), aboveMax(item, requests, limits),
				aboveDefault(item, requests, limits), aboveRatio(item, requests, limits))
			if why != "" {
				return &Refusal{LimitRange, lr.Name, what + " " + why}
			}
		}
	}
	return nil
}

func belowMin(item corev1.LimitRangeItem, requests corev1.ResourceList) string {
	for _, name := range sortedNames(item.Min) {
		if request := requests[name]; request.Cmp(item.Min[name]) < 0 {
			return fmt.Sprintf("requests %s %s, and the minimum is %s",
				words.Quantity(name, request), name, words.Quantity(name, item.Min[name]))
		}
	}
	return ""
}

func aboveMax(item corev1.LimitRangeItem, requests, limits corev1.ResourceList) string {
	for _, name := range sortedNames(item.Max) {
		most, request := item.Max[name], requests[name]
		switch limit, stated := limits[name]; {
		case !stated:
			return fmt.Sprintf("has no %s limit, and the maximum is %s", name, words.Quantity(name, most))
		case limit.Cmp(most) > 0 && item.Type != corev1.LimitTypePersistentVolumeClaim:
			return fmt.Sprintf("has a %s limit of %s, and the maximum is %s",
				name, words.Quantity(name, limit), words.Quantity(name, most))
		case request.Cmp(most) > 0:
			return fmt.Sprintf("requests %s %s, and the maximum is %s",
				words.Quantity(name, request), name, words.Quantity(name, most))
		}
	}
	return ""
}

// aboveDefault finds the request that a default limit has made invalid.
func aboveDefault(item corev1.LimitRangeItem, requests, limits corev1.ResourceList) string {
	for _, name := range sortedNames(item.Default) {
		request := requests[name]
		if limit, stated := limits[name]; stated && request.Cmp(limit) > 0 {
			return fmt.Sprintf("requests %s %s, more than the default limit of %s",
				words.Quantity(name, request), name, words.Quantity(name, limit))
		}
	}
	return ""
}

func aboveRatio(item corev1.LimitRangeItem, requests, limits corev1.ResourceList) string {
	for _, name := range sortedNames(item.MaxLimitRequestRatio) {
		request, limit, ratio := requests[name], limits[name], item.MaxLimitRequestRatio[name]
		if request.IsZero() || limit.IsZero() ||
			float64(limit.MilliValue())/float64(request.MilliValue())*1000 > float64(ratio.MilliValue()) {
			return fmt.Sprintf("needs a %s limit of at most %s times its request", name, words.Quantity("", ratio))
		}
	}
	return ""
}

func sortedNames(list corev1.ResourceList) []corev1.ResourceName {
	return slices.Sorted(maps.Keys(list))
}
