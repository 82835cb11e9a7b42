// Package extension has the rules for what extends the API server: webhooks and APIServices.
package extension

import (
	"fmt"
	"strings"

	"github.com/tidwall/gjson"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/analyze/graph"
	plugins "cmt/analyze/internal/admission"
	"cmt/analyze/pods"
	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/analyze/triage/rules/admission"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/snapshot"
)

// Rules returns the rules of this topic.
func Rules() []triage.Rule {
	return []triage.Rule{
		{
			Name: "webhook-down", Kinds: append(facts.Kinds(snapshot.CRDKind), facts.WebhookKinds...),
			Wants: callsService, Check: webhookDown,
			Description: "An admission or conversion webhook has nothing behind it. What it refuses is " +
				"folded under it, in any namespace.",
			Precedes: []string{"pods-refused", "certificate-expiry"},
		},
		{
			Name: webhookFailsRule, Wants: mayBeRefused, Check: webhookFails,
			Explains: refusals, Explain: explainByWebhook,
			Description: "The API server fails to call a webhook, and so refuses or cannot read objects of any kind.",
		},
		{
			Name: "apiservice-unavailable", Kinds: facts.Kinds(snapshot.APIServiceKind), Check: apiServiceUnavailable,
			Description: "An aggregated API does not answer, which also holds up the deletion of namespaces.",
		},
	}
}

// outage says why nothing answers for a Service, or "" if something may.
func outage(p *triage.Pass, service *graph.Node) string {
	if service == nil || service.Presence == graph.NotCaptured {
		return ""
	}
	name := fmt.Sprintf("Service %s/%s", service.Namespace, service.Name)
	behind := p.Graph.Targets(service, graph.Selects)
	switch body := p.Read(service); {
	case service.Presence == graph.Missing:
		return name + " is missing"
	case lacksEndpoints(p, body):
		return name + " has no endpoints"
	case pods.SelectorOf(body.Object) == nil || !p.ListIn(snapshot.PodKind, service.Namespace).Complete ||
		facts.AnyServes(p, behind) || !facts.ConfirmsOutage(p, service):
		return ""
	case len(behind) == 1 && behind[0].Pod == nil && facts.Replicas(p.Read(behind[0])).Desired == 0:
		return fmt.Sprintf("%s has no endpoints, since %s is scaled to zero", name, phrase.Named(behind[0].Ref))
	}
	return name + " has no ready pod"
}

// lacksEndpoints goes by a Service's own slices, where its pods can't tell.
func lacksEndpoints(p *triage.Pass, service triage.Object) bool {
	complete := func(kind schema.GroupKind) bool {
		list := p.ListIn(kind, service.Namespace)
		return list.Proven() || list.Complete && facts.ShowsEndpoints(p, service.Node)
	}
	if pods.SelectorOf(service.Object) != nil && p.ListIn(snapshot.PodKind, service.Namespace).Complete ||
		service.Get("spec.type").Str == "ExternalName" ||
		!complete(snapshot.EndpointSliceKind) && !complete(snapshot.EndpointsKind) {
		return false
	}
	return !facts.HasReadyEndpoint(p, service.Node)
}

// calledService returns the node of the Service that a clientConfig or an APIService names.
func calledService(p *triage.Pass, holder gjson.Result) *graph.Node {
	service, _ := p.Find(snapshot.ServiceKind, holder.Get("service.namespace").Str, holder.Get("service.name").Str)
	return service
}

func callsService(p *triage.Pass, n *graph.Node) bool {
	return len(p.Graph.Targets(n, graph.Calls)) > 0
}

// removal is the advice for an object whose server may be gone.
func removal(o triage.Object) string {
	return "If it is gone for good, run " + phrase.Kubectl("delete", o.Ref) + "."
}

