// Package admission predicts whether the API server would admit a pod, going
// by its namespace's LimitRanges, ResourceQuotas and Pod Security labels.
package admission

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	resourcehelper "k8s.io/component-helpers/resource"

	"cmt/snapshot"
	"cmt/snapshot/words"
)

// A Namespace holds the policies of one namespace.
type Namespace struct {
	LimitRanges []*corev1.LimitRange
	Quotas      []*corev1.ResourceQuota
}

// Load reads the policies that the snapshot holds of a namespace.
func Load(ctx context.Context, r snapshot.Reader, namespace string) (n Namespace, err error) {
	if n.LimitRanges, err = decodeAll[corev1.LimitRange](ctx, r, "LimitRange", namespace); err != nil {
		return n, err
	}
	n.Quotas, err = decodeAll[corev1.ResourceQuota](ctx, r, "ResourceQuota", namespace)
	return n, err
}

func decodeAll[T any](ctx context.Context, r snapshot.Reader, kind, namespace string) ([]*T, error) {
	var all []*T
	for o, err := range snapshot.Objects(ctx, r, snapshot.Query{Kind: schema.GroupKind{Kind: kind}, Namespaces: []string{namespace}}, snapshot.Lean) {
		if err != nil {
			return nil, err
		}
		all = append(all, snapshot.Decode[T](o))
	}
	return all, nil
}

// A Refusal is a policy that would not admit a pod.
type Refusal struct {
	// By is the name of the LimitRange or ResourceQuota.
	By     string
	Reason string
}

func eachContainer(pod *corev1.Pod, visit func(*corev1.Container)) {
	for _, list := range [][]corev1.Container{pod.Spec.InitContainers, pod.Spec.Containers} {
		for i := range list {
			visit(&list[i])
		}
	}
}

// SetDefaults gives a pod the requests and limits that the server would.
func (n Namespace) SetDefaults(pod *corev1.Pod) {
	fill := func(into *corev1.ResourceList, from corev1.ResourceList) {
		merged := corev1.ResourceList{}
		maps.Copy(merged, from)
		maps.Copy(merged, *into)
		*into = merged
	}
	eachContainer(pod, func(c *corev1.Container) {
		fill(&c.Resources.Requests, c.Resources.Limits)
		for _, limitRange := range n.LimitRanges {
			for _, item := range limitRange.Spec.Limits {
				if item.Type == corev1.LimitTypeContainer {
					fill(&c.Resources.Limits, item.Default)
					fill(&c.Resources.Requests, item.DefaultRequest)
				}
			}
		}
	})
}

// CheckLimits returns the first LimitRange that a pod with its defaults breaks, or nil.
func (n Namespace) CheckLimits(pod *corev1.Pod) *Refusal {
	for _, limitRange := range n.LimitRanges {
		for _, item := range limitRange.Spec.Limits {
			var reason string
			switch item.Type {
			case corev1.LimitTypeContainer:
				eachContainer(pod, func(c *corev1.Container) {
					reason = cmp.Or(reason, outOfRange(item, "container "+c.Name, c.Resources))
				})
			case corev1.LimitTypePod:
				own := resourcehelper.PodResourcesOptions{ExcludeOverhead: true}
				reason = outOfRange(item, "the pod", corev1.ResourceRequirements{
					Requests: resourcehelper.PodRequests(pod, own), Limits: resourcehelper.PodLimits(pod, own),
				})
			}
			if reason != "" {
				return &Refusal{limitRange.Name, reason}
			}
		}
	}
	return nil
}

func outOfRange(item corev1.LimitRangeItem, who string, has corev1.ResourceRequirements) string {
	for _, name := range slices.Sorted(maps.Keys(item.Max)) {
		most, request := item.Max[name], has.Requests[name]
		switch limit, limited := has.Limits[name]; {
		case !limited:
			return fmt.Sprintf("%s has no %s limit, and the maximum is %s", who, name, words.Quantity(name, most))
		case limit.Cmp(most) > 0:
			return fmt.Sprintf("%s has a %s limit of %s, and the maximum is %s", who, name, words.Quantity(name, limit), words.Quantity(name, most))
		case request.Cmp(most) > 0:
			return fmt.Sprintf("%s requests %s %s, and the maximum is %s", who, words.Quantity(name, request), name, words.Quantity(name, most))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(item.Min)) {
		if least, request := item.Min[name], has.Requests[name]; request.Cmp(least) < 0 {
			return fmt.Sprintf("%s requests %s %s, and the minimum is %s", who, words.Quantity(name, request), name, words.Quantity(name, least))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(has.Limits)) {
		limit, request := has.Limits[name], has.Requests[name]
		if _, defaulted := item.Default[name]; defaulted && request.Cmp(limit) > 0 {
			return fmt.Sprintf("%s requests %s %s, more than the default limit of %s", who, words.Quantity(name, request), name, words.Quantity(name, limit))
		}
		if ratio, set := item.MaxLimitRequestRatio[name]; set && limit.AsApproximateFloat64() > ratio.AsApproximateFloat64()*request.AsApproximateFloat64() {
			return fmt.Sprintf("%s has a %s limit of over %s times its request", who, name, &ratio)
		}
	}
	return ""
}
