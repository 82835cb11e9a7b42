package triage

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/tidwall/gjson"
	"k8s.io/apimachinery/pkg/labels"

	"cmt/analyze/graph"
	"cmt/analyze/pods"
	"cmt/snapshot"
	"cmt/snapshot/spelling"
)

func networkRules() []Rule {
	service, pod := kinds(snapshot.ServiceKind), kinds(snapshot.PodKind)
	return []Rule{
		{
			Name: "selector-matches-nothing", Kinds: service, Needs: pod, check: selectorMatchesNothing,
			Description: "A Service's selector matches no pod and no workload. The message has the nearest miss.",
		},
		{
			Name: "target-port-missing", Kinds: service, check: targetPortMissing,
			Description: "A Service sends traffic to a port that its pods do not have.",
		},
		{
			Name: "backend-port-missing", Kinds: service, check: backendPortMissing,
			Description: "An Ingress or route leads to a port that its Service does not have.",
		},
		{
			Name: "reference-not-granted", Kinds: kinds(snapshot.ServiceKind, secretKind), Needs: kinds(grantKind), wants: usedAcrossNamespaces, check: referenceNotGranted,
			Description: "A Gateway or route refers to a Service or Secret of another namespace, and no ReferenceGrant there permits it.",
		},
		{
			Name: "load-balancer-pending", Kinds: service, check: loadBalancerPending,
			Description: "A Service of type LoadBalancer has no address.",
		},
		{
			Name: "service-without-endpoints", Kinds: service, Needs: pod, check: serviceWithoutEndpoints,
			Description: "None of a Service's pods is ready, and no other rule says why.",
		},
		{
			Name: "certificate-expiry", Kinds: append(kinds(secretKind), webhookKinds...), check: certificateExpiry,
			Description: "A TLS Secret's certificate, or a webhook's CA, has expired or will within 14 days. One that a controller renews is reported only in the last tenth of its life.",
		},
	}
}

func selectorMatchesNothing(c *cluster, service object) []*observation {
	selector := pods.SelectorOf(service.Object)
	if selector == nil || len(c.targets(service.Node, graph.Selects)) > 0 || c.awaitsPods(service, selector.MatchLabels) {
		return nil
	}
	o := observe(service.Node, cause, Warning, "selector %s of Service %s matches no pod", labels.Set(selector.MatchLabels), service.Name).
		withState("no endpoints").withFix("Deploy what the Service is for, or delete it.")
	nearest, pod, likeness := c.nearestLabels(service.Namespace, selector.MatchLabels)
	switch orphan := pod != nil && !c.hasService(pod); {
	case service.Namespace == "kube-system" && service.Get("spec.clusterIP").Str == "None":
		o.severity = Info // Monitoring charts leave these for a control plane that may be out of sight.
	case likeness >= 0.5 || orphan && len(nearest) > 0:
		o.message += fmt.Sprintf(" (nearest: %s)", nearest)
		o.withEvidence(fmt.Sprintf("pod %s has the labels %s", pod.Name, pod.Labels)).withFix("Correct the Service's selector, or the pods' labels.")
		if orphan && likeness >= 0.5 {
			o.severity = Critical
		}
	case pod != nil && !orphan:
		o.severity = Info // Installers leave Services for parts that are switched off.
	}
	if len(c.sources(service.Node, graph.RoutesTo)) > 0 {
		o.severity = Critical
	}
	return only(o)
}

// awaitsPods reports whether a Service is for pods that exist only at times.
func (c *cluster) awaitsPods(service object, selector labels.Set) bool {
	matches := labels.SelectorFromValidatedSet(selector).Matches
	for _, job := range slices.Concat(c.in(snapshot.CronJobKind, service.Namespace), c.in(snapshot.JobKind, service.Namespace)) {
		o := c.read(job)
		if matches(pods.TemplateLabels(o.Object)) || matches(pods.TemplateLabels(snapshot.Object{JSON: []byte(o.Get("spec.jobTemplate").Raw)})) {
			return true
		}
	}
	return selector.Has("statefulset.kubernetes.io/pod-name") || selector.Has("rollouts-pod-template-hash")
}

func (c *cluster) hasService(pod *graph.Node) bool {
	return slices.ContainsFunc(c.sources(pod, graph.Selects), func(n *graph.Node) bool { return n.GroupKind() == snapshot.ServiceKind })
}

