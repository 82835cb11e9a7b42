package call

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"cmt/analyze/graph"
	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/snapshot"
)

func protocolMismatch(p *triage.Pass, service triage.Object) (made []*triage.Observation) {
	if !facts.ContainsAny(service.Get("spec.ports").Raw, "UDP", "SCTP") {
		return nil
	}
	spec := specOf(p, service.Node)
	serving := facts.Filter(p.Graph.Targets(service.Node, graph.Selects), facts.IsReady)
	if len(serving) == 0 || !proxied(spec) {
		return nil
	}
	for _, port := range spec.Ports {
		if leadsByTCP(spec, targetOf(port)) || port.TargetPort.StrVal != "" {
			continue
		}
		sign := signOfTCP(p, serving[0], port)
		if sign == "" {
			continue
		}
		o := triage.Remark(service.Node, triage.Warning,
			"Service %s has port %d only for protocol %s, but its pods serve TCP there", service.Name, port.Port,
			port.Protocol).
			WithEvidence(fmt.Sprintf("pod %s declares port %d for TCP alone", serving[0].Name, targetOf(port)), sign).
			WithFix("Set the port's protocol to TCP: %s.", phrase.Kubectl("edit", service.Ref))
		o.Detail = fmt.Sprint(port.Port)
		if len(spec.Ports) == 1 {
			o.Severity, o.Harms, o.State = triage.Critical, []*graph.Node{service.Node}, "wrong protocol"
		}
		made = append(made, o)
	}
	return made
}

// targetOf takes a port that has a name for its target to lead to its own number.
func targetOf(port corev1.ServicePort) int32 { return cmp.Or(facts.TargetPort(port).IntVal, port.Port) }

func isTCP(protocol corev1.Protocol) bool { return protocol == "" || protocol == corev1.ProtocolTCP }

// leadsByTCP reports whether a Service may lead to a port of its pods by TCP.
func leadsByTCP(spec *corev1.ServiceSpec, target int32) bool {
	return slices.ContainsFunc(spec.Ports, func(port corev1.ServicePort) bool {
		return isTCP(port.Protocol) && (targetOf(port) == target || port.Port == target || port.TargetPort.StrVal != "")
	})
}

// signOfTCP says what shows that a pod serves only TCP behind a port, or gives "". To declare
// it so is not enough, since that is the default, and UDP arrives all the same.
func signOfTCP(p *triage.Pass, pod *graph.Node, port corev1.ServicePort) string {
	target, declared, probed := targetOf(port), false, false
	for _, container := range p.Read(pod).FullPod().Spec.Containers {
		for _, own := range container.Ports {
			if own.ContainerPort == target && !isTCP(own.Protocol) {
				return ""
			}
			declared = declared || own.ContainerPort == target
		}
		probed = probed || probes(container.ReadinessProbe, target) || probes(container.LivenessProbe, target)
	}
	prefix, _, _ := strings.Cut(port.Name, "-")
	// A server of both protocols may have a Service for each.
	twin := func(n *graph.Node) bool {
		return n.GroupKind() == snapshot.ServiceKind && leadsByTCP(specOf(p, n), target)
	}
	const dnsPort = 53
	switch {
	case !declared || strings.Contains(port.Name, "udp") || strings.Contains(port.Name, "quic"):
		return ""
	case slices.Contains([]string{"http", "http2", "grpc", "tcp"}, prefix):
		return fmt.Sprintf("the Service names the port %s", port.Name)
	case probed && port.Port != dnsPort && !slices.ContainsFunc(p.Graph.Sources(pod, graph.Selects), twin):
		return "its probe passes over TCP on that port"
	}
	return ""
}

func probes(probe *corev1.Probe, port int32) bool {
	return probe != nil && (probe.HTTPGet != nil && probe.HTTPGet.Port.IntVal == port ||
		probe.GRPC != nil && probe.GRPC.Port == port)
}
