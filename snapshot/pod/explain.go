package pod

import (
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	resourcehelper "k8s.io/component-helpers/resource"

	"cmt/snapshot"
)

// A Derivation says how a pod's request or limit for one resource came about.
type Derivation struct {
	Resource corev1.ResourceName
	Amount   resource.Quantity
	// Terms add up to Amount.
	Terms []Term
	// Outweighed is what the containers and sidecars ask for, if an init
	// container or a pod-level figure set the amount in their place.
	Outweighed *resource.Quantity
}

// A Term is one part of a [Derivation].
type Term struct {
	// Source is "container app", "sidecar proxy", "init container prep",
	// "pod-level resources" or "overhead".
	Source string
	Amount resource.Quantity
}

// Explain derives each of a pod's requests and limits, by resource name.
func Explain(o snapshot.Object) (requests, limits []Derivation) {
	pod, _ := readPod(o).resources()
	requestsOf := func(r corev1.ResourceRequirements) corev1.ResourceList { return r.Requests }
	limitsOf := func(r corev1.ResourceRequirements) corev1.ResourceList { return r.Limits }
	return explain(pod, resourcehelper.PodRequests, requestsOf), explain(pod, resourcehelper.PodLimits, limitsOf)
}

type (
	totalFunc func(*corev1.Pod, resourcehelper.PodResourcesOptions) corev1.ResourceList
	sideFunc  func(corev1.ResourceRequirements) corev1.ResourceList
)

// explain takes every amount from the scheduler's own function, and only looks
// for the terms that make it up.
func explain(pod *corev1.Pod, total totalFunc, side sideFunc) []Derivation {
	amounts := total(pod, resourcehelper.PodResourcesOptions{})
	withoutOverhead := total(pod, resourcehelper.PodResourcesOptions{ExcludeOverhead: true})
	var derivations []Derivation
	for _, name := range slices.Sorted(maps.Keys(amounts)) {
		d := Derivation{Resource: name, Amount: amounts[name]}
		own := withoutOverhead[name]
		running, peak := containerTerms(pod, name, side)
		runningSum := sum(running)
		switch {
		case setAtPodLevel(pod, name, side):
			d.Terms, d.Outweighed = []Term{{"pod-level resources", own}}, &runningSum
		case own.Cmp(runningSum) > 0:
			d.Terms, d.Outweighed = peak, &runningSum
		default:
			d.Terms = running
		}
		if !own.Equal(d.Amount) {
			d.Terms = append(d.Terms, Term{"overhead", pod.Spec.Overhead[name]})
		}
		derivations = append(derivations, d)
	}
	return derivations
}

func setAtPodLevel(pod *corev1.Pod, name corev1.ResourceName, side sideFunc) bool {
	if pod.Spec.Resources == nil {
		return false
	}
	_, set := side(*pod.Spec.Resources)[name]
	return set && resourcehelper.IsSupportedPodLevelResource(name)
}

// containerTerms returns what runs side by side once the pod has started, and
// the largest step of its initialization: an init container with the sidecars
// that started before it.
func containerTerms(pod *corev1.Pod, name corev1.ResourceName, side sideFunc) (running, peak []Term) {
	term := func(role string, c corev1.Container) []Term {
		if amount, set := side(c.Resources)[name]; set {
			return []Term{{fmt.Sprintf("%s %s", role, c.Name), amount}}
		}
		return nil
	}
	var sidecars []Term
	for _, c := range pod.Spec.InitContainers {
		if c.RestartPolicy != nil {
			sidecars = append(sidecars, term("sidecar", c)...)
			continue
		}
		step := append(term("init container", c), sidecars...)
		if stepSum := sum(step); stepSum.Cmp(sum(peak)) > 0 {
			peak = step
		}
	}
	for _, c := range pod.Spec.Containers {
		running = append(running, term("container", c)...)
	}
	return append(running, sidecars...), peak
}

func sum(terms []Term) (total resource.Quantity) {
	for _, t := range terms {
		total.Add(t.Amount)
	}
	return total
}