// nearestLabels finds the pod that a selector was most likely meant for, and
// returns its labels in place of those that don't match.
func (c *cluster) nearestLabels(namespace string, selector labels.Set) (nearest labels.Set, pod *graph.Node, likeness float64) {
	// A pod that no Service has yet is the likelier one.
	const forOrphan = 0.3
	tried, best := map[snapshot.Ref]bool{}, -1.0
	for _, n := range c.in(snapshot.PodKind, namespace) {
		// Replicas have the same labels.
		workload := c.workloadOf(n)
		if tried[workload] || n.Pod.Finished() {
			continue
		}
		tried[workload] = true
		differing, score := compareLabels(selector, n.Labels)
		rank := score
		if len(differing) > 0 && !c.hasService(n) {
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
	likeness := func(a, b string) float64 { return 1 - float64(spelling.Distance(a, b))/float64(max(len(a), len(b), 1)) }
	differing = labels.Set{}
	for _, key := range slices.Sorted(maps.Keys(selector)) {
		bestKey, best := "", 0.0
		for _, other := range slices.Sorted(maps.Keys(has)) {
			like := likeness(selector[key], has[other])
			if other != key && like < 1 {
				continue
			} else if other != key {
				like = 0.7 // The right value under another key.
			}
			if like > best || bestKey == "" {
				bestKey, best = other, like
			}
		}
		if score += best / float64(len(selector)); bestKey != "" && best < 1 {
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

func serviceWithoutEndpoints(c *cluster, service object) []*observation {
	selected := c.targets(service.Node, graph.Selects)
	if slices.ContainsFunc(selected, c.serves) || service.Get("spec.publishNotReadyAddresses").Bool() {
		return nil
	}
	wanted := slices.ContainsFunc(selected, func(n *graph.Node) bool {
		if n.Pod != nil {
			return !n.Pod.Finished() && !n.Pod.Terminating
		}
		return c.read(n).replicas().desired > 0 && hasRun(c.read(n))
	})
	if !wanted {
		return nil
	}
	return only(observe(service.Node, echo, Critical, "Service %s has no ready pod", service.Name).withState("no endpoints").
		withFix("See why its pods are not ready: 'cmt pods' lists them."))
}

func crossesNamespaces(e graph.Edge) bool {
	return e.From.Namespace != e.To.Namespace && (e.Type == graph.RoutesTo || e.Type == graph.Uses) &&
		e.From.GroupKind().Group == gatewayGroup && e.From.Namespace != "" && e.Needed() && !e.Guessed
}

func usedAcrossNamespaces(c *cluster, n *graph.Node) bool {
	for edge := range c.graph.In(n) {
		if crossesNamespaces(edge) {
			return true
		}
	}
	return false
}

func referenceNotGranted(c *cluster, o object) []*observation {
	var made []*observation
	for edge := range c.graph.In(o.Node) {
		permits := func(n *graph.Node) bool {
			grant := c.read(n)
			return slices.ContainsFunc(grant.Get("spec.from").Array(), func(from gjson.Result) bool {
				return from.Get("kind").Str == edge.From.Kind && from.Get("namespace").Str == edge.From.Namespace
			}) && slices.ContainsFunc(grant.Get("spec.to").Array(), func(to gjson.Result) bool {
				return to.Get("kind").Str == o.Kind && cmp.Or(to.Get("name").Str, o.Name) == o.Name
			})
		}
		if crossesNamespaces(edge) && !slices.ContainsFunc(c.in(grantKind, o.Namespace), permits) {
			refused := observe(edge.From, cause, Critical, "%s refers to %s %s/%s, and no ReferenceGrant there permits it", named(edge.From.Ref), o.Kind, o.Namespace, o.Name).
				withState("reference not permitted").withFix("Create a ReferenceGrant in namespace %s for the %ss of %s.", o.Namespace, edge.From.Kind, edge.From.Namespace)
			refused.detail, made = o.Namespace, append(made, refused)
		}
	}
	return made
}

func loadBalancerPending(c *cluster, service object) []*observation {
	spec := service.Get("spec")
	if spec.Get("type").Str != "LoadBalancer" || !service.Get("status").Exists() || service.Get("status.loadBalancer.ingress.#").Int() > 0 ||
		spec.Get("externalIPs.#").Int() > 0 || c.inGrace(service.Created) || !deletionTime(service).IsZero() {
		return nil
	}
	why := cmp.Or(brief(c.lastWarning(*service.Entry, "")), "no controller has given it an address")
	return only(remark(service.Node, Warning, "the load balancer of Service %s is pending: %s", service.Name, why).
		withEvidence("type LoadBalancer, created " + c.ago(service.Created)).withEvidence(c.events(*service.Entry)...).
		withFix("Check the cloud controller or load balancer operator, and its quota or address pool. A bare cluster has none."))
}
