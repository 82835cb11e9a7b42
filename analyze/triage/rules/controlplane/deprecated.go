package controlplane

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/version"

	"cmt/analyze/graph"
	"cmt/analyze/triage"
	"cmt/snapshot"
)

// A removal is an API version that a minor release of Kubernetes 1 stops
// serving. k8s.io/api knows only those that it still has types for.
type removal struct {
	minor                   uint
	apiVersion, replacement string
	kinds                   string
}

var removals = []removal{
	{16, "extensions/v1beta1", "apps/v1", "DaemonSet Deployment ReplicaSet"},
	{16, "extensions/v1beta1", "networking.k8s.io/v1", "NetworkPolicy"},
	{16, "extensions/v1beta1", "Pod Security Admission", "PodSecurityPolicy"},
	{16, "apps/v1beta1", "apps/v1", "Deployment StatefulSet"},
	{16, "apps/v1beta2", "apps/v1", "DaemonSet Deployment ReplicaSet StatefulSet"},
	{22, "extensions/v1beta1", "networking.k8s.io/v1", "Ingress"},
	{22, "networking.k8s.io/v1beta1", "networking.k8s.io/v1", "Ingress IngressClass"},
	{22, "admissionregistration.k8s.io/v1beta1", "admissionregistration.k8s.io/v1",
		"MutatingWebhookConfiguration ValidatingWebhookConfiguration"},
	{22, "apiextensions.k8s.io/v1beta1", "apiextensions.k8s.io/v1", "CustomResourceDefinition"},
	{22, "apiregistration.k8s.io/v1beta1", "apiregistration.k8s.io/v1", "APIService"},
	{22, "certificates.k8s.io/v1beta1", "certificates.k8s.io/v1", "CertificateSigningRequest"},
	{22, "coordination.k8s.io/v1beta1", "coordination.k8s.io/v1", "Lease"},
	{22, "rbac.authorization.k8s.io/v1beta1", "rbac.authorization.k8s.io/v1",
		"ClusterRole ClusterRoleBinding Role RoleBinding"},
	{22, "scheduling.k8s.io/v1beta1", "scheduling.k8s.io/v1", "PriorityClass"},
	{22, "storage.k8s.io/v1beta1", "storage.k8s.io/v1", "CSIDriver CSINode StorageClass VolumeAttachment"},
	{25, "autoscaling/v2beta1", "autoscaling/v2", "HorizontalPodAutoscaler"},
	{25, "batch/v1beta1", "batch/v1", "CronJob"},
	{25, "discovery.k8s.io/v1beta1", "discovery.k8s.io/v1", "EndpointSlice"},
	{25, "node.k8s.io/v1beta1", "node.k8s.io/v1", "RuntimeClass"},
	{25, "policy/v1beta1", "policy/v1", "PodDisruptionBudget"},
	{25, "policy/v1beta1", "Pod Security Admission", "PodSecurityPolicy"},
	{26, "autoscaling/v2beta2", "autoscaling/v2", "HorizontalPodAutoscaler"},
	{26, "flowcontrol.apiserver.k8s.io/v1beta1", "flowcontrol.apiserver.k8s.io/v1",
		"FlowSchema PriorityLevelConfiguration"},
	{27, "storage.k8s.io/v1beta1", "storage.k8s.io/v1", "CSIStorageCapacity"},
	{29, "flowcontrol.apiserver.k8s.io/v1beta2", "flowcontrol.apiserver.k8s.io/v1",
		"FlowSchema PriorityLevelConfiguration"},
	{32, "flowcontrol.apiserver.k8s.io/v1beta3", "flowcontrol.apiserver.k8s.io/v1",
		"FlowSchema PriorityLevelConfiguration"},
	{34, "admissionregistration.k8s.io/v1beta1", "admissionregistration.k8s.io/v1",
		"ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding"},
	{37, "networking.k8s.io/v1beta1", "networking.k8s.io/v1", "IPAddress ServiceCIDR"},
	{37, "storage.k8s.io/v1beta1", "storage.k8s.io/v1", "VolumeAttributesClass"},
	{38, "resource.k8s.io/v1beta1", "resource.k8s.io/v1",
		"DeviceClass ResourceClaim ResourceClaimTemplate ResourceSlice"},
	{39, "resource.k8s.io/v1beta2", "resource.k8s.io/v1",
		"DeviceClass ResourceClaim ResourceClaimTemplate ResourceSlice"},
}

// KindsRemoved returns the kinds of which an API version is removed after one release, and by another.
func KindsRemoved(after, by *version.Version) []schema.GroupKind {
	var kinds []schema.GroupKind
	for _, r := range removals {
		for name := range strings.FieldsSeq(r.kinds) {
			kind := snapshot.Ref{APIVersion: r.apiVersion, Kind: name}.GroupKind()
			if after.Minor() < r.minor && r.minor <= by.Minor() && !slices.Contains(kinds, kind) {
				kinds = append(kinds, kind)
			}
		}
	}
	return kinds
}

var removalsOf = triage.SharedBy(func(_ *triage.Pass, kind string) []removal {
	return slices.DeleteFunc(slices.Clone(removals), func(r removal) bool {
		return !slices.Contains(strings.Fields(r.kinds), kind)
	})
})

// mayUseRemovedAPI passes over what a controller makes from another object,
// since Kubernetes' own controllers move on with the cluster.
func mayUseRemovedAPI(p *triage.Pass, n *graph.Node) bool {
	return n.Pod == nil && len(n.Owners) == 0 && len(removalsOf(p, n.Kind)) > 0 &&
		!n.Labels.Has("kubernetes.io/bootstrapping")
}

// writers maps each API version through which an object is written to who does so.
func writers(p *triage.Pass, o triage.Object) map[string]string {
	writers := map[string]string{}
	if applied := o.Get(`metadata.annotations.kubectl\.kubernetes\.io/last-applied-configuration`).Str; applied != "" {
		writers[gjson.Get(applied, "apiVersion").Str] = "kubectl apply"
	}
	// managedFields are slow to read, so they wait to be asked for.
	if p.TargetVersion != nil {
		for _, entry := range p.ReadWhole(o.Node).Get("metadata.managedFields").Array() {
			if manager := entry.Get("manager").Str; !strings.HasPrefix(manager, "kube-") &&
				!strings.HasPrefix(manager, "api-priority") {
				writers[entry.Get("apiVersion").Str] = manager
			} else {
				writers[""] = manager
			}
		}
	}
	// The version in which it was read proves use only for want of anything better.
	if len(writers) == 0 && (p.TargetVersion != nil || o.UID == "") {
		writers[o.APIVersion] = "its manifest"
	}
	return writers
}

func apiDeprecated(p *triage.Pass, o triage.Object) []*triage.Observation {
	writers := writers(p, o)
	for _, r := range removalsOf(p, o.Kind) {
		writer, used := writers[r.apiVersion]
		if !used {
			continue
		}
		removedIn := version.MajorMinor(1, r.minor)
		made := triage.Remark(o.Node, triage.Info, "%s %s is deprecated, and removed in v%s", o.Kind, r.apiVersion,
			removedIn).
			WithEvidence(fmt.Sprintf("%s is written through it by %s", o.Ref, writer)).
			WithFix("Move the manifests to %s.", r.replacement)
		if target := p.TargetVersion; target != nil && target.AtLeast(removedIn) {
			made.Severity = triage.Warning
		}
		made.Foreseen = true
		made.SharedCause, made.Endangers = o.Kind+" "+r.apiVersion, []*graph.Node{o.Node}
		return triage.Only(made)
	}
	return nil
}
