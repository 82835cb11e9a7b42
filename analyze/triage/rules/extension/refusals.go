package extension

import (
	"regexp"
	"strings"
	"sync"

	"cmt/analyze/graph"
	"cmt/analyze/health"
	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/analyze/triage/rules/admission"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/snapshot"
)

const webhookFailsRule = "webhook-fails"

// refusals are the rules whose observations may follow from a webhook's failure.
var refusals = []string{
	webhookFailsRule, "pods-refused", "resource-degraded", "deletion-stuck", "claim-pending", "load-balancer-pending",
	"cluster-operator", "cronjob-missed",
}

// failedCall matches the API server's error. Its groups are an admission webhook's
// name, the group and kind of a conversion, and the reason.
var failedCall = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)(?:failed calling (?:admission )?webhook "([^"]+)"|` +
		`conversion webhook for ([^/\s]+)/\S+, Kind=(\w+) failed): (?:failed to call webhook: )?(.*)`)
})

var serviceURL = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`https://([\w-]+)\.([\w-]+)\.svc\b`)
})

func mayBeRefused(p *triage.Pass, n *graph.Node) bool {
	return n.Pod == nil &&
		(facts.RunsPods(n) || n.Deleting || len(p.Warnings.Of(*n.Entry)) > 0 || !facts.IsBuiltin(n.GroupKind()))
}

// webhookError returns what an object that is still in trouble says of a webhook, or "".
func webhookError(p *triage.Pass, o triage.Object) string {
	if facts.RunsPods(o.Node) {
		if admission.LacksPods(p, o) {
			return admission.Refusal(p, o)
		}
		return ""
	}
	warning := ""
	for _, w := range p.Warnings.Of(*o.Entry) {
		if strings.Contains(w.Message, "webhook") && !facts.HasStopped(p, w) {
			warning = w.Message
			break
		}
	}
	if warning == "" && !strings.Contains(o.Get("status").Raw, "webhook") {
		return ""
	}
	verdict := p.Health(o)
	if verdict.Health != health.Degraded && verdict.Health != health.Progressing && !o.Deleting {
		return ""
	}
	if strings.Contains(verdict.Message, "webhook") {
		return verdict.Message
	}
	for _, c := range o.Conditions() {
		if o.Deleting && strings.Contains(c.Message, "webhook") {
			return c.Message
		}
	}
	return warning
}

// callFaults says what the error of a call means. The first that matches counts.
var callFaults = []struct {
	signs      []string
	cause, fix string
}{
	{[]string{"certificate has expired"}, "has a certificate that has expired", "Renew it, and restart its pods."},
	{
		[]string{"x509:", "tls:"}, "has a certificate that the API server does not trust",
		"Make the caBundle match the certificate that it serves, which must name its Service.",
	},
	{[]string{"no endpoints available"}, "has no ready pod", "Bring back the pods behind its Service."},
	{[]string{`" not found`}, "has no Service", "Install its server again."},
	{
		[]string{"deadline exceeded", "timeout", "Timeout"}, "does not answer in time",
		"Open its pods' port to the API server, in firewalls and network policies, and check their load.",
	},
	{[]string{"connection refused"}, "refuses connections", "See that its server runs, on the port that is called."},
	{[]string{""}, "fails", "Read the log of its server."},
}

func webhookFails(p *triage.Pass, o triage.Object) []*triage.Observation {
	said := webhookError(p, o)
	if !strings.Contains(said, "webhook") {
		return nil
	}
	match := failedCall().FindStringSubmatch(said)
	if match == nil {
		return nil
	}
	name, reason := match[1], match[4]
	title, effect := "webhook "+name, "the requests that it matches are refused"
	if name == "" {
		name = match[3] + "." + match[2]
		title, effect = "the conversion webhook of "+name, "those objects cannot be read"
	}
	made := triage.Observe(o.Node, triage.Cause, triage.Warning, "").WithState("refused by a webhook")
	for _, fault := range callFaults {
		if facts.ContainsAny(reason, fault.signs...) {
			made.Message = title + " " + fault.cause + ", so " + effect + ": " + phrase.Brief(reason)
			made.Fix = fault.fix
			break
		}
	}
	made.SharedCause = name
	if url := serviceURL().FindStringSubmatch(reason); url != nil {
		// One server often has several webhooks.
		made.SharedCause = url[2] + "/" + url[1]
		made.Subject = snapshot.Ref{APIVersion: "v1", Kind: snapshot.ServiceKind.Kind, Namespace: url[2], Name: url[1]}
		if service, _ := p.Find(snapshot.ServiceKind, url[2], url[1]); outage(p, service) != "" {
			made.ReliesOn = []*graph.Node{service}
		}
	}
	if holder := holders(p)[name]; holder != nil {
		made.Subject, made.ReliesOn = holder.Ref, append(made.ReliesOn, holder)
		if holder.GroupKind() != snapshot.CRDKind {
			made.Fix += " " + removal(p.Read(holder))
		}
	}
	return triage.Only(made.WithEvidence(phrase.Named(o.Ref) + " is told: " + phrase.Brief(said)))
}

// holders has the configuration of each admission webhook by its name, and each CRD that
// calls a webhook by "Kind.group".
var holders = triage.Shared(func(p *triage.Pass) map[string]*graph.Node {
	all := map[string]*graph.Node{}
	for _, kind := range facts.WebhookKinds {
		for configuration := range p.ReadAll(p.List(kind).Items) {
			for _, name := range facts.Texts(configuration.Get("webhooks.#.name")) {
				all[name] = configuration.Node
			}
		}
	}
	converted := facts.Filter(p.List(snapshot.CRDKind).Items, func(n *graph.Node) bool { return callsService(p, n) })
	for crd := range p.ReadAll(converted) {
		all[crd.Get("spec.names.kind").Str+"."+crd.Get("spec.group").Str] = crd.Node
	}
	return all
})

// explainByWebhook leads from an object's trouble to the failed call, and from that to the webhook's own trouble.
func explainByWebhook(_ *triage.Pass, o *triage.Observation) []triage.Link {
	if o.At == nil {
		return nil
	}
	if o.Rule != webhookFailsRule {
		return []triage.Link{{Cause: o.At, Rule: webhookFailsRule, Evidence: "what follows needs the webhook"}}
	}
	const evidence = "the API server fails to call the webhook"
	var links []triage.Link
	for _, n := range o.ReliesOn {
		links = append(links, triage.Link{Cause: n, Evidence: evidence},
			triage.Link{Cause: n, Rule: "webhook-down", Evidence: evidence})
	}
	return links
}
