package inspect

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"cmt/snapshot"
)

// A Port is one port of a Service or of a container.
type Port struct {
	Name      string `json:"name,omitempty"`
	Protocol  string `json:"protocol"`
	Port      int64  `json:"port"`
	Container string `json:"container,omitempty"`
	HostPort  int64  `json:"hostPort,omitzero"`
	// TargetPort is a number or the name of a container's port.
	TargetPort string `json:"targetPort,omitempty"`
	NodePort   int64  `json:"nodePort,omitzero"`
}

func (in *Inspection) setPorts(o snapshot.Object) {
	if o.GroupKind() == snapshot.ServiceKind {
		for _, p := range o.Get("spec.ports").Array() {
			port := newPort(p, "port")
			port.TargetPort, port.NodePort = cmp.Or(p.Get("targetPort").String(), p.Get("port").String()), p.Get("nodePort").Int()
			in.Ports = append(in.Ports, port)
		}
	}
	spec := gjson.GetBytes(podTemplate(o), "spec")
	sidecars := spec.Get(`initContainers.#(restartPolicy=="Always")#`).Array()
	for _, container := range slices.Concat(spec.Get("containers").Array(), sidecars) {
		for _, p := range container.Get("ports").Array() {
			port := newPort(p, "containerPort")
			port.Container, port.HostPort = container.Get("name").Str, p.Get("hostPort").Int()
			in.Ports = append(in.Ports, port)
		}
	}
	in.Protocols = protocols(in.Ports, func(p Port) int64 { return p.Port })
	in.NodePorts = protocols(in.Ports, func(p Port) int64 { return p.NodePort })
}

func newPort(p gjson.Result, numberField string) Port {
	return Port{Name: p.Get("name").Str, Protocol: cmp.Or(p.Get("protocol").Str, "TCP"), Port: p.Get(numberField).Int()}
}

func protocols(ports []Port, number func(Port) int64) string {
	var list []string
	for _, p := range ports {
		if text := fmt.Sprintf("%s:%d", strings.ToLower(p.Protocol), number(p)); number(p) != 0 && !slices.Contains(list, text) {
			list = append(list, text)
		}
	}
	return strings.Join(list, ",")
}
