package scheduling

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
)

type hostPort struct {
	ip       string
	protocol corev1.Protocol
	number   int32
}

const anyIP = "0.0.0.0"

// hostPorts returns the ports that a pod takes on its node. Those of an init
// container are free again by the time that it runs, unless it is a sidecar.
func hostPorts(spec *corev1.PodSpec) []hostPort {
	var ports []hostPort
	for i, c := range slices.Concat(spec.Containers, spec.InitContainers) {
		if i >= len(spec.Containers) && ptr.Deref(c.RestartPolicy, "") != corev1.ContainerRestartPolicyAlways {
			continue
		}
		for _, p := range c.Ports {
			if spec.HostNetwork {
				p.HostPort = cmp.Or(p.HostPort, p.ContainerPort)
			}
			if p.HostPort > 0 {
				protocol := cmp.Or(p.Protocol, corev1.ProtocolTCP)
				ports = append(ports, hostPort{cmp.Or(p.HostIP, anyIP), protocol, p.HostPort})
			}
		}
	}
	return ports
}

// HostPorts names the ports that a pod takes on its node, as in "host port 53/UDP".
func HostPorts(spec *corev1.PodSpec) []string {
	var names []string
	for _, port := range hostPorts(spec) {
		names = append(names, port.String())
	}
	return names
}

func (p hostPort) conflicts(q hostPort) bool {
	return p.number == q.number && p.protocol == q.protocol && (p.ip == q.ip || p.ip == anyIP || q.ip == anyIP)
}

func (p hostPort) String() string {
	if p.protocol == corev1.ProtocolTCP {
		return fmt.Sprint("host port ", p.number)
	}
	return fmt.Sprintf("host port %d/%s", p.number, p.protocol)
}

func (t *cycle) addHostPorts() {
	for _, port := range hostPorts(&t.pod.Spec) {
		holds := func(r *boundPod) bool { return slices.ContainsFunc(r.ports, port.conflicts) }
		holder := func(n *node) *boundPod {
			if i := slices.IndexFunc(n.boundPods, holds); i >= 0 {
				return n.boundPods[i]
			}
			return nil
		}
		t.add(filter{
			constraint: HostPort, stage: crowding, name: port.String(),
			rejects: func(n *node) bool { return holder(n) != nil },
			reason: func(nodes []*node) string {
				if len(nodes) == 1 {
					return fmt.Sprintf("%s is taken by %s", port, holder(nodes[0]))
				}
				return port.String() + " is taken"
			},
			summary: func(s shortlist) string {
				if first := s.nodes[0]; len(s.nodes) > 1 {
					return fmt.Sprintf("%s is taken on %s, as by pod %s on %s", port, s, holder(first), first.Name)
				}
				return fmt.Sprintf("%s is taken by pod %s on %s", port, holder(s.nodes[0]), s)
			},
		})
	}
}
