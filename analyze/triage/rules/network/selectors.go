package network

import (
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/labels"

	"cmt/analyze/graph"
	"cmt/analyze/pods"
	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/snapshot"
	"cmt/snapshot/spelling"
	"cmt/snapshot/workload"
)

// slip is the least likeness of a label that was mistyped.
const slip = 0.7

func selectorMatchesNothing(p *triage.Pass, service triage.Object) []*triage.Observation {
	selector := pods.SelectorOf(service.Object)
	if selector == nil || len(p.Graph.Targets(service.Node, graph.Selects)) > 0 ||
		!knowsLabels(p, service.Namespace) || awaitsPods(p, service, selector.MatchLabels) {
		return nil
	}
	confirmed := facts.ConfirmsOutage(p, service.Node)
	if !confirmed && facts.ShowsEndpoints(p, service.Node) {
		return nil // They show the pods that the list lacks.
	}
	o := triage.Observe(service.Node, triage.Cause, triage.Warning, "selector %s of Service %s matches no pod",
		labels.Set(selector.MatchLabels), service.Name).
		WithState("no endpoints").
		WithFix("Deploy what the Service is for, or delete it: %s.", phrase.Kubectl("delete", service.Ref))
	nearest, pod, likeness := nearestLabels(p, service, selector.MatchLabels)
	orphan := pod != nil && !facts.HasService(p, pod)
	// A pod that was evidently meant for the Service, and has none, bears the finding out.
	meant := orphan && (likeness >= 0.5 || facts.WorkloadOf(p, pod).Name == service.Name)
	o.Unconfirmed = !confirmed && !meant
	switch {
	case service.Namespace == "kube-system" && service.Get("spec.clusterIP").Str == "None":
		o.Severity = triage.Info // Monitoring charts leave these for a control plane that may be out of sight.
	case pod != nil && len(nearest) > 0 && (meantForPod(p, service, selector.MatchLabels, pod) ||
		likeness >= 0.5 && (isUsed(p, service.Node) || isExposed(service))):
		o.Message += fmt.Sprintf(" (nearest: %s)", nearest)
		o.WithEvidence(fmt.Sprintf("pod %s has the labels %s", pod.Name, pod.Labels)).
			WithFix("Correct the selector to have %s: %s.", nearest, phrase.Kubectl("edit", service.Ref))
		if orphan && likeness >= 0.5 {
			o.Severity = triage.Critical
		}
	case !isExposed(service) || pod != nil && !orphan:
		o.Severity = triage.Info // Installers leave Services for parts that are switched off.
	}
	if pod != nil && !orphan && len(selector.MatchLabels) > 1 && likeness >= 0.5 {
		explainRole(p, o, pod, selector.MatchLabels, nearest)
	}
	if len(p.Graph.Sources(service.Node, graph.RoutesTo)) > 0 {
		o.Severity = triage.Critical
	}
	return triage.Only(o)
}

// explainRole is for a Service that lacks only a label which pods are given as they run, such as a database's
// primary. Its selector is then right, and must stay.
func explainRole(p *triage.Pass, o *triage.Observation, pod *graph.Node, selector, nearest labels.Set) {
	w := p.Graph.Find(facts.WorkloadOf(p, pod))
	if len(nearest) != 1 || w == nil || w.Presence != graph.Present || w.GroupKind() != snapshot.StatefulSetKind {
		return
	}
	template := pods.TemplateLabels(p.Read(w).Object)
	for key, value := range nearest {
		// The controller's own labels are not in the template either.
		if len(template) == 0 || template[key] == value || !selector.Has(key) ||
			facts.ContainsAny(key, "pod-index", "revision-hash") {
			return
		}
		o.Message = fmt.Sprintf("Service %s has no pod, because none of %s has taken the role %s=%s (pod %s has %s)",
			o.At.Name, phrase.Named(w.Ref), key, selector[key], pod.Name, nearest)
		o.WithFix("That label is set at run time. See why in the log of what elects the pods: %s --all-containers.",
			phrase.Command("kubectl logs %s -n %s", pod.Name, pod.Namespace))
	}
}

