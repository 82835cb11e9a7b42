package kinds

import (
	"net"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"cmt/snapshot/bundle/internal/kubetext/draft"
	"cmt/snapshot/bundle/internal/kubetext/outline"
)

// A Subset is one of the subsets of an Endpoints object.
type Subset = corev1.EndpointSubset //nolint:staticcheck // Clusters still have them.

const balancer = "status.loadBalancer.ingress"

var service = mapping{
	kind: "Service",
	keys: []string{"Selector", "Type", "IP"}, censored: []string{"Selector", "Type"}, last: "Session Affinity",
	description: []rule{
		servicePorts, serviceEndpoints,
		field("Selector", "spec.selector", pairs),
		field("Type", "spec.type", text),
		field("IP Family Policy", "spec.ipFamilyPolicy", text),
		field("IP Families", "spec.ipFamilies", words),
		field("IP", "spec.clusterIP", text),
		field("IPs", "spec.clusterIPs", words),
		optional("External IPs", "spec.externalIPs", words),
		field("Desired LoadBalancer IP", "spec.loadBalancerIP", text),
		optional("External Name", "spec.externalName", text),
		optional("LoadBalancer Ingress", balancer, list(balancerAddresses), "ip"),
		field("Session Affinity", "spec.sessionAffinity", text),
		field("External Traffic Policy", "spec.externalTrafficPolicy", text),
		field("Internal Traffic Policy", "spec.internalTrafficPolicy", text),
		field("HealthCheck NodePort", "spec.healthCheckNodePort", integer),
		field("LoadBalancer Source Ranges", "spec.loadBalancerSourceRanges", words),
	},
	headings: "NAME,TYPE,CLUSTER-IP,EXTERNAL-IP,PORT(S),AGE", wide: "SELECTOR",
	row: []rule{
		serviceAddress,
		field("TYPE", "spec.type", text),
		field("CLUSTER-IP", "spec.clusterIP", text),
		field("PORT(S)", "spec.ports", list(portsCell), "port", "nodePort", "protocol"),
		field("SELECTOR", "spec.selector", pairs),
	},
}

var endpoints = mapping{
	kind: "Endpoints",
	keys: []string{"Subsets"},
	description: []rule{
		field("Subsets", "subsets", list(subsets),
			"addresses.ip", "notReadyAddresses.ip", "ports.name", "ports.port", "ports.protocol"),
	},
	headings: "NAME,ENDPOINTS,AGE",
	row:      []rule{endpointsRow},
}

var endpointSlice = mapping{
	kind: "EndpointSlice",
	keys: []string{"AddressType", "Endpoints"},
	description: []rule{
		field("AddressType", "addressType", text),
		field("Ports", "ports", list(endpointPorts), "name", "port", "protocol"),
		field("Endpoints", "endpoints", list(sliceEndpoints),
			"addresses", "conditions.ready", "targetRef.kind", "targetRef.name"),
	},
	headings: "NAME,ADDRESSTYPE,PORTS,ENDPOINTS,AGE",
	row:      []rule{field("ADDRESSTYPE", "addressType", text)},
}

var ingress = mapping{
	kind: "Ingress",
	keys: []string{"Address", "Rules"}, censored: []string{"Namespace", "Rules", "Annotations"},
	description: []rule{
		field("Address", balancer, list(balancerAddresses), "ip"),
		field("Ingress Class", "spec.ingressClassName", text),
		field("Default backend", "spec.defaultBackend", defaultBackend),
		optional("TLS", "spec.tls", list(ingressTLS)),
		field("Rules", "spec.rules", ingressRules, "host", "http.paths.path", "http.paths.backend"),
	},
	headings: "NAME,CLASS?,HOSTS,ADDRESS,PORTS,AGE",
	row: []rule{
		field("CLASS", "spec.ingressClassName", text),
		field("ADDRESS", balancer, list(balancerAddresses), "ip"),
	},
}

var ingressClass = mapping{
	kind: "IngressClass",
	keys: []string{"Controller"}, last: "Controller",
	description: []rule{field("Controller", "spec.controller", text)},
	headings:    "NAME,CONTROLLER,PARAMETERS,AGE",
	row:         []rule{field("CONTROLLER", "spec.controller", text)},
}

var (
	servicePortLine = regexp.MustCompile(`^(?:(\S+)\s+)?([^\s/]+)/(\w+)$`)
	portCell        = regexp.MustCompile(`^(\d+)(?::(\d+))?/(\w+)$`)
	backendPattern  = regexp.MustCompile(`^([a-z][\w.-]*):([\w-]+)(?: |$)`)
	resourceBackend = regexp.MustCompile(`^APIGroup: (\S+), Kind: (\S+), Name: (\S+)`)
	pathLine        = regexp.MustCompile(`^(?:(/\S*|\*)\s+)?(.+)$`)
	tlsLine         = regexp.MustCompile(`^(?:SNI routes|(\S+) terminates) ?(.*)$`)
)

