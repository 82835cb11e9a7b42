package whatif

import (
	"context"
	"fmt"
	"slices"

	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"

	"cmt/analyze/pods"
	"cmt/snapshot"
	"cmt/snapshot/words"
	"cmt/snapshot/workload"
)

// A budget is a PodDisruptionBudget, whose status follows the simulation.
type budget struct {
	*policyv1.PodDisruptionBudget
	ref      snapshot.Ref
	limit    workload.Budget
	selector labels.Selector
	pods     []snapshot.Pod
	// spent says that a pod under it has been evicted.
	spent bool
}

// readBudgets returns the budgets of the namespaces, whose pods are among all.
func readBudgets(ctx context.Context, r snapshot.Reader, namespaces []string, all []snapshot.Pod) ([]*budget, error) {
	var budgets []*budget
	var index *pods.Index
	q := snapshot.Query{Kind: snapshot.PDBKind, Namespaces: namespaces}
	for o, err := range snapshot.Objects(ctx, r, q, snapshot.Lean) {
		if err != nil {
			return nil, err
		}
		// The eviction API passes over a budget whose selector is not valid.
		selector, err := pods.Matcher(pods.SelectorOf(o))
		if err != nil {
			continue
		}
		if index == nil {
			index = pods.NewIndex(all)
		}
		b := &budget{
			PodDisruptionBudget: snapshot.Decode[policyv1.PodDisruptionBudget](o), ref: o.Ref,
			limit: workload.BudgetOf(o), selector: selector, pods: index.Matching(o.Namespace, selector),
		}
		if !o.Get("status.desiredHealthy").Exists() ||
			b.Status.ObservedGeneration > 0 && b.Status.ObservedGeneration < b.Generation {
			b.deriveStatus(o.Get("status.disruptionsAllowed").Exists() && b.Status.ObservedGeneration == 0)
		}
		budgets = append(budgets, b)
	}
	return budgets, nil
}

// deriveStatus stands in for the controller where it has not yet spoken.
func (b *budget) deriveStatus(keepAllowed bool) {
	active := slices.DeleteFunc(slices.Clone(b.pods), func(p snapshot.Pod) bool { return !pods.Active(p) })
	b.Status.DesiredHealthy = int32(b.limit.DesiredHealthy(len(active)))
	b.Status.CurrentHealthy = int32(len(slices.DeleteFunc(active, func(p snapshot.Pod) bool { return !p.Ready })))
	if !keepAllowed {
		b.Status.DisruptionsAllowed = max(b.Status.CurrentHealthy-b.Status.DesiredHealthy, 0)
	}
}

// evict answers as the eviction API does, and charges the budget if it agrees.
func (b *budget) evict(ready bool) bool {
	s := &b.Status
	if !ready && (ptr.Deref(b.Spec.UnhealthyPodEvictionPolicy, "") == policyv1.AlwaysAllow ||
		s.CurrentHealthy >= s.DesiredHealthy && s.DesiredHealthy > 0) {
		return true
	}
	if s.DisruptionsAllowed <= 0 {
		return false
	}
	if ready {
		s.DisruptionsAllowed--
		s.CurrentHealthy--
		b.spent = true
	}
	return true
}

// recover counts a replacement that has become ready.
func (b *budget) recover() {
	if b.Status.CurrentHealthy++; b.Status.CurrentHealthy > b.Status.DesiredHealthy {
		b.Status.DisruptionsAllowed++
	}
}

func (b *budget) refusal() string {
	for _, c := range b.Status.Conditions {
		if c.Reason == policyv1.SyncFailedReason {
			return fmt.Sprintf("budget %s allows no eviction: %s", b.Name, c.Message)
		}
	}
	wanted := words.Count(int(b.Status.DesiredHealthy), "healthy pod")
	if b.spent {
		return fmt.Sprintf("budget %s wants %s, and those evicted first don't come back", b.Name, wanted)
	}
	return fmt.Sprintf("budget %s allows no eviction: it wants %s and has %d", b.Name, wanted, b.Status.CurrentHealthy)
}
