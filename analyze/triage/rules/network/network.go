// Package network has the rules for Services, routes and certificates.
package network

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"cmt/analyze/graph"
	"cmt/analyze/pods"
	"cmt/analyze/reach"
	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/snapshot"
)

// Rules returns the rules of this topic.
func Rules() []triage.Rule {
	service, pod := facts.Kinds(snapshot.ServiceKind), facts.Kinds(snapshot.PodKind)
	return []triage.Rule{
		{
			Name: "selector-matches-nothing", Kinds: service, Needs: pod, Check: selectorMatchesNothing,
			Reads: []string{"spec.selector"},
			Description: "A Service's selector matches no pod and no workload. With no near miss, route or " +
				"outside address, that is only info.",
		},
		{
			Name: "target-port-missing", Kinds: service, Check: targetPortMissing,
			Reads: []string{"spec.ports.targetPort"},
			Description: "A Service sends traffic to a port that its pods do not have. For a number, that is " +
				"only info unless the Service is in use or another port was evidently meant.",
		},
		{
			Name: "backend-port-missing", Kinds: service, Check: backendPortMissing,
			Reads:       []string{"spec.ports.port"},
			Description: "An Ingress or route leads to a port that its Service does not have.",
		},
		{
			Name: "reference-not-granted", Kinds: facts.Kinds(snapshot.ServiceKind, snapshot.SecretKind),
			Needs: facts.Kinds(snapshot.ReferenceGrantKind), Wants: usedAcrossNamespaces, Check: referenceNotGranted,
			Description: "A Gateway or route refers to a Service or Secret of another namespace, and no " +
				"ReferenceGrant there permits it.",
		},
		{
			Name: "load-balancer-pending", Kinds: service, Check: loadBalancerPending,
			Description: "A Service of type LoadBalancer has no address.",
			Explains:    []string{"load-balancer-pending"}, Explain: balancerPodFails,
		},
		{
			Name: "service-without-endpoints", Kinds: service, Needs: pod, Check: serviceWithoutEndpoints,
			Description: "None of a Service's pods is ready, and no other rule says why.",
			Fallback:    true,
		},
		{
			Name: "certificate-expiry", Kinds: append(facts.Kinds(snapshot.SecretKind), facts.WebhookKinds...),
			Check: certificateExpiry,
			Description: "A TLS Secret's certificate, or a webhook's CA, has expired or will within 14 days. " +
				"That is cut to the last third of its life, or the last tenth if it is renewed automatically.",
		},
	}
}

func serviceWithoutEndpoints(p *triage.Pass, service triage.Object) []*triage.Observation {
	selected := p.Graph.Targets(service.Node, graph.Selects)
	if facts.AnyServes(p, selected) || service.Get("spec.publishNotReadyAddresses").Bool() {
		return nil
	}
	wanted := slices.ContainsFunc(selected, func(n *graph.Node) bool {
		if n.Pod != nil {
			return !n.Pod.Retired()
		}
		return facts.Replicas(p.Read(n)).Desired > 0 && facts.HasRun(p.Read(n))
	})
	if !wanted || !facts.ConfirmsOutage(p, service.Node) {
		return nil
	}
	return triage.Only(triage.Observe(service.Node, triage.Echo, triage.Critical, "Service %s has no ready pod",
		service.Name).WithState("no endpoints").
		WithFix("See why its pods are not ready: %s.", phrase.Command("kubectl describe pods -l %s -n %s",
			metav1.FormatLabelSelector(pods.SelectorOf(service.Object)), service.Namespace)))
}

func crossesNamespaces(e graph.Edge) bool {
	return e.From.Namespace != e.To.Namespace && (e.Type == graph.RoutesTo || e.Type == graph.Uses) &&
		e.From.GroupKind().Group == snapshot.GatewayKind.Group && e.From.Namespace != "" && e.Needed() && !e.Guessed
}

func usedAcrossNamespaces(p *triage.Pass, n *graph.Node) bool {
	return graph.Any(p.Graph.In(n), crossesNamespaces)
}

func referenceNotGranted(p *triage.Pass, o triage.Object) []*triage.Observation {
	var made []*triage.Observation
	for edge := range p.Graph.In(o.Node) {
		permits := func(grant *graph.Node) bool { return reach.Grants(p.Read(grant).Object, edge.From.Ref, o.Ref) }
		if crossesNamespaces(edge) && reach.NeedsGrant(p.Read(edge.From).Object) &&
			!slices.ContainsFunc(p.ListIn(snapshot.ReferenceGrantKind, o.Namespace).Items, permits) {
			refused := triage.Observe(edge.From, triage.Cause, triage.Critical,
				"%s refers to %s %s/%s, and no ReferenceGrant there permits it", phrase.Named(edge.From.Ref), o.Kind,
				o.Namespace, o.Name).
				WithState("reference not permitted").
				WithFix("Create a ReferenceGrant in namespace %s for the %ss of %s.", o.Namespace, edge.From.Kind,
					edge.From.Namespace)
			refused.Detail = o.Namespace
			refused.Unconfirmed = p.ListIn(snapshot.ReferenceGrantKind, o.Namespace).Presumed
			made = append(made, refused)
		}
	}
	return made
}
