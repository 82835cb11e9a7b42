package policy

import (
	"fmt"
	"slices"

	"github.com/tidwall/gjson"

	"cmt/analyze/graph"
	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/snapshot"
	"cmt/snapshot/words"
	"cmt/snapshot/workload"
)

func budgetBlocksDrain(p *triage.Pass, o triage.Object) []*triage.Observation {
	covered := slices.DeleteFunc(p.Graph.Targets(o.Node, graph.Selects), func(n *graph.Node) bool {
		return n.Pod == nil || n.Pod.Finished()
	})
	var made *triage.Observation
	if pod, budgets := underTwoBudgets(p, covered); pod != nil {
		made = triage.Remark(o.Node, triage.Warning,
			"PodDisruptionBudgets %s block every drain: they cover the same pods, and eviction refuses such a pod",
			phrase.Some(budgets)).
			WithEvidence("pod "+pod.Name+" is one").
			WithFix("Narrow their selectors, or delete all but one: %s.", phrase.Kubectl("edit", o.Ref))
		made.SharedCause, made.Endangers = o.Namespace+" "+phrase.Some(budgets), []*graph.Node{o.Node}
	} else if demand := whyNoDisruption(p, o, covered); demand != "" {
		made = triage.Remark(o.Node, triage.Warning, "PodDisruptionBudget %s blocks every drain: %s", o.Name, demand).
			WithEvidence("disruptions allowed: 0").
			WithFix("Run more replicas, or allow one pod to be unavailable: %s.", phrase.Kubectl("edit", o.Ref))
	} else {
		return nil
	}
	made.Foreseen = true
	made.Endangers = append(made.Endangers, covered...)
	if len(o.Owners) > 0 || slices.ContainsFunc(covered, func(n *graph.Node) bool { return runByOperator(p, n) }) {
		made.Severity = triage.Info // Operators use such budgets to steer drains themselves.
		made.WithFix("Nothing, if its operator moves these pods when their node is cordoned.")
	}
	return triage.Only(made)
}

func underTwoBudgets(p *triage.Pass, pods []*graph.Node) (pod *graph.Node, budgets []string) {
	if len(pods) == 0 || len(p.ListIn(snapshot.PDBKind, pods[0].Namespace).Items) < 2 {
		return nil, nil
	}
	for _, pod := range pods {
		selecting := facts.OfKind(p.Graph.Sources(pod, graph.Selects), snapshot.PDBKind)
		if len(selecting) > 1 {
			return pod, facts.Names(selecting)
		}
	}
	return nil, nil
}

// whyNoDisruption says why a budget would allow nothing even if its pods were well, or "".
func whyNoDisruption(p *triage.Pass, o triage.Object, covered []*graph.Node) string {
	if o.Get("status.disruptionsAllowed").Int() > 0 {
		return ""
	}
	if allowed := o.Conditions().Get("DisruptionAllowed"); allowed.Reason == "SyncFailed" && len(covered) > 0 {
		return phrase.Brief(allowed.Explanation())
	}
	expected, counted := int(o.Get("status.expectedPods").Int()), o.Get("status.expectedPods").Exists()
	if !counted {
		expected = max(len(covered), int(o.Get("status.currentHealthy").Int()))
		counted = p.ListIn(snapshot.PodKind, o.Namespace).Proven()
	}
	budget := workload.BudgetOf(o.Object)
	// For a minimum that is a number, the controller also counts the pods that have ended and will never be well.
	if o.Get("spec.minAvailable").Type == gjson.Number && o.Get("status.expectedPods").Exists() {
		ended := facts.Filter(p.Graph.Targets(o.Node, graph.Selects), func(n *graph.Node) bool {
			return n.Pod != nil && n.Pod.Finished()
		})
		expected = max(expected-len(ended), min(expected, len(covered)))
	}
	healthy := budget.DesiredHealthy(max(expected, 1))
	switch {
	case expected == 0 && len(covered) > 0 && len(covered[0].Owners) == 0 && o.Outdated(snapshot.Condition{}) == "":
		return "its pods have no controller, so it can't tell how many there should be"
	case expected == 0 && counted:
		return ""
	case budget.MaxUnavailable != "" && healthy == max(expected, 1):
		return "maxUnavailable is " + budget.MaxUnavailable
	// A budget of a number counts the pods that there are, which may be too few for the moment.
	case budget.MinAvailable != "" && expected > 0 && healthy >= expected && !wantsMorePods(p, covered, healthy):
		return fmt.Sprintf("minAvailable is %s, of %s", budget.MinAvailable, words.Count(expected, "pod"))
	}
	return ""
}

func wantsMorePods(p *triage.Pass, covered []*graph.Node, than int) bool {
	return slices.ContainsFunc(covered, func(pod *graph.Node) bool {
		w := p.Graph.Find(facts.WorkloadOf(p, pod))
		return w != nil && slices.Contains(graph.LongRunning, w.GroupKind()) &&
			facts.Replicas(p.Read(w)).Desired > int64(than)
	})
}

func runByOperator(p *triage.Pass, pod *graph.Node) bool {
	return !facts.IsBuiltin(facts.WorkloadOf(p, pod).GroupKind())
}
