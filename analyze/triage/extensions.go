package triage

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"cmt/analyze/graph"
	"cmt/analyze/health"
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
func (c *cluster) outage(namespace, name string) string {
	service := c.find(snapshot.ServiceKind, namespace, name)
	switch {
	case service == nil || service.Presence == graph.NotCaptured:
		return ""
	case service.Presence == graph.Missing:
		return fmt.Sprintf("Service %s/%s is missing", namespace, name)
	case pods.SelectorOf(c.read(service).Object) == nil || !c.covered(snapshot.PodKind, namespace):
		return ""
	case slices.ContainsFunc(c.targets(service, graph.Selects), isReady):
		return ""
	}
	return fmt.Sprintf("Service %s/%s has no ready pod", namespace, name)
}

func webhookDown(c *cluster, configuration object) []*observation {
	var made []*observation
	for _, hook := range configuration.Get("webhooks").Array() {
		name, service := hook.Get("name").Str, hook.Get("clientConfig.service")
		outage := c.outage(service.Get("namespace").Str, service.Get("name").Str)
		if outage == "" {
			continue
		}
		o := observe(configuration.Node, symptom, Critical, "webhook %s has nothing behind it: %s", name, outage).withState("refuses requests").
			withFix("Bring its pods back, or delete %s if they are gone for good.", configuration.Ref)
		o.mention, o.sharedCause = fmt.Sprintf("webhook %s has nothing behind it", name), outage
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

// intercepts reports whether a webhook is asked about a workload's new pods.
func (c *cluster) intercepts(hook gjson.Result, w object) bool {
	lists := func(rule gjson.Result, field string, wanted ...string) bool {
		return slices.ContainsFunc(texts(rule.Get(field)), func(value string) bool { return value == "*" || slices.Contains(wanted, value) })
	}
	matches := func(field string, set labels.Set) bool {
		selector, err := pods.Matcher(snapshot.Decode[metav1.LabelSelector](snapshot.Object{JSON: []byte(hook.Get(field).Raw)}))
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
	available := health.ConditionsOf(api.Object).Get("Available")
	if !available.IsFalse() {
		return nil
	}
	o := observe(api.Node, symptom, Critical, "APIService %s is unavailable: %s", api.Name, brief(available.Explanation())).
		withState("unavailable").withEvidence(fmt.Sprintf("%s (%s)", available, c.ago(available.Since))).
		withFix("Bring back the server behind it, or delete the APIService if that is gone for good.")
	o.mention, o.corroboration = fmt.Sprintf("APIService %s is unavailable", api.Name), o.evidence
	if service := api.Get("spec.service"); service.Exists() {
		o.sharedCause = service.Get("namespace").Str + "/" + service.Get("name").Str
	}
	return only(o)
}
