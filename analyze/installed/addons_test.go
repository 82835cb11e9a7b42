package installed

import (
	"strings"
	"testing"
)

func TestRecognise(t *testing.T) {
	for _, c := range []struct{ container, image, want string }{
		{"", "registry.k8s.io/coredns/coredns:v1.11.1", "CoreDNS v1.11.1"},
		{"", "mirror.example:5000/cache/calico/node:v3.27.0@sha256:0123", "Calico v3.27.0"},
		{"", "mirror.example/calico-node:v3.27.0", "Calico v3.27.0"},
		{"", "rancher/mirrored-library-traefik:2.6.2", "Traefik 2.6.2"},
		{"", "gcr.io/google_containers/etcd-amd64:3.1.10", "etcd 3.1.10"},
		{"", "quay.io/cilium/cilium@sha256:0123456789abcdef", "Cilium sha256:0123456789ab"},
		{"", "mirror.example:5000/traefik", "Traefik latest"},
		{"discovery", "example/pilot:1.20.0", "Istio 1.20.0"},
		{"app", "example/pilot:1.20.0", ""},
		{"", "node:20", ""},
		{"", "example/controller:1", ""},
		{"", "example/backup-etcd:1", ""},
		{"", "rancher/hardened-cluster-autoscaler:v1.8.5", ""}, // It scales DNS, not the cluster.
		{"", "istio/proxyv2:1.20.0", ""},
		{"", "", ""},
	} {
		found, _ := recognise(c.container, c.image)
		if got := strings.TrimSpace(found.addOn + " " + found.version); got != c.want {
			t.Errorf("%s: got %q, want %q", c.image, got, c.want)
		}
	}
}
