package network

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"k8s.io/apimachinery/pkg/labels"

	"cmt/analyze/graph"
	"cmt/analyze/triage"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/snapshot"
	"cmt/snapshot/spelling"
)

// This file tells a Service that is mistaken from one that is only idle or loosely described.

// isUsed reports whether a route, a webhook or a workload sends requests to a Service.
func isUsed(p *triage.Pass, service *graph.Node) bool {
	sends := func(e graph.Edge) bool { return (e.Type == graph.RoutesTo || e.Type == graph.Calls) && e.Needed() }
	return graph.Any(p.Graph.In(service), sends) || called(p)[service.Ref]
}

var called = triage.Shared(func(p *triage.Pass) map[snapshot.Ref]bool {
	services := map[snapshot.Ref]bool{}
	for _, call := range p.Calls().Distinct() {
		services[*call.To] = true
	}
	return services
})

// isExposed reports whether a Service is for clients outside the cluster, which no snapshot shows.
func isExposed(service triage.Object) bool {
	kind := service.Get("spec.type").Str
	return kind == "LoadBalancer" || kind == "NodePort"
}

func declaredPorts(p *triage.Pass, pod *graph.Node) []gjson.Result {
	return podSpecOf(p.Read(pod)).Get("containers.#.ports|@flatten").Array()
}

// leadsTo reports whether a Service's port has a container's port as its target.
func leadsTo(port, declared gjson.Result) bool {
	target := targetOf(port)
	return target == declared.Get("containerPort").String() ||
		target == withProtocol(declared.Get("name").Str, declared)
}

// isForMonitoring reports whether a port's name says that it is not for the program's own clients.
func isForMonitoring(port gjson.Result) bool {
	return facts.ContainsAny(strings.ToLower(port.Get("name").Str),
		"metric", "prom", "health", "probe", "readi", "readyz", "live", "stat", "monitor", "telemetry", "pprof")
}

// meantAnotherPort reports whether a pod declares a port that a Service, whose targets it lacks, was evidently for.
func meantAnotherPort(p *triage.Pass, service triage.Object, pod *graph.Node) bool {
	for _, declared := range declaredPorts(p, pod) {
		number, name := declared.Get("containerPort").String(), declared.Get("name").Str
		for _, port := range service.Get("spec.ports").Array() {
			if number == port.Get("port").String() || name != "" && name == port.Get("name").Str {
				return true
			}
			if !isForMonitoring(declared) && !isForMonitoring(port) &&
				(spelling.Distance(number, targetOf(port)) == 1 || !servedOtherwise(p, pod, declared, port)) {
				return true
			}
		}
	}
	return false
}

// servedOtherwise reports whether some Service offers a pod's port under another number than port's.
func servedOtherwise(p *triage.Pass, pod *graph.Node, declared, port gjson.Result) bool {
	services := facts.OfKind(p.Graph.Sources(pod, graph.Selects), snapshot.ServiceKind)
	return slices.ContainsFunc(services, func(service *graph.Node) bool {
		return slices.ContainsFunc(p.Read(service).Get("spec.ports").Array(), func(other gjson.Result) bool {
			return leadsTo(other, declared) && other.Get("port").Int() != port.Get("port").Int()
		})
	})
}

// meantForPod reports whether a Service that selects nothing was evidently meant for the nearest pod.
// To share most labels is not enough: so do the parts of one application, and a primary and its replicas.
func meantForPod(p *triage.Pass, service triage.Object, selector labels.Set, pod *graph.Node) bool {
	if facts.WorkloadOf(p, pod).Name == service.Name || isMisspelt(selector, pod.Labels.Set()) {
		return true
	}
	if facts.HasService(p, pod) {
		return false
	}
	differing, likeness := compareLabels(selector, pod.Labels.Set())
	declared := declaredPorts(p, pod)
	if len(declared) == 0 {
		return likeness >= 0.5
	}
	return len(differing) > 0 && slices.ContainsFunc(service.Get("spec.ports").Array(), func(port gjson.Result) bool {
		return slices.ContainsFunc(declared, func(d gjson.Result) bool { return leadsTo(port, d) })
	})
}

// isMisspelt reports whether every term of a selector is a slip away from a label.
func isMisspelt(selector, has labels.Set) bool {
	for key, value := range selector {
		if _, likeness := compareLabels(labels.Set{key: value}, has); likeness < slip {
			return false
		}
	}
	return true
}
