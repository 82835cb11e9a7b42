package triage

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"cmt/analyze/graph"
	"cmt/analyze/pods"
	"cmt/snapshot"
)

func extensionRules() []Rule {
	return []Rule{
		{
			Name: "webhook-down", Kinds: webhookKinds, check: webhookDown,
			Description: "An admission webhook has nothing behind it. Workloads whose pods it refuses are folded under it, in any namespace.",
		},
		{
			Name: "apiservice-unavailable", Kinds: kinds(apiServiceKind), check: apiServiceUnavailable,
			Description: "An aggregated API does not answer, which also holds up the deletion of namespaces.",
		},
	}
}

// outage says why nothing answers for a Service, or "" if something may.
func (c *cluster) outage(service *graph.Node) string {
	if service == nil || service.Presence == graph.NotCaptured {
		return ""
	}
	name, behind := fmt.Sprintf("Service %s/%s", service.Namespace, service.Name), c.targets(service, graph.Selects)
	switch body := c.read(service); {
	case service.Presence == graph.Missing:
		return name + " is missing"
	case c.lacksEndpoints(body):
		return name + " has no endpoints"
	case pods.SelectorOf(body.Object) == nil || !c.covered(snapshot.PodKind, service.Namespace) || slices.ContainsFunc(behind, c.serves):
		return ""
	case len(behind) == 1 && behind[0].Pod == nil && c.read(behind[0]).replicas().desired == 0:
		return fmt.Sprintf("%s has no endpoints, since %s is scaled to zero", name, named(behind[0].Ref))
	}
	return name + " has no ready pod"
}

// lacksEndpoints goes by a Service's own slices, where its pods can't tell.
func (c *cluster) lacksEndpoints(service object) bool {
	if pods.SelectorOf(service.Object) != nil && c.covered(snapshot.PodKind, service.Namespace) || service.Get("spec.type").Str == "ExternalName" ||
		!c.covered(endpointSliceKind, service.Namespace) && !c.covered(endpointsKind, service.Namespace) {
		return false
	}
	return !slices.ContainsFunc(c.targets(service.Node, graph.HasEndpoints), func(n *graph.Node) bool {
		list := c.read(n)
		return list.Get("subsets.#.addresses|@flatten|#").Int() > 0 ||
			slices.ContainsFunc(list.Get("endpoints").Array(), func(e gjson.Result) bool { return e.Get("conditions.ready").Type != gjson.False })
	})
}

// calledService returns the node of the Service that a clientConfig or an APIService names.
func (c *cluster) calledService(holder gjson.Result) *graph.Node {
	return c.find(snapshot.ServiceKind, holder.Get("service.namespace").Str, holder.Get("service.name").Str)
}

func webhookDown(c *cluster, configuration object) []*observation {
	var made []*observation
	for _, hook := range configuration.Get("webhooks").Array() {
		name, service := hook.Get("name").Str, c.calledService(hook.Get("clientConfig"))
		outage := c.outage(service)
		if outage == "" {
			continue
		}
		o := observe(configuration.Node, symptom, Critical, "webhook %s has nothing behind it: %s", name, outage).withState("refuses requests").
			withFix("Bring its pods back, or delete %s if they are gone for good.", configuration.Ref)
		o.mention, o.sharedCause = fmt.Sprintf("webhook %s has nothing behind it", name), service.Namespace+"/"+service.Name
		o.endangers, o.after = []*graph.Node{service}, c.targets(service, graph.Selects)
		policy := hook.Get("failurePolicy").Str
		if policy == "Ignore" || policy == "" && strings.HasSuffix(configuration.APIVersion, "beta1") {
			o.severity, o.state = Warning, "is skipped"
			o.withEvidence(fmt.Sprintf("webhook %s has the failurePolicy Ignore, so requests pass unchecked", name))
		} else {
			o.harms = append(o.harms, c.refusedBy(hook)...)
			o.withEvidence(fmt.Sprintf("webhook %s has the failurePolicy Fail, so the requests that it matches are refused", name))
		}
		o.corroboration = o.evidence
		made = append(made, o)
	}
	return made
}

// refusedBy returns the workloads that lack pods because a webhook is down.
func (c *cluster) refusedBy(hook gjson.Result) []*graph.Node {
	var refused []*graph.Node
	for _, w := range c.allLackingPods() {
		said := c.refusal(w)
		if strings.Contains(said, `"`+hook.Get("name").Str+`"`) || said == "" && c.intercepts(hook, w) {
			refused = append(refused, w.Node)
		}
	}
	return refused
}

// blameWebhook makes one finding of the workloads that are refused because a
// webhook can't be called, though nothing shows to be wrong with its Service.
func (c *cluster) blameWebhook(o *observation, said string) *observation {
	_, rest, found := strings.Cut(said, `failed calling webhook "`)
	if !found {
		return o
	}
	name, _, _ := strings.Cut(rest, `"`)
	o.sharedCause, o.message = "webhook "+name, "pods are refused: "+brief(said)
	for _, kind := range webhookKinds {
		for _, configuration := range c.byKind[kind] {
			if slices.Contains(texts(c.read(configuration).Get("webhooks.#.name")), name) {
				o.subject = configuration.Ref
			}
		}
	}
	return o.withFix("Make the webhook reachable from the API server, or delete its configuration if it is gone for good.")
}

// intercepts reports whether a webhook is asked about a workload's new pods.
func (c *cluster) intercepts(hook gjson.Result, w object) bool {
	lists := func(rule gjson.Result, field string, wanted ...string) bool {
		return slices.ContainsFunc(texts(rule.Get(field)), func(value string) bool { return value == "*" || slices.Contains(wanted, value) })
	}
	matches := func(field string, set labels.Set) bool {
		selector, err := pods.Matcher(decode[metav1.LabelSelector](hook.Get(field)))
		return err == nil && selector.Matches(set)
	}
	return matches("namespaceSelector", c.namespaceLabels(w.Namespace)) && matches("objectSelector", pods.TemplateLabels(w.Object)) &&
		slices.ContainsFunc(hook.Get("rules").Array(), func(rule gjson.Result) bool {
			return lists(rule, "operations", "CREATE") && lists(rule, "apiGroups", "") && lists(rule, "resources", "pods", "*/*", "pods/*")
		})
}

func (c *cluster) namespaceLabels(name string) labels.Set {
	if n := c.find(snapshot.NamespaceKind, "", name); n != nil && n.Presence == graph.Present {
		return n.Labels
	}
	return labels.Set{"kubernetes.io/metadata.name": name}
}

func apiServiceUnavailable(c *cluster, api object) []*observation {
	available := api.conditions().Get("Available")
	if !available.IsFalse() {
		return nil
	}
	o := observe(api.Node, symptom, Critical, "APIService %s is unavailable: %s", api.Name, brief(available.Explanation())).
		withState("unavailable").withEvidence(fmt.Sprintf("%s (%s)", available, c.ago(available.Since))).
		withFix("Bring back the server behind it, or delete the APIService if that is gone for good.")
	o.mention, o.corroboration = fmt.Sprintf("APIService %s is unavailable", api.Name), o.evidence
	if service := c.calledService(api.Get("spec")); service != nil {
		o.sharedCause, o.endangers = service.Namespace+"/"+service.Name, []*graph.Node{service}
	}
	return only(o)
}
