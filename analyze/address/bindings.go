package address

import (
	"cmp"
	"context"
	"net/netip"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"cmt/snapshot"
)

// A binding is an IP address, or else a port of every node.
type binding struct {
	ip       netip.Addr
	nodePort int32
	protocol corev1.Protocol
}

// An owner is the Service of a binding, with its port for a node's.
type owner struct {
	service *snapshot.Entry
	port    int32
}

// At returns the Service that has an IP address, or nil.
func (d *Directory) At(ip netip.Addr) (*snapshot.Entry, error) {
	bound, err := d.bound()
	return bound[binding{ip: ip}].service, err
}

// AtNodePort returns the Service that has a node port, or nil, and the port that this leads to.
func (d *Directory) AtNodePort(port int32, protocol corev1.Protocol) (*snapshot.Entry, int32, error) {
	bound, err := d.bound()
	found := bound[binding{nodePort: port, protocol: protocol}]
	return found.service, found.port, err
}

func readBindings(ctx context.Context, r snapshot.Reader, services []*snapshot.Entry) (map[binding]owner, error) {
	found := make([]map[binding]int32, len(services))
	err := snapshot.ScanEach(ctx, r, services, func(i int, o snapshot.Borrowed) {
		found[i] = bindingsOf(o)
	})
	bound := make(map[binding]owner, len(services))
	for i, bindings := range slices.Backward(found) {
		for b, port := range bindings {
			bound[b] = owner{services[i], port}
		}
	}
	return bound, err
}

func bindingsOf(service snapshot.Borrowed) map[binding]int32 {
	spec, bindings := service.Get("spec"), map[binding]int32{}
	for _, text := range slices.Concat(
		spec.Get("clusterIP").Array(), spec.Get("clusterIPs").Array(), spec.Get("externalIPs").Array(),
		service.Get("status.loadBalancer.ingress.#.ip").Array(),
	) {
		if ip, err := netip.ParseAddr(text.Str); err == nil {
			bindings[binding{ip: ip}] = 0
		}
	}
	for _, port := range spec.Get("ports").ForEach {
		if number := int32(port.Get("nodePort").Int()); number != 0 {
			protocol := cmp.Or(corev1.Protocol(port.Get("protocol").Str), corev1.ProtocolTCP)
			bindings[binding{nodePort: number, protocol: protocol}] = int32(port.Get("port").Int())
		}
	}
	return bindings
}
