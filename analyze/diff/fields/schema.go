package fields

import (
	"slices"
	"strings"
)

// What Kubernetes means by a field is told here by the field's name, since
// custom resources embed the built-in types at any depth, and most sources hold
// no schema.

// candidateKeys returns the sets of members that may identify a list's items,
// the likeliest first. The first member of a set must be in every item.
func candidateKeys(list string) [][]string {
	switch list {
	case "conditions", "limits":
		return [][]string{{"type"}}
	case "ports":
		return [][]string{{"name"}, {"containerPort"}, {"containerPort", "protocol"}, {"port"}, {"port", "protocol"}}
	case "volumeMounts":
		return [][]string{{"mountPath"}}
	case "volumeDevices":
		return [][]string{{"devicePath"}}
	case "hostAliases", "podIPs", "hostIPs":
		return [][]string{{"ip"}}
	case "addresses":
		return [][]string{{"type"}, {"ip"}, {"address", "type"}}
	case "taints", "tolerations":
		return [][]string{{"key"}, {"key", "effect"}}
	case "topologySpreadConstraints":
		return [][]string{{"topologyKey"}, {"topologyKey", "whenUnsatisfiable"}}
	case "readinessGates":
		return [][]string{{"conditionType"}}
	case "resizePolicy":
		return [][]string{{"resourceName"}}
	case "volumeClaimTemplates":
		return [][]string{{"metadata.name"}}
	case "paths":
		return [][]string{{"path"}, {"path", "pathType"}}
	case "rules":
		return [][]string{{"name"}, {"host"}, {"alert"}, {"record"}}
	}
	return [][]string{{"name"}, {"name", "kind", "namespace"}, {"key"}, {"id"}}
}

// isOrdered reports whether the order of a keyed list is the order in which
// its items run.
func isOrdered(list Path) bool {
	switch list.Back(0) {
	case "initContainers", "steps", "stages", "pipeline", "middlewares", "http", "routes", "filters":
		return true
	}
	return false
}

// isSet reports whether the order of a list without keys means nothing.
func isSet(list Path) bool {
	switch list.Back(0) {
	case "accessModes", "add", "drop", "apiGroups", "apiVersions", "operations", "resources", "resourceNames", "verbs", "nonResourceURLs",
		"finalizers", "policyTypes", "hosts", "hostnames", "dnsNames", "usages", "scopes", "shortNames", "categories", "supplementalGroups",
		"externalIPs", "loadBalancerSourceRanges", "except", "from", "to", "ports", "tolerations", "taints", "matchExpressions",
		"nodeSelectorTerms", "requiredDuringSchedulingIgnoredDuringExecution", "preferredDuringSchedulingIgnoredDuringExecution",
		"metrics", "subjects", "subsets", "addresses", "notReadyAddresses", "endpoints", "tls", "conditions", "required", "enum":
		return true
	case "rules": // of a role or a webhook; those of a route are tried in order
		return !list.Under("spec")
	case "ingress", "egress":
		return len(list) == 2
	case "values":
		return list.Back(2) == "matchExpressions"
	}
	return false
}

// isText reports whether a field is in a map of the user's own words.
func isText(path Path) bool {
	if path.Under("data") && len(path) == 2 || path.Under("stringData") || path.Under("binaryData") {
		return true
	}
	switch path.Back(1) {
	case "labels", "annotations", "matchLabels", "selector", "nodeSelector":
		return true
	}
	return false
}

// holdsQuantity reports whether a field is an amount of a resource, by its name or
// by the unit in its values. Elsewhere "1.10" and "1.1" are different versions.
func holdsQuantity(path Path, values ...string) bool {
	if isText(path) || path.Back(1) == "args" || path.Back(1) == "command" || path.Back(2) == "env" {
		return false
	}
	switch path.Back(1) {
	case "requests", "limits", "capacity", "allocatable", "hard", "used", "overhead", "podFixed", "allocatedResources", "usage":
		return true
	}
	name := strings.ToLower(path.Back(0))
	return path.Back(3) == "limits" || // as in a LimitRange's limits[type=Container].max.cpu
		path.Back(1) == "target" && path.Back(0) == "value" ||
		strings.Contains(name, "cpu") && !strings.Contains(name, "version") ||
		endsInAny(name, "cores", "memory", "storage", "size", "capacity", "divisor", "averagevalue", "limit", "request") ||
		slices.ContainsFunc(values, func(value string) bool { return endsInAny(value, "i", "k", "M", "G", "T", "00m") })
}

func endsInAny(text string, endings ...string) bool {
	return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(text, ending) })
}

// meaningfulWhenEmpty reports whether {} says something that absence doesn't.
func meaningfulWhenEmpty(path Path) bool {
	switch path.Back(0) {
	case "emptyDir", "selfSigned", "automated", "labelSelector":
		return true
	case "selector": // A disruption budget's then takes all pods; so do these, of a policy's peers.
		return len(path) == 2
	case "podSelector", "namespaceSelector":
		return len(path) > 3
	}
	return path.Back(1) == "subresources"
}

// emptyMeansUnset reports whether "" says no more than absence does.
func emptyMeansUnset(path Path) bool { return !isText(path) && path.Back(0) != "storageClassName" }
