package triage

import (
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/duration"

	"cmt/analyze/graph"
	"cmt/snapshot"
	"cmt/snapshot/spelling"
	"cmt/snapshot/words"
)

// named gives "ConfigMap settings".
func named(r snapshot.Ref) string { return r.Kind + " " + r.Name }

func names(nodes []*graph.Node) []string {
	list := make([]string, len(nodes))
	for i, n := range nodes {
		list[i] = n.Name
	}
	return list
}

func texts(array gjson.Result) []string {
	var list []string
	for _, item := range array.Array() {
		list = append(list, item.String())
	}
	return list
}

// some joins the first few items, and counts the rest.
func some(items []string) string { return words.Some(items, 3) }

// joined puts colons between the parts that are not empty.
func joined(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ": ")
}

// brief makes a controller's or a program's words fit in one line of a message.
// It keeps both ends, since a wrapped error has its cause last.
func brief(text string) string {
	const head, tail = 180, 120
	text = strings.TrimSuffix(strings.Join(strings.Fields(text), " "), ".")
	if runes := []rune(text); len(runes) > head+tail {
		return string(runes[:head]) + " ... " + string(runes[len(runes)-tail:])
	}
	return text
}

// alternatives gives " (there is: a, b)" if there are few, else the near miss, if any.
func alternatives(wanted string, existing []string) string {
	const few = 4
	if nearest := spelling.Nearest(wanted, existing); nearest != "" {
		return " (there is: " + nearest + ")"
	} else if len(existing) == 0 || len(existing) > few {
		return ""
	}
	return " (there is: " + strings.Join(existing, ", ") + ")"
}

func decode[T any](value gjson.Result) *T {
	return snapshot.Decode[T](snapshot.Object{JSON: []byte(value.Raw)})
}

func timeOf(value gjson.Result) time.Time {
	t, _ := time.Parse(time.RFC3339, value.Str)
	return t
}

// ago gives "5m ago", or the time itself if that of the capture is unknown.
func (c *cluster) ago(t time.Time) string {
	switch {
	case t.IsZero():
		return "at an unknown time"
	case c.now.IsZero():
		return "at " + t.UTC().Format(time.RFC3339)
	}
	return duration.HumanDuration(max(0, c.now.Sub(t))) + " ago"
}

// The kinds that only triage asks for by name.
var (
	apiServiceKind     = schema.GroupKind{Group: "apiregistration.k8s.io", Kind: "APIService"}
	attachmentKind     = schema.GroupKind{Group: "storage.k8s.io", Kind: "VolumeAttachment"}
	autoscalerKind     = schema.GroupKind{Group: "autoscaling", Kind: "HorizontalPodAutoscaler"}
	budgetKind         = schema.GroupKind{Group: "policy", Kind: "PodDisruptionBudget"}
	claimKind          = schema.GroupKind{Kind: "PersistentVolumeClaim"}
	configMapKind      = schema.GroupKind{Kind: "ConfigMap"}
	endpointSliceKind  = schema.GroupKind{Group: "discovery.k8s.io", Kind: "EndpointSlice"}
	endpointsKind      = schema.GroupKind{Kind: "Endpoints"}
	grantKind          = schema.GroupKind{Group: gatewayGroup, Kind: "ReferenceGrant"}
	ingressKind        = schema.GroupKind{Group: "networking.k8s.io", Kind: "Ingress"}
	leaseKind          = schema.GroupKind{Group: "coordination.k8s.io", Kind: "Lease"}
	limitRangeKind     = schema.GroupKind{Kind: "LimitRange"}
	quotaKind          = schema.GroupKind{Kind: "ResourceQuota"}
	secretKind         = schema.GroupKind{Kind: "Secret"}
	serviceAccountKind = schema.GroupKind{Kind: "ServiceAccount"}
	storageClassKind   = schema.GroupKind{Group: "storage.k8s.io", Kind: "StorageClass"}
	volumeKind         = schema.GroupKind{Kind: "PersistentVolume"}

	webhookKinds = kinds(
		schema.GroupKind{Group: "admissionregistration.k8s.io", Kind: "MutatingWebhookConfiguration"},
		schema.GroupKind{Group: "admissionregistration.k8s.io", Kind: "ValidatingWebhookConfiguration"})
)

const (
	gatewayGroup = "gateway.networking.k8s.io"
	rbacGroup    = "rbac.authorization.k8s.io"
)

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