// knowsLabels reports whether the labels of a namespace's pods are shown, even of those yet to be made.
var knowsLabels = triage.SharedBy(func(p *triage.Pass, namespace string) bool {
	workloads := facts.ListAll(p, namespace,
		snapshot.DeploymentKind, snapshot.StatefulSetKind, snapshot.DaemonSetKind, snapshot.CronJobKind)
	return facts.KnowsPodLabels(p, namespace) && !slices.ContainsFunc(workloads, func(w *graph.Node) bool {
		return w.Partial && p.Read(w).Omits(workload.TemplatePath(w.Kind)+".metadata.labels") &&
			len(facts.PodsOf(p, w)) == 0
	})
})

// awaitsPods reports whether a Service is for pods that exist only at times.
func awaitsPods(p *triage.Pass, service triage.Object, selector labels.Set) bool {
	if selector.Has("statefulset.kubernetes.io/pod-name") || selector.Has("rollouts-pod-template-hash") {
		return true
	}
	var candidates [][]labels.Set
	for key, value := range selector {
		candidates = append(candidates, jobLabels(p, service.Namespace)[key+"="+value])
	}
	if len(candidates) == 0 {
		return false
	}
	fewest := slices.MinFunc(candidates, func(a, b []labels.Set) int { return len(a) - len(b) })
	matches := labels.SelectorFromValidatedSet(selector).Matches
	return slices.ContainsFunc(fewest, func(set labels.Set) bool { return matches(set) })
}

// jobLabels holds the labels that Jobs and CronJobs give their pods, under each "key=value" of them.
var jobLabels = triage.SharedBy(func(p *triage.Pass, namespace string) map[string][]labels.Set {
	byLabel := map[string][]labels.Set{}
	for job := range p.ReadAll(facts.ListAll(p, namespace, snapshot.CronJobKind, snapshot.JobKind)) {
		set := pods.TemplateLabels(job.Object)
		for key, value := range set {
			byLabel[key+"="+value] = append(byLabel[key+"="+value], set)
		}
	}
	return byLabel
})

// nearestLabels finds the pod that a Service's selector was most likely meant for, and
// returns its labels in place of those that don't match.
func nearestLabels(
	p *triage.Pass, service triage.Object, selector labels.Set,
) (nearest labels.Set, pod *graph.Node, likeness float64) {
	// A pod that no Service has yet is the likelier one.
	const forOrphan = 0.3
	best := -1.0
	for _, n := range labelIndexOf(p, service.Namespace).candidates(service.Name, selector) {
		differing, score := compareLabels(selector, n.Labels.Set())
		rank := score
		if len(differing) > 0 && !facts.HasService(p, n) {
			rank += forOrphan
		}
		if rank > best {
			nearest, pod, likeness, best = differing, n, score, rank
		}
	}
	return nearest, pod, likeness
}

// compareLabels scores from 0 to 1 how nearly labels match a selector.
func compareLabels(selector, has labels.Set) (differing labels.Set, score float64) {
	differing = labels.Set{}
	for _, key := range slices.Sorted(maps.Keys(selector)) {
		bestKey, best := likeliestKey(key, selector[key], has)
		score += best / float64(len(selector))
		if bestKey != "" && best < 1 {
			differing[bestKey] = has[bestKey]
		}
	}
	if len(differing) == 0 { // It only lacks a label.
		for key := range selector {
			if has.Has(key) {
				differing[key] = has[key]
			}
		}
	}
	return differing, score
}

// likeliestKey returns the key of the label that is most like one of a selector, and how like it is.
func likeliestKey(key, value string, has labels.Set) (likeliest string, likeness float64) {
	if own, found := has[key]; found {
		if own == value {
			return key, 1
		}
		likeliest = key
		likeness = 1 - float64(spelling.Distance(value, own))/float64(max(len(value), len(own)))
	}
	for other, own := range has {
		// The right value under another key.
		if own == value && (likeness < slip || likeness == slip && other < likeliest) {
			likeliest, likeness = other, slip
		}
	}
	return likeliest, likeness
}