// conversionDown is for a CRD with several versions. With one, there is nothing to convert.
func conversionDown(p *triage.Pass, crd triage.Object) *triage.Observation {
	service := p.Graph.Targets(crd.Node, graph.Calls)[0]
	outage := outage(p, service)
	if outage == "" || crd.Get("spec.versions.#(served==true)#|#").Int() < 2 &&
		crd.Get("status.storedVersions.#").Int() < 2 {
		return nil
	}
	o := triage.Observe(crd.Node, triage.Symptom, triage.Warning,
		"the conversion webhook of %s has nothing behind it: %s", crd.Name, outage).WithState("cannot convert").
		WithEvidence("its objects can be read only in the version in which they are stored").
		WithFix("Bring back the pods behind it: %s.", phrase.Kubectl("describe", service.Ref))
	o.Mention = "the conversion webhook of " + crd.Name + " has nothing behind it"
	o.SharedCause = service.Namespace + "/" + service.Name
	// Harm would spread to every object of the kind, most of which need no conversion.
	o.Harms, o.Endangers = nil, []*graph.Node{service}
	o.ReliesOn = p.Graph.Targets(service, graph.Selects)
	return o
}

func webhookDown(p *triage.Pass, configuration triage.Object) []*triage.Observation {
	if configuration.GroupKind() == snapshot.CRDKind {
		return triage.Only(conversionDown(p, configuration))
	}
	var made []*triage.Observation
	for _, hook := range configuration.Get("webhooks").Array() {
		name, service := hook.Get("name").Str, calledService(p, hook.Get("clientConfig"))
		outage := outage(p, service)
		if outage == "" {
			continue
		}
		o := triage.Observe(configuration.Node, triage.Symptom, triage.Critical,
			"webhook %s has nothing behind it: %s", name, outage).WithState("refuses requests").
			WithFix("Bring back its server in namespace %s. %s", service.Namespace, removal(configuration))
		o.Mention = fmt.Sprintf("webhook %s has nothing behind it", name)
		o.SharedCause = service.Namespace + "/" + service.Name
		o.Endangers, o.ReliesOn = []*graph.Node{service}, p.Graph.Targets(service, graph.Selects)
		if plugins.FailsOpen(configuration.Ref, hook) {
			o.Severity, o.State = triage.Warning, "is skipped"
			o.WithEvidence(fmt.Sprintf("webhook %s has the failurePolicy Ignore, so requests pass unchecked", name))
		} else {
			o.Harms = append(o.Harms, refusedBy(p, hook)...)
			o.WithEvidence(fmt.Sprintf(
				"webhook %s has the failurePolicy Fail, so the requests that it matches are refused", name))
		}
		o.Corroboration = o.Evidence
		made = append(made, o)
	}
	return made
}

// refusedBy returns the workloads that lack pods because a webhook is down.
func refusedBy(p *triage.Pass, hook gjson.Result) []*graph.Node {
	var refused []*graph.Node
	for _, w := range admission.AllLackingPods(p) {
		said := admission.Refusal(p, w)
		if strings.Contains(said, `"`+hook.Get("name").Str+`"`) || said == "" && intercepts(p, hook, w) {
			refused = append(refused, w.Node)
		}
	}
	return refused
}

// intercepts reports whether a webhook is asked about a workload's new pods.
func intercepts(p *triage.Pass, hook gjson.Result, w triage.Object) bool {
	match := plugins.MatchOf(hook)
	return match.NewPods && match.Selects(facts.NamespaceLabels(p, w.Namespace), pods.TemplateLabels(w.Object))
}

func apiServiceUnavailable(p *triage.Pass, api triage.Object) []*triage.Observation {
	available := api.Conditions().Get("Available")
	if !available.IsFalse() {
		return nil
	}
	o := triage.Observe(api.Node, triage.Symptom, triage.Critical, "APIService %s is unavailable: %s", api.Name,
		phrase.Brief(available.Explanation())).
		WithState("unavailable").WithEvidence(fmt.Sprintf("%s (%s)", available, phrase.Ago(p.Clock, available.Since))).
		WithFix("Bring back the server behind it. %s", removal(api))
	o.Mention, o.Corroboration = fmt.Sprintf("APIService %s is unavailable", api.Name), o.Evidence
	if service := calledService(p, api.Get("spec")); service != nil {
		o.SharedCause, o.Endangers = service.Namespace+"/"+service.Name, []*graph.Node{service}
	}
	return triage.Only(o)
}
