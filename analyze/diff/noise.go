package diff

import (
	"net/netip"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/analyze/diff/fields"
	"cmt/snapshot"
	"cmt/snapshot/helm"
)

// isEphemeral reports whether an object is a heartbeat, a measurement or a
// controller's note to itself.
func isEphemeral(r snapshot.Ref) bool {
	kind := r.GroupKind()
	switch kind.Group {
	case "coordination.k8s.io", "metrics.k8s.io", "custom.metrics.k8s.io", "external.metrics.k8s.io", "internal.apiserver.k8s.io",
		"packages.operators.coreos.com", "wgpolicyk8s.io", "reports.kyverno.io", "openreports.io", "aquasecurity.github.io":
		return true
	}
	switch kind.String() {
	case "Event", "IPAddress.networking.k8s.io", "CSIStorageCapacity.storage.k8s.io", "CSINode.storage.k8s.io", "VolumeAttachment.storage.k8s.io",
		"CertificateSigningRequest.certificates.k8s.io", "APIRequestCount.apiserver.openshift.io", "OAuthAccessToken.oauth.openshift.io",
		"PodNetworkConnectivityCheck.controlplane.operator.openshift.io",
		"CiliumEndpoint.cilium.io", "CiliumEndpointSlice.cilium.io", "CiliumIdentity.cilium.io", "CiliumNode.cilium.io",
		"IPAMBlock.crd.projectcalico.org", "IPAMHandle.crd.projectcalico.org", "BlockAffinity.crd.projectcalico.org":
		return true
	}
	return kind == snapshot.ConfigMapKind && r.Name == "cluster-autoscaler-status"
}

// isControllerMade reports whether objects of a kind, where they have a controller,
// come and go without anyone having changed anything.
func isControllerMade(kind schema.GroupKind) bool {
	switch kind {
	case snapshot.PodKind, snapshot.ReplicaSetKind, snapshot.ReplicationControllerKind, snapshot.JobKind, snapshot.ControllerRevisionKind, snapshot.EndpointsKind, snapshot.EndpointSliceKind:
		return true
	}
	return false
}

// quietFields are those of one object that nobody changes on purpose.
type quietFields struct {
	kind   schema.GroupKind
	object gjson.Result
	// foreign adds those that each cluster fills in for itself.
	foreign bool
}

func (q quietFields) has(path fields.Path) bool {
	switch {
	case len(path) == 0:
		return false
	case path.Under("apiVersion"):
		return true
	case path.Under("status"):
		return q.kind != snapshot.NodeKind || !isNodeFact(path)
	case path.Under("metadata") && len(path) == 2:
		return !slices.Contains([]string{"labels", "annotations", "deletionTimestamp"}, path.Back(0))
	case path.Under("metadata", "annotations"):
		return isBookkeeping(path.Back(0)) || q.foreign && q.kind == snapshot.NodeKind
	case path.Under("spec", "taints") && q.kind == snapshot.NodeKind:
		// These follow from the node's conditions, and from a cordon.
		taint := path[len(path)-1].Keys()["key"]
		return path.Back(0) == "timeAdded" || strings.HasPrefix(taint, "node.kubernetes.io/") && taint != "node.kubernetes.io/out-of-service"
	case path.Under("rules"):
		return q.object.Get("aggregationRule").Exists()
	case path.Under("secrets"), path.Under("spec", "claimRef", "resourceVersion"):
		return q.kind == snapshot.ServiceAccountKind || q.kind == snapshot.PVKind
	}
	return q.foreign && q.isAssigned(path)
}

// isNodeFact reports whether a field of a node's status says what it is, rather
// than how it is doing.
func isNodeFact(path fields.Path) bool {
	if path.Under("status", "nodeInfo") {
		return len(path) == 2 || strings.HasSuffix(path.Back(0), "Version") || path.Back(0) == "osImage"
	}
	return len(path) == 1 || path.Under("status", "capacity") || path.Under("status", "allocatable")
}

// isBookkeeping reports whether an annotation is a counter, a heartbeat or a
// copy of the object, and not a setting for one.
func isBookkeeping(name string) bool {
	if mentions(name, "heartbeat", "renew-time", "renewtime", "last-updated", "lastupdate", "last-sync", "last-reconcile", "last-seen") {
		return !mentions(name, "interval", "period", "timeout", "seconds", "enable", "disable", "-url", "-by")
	}
	return mentions(name,
		"last-applied", "kapp.k14s.io/original", "objectset.rio.cattle.io/applied", "deployment.kubernetes.io/", "deprecated.daemonset.template.generation",
		"rollout.argoproj.io/revision", "control-plane.alpha.kubernetes.io/leader", "endpoints.kubernetes.io/",
		"reconcile.fluxcd.io/", "argocd.argoproj.io/refresh",
		"autoscaling.alpha.kubernetes.io/conditions", "autoscaling.alpha.kubernetes.io/current-metrics", "pv.kubernetes.io/b", "storage-provisioner",
		"volume.kubernetes.io/selected-node", "kubernetes.io/config.", "cni.projectcalico.org/podip", "cni.projectcalico.org/containerid",
		"k8s.v1.cni.cncf.io/network-status", "k8s.v1.cni.cncf.io/networks-status", "k8s.ovn.org/",
		"management.cattle.io/pod-", "cattle.io/status", "cattle.io/timestamp", "field.cattle.io/publicendpoints", "neg-status", "batch.kubernetes.io/job-tracking",
	)
}

