package triage

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"k8s.io/apimachinery/pkg/util/version"

	"cmt/analyze/graph"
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
	{22, "admissionregistration.k8s.io/v1beta1", "admissionregistration.k8s.io/v1", "MutatingWebhookConfiguration ValidatingWebhookConfiguration"},
	{22, "apiextensions.k8s.io/v1beta1", "apiextensions.k8s.io/v1", "CustomResourceDefinition"},
	{22, "apiregistration.k8s.io/v1beta1", "apiregistration.k8s.io/v1", "APIService"},
	{22, "certificates.k8s.io/v1beta1", "certificates.k8s.io/v1", "CertificateSigningRequest"},
	{22, "coordination.k8s.io/v1beta1", "coordination.k8s.io/v1", "Lease"},
	{22, "rbac.authorization.k8s.io/v1beta1", "rbac.authorization.k8s.io/v1", "ClusterRole ClusterRoleBinding Role RoleBinding"},
	{22, "scheduling.k8s.io/v1beta1", "scheduling.k8s.io/v1", "PriorityClass"},
	{22, "storage.k8s.io/v1beta1", "storage.k8s.io/v1", "CSIDriver CSINode StorageClass VolumeAttachment"},
	{25, "autoscaling/v2beta1", "autoscaling/v2", "HorizontalPodAutoscaler"},
	{25, "batch/v1beta1", "batch/v1", "CronJob"},
	{25, "discovery.k8s.io/v1beta1", "discovery.k8s.io/v1", "EndpointSlice"},
	{25, "node.k8s.io/v1beta1", "node.k8s.io/v1", "RuntimeClass"},
	{25, "policy/v1beta1", "policy/v1", "PodDisruptionBudget"},
	{25, "policy/v1beta1", "Pod Security Admission", "PodSecurityPolicy"},
	{26, "autoscaling/v2beta2", "autoscaling/v2", "HorizontalPodAutoscaler"},
	{26, "flowcontrol.apiserver.k8s.io/v1beta1", "flowcontrol.apiserver.k8s.io/v1", "FlowSchema PriorityLevelConfiguration"},
	{27, "storage.k8s.io/v1beta1", "storage.k8s.io/v1", "CSIStorageCapacity"},
	{29, "flowcontrol.apiserver.k8s.io/v1beta2", "flowcontrol.apiserver.k8s.io/v1", "FlowSchema PriorityLevelConfiguration"},
	{32, "flowcontrol.apiserver.k8s.io/v1beta3", "flowcontrol.apiserver.k8s.io/v1", "FlowSchema PriorityLevelConfiguration"},
	{34, "admissionregistration.k8s.io/v1beta1", "admissionregistration.k8s.io/v1", "ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding"},
	{37, "networking.k8s.io/v1beta1", "networking.k8s.io/v1", "IPAddress ServiceCIDR"},
	{37, "storage.k8s.io/v1beta1", "storage.k8s.io/v1", "VolumeAttributesClass"},
	{38, "resource.k8s.io/v1beta1", "resource.k8s.io/v1", "DeviceClass ResourceClaim ResourceClaimTemplate ResourceSlice"},
	{39, "resource.k8s.io/v1beta2", "resource.k8s.io/v1", "DeviceClass ResourceClaim ResourceClaimTemplate ResourceSlice"},
}

func (c *cluster) removalsOf(n *graph.Node) []removal {
	return memo(c, "removals of "+n.Kind, func() []removal {
		return slices.DeleteFunc(slices.Clone(removals), func(r removal) bool { return !slices.Contains(strings.Fields(r.kinds), n.Kind) })
	})
}

// mayUseRemovedAPI passes over what a controller makes from another object,
// since Kubernetes' own controllers move on with the cluster.
func mayUseRemovedAPI(c *cluster, n *graph.Node) bool {
	return n.Pod == nil && len(n.Owners) == 0 && len(c.removalsOf(n)) > 0 && !n.Labels.Has("kubernetes.io/bootstrapping")
}

// writers maps each API version through which an object is written to who does so.
func (c *cluster) writers(o object) map[string]string {
	writers := map[string]string{}
	if applied := o.Get(`metadata.annotations.kubectl\.kubernetes\.io/last-applied-configuration`).Str; applied != "" {
		writers[gjson.Get(applied, "apiVersion").Str] = "kubectl apply"
	}
	// managedFields take as long to read as all else, so they wait to be asked for.
	if c.opts.TargetVersion != nil {
		whole, err := snapshot.LoadOne(c.ctx, c.reader, *o.Entry, snapshot.Whole)
		c.failed(err)
		for _, entry := range whole.Get("metadata.managedFields").Array() {
			if manager := entry.Get("manager").Str; !strings.HasPrefix(manager, "kube-") && !strings.HasPrefix(manager, "api-priority") {
				writers[entry.Get("apiVersion").Str] = manager
			} else {
				writers[""] = manager
			}
		}
	}
	// The version in which it was read proves use only for want of anything better.
	if len(writers) == 0 && (c.opts.TargetVersion != nil || o.UID == "") {
		writers[o.APIVersion] = "its manifest"
	}
	return writers
}

func apiDeprecated(c *cluster, o object) []*observation {
	writers := c.writers(o)
	for _, r := range c.removalsOf(o.Node) {
		writer, used := writers[r.apiVersion]
		if !used {
			continue
		}
		removedIn := version.MajorMinor(1, r.minor)
		made := remark(o.Node, Info, "%s %s is deprecated, and removed in v%s", o.Kind, r.apiVersion, removedIn).
			withEvidence(fmt.Sprintf("%s is written through it by %s", o.Ref, writer)).withFix("Move the manifests to %s.", r.replacement)
		if target := c.opts.TargetVersion; target != nil && target.AtLeast(removedIn) {
			made.severity = Warning
		}
		made.sharedCause, made.endangers = o.Kind+" "+r.apiVersion, []*graph.Node{o.Node}
		return only(made)
	}
	return nil
}
