package call

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"cmt/analyze/graph"
	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/analyze/triage/rules/internal/facts"
)

// eachOf returns a review that puts what say makes of a signature's observations in their place.
func eachOf(signature string, say func(*triage.Pass, *triage.Observation) *triage.Observation,
) func(*triage.Pass, []*triage.Observation) []*triage.Observation {
	return func(p *triage.Pass, open []*triage.Observation) (made []*triage.Observation) {
		for _, o := range open {
			if o.Rule != signature || o.Logged == nil || o.At.Pod == nil {
				continue
			}
			if better := say(p, o); better != nil {
				better.Subject, better.AccountsFor = o.Subject, triage.Only(o)
				made = append(made, better)
			}
		}
		return made
	}
}

// callsItself finds a client that was left with a default address, while its server is a Service beside it.
func callsItself(p *triage.Pass, o *triage.Observation) *triage.Observation {
	a, pod := addressOf(o.Logged), p.Read(o.At)
	declares := func(c corev1.Container) bool {
		return slices.ContainsFunc(c.Ports, func(port corev1.ContainerPort) bool { return port.ContainerPort == a.Port })
	}
	// A sidecar may be meant to listen there, or on the host, anything.
	spec := pod.FullPod.Spec
	if !o.Logged.Fails || !a.IsLocal() || a.Port == 0 || spec.HostNetwork || pod.Omits("spec.containers") ||
		len(spec.Containers) > 1 || slices.ContainsFunc(slices.Concat(spec.Containers, spec.InitContainers), declares) {
		return nil
	}
	serving, own := servingOn(p, portIn{o.At.Namespace, a.Port}), p.Graph.Sources(o.At, graph.Selects)
	at := slices.IndexFunc(serving, func(service *graph.Node) bool { return !slices.Contains(own, service) })
	if at < 0 {
		return nil
	}
	return triage.Remark(o.At, triage.Warning,
		"%s calls the wrong host: %s is its own pod, where nothing listens, while Service %s has port %d: %s",
		phrase.Named(o.Subject), a.Host, serving[at].Name, a.Port, phrase.Brief(o.Logged.Line)).
		WithFix("Set the host to %s in %s.", serving[at].Name, settingsOf(p, o.At))
}

// skipsClusterDNS finds a client that asks another name server for a Service.
func skipsClusterDNS(p *triage.Pass, o *triage.Observation) *triage.Observation {
	service := p.ServiceAt(addressOf(o.Logged), o.At.Namespace)
	pod := p.Read(o.At)
	if service == nil || pod.Omits("spec.dnsPolicy") {
		return nil
	}
	spec, wanted := pod.FullPod.Spec, corev1.DNSClusterFirst
	if spec.HostNetwork {
		wanted = corev1.DNSClusterFirstWithHostNet
	}
	var setting string
	switch policy := spec.DNSPolicy; {
	case policy == corev1.DNSDefault:
		setting = "dnsPolicy Default gives it the node's name servers"
	case policy == corev1.DNSNone && spec.DNSConfig != nil:
		setting = "dnsPolicy None leaves it only its dnsConfig, with name server " + phrase.Some(spec.DNSConfig.Nameservers)
	case spec.HostNetwork && policy != wanted:
		setting = "hostNetwork gives it the node's name servers"
	default:
		return nil
	}
	return triage.Remark(o.At, triage.Warning, "%s cannot resolve the DNS name of Service %s, since %s: %s",
		phrase.Named(o.Subject), service.Name, setting, phrase.Brief(o.Logged.Line)).
		WithFix("Set dnsPolicy to %s: %s.", wanted, facts.EditSpec(p, o.At))
}

// servingOn returns the Services with a port that have a ready pod.
var servingOn = triage.SharedBy(func(p *triage.Pass, port portIn) []*graph.Node {
	return facts.Filter(servicesWith(p, port), func(service *graph.Node) bool {
		return facts.AnyServes(p, p.Graph.Targets(service, graph.Selects))
	})
})
