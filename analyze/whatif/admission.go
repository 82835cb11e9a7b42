package whatif

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	resourcehelper "k8s.io/component-helpers/resource"

	"cmt/snapshot"
	"cmt/snapshot/words"
)

// admission holds the LimitRanges and ResourceQuotas of a namespace. Its admit
// methods return why an object is refused, or else charge it to the quotas.
type admission struct {
	ranges []*corev1.LimitRange
	quotas []*quota
}

func readAdmission(ctx context.Context, r snapshot.Reader, namespace string, v *Verdict) (*admission, error) {
	v.covered(r, quotaKind, "quotas", namespace)
	v.covered(r, limitRangeKind, "limit ranges", namespace)
	ranges, err := decodeAll[corev1.LimitRange](ctx, r, snapshot.Query{Kind: limitRangeKind, Namespaces: []string{namespace}})
	if err != nil {
		return nil, err
	}
	quotas, err := decodeAll[corev1.ResourceQuota](ctx, r, snapshot.Query{Kind: quotaKind, Namespaces: []string{namespace}})
	a := &admission{ranges: ranges}
	for _, q := range quotas {
		if len(q.Status.Used) == 0 {
			v.doubt("quota " + q.Name + " does not say how much of it is used")
		}
		a.quotas = append(a.quotas, &quota{ResourceQuota: q, after: corev1.ResourceList{}})
	}
	return a, err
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

// setDefaults fills in requests and limits: a container's own limit comes
// before what a LimitRange has to say.
func (a *admission) setDefaults(pod *corev1.Pod) {
	for _, c := range containersOf(pod) {
		c.Resources.Requests = firstOf(c.Resources.Requests, c.Resources.Limits)
		for _, lr := range a.ranges {
			for _, item := range lr.Spec.Limits {
				if item.Type == corev1.LimitTypeContainer {
					c.Resources.Limits = firstOf(c.Resources.Limits, item.Default, item.Max)
					c.Resources.Requests = firstOf(c.Resources.Requests, item.DefaultRequest, item.Default, item.Max, item.Min)
				}
			}
		}
	}
	if level := pod.Spec.Resources; level != nil {
		level.Requests = firstOf(level.Requests, resourcehelper.AggregateContainerRequests(pod, resourcehelper.PodResourcesOptions{}), level.Limits)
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

func requestsOf(pod *corev1.Pod) corev1.ResourceList {
	return resourcehelper.PodRequests(pod, resourcehelper.PodResourcesOptions{})
}

func limitsOf(pod *corev1.Pod) corev1.ResourceList {
	return resourcehelper.PodLimits(pod, resourcehelper.PodResourcesOptions{})
}

func (a *admission) admitPod(pod *corev1.Pod) string {
	for _, c := range containersOf(pod) {
		for _, name := range sortedNames(c.Resources.Limits) {
			if request, limit := c.Resources.Requests[name], c.Resources.Limits[name]; request.Cmp(limit) > 0 {
				return fmt.Sprintf("container %s requests %s %s, more than its default limit of %s",
					c.Name, words.Quantity(name, request), name, words.Quantity(name, limit))
			}
		}
		if why := a.outOfRange(corev1.LimitTypeContainer, "container "+c.Name, c.Resources.Requests, c.Resources.Limits); why != "" {
			return why
		}
	}
	bare := resourcehelper.PodResourcesOptions{ExcludeOverhead: true}
	if why := a.outOfRange(corev1.LimitTypePod, "the pod", resourcehelper.PodRequests(pod, bare), resourcehelper.PodLimits(pod, bare)); why != "" {
		return why
	}
	quotas := slices.DeleteFunc(slices.Clone(a.quotas), func(q *quota) bool { return !q.coversPod(pod) })
	for _, q := range quotas {
		if why := q.unstated(pod); why != "" {
			return why
		}
	}
	return charge(quotas, "pod", podUsage(pod))
}

func (a *admission) admitClaim(claim *corev1.PersistentVolumeClaim) string {
	size := claim.Spec.Resources.Requests
	if why := a.outOfRange(corev1.LimitTypePersistentVolumeClaim, "claim "+claim.Name, size, size); why != "" {
		return why
	}
	return charge(slices.DeleteFunc(slices.Clone(a.quotas), func(q *quota) bool { return len(q.scopes()) > 0 }), "claim", claimUsage(claim))
}

func (a *admission) outOfRange(kind corev1.LimitType, what string, requests, limits corev1.ResourceList) string {
	for _, lr := range a.ranges {
		for _, item := range lr.Spec.Limits {
			if item.Type != kind {
				continue
			}
			if why := cmp.Or(belowMin(item, requests), aboveMax(item, limits), aboveRatio(item, requests, limits)); why != "" {
				return fmt.Sprintf("LimitRange %s refuses %s: %s", lr.Name, what, why)
			}
		}
	}
	return ""
}

func belowMin(item corev1.LimitRangeItem, requests corev1.ResourceList) string {
	for _, name := range sortedNames(item.Min) {
		if request := requests[name]; request.Cmp(item.Min[name]) < 0 {
			return fmt.Sprintf("%s %s is below the minimum of %s", words.Quantity(name, request), name, words.Quantity(name, item.Min[name]))
		}
	}
	return ""
}

func aboveMax(item corev1.LimitRangeItem, limits corev1.ResourceList) string {
	for _, name := range sortedNames(item.Max) {
		if limit, stated := limits[name]; !stated {
			return fmt.Sprintf("it has no %s limit, and the maximum is %s", name, words.Quantity(name, item.Max[name]))
		} else if limit.Cmp(item.Max[name]) > 0 {
			return fmt.Sprintf("%s %s is above the maximum of %s", words.Quantity(name, limit), name, words.Quantity(name, item.Max[name]))
		}
	}
	return ""
}

func aboveRatio(item corev1.LimitRangeItem, requests, limits corev1.ResourceList) string {
	for _, name := range sortedNames(item.MaxLimitRequestRatio) {
		request, limit, ratio := requests[name], limits[name], item.MaxLimitRequestRatio[name]
		if request.IsZero() || limit.IsZero() || float64(limit.MilliValue())/float64(request.MilliValue())*1000 > float64(ratio.MilliValue()) {
			return fmt.Sprintf("its %s limit must be set, and at most %s times its request", name, words.Quantity("", ratio))
		}
	}
	return ""
}

func sortedNames(list corev1.ResourceList) []corev1.ResourceName {
	return slices.Sorted(maps.Keys(list))
}