// servicePorts reads the keys that repeat for each port.
func servicePorts(r *reader, in *outline.Node) {
	var all []corev1.ServicePort
	for _, line := range in.Children {
		m := servicePortLine.FindStringSubmatch(line.Text())
		switch {
		case m == nil:
		case line.Key == "Port":
			all = append(all, corev1.ServicePort{
				Name: portName(m[1]), Port: toInt32(m[2]), Protocol: corev1.Protocol(m[3]),
			})
		case line.Key == "TargetPort" && len(all) > 0:
			all[len(all)-1].TargetPort = intstr.Parse(m[2])
		case line.Key == "NodePort" && len(all) > 0:
			all[len(all)-1].NodePort = toInt32(m[2])
		}
	}
	r.set(nil, "spec.ports", orNil(all), "name", "port", "protocol", "targetPort", "nodePort")
}

func portName(s string) string {
	if outline.IsNone(s) {
		return ""
	}
	return s
}

// serviceEndpoints gives the Endpoints that a Service's description shows, a few for each port.
func serviceEndpoints(r *reader, in *outline.Node) {
	ports := draft.Get[[]corev1.ServicePort](r.Draft, "spec.ports")
	var all []Subset
	lines := 0
	for _, line := range in.Children {
		if line.Key != "Endpoints" || lines == len(ports) {
			continue
		}
		for _, subset := range abridgedSubsets(line.Text()) {
			subset.Ports[0].Name, subset.Ports[0].Protocol = ports[lines].Name, ports[lines].Protocol
			all = append(all, subset)
		}
		lines++
	}
	if lines == 0 || !r.whole || in.Get("External Name") != nil || len(all) == 0 && in.Get("Selector").Text() == "" {
		return
	}
	// A list may be cut short, and in some releases holds addresses that are not ready.
	e := r.mention("Endpoints", r.Namespace, r.Name)
	if e.Set("subsets", orNil(all), "addresses"); len(all) > 0 {
		e.Doubt("subsets")
	}
}

// abridgedSubsets reads "10.0.0.1:80,10.0.0.2:80 + 3 more..." into a subset for each port.
func abridgedSubsets(s string) []Subset {
	var all []Subset
	listed, _, _ := strings.Cut(s, " ")
	const mostListed = 3
	for _, address := range strings.SplitN(listed, ",", mostListed+1) {
		ip, port, err := net.SplitHostPort(address)
		if err != nil {
			continue
		}
		at := slices.IndexFunc(all, func(s Subset) bool { return s.Ports[0].Port == toInt32(port) })
		if at < 0 {
			at, all = len(all), append(all, Subset{Ports: []corev1.EndpointPort{{Port: toInt32(port)}}})
		}
		all[at].Addresses = append(all[at].Addresses, corev1.EndpointAddress{IP: ip})
	}
	return all
}

func endpointsRow(r *reader, row *outline.Node) {
	switch n := row.Get("ENDPOINTS"); {
	case n == nil:
	case n.Value == "<none>":
		r.Set("subsets", nil)
	case n.Value == "": // There are subsets, with no address that is ready.
		r.Set("subsets", []Subset{{}}, "addresses")
	default:
		r.Estimate("subsets", orNil(abridgedSubsets(n.Value)))
	}
}

func balancerAddresses(n *outline.Node) []corev1.LoadBalancerIngress {
	var all []corev1.LoadBalancerIngress
	for _, address := range splitList(n.Text()) {
		switch {
		case strings.ContainsAny(address, "(<"): // "(VIP)", "<pending>"
		case net.ParseIP(address) != nil:
			all = append(all, corev1.LoadBalancerIngress{IP: address})
		default:
			all = append(all, corev1.LoadBalancerIngress{Hostname: address})
		}
	}
	return all
}

func serviceAddress(r *reader, row *outline.Node) {
	switch n := row.Get("EXTERNAL-IP"); {
	case n == nil:
	case row.Get("TYPE").Text() == string(corev1.ServiceTypeExternalName):
		r.Set("spec.externalName", ifSet(n.Text()))
	case row.Get("TYPE").Text() != string(corev1.ServiceTypeLoadBalancer):
		r.Set("spec.externalIPs", orNil(splitList(n.Text())))
	case n.Value == "<pending>":
		r.Set(balancer, nil)
	default: // The external IPs are listed too.
		r.Estimate(balancer, orNil(balancerAddresses(n)))
	}
}

