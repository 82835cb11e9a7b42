package pods

import (
	"context"
	"fmt"

	"github.com/tidwall/gjson"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"cmt/snapshot"
	"cmt/snapshot/workload"
)

// SelectorOf returns the selector by which an object chooses pods of its
// namespace. Nil selects no pod, and an empty selector every one.
func SelectorOf(o snapshot.Object) *metav1.LabelSelector {
	spec := o.Get("spec")
	raw := spec.Get("selector")
	switch o.GroupKind() {
	case snapshot.ServiceKind:
		if spec.Get("type").Str == "ExternalName" {
			return nil
		}
		return unlessEmpty(decodeSelector(raw))
	case snapshot.NetworkPolicyKind:
		return decodeSelector(spec.Get("podSelector"))
	case snapshot.PDBKind:
		if raw.IsObject() && o.APIVersion != "policy/v1beta1" {
			return decodeSelector(raw)
		}
	case snapshot.CronJobKind:
		return nil
	}
	if selector := unlessEmpty(decodeSelector(raw)); selector != nil {
		return selector
	}
	// Where the selector may be left out, the template's labels take its place.
	if IsWorkload(o.GroupKind()) {
		return unlessEmpty(decodeSelector(workload.Template(o).Get("metadata.labels")))
	}
	return nil
}

// decodeSelector takes either form: a plain map of labels, or a LabelSelector.
func decodeSelector(raw gjson.Result) *metav1.LabelSelector {
	selector := snapshot.Decode[metav1.LabelSelector](snapshot.Object{JSON: []byte(raw.Raw)})
	for key, value := range raw.ForEach {
		if raw.IsObject() && value.Type != gjson.JSON && value.Type != gjson.Null {
			metav1.AddLabelToSelector(selector, key.Str, value.String())
		}
	}
	return selector
}

func unlessEmpty(selector *metav1.LabelSelector) *metav1.LabelSelector {
	if len(selector.MatchLabels)+len(selector.MatchExpressions) == 0 {
		return nil
	}
	return selector
}

// Matcher compiles a selector from [SelectorOf]. Labels that are not valid,
// as after another tool's masking, still match by their text.
func Matcher(selector *metav1.LabelSelector) (labels.Selector, error) {
	if selector == nil {
		return labels.Nothing(), nil
	}
	expressions, err := metav1.LabelSelectorAsSelector(&metav1.LabelSelector{MatchExpressions: selector.MatchExpressions})
	if err != nil {
		return nil, err
	}
	exact, _ := labels.SelectorFromValidatedSet(selector.MatchLabels).Requirements()
	return expressions.Add(exact...), nil
}

func matcherOf(o snapshot.Object) (labels.Selector, error) {
	matcher, err := Matcher(SelectorOf(o))
	if err != nil {
		return nil, fmt.Errorf("the selector of %s: %w", o.Ref, err)
	}
	return matcher, nil
}

func bySelectors(ctx context.Context, r snapshot.Reader, targets []snapshot.Entry) ([]snapshot.Pod, error) {
	return choose(ctx, r, targets, selected)
}

// A chooser picks one object's pods from those of its namespace.
type chooser func(o snapshot.Object, neighbours *Index) ([]snapshot.Pod, error)

func selected(o snapshot.Object, neighbours *Index) ([]snapshot.Pod, error) {
	matcher, err := matcherOf(o)
	if err != nil {
		return nil, err
	}
	return neighbours.Matching(o.Namespace, matcher), nil
}

func choose(ctx context.Context, r snapshot.Reader, targets []snapshot.Entry, pick chooser) ([]snapshot.Pod, error) {
	if len(targets) == 0 {
		return nil, nil
	}
	candidates, err := r.Pods(ctx, snapshot.Query{Namespaces: Namespaces(targets)}, nil)
	if err != nil {
		return nil, err
	}
	index := NewIndex(candidates)
	var chosen []snapshot.Pod
	for o, err := range r.Load(ctx, targets, snapshot.Lean) {
		if err != nil {
			return nil, err
		}
		picked, err := pick(o, index)
		if err != nil {
			return nil, err
		}
		chosen = append(chosen, picked...)
	}
	return chosen, nil
}

// TemplateLabels returns the labels that a workload gives its pods.
func TemplateLabels(o snapshot.Object) labels.Set {
	return decodeSelector(workload.Template(o).Get("metadata.labels")).MatchLabels
}
