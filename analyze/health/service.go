package health

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"cmt/analyze/pods"
	"cmt/snapshot"
)

// byPods judges a Service that is well in itself by the pods that it selects.
// It may select none, as it does for a workload that is scaled to zero.
func (e *Evaluator) byPods(ctx context.Context, service snapshot.Object, own Verdict) (Verdict, error) {
	if service.Omits("spec.selector") && service.Get("spec.type").Str != "ExternalName" {
		return notShown("its selector"), nil
	}
	written := pods.SelectorOf(service)
	selector, err := pods.Matcher(written)
	if written == nil || err != nil {
		return own, nil //nolint:nilerr // A selector that is not valid selects nothing.
	}
	index, err := e.podsIn(ctx, service.Namespace)
	if err != nil {
		return Verdict{}, err
	}
	selected := slices.DeleteFunc(index.Matching(service.Namespace, selector), func(p snapshot.Pod) bool {
		return p.Phase == corev1.PodSucceeded || p.Terminating
	})
	if slices.ContainsFunc(selected, func(p snapshot.Pod) bool { return !p.Failing && p.Phase != "" }) {
		return own, nil
	}
	switch coverage := e.reader.Manifest().Coverage.Of(snapshot.PodKind, service.Namespace); {
	case index.LacksLabels(service.Namespace):
		return notShown("the labels of all pods"), nil
	case len(selected) > 0 && coverage.State != snapshot.Filtered && !coverage.Missed():
		return e.byBestPod(ctx, selected)
	case coverage.State != snapshot.Complete:
		return Unknown.because("its pods were not captured: %s", coverage.Why()), nil
	case len(selected) == 0 && own.Health == Healthy:
		own.Message += ", but selects no pod"
	}
	return own, nil
}

// byBestPod gives a Service with no ready pod the verdict of the most promising one.
func (e *Evaluator) byBestPod(ctx context.Context, unready []snapshot.Pod) (Verdict, error) {
	entries := make([]snapshot.Entry, len(unready))
	for i, p := range unready {
		entries[i] = p.Entry
	}
	var items []Item
	for o, err := range e.reader.Load(ctx, entries, snapshot.Lean) {
		if err != nil {
			return Verdict{}, err
		}
		item, err := e.judge(ctx, o)
		if err != nil {
			return Verdict{}, err
		}
		if item.Health == Healthy {
			item.Health = Degraded // Some of its containers have completed, so it will never be ready.
		}
		items = append(items, item)
	}
	order := []Status{Progressing, Unknown, Suspended, Degraded}
	best := slices.MinFunc(items, func(a, b Item) int {
		return cmp.Compare(slices.Index(order, a.Health), slices.Index(order, b.Health))
	})
	return Verdict{best.Health, fmt.Sprintf("0/%d pods ready; %s: %s", len(items), best.Object.Name, best.Message)}, nil
}

// neighbours are the pods of one namespace.
type neighbours struct {
	namespace string
	index     *pods.Index
}

// podsIn keeps the last namespace's pods, since lists are in the order of namespaces.
func (e *Evaluator) podsIn(ctx context.Context, namespace string) (*pods.Index, error) {
	if last := e.neighbours.Load(); last != nil && last.namespace == namespace {
		return last.index, nil
	}
	all, err := e.reader.Pods(ctx, snapshot.Query{Namespaces: []string{namespace}}, nil)
	if err != nil {
		return nil, err
	}
	index := pods.NewIndex(all)
	e.neighbours.Store(&neighbours{namespace, index})
	return index, nil
}