func portsCell(n *outline.Node) []source {
	var all []source
	for _, port := range splitList(n.Text()) {
		if m := portCell.FindStringSubmatch(port); m != nil {
			all = append(all, source{"port": toInt32(m[1]), "protocol": m[3]})
			if m[2] != "" {
				all[len(all)-1]["nodePort"] = toInt32(m[2])
			}
		}
	}
	return all
}

func subsets(n *outline.Node) []Subset {
	addresses := func(line *outline.Node) []corev1.EndpointAddress {
		return mapped(splitList(line.Text()), func(ip string) corev1.EndpointAddress {
			return corev1.EndpointAddress{IP: ip}
		})
	}
	var all []Subset
	for _, line := range n.Children {
		switch {
		case line.Key == "Addresses":
			all = append(all, Subset{Addresses: addresses(line)})
		case len(all) == 0:
		case line.Key == "NotReadyAddresses":
			all[len(all)-1].NotReadyAddresses = addresses(line)
		case line.Key == "Ports":
			all[len(all)-1].Ports = endpointPorts(line)
		}
	}
	return all
}

func endpointPorts(n *outline.Node) []corev1.EndpointPort {
	var all []corev1.EndpointPort
	for _, item := range n.Items() {
		// An EndpointSlice's columns may be only one space apart.
		if cells := strings.Fields(item); len(cells) == 3 && (toInt32(cells[1]) > 0 || outline.IsNone(cells[1])) {
			all = append(all, corev1.EndpointPort{
				Name: portName(cells[0]), Port: toInt32(cells[1]), Protocol: corev1.Protocol(cells[2]),
			})
		}
	}
	return all
}

func sliceEndpoints(n *outline.Node) []discoveryv1.Endpoint {
	return mapped(n.Children, func(item *outline.Node) discoveryv1.Endpoint {
		e := discoveryv1.Endpoint{Addresses: splitList(item.Text())}
		if ready := item.Get("Conditions").Get("Ready").Text(); ready != "" {
			e.Conditions.Ready = new(ready == "true")
		}
		if kind, name, found := strings.Cut(item.Get("TargetRef").Text(), "/"); found {
			e.TargetRef = &corev1.ObjectReference{Kind: kind, Name: name}
		}
		if name := item.Get("NodeName").Text(); name != "" {
			e.NodeName = &name
		}
		return e
	})
}

func readBackend(s string) (b networkingv1.IngressBackend, ok bool) {
	if m := resourceBackend.FindStringSubmatch(s); m != nil {
		b.Resource = &corev1.TypedLocalObjectReference{Kind: m[2], Name: m[3]}
		if !outline.IsNone(m[1]) {
			b.Resource.APIGroup = &m[1]
		}
		return b, true
	}
	m := backendPattern.FindStringSubmatch(s)
	if m == nil {
		return b, false
	}
	port := intstr.Parse(m[2])
	b.Service = &networkingv1.IngressServiceBackend{
		Name: m[1], Port: networkingv1.ServiceBackendPort{Name: port.StrVal, Number: port.IntVal},
	}
	return b, true
}

func defaultBackend(n *outline.Node) (any, bool) {
	// Before 1.24 kubectl made this one up for an Ingress that had none.
	if n.Text() == "" || strings.HasPrefix(n.Text(), "default-http-backend:80 ") {
		return nil, true
	}
	return readBackend(n.Text())
}

func ingressTLS(n *outline.Node) []networkingv1.IngressTLS {
	return matching(n, tlsLine, func(m []string) networkingv1.IngressTLS {
		return networkingv1.IngressTLS{SecretName: m[1], Hosts: splitList(m[2])}
	})
}

// ingressRules reads a line for each host, with one indented below it for each path.
// Rules with no paths are not printed, so if none is, they are unknown.
func ingressRules(n *outline.Node) (any, bool) {
	var all []networkingv1.IngressRule
	for _, host := range n.Children {
		if len(host.Children) == 0 {
			continue // the headings, or the default backend again
		}
		paths := new(networkingv1.HTTPIngressRuleValue)
		for _, line := range host.Block() {
			if m := pathLine.FindStringSubmatch(strings.TrimSpace(line)); m != nil {
				if backend, ok := readBackend(m[2]); ok {
					paths.Paths = append(paths.Paths, networkingv1.HTTPIngressPath{Path: m[1], Backend: backend})
				}
			}
		}
		rule := networkingv1.IngressRule{IngressRuleValue: networkingv1.IngressRuleValue{HTTP: paths}}
		if host.Text() != "*" {
			rule.Host = host.Text()
		}
		all = append(all, rule)
	}
	return all, len(all) > 0
}
