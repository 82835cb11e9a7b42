package policy

import (
	"cmp"
	"fmt"
	"math"
	"time"

	"github.com/tidwall/gjson"
	"k8s.io/apimachinery/pkg/api/resource"

	"cmt/analyze/graph"
	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/analyze/triage/rules/internal/facts"
)

func autoscalerAtMaximum(p *triage.Pass, o triage.Object) []*triage.Observation {
	// The controller ignores a tenth. Targets leave room, so a load a little above one does no harm.
	const tolerated, overloaded, spike = 1.1, 1.5, 5 * time.Minute
	most, target := o.Get("spec.maxReplicas").Int(), scaleTarget(p, o)
	fixed := most <= max(o.Get("spec.minReplicas").Int(), 1)
	if target == nil || fixed || o.Get("status.currentReplicas").Int() < most {
		return nil
	}
	limited, worst := o.Conditions().Get("ScalingLimited"), highestLoad(o)
	if limited.Reason != "TooManyReplicas" && (limited.Type != "" || worst.ratio <= tolerated) {
		return nil
	}
	made := triage.Remark(o.Node, triage.Info, "autoscaler %s holds %s at its maximum of %d replicas", o.Name,
		phrase.Named(target.Ref), most).WithState("at its maximum")
	made.Foreseen, made.Endangers = true, []*graph.Node{target}
	wanted := most + 1
	if worst.ratio > 1 {
		wanted = int64(math.Ceil(worst.ratio * float64(most)))
		made.Message += fmt.Sprintf(", and %s calls for %d", worst.text, wanted)
	}
	if worst.ratio >= overloaded && !p.Within(limited.Since, spike) && !p.Beyond(limited.Since, facts.History) {
		made.Severity = triage.Warning
	}
	if !limited.Since.IsZero() {
		made.WithEvidence(fmt.Sprintf("%s (%s)", limited, phrase.Ago(p.Clock, limited.Since)))
	}
	return triage.Only(made.WithFix(`If the load is real, raise the maximum: %s -p '{"spec":{"maxReplicas":%d}}'.`,
		phrase.Kubectl("patch", o.Ref), wanted))
}

// A load is a metric against its target.
type load struct {
	ratio float64
	// text is as in "cpu at 140% (target 70%)".
	text string
}

func highestLoad(autoscaler triage.Object) (highest load) {
	consider := func(name, unit string, current, target gjson.Result) {
		if ratio := amountOf(current) / amountOf(target); amountOf(target) > 0 && ratio > highest.ratio {
			highest = load{ratio, fmt.Sprintf("%s at %s%s (target %s%[3]s)", name, current, unit, target)}
		}
	}
	consider("cpu", "%", autoscaler.Get("status.currentCPUUtilizationPercentage"),
		autoscaler.Get("spec.targetCPUUtilizationPercentage"))
	current := sourcesByName(autoscaler.Get("status.currentMetrics"))
	for _, metric := range autoscaler.Get("spec.metrics").Array() {
		name, source := sourceOf(metric)
		now, target := current[name].Get("current"), source.Get("target")
		consider(name, "%", now.Get("averageUtilization"), target.Get("averageUtilization"))
		consider(name, "", now.Get("averageValue"), target.Get("averageValue"))
		consider(name, "", now.Get("value"), target.Get("value"))
	}
	return highest
}

func sourcesByName(metrics gjson.Result) map[string]gjson.Result {
	sources := map[string]gjson.Result{}
	for _, metric := range metrics.Array() {
		name, source := sourceOf(metric)
		sources[name] = source
	}
	return sources
}

// sourceOf returns the one of a metric's fields that its type selects, and the name of what that measures.
func sourceOf(metric gjson.Result) (name string, source gjson.Result) {
	for _, field := range metric.ForEach {
		if name := cmp.Or(field.Get("metric.name").Str, field.Get("name").Str); name != "" {
			return name, field
		}
	}
	return "", gjson.Result{}
}

// amountOf reads a number or a quantity, or returns zero.
func amountOf(value gjson.Result) float64 {
	quantity, _ := resource.ParseQuantity(value.String())
	return quantity.AsApproximateFloat64()
}
