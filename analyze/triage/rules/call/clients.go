package call

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"cmt/analyze/graph"
	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/snapshot"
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
	spec := pod.FullPod().Spec
	if !a.IsLocal() || a.Port == 0 || spec.HostNetwork || pod.Omits("spec.containers") ||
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

// hostsMissing finds the clients that keep failing to look up a Service which they are set to call, and which is gone.
func hostsMissing(p *triage.Pass, open []*triage.Observation) []*triage.Observation {
	// These know why: the name is a slip, or a quota has refused the Service.
	explained := map[string]bool{}
	for _, o := range open {
		if o.Rule == "call-host-mistyped" || o.Rule == "quota-leaves-no-room" {
			explained[o.Subject.Namespace] = true
		}
	}
	return eachOf(unresolved, func(p *triage.Pass, o *triage.Observation) *triage.Observation {
		host, own := addressOf(o.Logged).Host, callsFrom(p)[o.Subject]
		at := slices.IndexFunc(own, func(c call) bool { return c.meant() && c.To == nil && c.Address.Host == host })
		if at < 0 || explained[o.At.Namespace] {
			return nil
		}
		c := own[at]
		if !p.ListIn(snapshot.ServiceKind, c.Name.Namespace).Complete {
			return nil
		}
		made := wrongAddress(c, "there is no Service %s: %s", c.Name.Name, phrase.Brief(o.Logged.Line))
		return made.WithFix("Create Service %s in namespace %s, or correct the host in %s.", c.Name.Name,
			c.Name.Namespace, c.place())
	})(p, open)
}

// skipsClusterDNS finds a client that asks another name server for a Service.
func skipsClusterDNS(p *triage.Pass, o *triage.Observation) *triage.Observation {
	service := p.ServiceAt(addressOf(o.Logged), o.At.Namespace)
	pod := p.Read(o.At)
	if service == nil || pod.Omits("spec.dnsPolicy") {
		return nil
	}
	spec, wanted := pod.FullPod().Spec, corev1.DNSClusterFirst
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

// dnsSilent blames cluster DNS where its own pods show no fault, or were not captured.
func dnsSilent(p *triage.Pass, open []*triage.Observation) []*triage.Observation {
	var cases []*triage.Observation
	for _, o := range open {
		if o.Rule == "dns-down" || o.Rule == "kube-proxy-down" {
			return nil
		}
		if o.Rule != unresolved || o.Logged == nil || p.ServiceAt(addressOf(o.Logged), o.At.Namespace) == nil {
			continue
		}
		if noAnswer().MatchString(o.Logged.Line) || strings.Contains(o.Logged.Line, "server misbehaving") {
			cases = append(cases, o)
		}
	}
	workloads := workloadsOf(cases)
	if len(workloads) < 2 {
		return nil
	}
	at := cmp.Or(p.Graph.Find(workloads[0]), cases[0].At)
	if servers := nameServers(p); len(servers) > 0 {
		at = servers[0]
	}
	o := triage.Remark(at, triage.Warning, "cluster DNS does not answer %s, though the Services that they look up "+
		"exist: %s", someOf(workloads), phrase.Brief(cases[0].Logged.Line)).
		WithFix("Check its pods (kubectl get pods -n kube-system -l k8s-app=kube-dns), any cache on the nodes, " +
			"and that no policy blocks port 53.")
	o.AccountsFor, o.Foreseen = cases, true
	return triage.Only(o)
}

// servingOn returns the Services with a port that have a ready pod.
var servingOn = triage.SharedBy(func(p *triage.Pass, port portIn) []*graph.Node {
	return facts.Filter(servicesWith(p, port), func(service *graph.Node) bool {
		return facts.AnyServes(p, p.Graph.Targets(service, graph.Selects))
	})
})
