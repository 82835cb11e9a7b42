package admission

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	resourcehelper "k8s.io/component-helpers/resource"
	"k8s.io/kubectl/pkg/util/qos"

	"cmt/snapshot/words"
)

// CheckQuotas returns the first quota that has no room for one more pod, or nil.
func (n Namespace) CheckQuotas(pod *corev1.Pod) *Refusal {
	needs := usage(pod)
	for _, quota := range n.Quotas {
		if !inScope(quota, pod) {
			continue
		}
		for _, name := range slices.Sorted(maps.Keys(quota.Spec.Hard)) {
			side, plain := splitName(name)
			if container := firstWithout(pod, side, plain); container != "" {
				return &Refusal{quota.Name, fmt.Sprintf("every container must state %s, and %s does not", name, container)}
			}
			hard, used, need := quota.Spec.Hard[name], quota.Status.Used[name], needs[name]
			after := used.DeepCopy()
			if after.Add(need); !need.IsZero() && after.Cmp(hard) > 0 {
				return &Refusal{quota.Name, fmt.Sprintf("%s of %s %s used, and the next pod needs %s",
					words.Quantity(plain, used), words.Quantity(plain, hard), name, words.Quantity(plain, need))}
			}
		}
	}
	return nil
}

// splitName takes "limits.cpu" apart. A name with no side counts requests.
func splitName(name corev1.ResourceName) (side string, plain corev1.ResourceName) {
	if rest, found := strings.CutPrefix(string(name), "limits."); found {
		return "limits", corev1.ResourceName(rest)
	}
	return "requests", corev1.ResourceName(strings.TrimPrefix(string(name), "requests."))
}

// firstWithout names a container that lacks a figure that a quota insists on.
func firstWithout(pod *corev1.Pod, side string, name corev1.ResourceName) (container string) {
	if name != corev1.ResourceCPU && name != corev1.ResourceMemory || resourcehelper.IsPodLevelResourcesSet(pod) {
		return ""
	}
	eachContainer(pod, func(c *corev1.Container) {
		stated := map[string]corev1.ResourceList{"requests": c.Resources.Requests, "limits": c.Resources.Limits}[side]
		if _, has := stated[name]; !has && container == "" {
			container = c.Name
		}
	})
	return container
}

// usage is what a pod takes of a quota, under each name that a quota may use.
func usage(pod *corev1.Pod) corev1.ResourceList {
	one := *resource.NewQuantity(1, resource.DecimalSI)
	all := corev1.ResourceList{corev1.ResourcePods: one, "count/pods": one}
	for name, amount := range resourcehelper.PodRequests(pod, resourcehelper.PodResourcesOptions{}) {
		all[name], all["requests."+name] = amount, amount
	}
	for name, amount := range resourcehelper.PodLimits(pod, resourcehelper.PodResourcesOptions{}) {
		all["limits."+name] = amount
	}
	return all
}

func inScope(quota *corev1.ResourceQuota, pod *corev1.Pod) bool {
	var selectors []corev1.ScopedResourceSelectorRequirement
	if quota.Spec.ScopeSelector != nil {
		selectors = slices.Clone(quota.Spec.ScopeSelector.MatchExpressions)
	}
	for _, scope := range quota.Spec.Scopes {
		selectors = append(selectors, corev1.ScopedResourceSelectorRequirement{ScopeName: scope, Operator: corev1.ScopeSelectorOpExists})
	}
	return !slices.ContainsFunc(selectors, func(s corev1.ScopedResourceSelectorRequirement) bool { return !matches(s, pod) })
}

func matches(s corev1.ScopedResourceSelectorRequirement, pod *corev1.Pod) bool {
	switch class := pod.Spec.PriorityClassName; s.ScopeName {
	case corev1.ResourceQuotaScopeTerminating, corev1.ResourceQuotaScopeNotTerminating:
		return (pod.Spec.ActiveDeadlineSeconds != nil) == (s.ScopeName == corev1.ResourceQuotaScopeTerminating)
	case corev1.ResourceQuotaScopeBestEffort, corev1.ResourceQuotaScopeNotBestEffort:
		return (qos.GetPodQOS(pod) == corev1.PodQOSBestEffort) == (s.ScopeName == corev1.ResourceQuotaScopeBestEffort)
	case corev1.ResourceQuotaScopePriorityClass:
		has := class != "" && (len(s.Values) == 0 || slices.Contains(s.Values, class))
		return has == (s.Operator == corev1.ScopeSelectorOpIn || s.Operator == corev1.ScopeSelectorOpExists)
	}
	return false
}
