package network

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"cmt/analyze/graph"
	"cmt/analyze/pods"
	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/snapshot"
	"cmt/snapshot/workload"
)

// podPorts is what a pod spec declares.
type podPorts struct {
	// ports holds every number and name, and described each port once, for reading.
	ports, described []string
	// silent says that a container declares no port, and so may listen on any.
	silent bool
}

func portsOf(spec gjson.Result) podPorts {
	var p podPorts
	for _, list := range []string{"containers", "initContainers"} {
		for _, container := range spec.Get(list).ForEach {
			declared := container.Get("ports").Array()
			p.silent = p.silent || len(declared) == 0 && list == "containers"
			for _, port := range declared {
				// Copies, which don't keep every workload's body in memory.
				number := strings.Clone(port.Get("containerPort").String())
				name := strings.Clone(withProtocol(port.Get("name").Str, port))
				p.ports = append(p.ports, number, name)
				p.described = append(p.described, strings.TrimSuffix(number+" "+name, " "))
			}
		}
	}
	slices.Sort(p.described)
	return p
}

// withProtocol gives "dns/UDP", since a Service finds a port by name only on its own protocol.
func withProtocol(name string, port gjson.Result) string {
	if protocol := port.Get("protocol").Str; name != "" && !isNumber(name) && protocol != "" && protocol != "TCP" {
		return name + "/" + protocol
	}
	return name
}

// templatePorts holds the ports of every workload's template. They stand for
// those of its pods until one seems amiss, which spares reading a pod per Service.
var templatePorts = triage.Shared(func(p *triage.Pass) map[*graph.Node]podPorts {
	all := map[*graph.Node]podPorts{}
	for _, kind := range facts.AppKinds {
		workloads, path := p.List(kind).Items, workload.TemplatePath(kind.Kind)+".spec"
		for i, ports := range triage.Skim(p, workloads, func(w snapshot.Borrowed) podPorts {
			return portsOf(w.Get(path))
		}) {
			all[workloads[i]] = ports
		}
	}
	return all
})

func podSpecOf(o triage.Object) gjson.Result {
	if o.Pod != nil {
		return o.Get("spec")
	}
	return o.Get(workload.TemplatePath(o.Kind) + ".spec")
}

// samplePods returns one live pod of each workload that a Service selects, or
// where pods were not captured, the workloads themselves.
func samplePods(p *triage.Pass, service *graph.Node) (sample, workloads []*graph.Node) {
	sampled := map[*graph.Node]bool{}
	for _, n := range p.Graph.Targets(service, graph.Selects) {
		w := n
		switch {
		case n.Pod == nil && p.ListIn(snapshot.PodKind, n.Namespace).Complete, n.Pod != nil && n.Pod.Finished():
			continue
		case n.Pod != nil:
			w = cmp.Or(p.Graph.Find(facts.WorkloadOf(p, n)), n)
		}
		if !sampled[w] {
			sampled[w] = true
			sample, workloads = append(sample, n), append(workloads, w)
		}
	}
	return sample, workloads
}

// targetOf returns the number or name of the pods' port that a Service's port leads to.
func targetOf(port gjson.Result) string {
	target := facts.TargetPort(corev1.ServicePort{
		Port: int32(port.Get("port").Int()), TargetPort: intstr.FromString(port.Get("targetPort").String()),
	})
	return withProtocol(target.String(), port)
}

