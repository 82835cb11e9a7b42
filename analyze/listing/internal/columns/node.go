package columns

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"

	"cmt/snapshot"
)

func node() []Column {
	address := func(heading, addressType string) Column {
		return textOr(heading, `status.addresses.#(type=="`+addressType+`").address`, none)
	}
	return []Column{
		name(),
		computed("Status", nodeStatus),
		computed("Roles", nodeRoles).indexed().of("metadata.labels"),
		age(),
		text("Version", "status.nodeInfo.kubeletVersion"),
		address("Internal-IP", "InternalIP").wide(),
		address("External-IP", "ExternalIP").wide(),
		textOr("OS-Image", "status.nodeInfo.osImage", unknown).wide(),
		textOr("Kernel-Version", "status.nodeInfo.kernelVersion", unknown).wide(),
		textOr("Container-Runtime", "status.nodeInfo.containerRuntimeVersion", unknown).wide(),
	}
}

func nodeStatus(r Row) string {
	status := "Unknown"
	switch readiness := snapshot.ReadinessIn(r.get("status.conditions")); {
	case readiness == snapshot.NodeReady:
		status = "Ready"
	case readiness.Down():
		status = "NotReady"
	}
	if r.get("spec.unschedulable").Bool() {
		status += ",SchedulingDisabled"
	}
	return status
}

func nodeRoles(r Row) string {
	var roles []string
	for key, value := range r.Labels.All() {
		role, isRole := strings.CutPrefix(key, "node-role.kubernetes.io/")
		if key == "kubernetes.io/role" {
			role, isRole = value, true
		}
		if isRole && role != "" {
			roles = append(roles, role)
		}
	}
	slices.Sort(roles)
	return cmp.Or(commas(slices.Compact(roles)), none)
}

var leaseCandidate = []Column{
	name(),
	text("LeaseName", "spec.leaseName"),
	text("BinaryVersion", "spec.binaryVersion"),
	text("EmulationVersion", "spec.emulationVersion"),
	age(),
}

var runtimeClass = []Column{
	name(), computed("Handler", func(r Row) string { return r.text("handler", "spec.runtimeHandler") }), age(),
}

var resourceSlice = []Column{
	name(), text("Node", "spec.nodeName"), text("Driver", "spec.driver"), text("Pool", "spec.pool.name"), age(),
}

func claimState(r Row) string {
	var states []string
	if r.deleted() {
		states = append(states, "deleted")
	}
	if isSet(r.get("status.allocation")) {
		states = append(states, "allocated")
		if size(r.get("status.reservedFor")) > 0 {
			states = append(states, "reserved")
		}
	}
	return cmp.Or(commas(states), "pending")
}

// metrics gives metrics-server's table, for nodes and for pods.
func metrics() []Column {
	window := computed("Window", func(r Row) string {
		if d, err := time.ParseDuration(r.text("window")); err == nil {
			return d.String()
		}
		return r.text("window")
	})
	return []Column{name(), usage("cpu"), usage("memory"), window.formatted("duration")}
}

// usage is a node's use of a resource, or the sum of a pod's containers'.
func usage(resourceName string) Column {
	return computed(resourceName, func(r Row) string {
		var sum resource.Quantity
		for _, used := range append(r.get("containers").Array(), r.Body) {
			if q, ok := snapshot.ParseQuantity(used.Get("usage").Get(resourceName).String()); ok {
				sum.Add(q)
			}
		}
		return sum.String()
	}).formatted("quantity")
}
