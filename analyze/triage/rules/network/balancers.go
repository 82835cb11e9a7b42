package network

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/types"

	"cmt/analyze/graph"
	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/snapshot"
)

func loadBalancerPending(p *triage.Pass, service triage.Object) []*triage.Observation {
	spec := service.Get("spec")
	hasRun := service.Get("status").Exists() || facts.HasRun(service)
	if spec.Get("type").Str != "LoadBalancer" || !hasRun ||
		service.Get("status.loadBalancer.ingress.#").Int() > 0 ||
		spec.Get("externalIPs.#").Int() > 0 || facts.InGrace(p, service.Created) || service.Deleting {
		return nil
	}
	o := triage.Remark(service.Node, triage.Warning, "the load balancer of Service %s is pending: ", service.Name).
		WithState("no address").
		WithEvidence("type LoadBalancer, created " + phrase.Ago(p.Clock, service.Created)).
		WithEvidence(facts.Events(p, service.Node)...)
	o.Endangers = []*graph.Node{service.Node}
	said := facts.LastWarning(p, service.Node, "")
	conditions := service.Conditions()
	if at := slices.IndexFunc(conditions, isRefusal); at >= 0 {
		refusal := conditions[at]
		said = cmp.Or(refusal.Message, said, refusal.Reason)
		o.Likeness = "load balancers with " + refusal.Type + " " + refusal.Reason
		o.WithEvidence(refusal.String())
	}
	if said == "" {
		o.Message += "no controller has given it an address"
		o.Likeness = "load balancers with no controller"
		return triage.Only(o.WithFix("Install or repair the cloud controller or a load balancer operator, or make "+
			"the Service a NodePort: %s.", phrase.Kubectl("edit", service.Ref)))
	}
	o.Message += "its controller says: " + phrase.Brief(said)
	return triage.Only(o.WithFix("Give the controller what it lacks, or change what the Service asks for: %s.",
		phrase.Kubectl("edit", service.Ref)))
}

// isRefusal reports whether a Service's condition is that of a controller which gives it no address.
func isRefusal(c snapshot.Condition) bool {
	if facts.ContainsAny(c.Type, "Error", "Fail", "Degraded") {
		return c.IsTrue()
	}
	return c.IsFalse()
}

// balancerPodFails is for k3s and RKE2, where a Service has the addresses of the nodes on which its own pods run.
func balancerPodFails(p *triage.Pass, o *triage.Observation) (links []triage.Link) {
	for _, pod := range balancerPods(p)[types.NamespacedName{Namespace: o.At.Namespace, Name: o.At.Name}] {
		links = append(links, triage.Link{
			Cause: pod, Evidence: "Service " + o.At.Name + " gets its address from pod " + pod.Name,
		})
	}
	return links
}

var balancerPods = triage.Shared(func(p *triage.Pass) map[types.NamespacedName][]*graph.Node {
	const prefix = "svccontroller.k3s.cattle.io/"
	byService := map[types.NamespacedName][]*graph.Node{}
	for _, pod := range p.List(snapshot.PodKind).Items {
		if name := pod.Labels.Get(prefix + "svcname"); name != "" {
			namespace := cmp.Or(pod.Labels.Get(prefix+"svcnamespace"), pod.Namespace)
			service := types.NamespacedName{Namespace: namespace, Name: name}
			byService[service] = append(byService[service], pod)
		}
	}
	return byService
})
