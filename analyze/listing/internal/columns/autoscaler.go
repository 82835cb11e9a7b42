package columns

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"
)

var autoscaler = []Column{
	name(),
	computed("Reference", func(r Row) string {
		return r.text("spec.scaleTargetRef.kind") + "/" + r.text("spec.scaleTargetRef.name")
	}),
	computed("Targets", autoscalerTargets),
	textOr("MinPods", "spec.minReplicas", "1"),
	integer("MaxPods", "spec.maxReplicas"),
	integer("Replicas", "status.currentReplicas"),
	age(),
}

func autoscalerTargets(r Row) string {
	specs, statuses := r.get("spec.metrics").Array(), r.get("status.currentMetrics").Array()
	if r.APIVersion == "autoscaling/v1" {
		specs, statuses = metricsOfV1(r)
	}
	targets := make([]string, len(specs))
	for i, spec := range specs {
		var status gjson.Result
		if i < len(statuses) {
			status = statuses[i]
		}
		targets[i] = metricTarget(spec, status)
	}
	return cmp.Or(abridged(targets, 2, ", "), none)
}

// metricsOfV1 gives the metrics of an autoscaling/v1 object in the form of
// v2beta1. It has fields for CPU alone, and keeps the rest in annotations.
func metricsOfV1(r Row) (specs, statuses []gjson.Result) {
	cpu := func(field string, percent int64) gjson.Result {
		return gjson.Parse(fmt.Sprintf(`{"type":"Resource","resource":{"name":"cpu",%q:%d}}`, field, percent))
	}
	specs = gjson.Parse(r.annotation("autoscaling.alpha.kubernetes.io/metrics").Str).Array()
	statuses = gjson.Parse(r.annotation("autoscaling.alpha.kubernetes.io/current-metrics").Str).Array()
	const defaultPercent = 80
	if target := r.get("spec.targetCPUUtilizationPercentage"); isSet(target) || len(specs) == 0 {
		specs = append(specs, cpu("targetAverageUtilization", cmp.Or(target.Int(), defaultPercent)))
	}
	if current := r.get("status.currentCPUUtilizationPercentage"); isSet(current) && len(statuses) == 0 {
		statuses = append(make([]gjson.Result, len(specs)-1), cpu("currentAverageUtilization", current.Int()))
	}
	// The annotation keeps the order of v2, in which CPU need not be last.
	if i := slices.IndexFunc(statuses, isCPUUtilization); i >= 0 && isCPUUtilization(specs[len(specs)-1]) && len(statuses) == len(specs) {
		status := statuses[i]
		statuses = append(slices.Delete(statuses, i, i+1), status)
	}
	return specs, statuses
}

func isCPUUtilization(metric gjson.Result) bool {
	source := metric.Get("resource")
	return source.Get("name").Str == "cpu" &&
		(isSet(source.Get("targetAverageUtilization")) || isSet(source.Get("currentAverageUtilization")))
}

// metricTarget gives "CURRENT/TARGET" for one metric.
func metricTarget(spec, status gjson.Result) string {
	field, known := metricSources[spec.Get("type").Str]
	if !known {
		return "<unknown type>"
	}
	target, current := readMetric(spec.Get(field), "target"), readMetric(status.Get(field), "current")
	both := func(current, target string) string { return cmp.Or(current, unknown) + "/" + cmp.Or(target, "<auto>") }
	switch field {
	case "resource", "containerResource":
		resource := spec.Get(field).Get("name").Str + ": "
		if target.average != "" {
			return resource + both(current.average, target.average)
		}
		return resource + both(current.percent, target.percent)
	case "pods":
		return both(current.average, target.average)
	}
	if target.average != "" {
		return both(current.average, target.average) + " (avg)"
	}
	return both(current.total, target.total)
}

var metricSources = map[string]string{
	"Resource": "resource", "ContainerResource": "containerResource", "Pods": "pods", "Object": "object", "External": "external",
}

// A reading is the target or the current value of a metric, in those of its
// forms that are set.
type reading struct{ total, average, percent string }

// readMetric takes both "target.averageValue" and v2beta1's "targetAverageValue".
func readMetric(source gjson.Result, side string) reading {
	metric := Row{Body: source}
	var r reading
	if v := metric.get(side+".value", side+"Value"); isSet(v) {
		r.total = quantity(v)
	}
	if v := metric.get(side+".averageValue", side+"AverageValue", "averageValue"); isSet(v) {
		r.average = quantity(v)
	}
	if v := metric.get(side+".averageUtilization", side+"AverageUtilization"); isSet(v) {
		r.percent = v.String() + "%"
	}
	return r
}
