package excerpt

import (
	"slices"
	"strings"

	"cmt/analyze/graph"
	"cmt/snapshot"
)

// everywhere lists, by kind, the objects that Kubernetes or OpenShift puts
// into every cluster or namespace. No names means all objects of that kind.
var everywhere = map[string][]string{
	"ConfigMap":      {"kube-root-ca.crt", "openshift-service-ca.crt"},
	"ServiceAccount": {"default", "builder", "deployer"},

	"PriorityClass.scheduling.k8s.io":       {"system-cluster-critical", "system-node-critical"},
	"RoleBinding.rbac.authorization.k8s.io": {"system:deployers", "system:image-builders", "system:image-pullers"},

	"CertificateSigningRequest.certificates.k8s.io": nil,
	"ComponentStatus":                               nil,
	"ControllerRevision.apps":                       nil,
	"CSINode.storage.k8s.io":                        nil,
	"CustomResourceDefinition.apiextensions.k8s.io": nil,
	"Event": nil,
	"FlowSchema.flowcontrol.apiserver.k8s.io":                 nil,
	"IPAddress.networking.k8s.io":                             nil,
	"Lease.coordination.k8s.io":                               nil,
	"PriorityLevelConfiguration.flowcontrol.apiserver.k8s.io": nil,
	"ServiceCIDR.networking.k8s.io":                           nil,
}

// automatic lists the labels of default roles, built-in APIServices, and the
// copies of an operator's description that OLM puts into every namespace.
var automatic = []string{"kubernetes.io/bootstrapping", "kube-aggregator.kubernetes.io/automanaged", "olm.copiedFrom"}

// isPlumbing reports whether a node is one that every cluster has, and that
// says nothing about this one. What is missing always says something.
func (s Source) isPlumbing(n *graph.Node) bool {
	kind := n.GroupKind()
	if kind == snapshot.SecretKind && isAccountsOwn(n.Name) {
		return true
	}
	if n.Presence == graph.Missing {
		return false
	}
	if names, listed := everywhere[kind.String()]; listed && (names == nil || slices.Contains(names, n.Name)) {
		// A definition matters once it has a conversion webhook.
		return kind != snapshot.CRDKind || !graph.Any(s.Graph.Out(n), ofType(graph.Calls))
	}
	if kind == snapshot.EndpointsKind || kind == snapshot.EndpointSliceKind {
		return s.repeatsSelector(n)
	}
	return slices.ContainsFunc(automatic, n.Labels.Has)
}

// isAccountsOwn recognises the token and registry Secrets that are generated
// for a ServiceAccount.
func isAccountsOwn(secret string) bool {
	const randomLetters, randomLength = "bcdfghjklmnpqrstvwxz2456789", 5
	stem := strings.TrimRight(secret, randomLetters)
	return len(secret)-len(stem) == randomLength &&
		(strings.HasSuffix(stem, "-token-") || strings.HasSuffix(stem, "-dockercfg-"))
}

// repeatsSelector reports whether endpoints add no pod to those that their Service selects.
func (s Source) repeatsSelector(endpoints *graph.Node) bool {
	selects := func(e graph.Edge) bool {
		return e.Type == graph.HasEndpoints && graph.Any(s.Graph.Out(e.From), ofType(graph.Selects))
	}
	return !graph.Any(s.Graph.Out(endpoints), ofType(graph.Targets)) || graph.Any(s.Graph.In(endpoints), selects)
}

// isEmptyRevision reports whether n is a workload's revision that has no pods.
func (s Source) isEmptyRevision(n *graph.Node) bool {
	kind := n.GroupKind()
	return (kind == snapshot.ReplicaSetKind || kind == snapshot.ReplicationControllerKind) &&
		len(n.Owners) > 0 && !graph.Any(s.Graph.Out(n), ofType(graph.Owns))
}

func ofType(t graph.Type) func(graph.Edge) bool {
	return func(e graph.Edge) bool { return e.Type == t }
}
