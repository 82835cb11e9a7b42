package pods

import (
	"context"
	"sort"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/kubectl/pkg/util/podutils"

	"cmt/snapshot"
)

// FirstOfEach is like [Of], but takes from each target only the pod that
// "kubectl logs" would pick.
func FirstOfEach(ctx context.Context, r snapshot.Reader, targets ...snapshot.Entry) ([]snapshot.Pod, error) {
	var picked []snapshot.Pod
	for _, target := range targets {
		own, err := Of(ctx, r, target)
		if err != nil {
			return nil, err
		}
		best, err := ForLogs(ctx, r, own)
		if err != nil {
			return nil, err
		}
		if best != nil {
			picked = append(picked, *best)
		}
	}
	return inOrder(picked), nil
}

// ForLogs returns the candidate that "kubectl logs" would pick, or nil if there
// are none.
func ForLogs(ctx context.Context, r snapshot.Reader, candidates []snapshot.Pod) (*snapshot.Pod, error) {
	return first(ctx, r, candidates, func(pods []*corev1.Pod) sort.Interface { return podutils.ByLogging(pods) })
}

// ForAttach returns the candidate that "kubectl attach" would pick, or nil if
// there are none.
func ForAttach(ctx context.Context, r snapshot.Reader, candidates []snapshot.Pod) (*snapshot.Pod, error) {
	return first(ctx, r, candidates, func(pods []*corev1.Pod) sort.Interface { return sort.Reverse(podutils.ActivePods(pods)) })
}

// first sorts as kubectl does and from the same order, so that ties fall the same way.
func first(ctx context.Context, r snapshot.Reader, candidates []snapshot.Pod, order func([]*corev1.Pod) sort.Interface) (*snapshot.Pod, error) {
	if len(candidates) == 0 {
		return nil, nil
	}
	var pods []*corev1.Pod
	position := map[*corev1.Pod]int{}
	for o, err := range r.Load(ctx, Entries(candidates), snapshot.Lean) {
		if err != nil {
			return nil, err
		}
		p := snapshot.Decode[corev1.Pod](o)
		position[p], pods = len(pods), append(pods, p)
	}
	sort.Sort(order(pods))
	return &candidates[position[pods[0]]], nil
}

// Entries returns the entries of pods, for loading them.
func Entries(pods []snapshot.Pod) []snapshot.Entry {
	entries := make([]snapshot.Entry, len(pods))
	for i, p := range pods {
		entries[i] = p.Entry
	}
	return entries
}