func targetPortMissing(p *triage.Pass, service triage.Object) []*triage.Observation {
	sample, workloads := samplePods(p, service.Node)
	ports := service.Get("spec.ports").Array()
	var unserved []string
	var has podPorts
	for _, port := range ports {
		target := targetOf(port)
		inTemplate := func(w *graph.Node) bool { return slices.Contains(templatePorts(p)[w].ports, target) }
		inPod := func(n *graph.Node) bool {
			spec := podSpecOf(p.Read(n))
			has = portsOf(spec)
			if !showsPorts(p.Read(n), target) {
				return isNumber(target) || !leftOutOfEndpoints(p, service.Node, port, n)
			}
			// Declaring a numbered port is optional, so any sign of it will do.
			return slices.Contains(has.ports, target) ||
				isNumber(target) && (has.silent || pods.HoldsNumber(spec.Raw, target))
		}
		if len(sample) > 0 && !slices.ContainsFunc(workloads, inTemplate) && !slices.ContainsFunc(sample, inPod) {
			unserved = append(unserved, target)
		}
	}
	onlyNumbers := !slices.ContainsFunc(unserved, func(port string) bool { return !isNumber(port) })
	if len(unserved) == 0 ||
		onlyNumbers && (len(unserved) < len(ports) || service.Get("spec.clusterIP").Str == "None") {
		return nil
	}
	evidence := fmt.Sprintf("%s declares no port %s", phrase.Named(sample[0].Ref), unserved[0])
	if !showsPorts(p.Read(sample[0]), unserved[0]) {
		evidence = fmt.Sprintf("ports' names are not shown, but %s is ready and the Endpoints have none for %s",
			phrase.Named(sample[0].Ref), unserved[0])
	}
	o := triage.Remark(service.Node, triage.Warning,
		"Service %s sends traffic to target port %s, which its pods do not declare (they have: %s)",
		service.Name, phrase.Some(unserved), cmp.Or(phrase.Some(has.described), "none")).
		WithEvidence(evidence).
		WithFix("Set targetPort to the port on which the pods listen: %s.", phrase.Kubectl("edit", service.Ref))
	meant := func(pod *graph.Node) bool { return meantAnotherPort(p, service, pod) }
	if onlyNumbers && !isUsed(p, service.Node) && !slices.ContainsFunc(sample, meant) {
		o.Severity = triage.Info // A program may listen on a port that it does not declare.
		o.Fix = "Nothing, if the pods listen there all the same. " + o.Fix
	} else if len(unserved) == len(ports) {
		o.Harms, o.State = []*graph.Node{service.Node}, "no such port"
		if !onlyNumbers {
			o.Severity = triage.Critical
		}
	}
	return triage.Only(o)
}

// showsPorts reports whether a pod or workload is known to have a port, by number or name, if it does.
func showsPorts(o triage.Object, port string) bool {
	path := "spec.containers.ports.name"
	if isNumber(port) {
		path = "spec.containers.ports.containerPort"
	}
	if o.Pod == nil {
		path = workload.TemplatePath(o.Kind) + "." + path
	}
	return o.Shows(path)
}

// leftOutOfEndpoints reports whether a Service's Endpoints lack one of its ports though
// a pod is ready. That is the only sign of a wrong name where the pod's are not shown.
func leftOutOfEndpoints(p *triage.Pass, service *graph.Node, port gjson.Result, pod *graph.Node) bool {
	// The commands of a transcript ran one after another.
	if pod.Pod == nil || !pod.Pod.Ready || facts.InGrace(p, pod.Created) {
		return false
	}
	lists := facts.OfKind(p.Graph.Targets(service, graph.HasEndpoints), snapshot.EndpointsKind)
	return slices.ContainsFunc(lists, func(n *graph.Node) bool {
		list := p.Read(n)
		named := func(has gjson.Result) bool { return has.Get("name").Str == port.Get("name").Str }
		return n.Presence == graph.Present && list.Shows("subsets.ports.name") &&
			!slices.ContainsFunc(list.Get("subsets.#.ports|@flatten").Array(), named)
	})
}

func isNumber(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

func backendPortMissing(p *triage.Pass, service triage.Object) []*triage.Observation {
	if service.Get("spec.type").Str == "ExternalName" {
		return nil
	}
	routes := map[string][]*graph.Node{}
	var described []string
	for edge := range p.Graph.In(service.Node) {
		if edge.Type != graph.RoutesTo || edge.Port == "" || edge.Port == "use-annotation" || !edge.Needed() {
			continue
		}
		described = nil
		served := false
		for _, port := range service.Get("spec.ports").Array() {
			number, name := port.Get("port").String(), port.Get("name").Str
			served = served || edge.Port == number || edge.Port == name
			described = append(described, strings.TrimSuffix(number+" "+name, " "))
		}
		if !served && (isNumber(edge.Port) || service.Shows("spec.ports.name")) {
			routes[edge.Port] = append(routes[edge.Port], edge.From)
		}
	}
	var made []*triage.Observation
	for _, port := range slices.Sorted(maps.Keys(routes)) {
		for _, route := range routes[port] {
			o := triage.Observe(route, triage.Cause, triage.Critical,
				"%s leads to port %s of Service %s, which has only %s",
				phrase.Named(route.Ref), port, service.Name, cmp.Or(phrase.Some(described), "no port")).
				WithState("no backend").
				WithFix("Use one of the Service's ports, not the pods' own: %s.", phrase.Kubectl("edit", route.Ref))
			o.Detail = service.Name + ":" + port
			made = append(made, o)
		}
	}
	return made
}
