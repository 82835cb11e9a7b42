package pod

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"

	"cmt/analyze/graph"
	"cmt/analyze/scheduling"
	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/snapshot"
	"cmt/snapshot/words"
)

// This file adds what a pod asks for to the scheduler's verdict, which only counts nodes.

// shortOf gives "it asks for 12 cpu, more than is free".
func shortOf(o triage.Object, resources []string) string {
	var amounts []string
	for _, name := range resources {
		amount, known := o.Pod.Requests[corev1.ResourceName(name)]
		if !known {
			return "it asks for more " + strings.Join(resources, " or ") + " than is free"
		}
		amounts = append(amounts, words.Quantity(corev1.ResourceName(name), amount)+" "+name)
	}
	return "it asks for " + strings.Join(amounts, " and ") + ", more than is free"
}

func requiredTerms(o triage.Object) []corev1.NodeSelectorTerm {
	const path = "spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution"
	if !o.Get(path).Exists() {
		return nil
	}
	return facts.Decode[corev1.NodeSelector](o.Get(path)).NodeSelectorTerms
}

// selection names what a pod chooses its nodes by. The scheduler doesn't tell the two apart,
// and text never shows an affinity.
func selection(p *triage.Pass, o triage.Object) string {
	selector := labels.Set(o.FullPod().Spec.NodeSelector)
	bySelector := "its node selector " + selector.String()
	byAffinity := strings.TrimSpace("its required node affinity " + scheduling.TermsText(requiredTerms(o)))
	switch {
	case o.Omits("spec.nodeSelector"):
		return "its node selector or node affinity"
	case len(selector) == 0:
		return byAffinity
	case len(requiredTerms(o)) > 0:
		return bySelector + " with " + byAffinity
	case !o.Shows("spec.affinity") && anyNodeHas(p, selector.String()):
		return byAffinity
	}
	return bySelector
}

var anyNodeHas = triage.SharedBy(func(p *triage.Pass, selector string) bool {
	parsed, err := labels.Parse(selector)
	return err == nil && slices.ContainsFunc(p.List(snapshot.NodeKind).Items, func(n *graph.Node) bool {
		return parsed.Matches(n.Labels)
	})
})

var cordonedControlPlane = triage.Shared(func(p *triage.Pass) int {
	return len(facts.Filter(p.List(snapshot.NodeKind).Items, func(n *graph.Node) bool {
		return scheduling.IsControlPlane(n.Labels) && p.Read(n).Get("spec.unschedulable").Bool()
	}))
})

// replicasOn points out that a pod's own replicas are on as many nodes as refuse it.
func replicasOn(p *triage.Pass, o triage.Object, nodes int) string {
	workload := p.Graph.Find(facts.WorkloadOf(p, o.Node))
	if workload == nil || nodes == 0 || len(nodesOf(p, workload)) != nodes {
		return ""
	}
	return "; it has a replica on " + phrase.Some(nodesOf(p, workload)) + " already"
}

var nodesOf = triage.SharedBy(func(p *triage.Pass, workload *graph.Node) []string {
	names := sets.New[string]()
	for _, pod := range facts.PodsOf(p, workload) {
		names.Insert(pod.Pod.Node)
	}
	return sets.List(names.Delete(""))
})

// portTaken says which host port a pod can't have, and who holds it.
func portTaken(p *triage.Pass, o triage.Object, nodes string) string {
	// A DaemonSet's pod is meant for one node.
	var node string
	if named := scheduling.NamedNodes(requiredTerms(o)); len(named) == 1 {
		node = named[0]
	}
	ports := scheduling.HostPorts(&o.FullPod().Spec)
	for _, port := range ports {
		switch holder := portHolders(p)[nodePort{node, port}]; {
		case holder == nil:
		case node != "":
			return fmt.Sprintf("%s is taken by pod %s/%s on %s", port, holder.Namespace, holder.Name, node)
		default:
			return fmt.Sprintf("%s is taken on %s, as by pod %s/%s on %s", port, nodes, holder.Namespace, holder.Name,
				holder.Pod.Node)
		}
	}
	return cmp.Or(strings.Join(ports, " or "), "its host port") + " is taken on " + cmp.Or(node, nodes)
}

// A nodePort with no node stands for the port on any.
type nodePort struct{ node, port string }

// portHolders looks only through the first pods: a large snapshot has nodes, and is judged by those.
var portHolders = triage.Shared(func(p *triage.Pass) map[nodePort]*graph.Node {
	const mostPods = 5000
	bound := facts.Filter(p.List(snapshot.PodKind).Items, func(n *graph.Node) bool {
		return n.Pod.Node != "" && !n.Pod.Finished()
	})
	holders := map[nodePort]*graph.Node{}
	for pod := range p.ReadAll(bound[:min(len(bound), mostPods)]) {
		for _, port := range scheduling.HostPorts(&pod.FullPod().Spec) {
			for _, key := range []nodePort{{pod.Pod.Node, port}, {"", port}} {
				holders[key] = cmp.Or(holders[key], pod.Node)
			}
		}
	}
	return holders
})
