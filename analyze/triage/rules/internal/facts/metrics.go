package facts

import (
	"cmt/snapshot"
)

// MetricsAPIs maps the reasons of a failing autoscaler to the API that it asked.
var MetricsAPIs = map[string]string{
	"FailedGetResourceMetric":          "metrics.k8s.io",
	"FailedGetContainerResourceMetric": "metrics.k8s.io",
	"FailedGetPodsMetric":              "custom.metrics.k8s.io",
	"FailedGetObjectMetric":            "custom.metrics.k8s.io",
	"FailedGetExternalMetric":          "external.metrics.k8s.io",
}

// MetricsAPIRef refers to the APIService of one of those groups.
func MetricsAPIRef(group string) snapshot.Ref {
	return snapshot.Ref{
		APIVersion: "apiregistration.k8s.io/v1", Kind: snapshot.APIServiceKind.Kind, Name: "v1beta1." + group,
	}
}
