package columns

import (
	"cmp"
	"net"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// fewAddresses is how many addresses, ports or hosts a cell lists.
const fewAddresses = 3

var service = []Column{
	name(),
	textOr("Type", "spec.type", "ClusterIP"),
	computed("Cluster-IP", func(r Row) string { return cmp.Or(r.text("spec.clusterIPs.0", "spec.clusterIP"), none) }),
	computed("External-IP", externalIPs),
	computed("Port(s)", servicePorts),
	age(),
	labelMap("Selector", "spec.selector").wide(),
}

func externalIPs(r Row) string {
	external := each(r.get("spec.externalIPs"), "")
	switch r.text("spec.type") {
	case "", "ClusterIP", "NodePort":
		return cmp.Or(commas(external), none)
	case "LoadBalancer":
		return cmp.Or(commas(append(balancerAddresses(r), external...)), "<pending>")
	case "ExternalName":
		return r.text("spec.externalName")
	}
	return unknown
}

func balancerAddresses(r Row) []string {
	var addresses []string
	for _, point := range r.get("status.loadBalancer.ingress").Array() {
		if address := cmp.Or(point.Get("ip").Str, point.Get("hostname").Str); address != "" {
			addresses = append(addresses, address)
		}
	}
	slices.Sort(addresses)
	return slices.Compact(addresses)
}

func servicePorts(r Row) string {
	var ports []string
	for _, port := range r.get("spec.ports").Array() {
		numbers := port.Get("port").String()
		if nodePort := port.Get("nodePort"); nodePort.Int() > 0 {
			numbers += ":" + nodePort.String()
		}
		ports = append(ports, numbers+"/"+cmp.Or(port.Get("protocol").Str, "TCP"))
	}
	return cmp.Or(commas(ports), none)
}

func readyEndpoints(r Row) string {
	subsets := r.get("subsets").Array()
	if len(subsets) == 0 {
		return none
	}
	var all []string
	for _, subset := range subsets {
		ips, ports := each(subset.Get("addresses"), "ip"), each(subset.Get("ports"), "port")
		if len(ports) == 0 {
			all = append(all, ips...)
		}
		for _, port := range ports {
			for _, ip := range ips {
				all = append(all, net.JoinHostPort(ip, port))
			}
		}
	}
	return abridged(all, fewAddresses, ",")
}

func endpointSlice() []Column {
	listed := func(heading, path string, values func(gjson.Result) []string) Column {
		return computed(heading, func(r Row) string {
			var all []string
			for _, element := range r.get(path).Array() {
				all = append(all, values(element)...)
			}
			return cmp.Or(abridged(all, fewAddresses, ","), unset)
		})
	}
	return []Column{
		name(),
		text("AddressType", "addressType"),
		listed("Ports", "ports", func(port gjson.Result) []string {
			if label := (Row{Body: port}).get("port", "name"); isSet(label) {
				return []string{label.String()}
			}
			return []string{"*"}
		}),
		listed("Endpoints", "endpoints", func(endpoint gjson.Result) []string { return each(endpoint.Get("addresses"), "") }),
		age(),
	}
}

var ingress = []Column{
	name(),
	textOr("Class", "spec.ingressClassName", none),
	computed("Hosts", ingressHosts),
	computed("Address", func(r Row) string { return commas(balancerAddresses(r)) }),
	computed("Ports", func(r Row) string {
		if size(r.get("spec.tls")) > 0 {
			return "80, 443"
		}
		return "80"
	}),
	age(),
}

// ingressHosts counts, as the server does, rules with no host among the "more".
func ingressHosts(r Row) string {
	var shown []string
	hosts := each(r.get("spec.rules"), "host")
	for _, host := range hosts {
		if len(shown) == fewAddresses {
			return andMore(commas(shown), len(hosts)-fewAddresses)
		}
		if host != "" {
			shown = append(shown, host)
		}
	}
	return cmp.Or(commas(shown), "*")
}

func ingressClass() []Column {
	parameters := computed("Parameters", func(r Row) string {
		ref := r.get("spec.parameters")
		if !isSet(ref) {
			return none
		}
		kind := schema.GroupKind{Group: ref.Get("apiGroup").Str, Kind: ref.Get("kind").Str}
		return kind.String() + "/" + ref.Get("name").Str
	})
	return []Column{name(), text("Controller", "spec.controller"), parameters, age()}
}

var networkPolicy = []Column{name(), selector("Pod-Selector", "spec.podSelector"), age()}

var serviceCIDR = []Column{
	name(), computed("CIDRs", func(r Row) string { return commas(each(r.get("spec.cidrs"), "")) }), age(),
}

func ipAddress() []Column {
	parent := computed("ParentRef", func(r Row) string {
		ref := r.get("spec.parentRef")
		if !isSet(ref) {
			return none
		}
		resource := schema.GroupResource{Group: ref.Get("group").Str, Resource: ref.Get("resource").Str}
		path := strings.ToLower(resource.String())
		if namespace := ref.Get("namespace").Str; namespace != "" {
			path += "/" + namespace
		}
		return path + "/" + ref.Get("name").Str
	})
	return []Column{name(), parent}
}