func mentions(name string, parts ...string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(name, part) })
}

// isTick reports whether an annotation in which some controller notes when it
// last did its work has moved on.
func isTick(f fields.Change) bool {
	name := f.Path.Back(0)
	return f.Path.Under("metadata", "annotations") && isTime(f.Before.String()) && isTime(f.After.String()) &&
		mentions(name[strings.LastIndex(name, "/")+1:], "last", "reconcil", "sync", "check", "probe", "observed", "renew")
}

func isTime(text string) bool {
	_, err := time.Parse(time.RFC3339, text)
	return err == nil
}

// isAssigned reports whether a field is one that a cluster picks by itself.
func (q quietFields) isAssigned(path fields.Path) bool {
	switch name := path.Back(0); name {
	case "nodePort", "healthCheckNodePort", "clusterIPs", "podCIDR", "podCIDRs", "providerID", "externalID", "caBundle", "claimRef",
		"uid", "controller-uid", "batch.kubernetes.io/controller-uid", "kubectl.kubernetes.io/restartedAt", "clusterID":
		return true
	case "volumeName", "nodeName":
		return len(path) == 2
	case "imagePullSecrets":
		return q.kind == snapshot.ServiceAccountKind && strings.Contains(q.object.Get(name).Raw, "-dockercfg-")
	default:
		return strings.HasPrefix(name, "name=kube-api-access-") || strings.Contains(name, "=/var/run/secrets/kubernetes.io/serviceaccount") ||
			strings.HasPrefix(name, "name=default-token-")
	}
}

// isLocal reports whether a change is from one cluster's UID, address or time
// to another's. In data, variables and arguments those are someone's choice.
func isLocal(f fields.Change) bool {
	chosen := func(s fields.Step) bool {
		return slices.Contains([]string{"data", "env", "args", "command", "ipBlock"}, s.Name)
	}
	if f.Path.Back(0) == "clusterIP" { // It may be masked, or absent from a manifest.
		return f.Before.String() != "None" && f.After.String() != "None"
	}
	return !slices.ContainsFunc(f.Path, chosen) && isLocalValue(f.Before.String()) && isLocalValue(f.After.String())
}

func isLocalValue(text string) bool {
	const uuid = "00000000-0000-0000-0000-000000000000"
	_, notAddress := netip.ParseAddr(text)
	_, notRange := netip.ParsePrefix(text)
	return notAddress == nil || notRange == nil || isTime(text) ||
		len(text) == len(uuid) && strings.Count(text, "-") == strings.Count(uuid, "-") && strings.Trim(text, "0123456789abcdef-") == ""
}

// isClusterOwn reports whether every cluster has an object like this of its
// own, under another name or with other content.
func isClusterOwn(p *pair) bool {
	name := p.Object.Name
	switch p.key.kind {
	case snapshot.NodeKind:
		return !p.onBothSides()
	case snapshot.EndpointsKind, snapshot.EndpointSliceKind:
		return p.onBothSides()
	case snapshot.PVKind:
		return strings.HasPrefix(name, "pvc-")
	case snapshot.ConfigMapKind:
		return slices.Contains([]string{"kube-root-ca.crt", "openshift-service-ca.crt", "istio-ca-root-cert", "extension-apiserver-authentication",
			"kube-apiserver-legacy-service-account-token-tracking"}, name) || name == "cluster-info" && p.Object.Namespace == "kube-public"
	case snapshot.SecretKind:
		return accountOf(name) != "" || strings.HasPrefix(name, helm.RecordPrefix)
	}
	return isControllerMade(p.key.kind) && !p.onBothSides() && len(p.latest().Owners) > 0
}

// accountOf returns the ServiceAccount that a generated Secret is named for, or "".
func accountOf(secret string) string {
	const suffixLength = 5
	for _, infix := range []string{"-token-", "-dockercfg-"} {
		if at := strings.LastIndex(secret, infix); at > 0 && len(secret)-at-len(infix) == suffixLength && !strings.ContainsAny(secret[at+len(infix):], "aeiouy") {
			return secret[:at]
		}
	}
	return ""
}
