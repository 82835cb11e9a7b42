package triage

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/intstr"

	"cmt/analyze/graph"
	"cmt/snapshot"
	"cmt/snapshot/words"
)

func budgetBlocksDrain(c *cluster, o object) []*observation {
	covered := slices.DeleteFunc(c.targets(o.Node, graph.Selects), func(n *graph.Node) bool { return n.Pod == nil || n.Pod.Finished() })
	var made *observation
	if pod, budgets := c.underTwoBudgets(covered); pod != nil {
		made = remark(o.Node, Warning, "PodDisruptionBudgets %s block every drain: they cover the same pods, and eviction refuses such a pod", some(budgets)).
			withEvidence("pod " + pod.Name + " is one").withFix("Narrow their selectors, or delete all but one.")
		made.sharedCause, made.endangers = o.Namespace+" "+some(budgets), []*graph.Node{o.Node}
	} else if demand := c.excessiveDemand(o, covered); demand != "" {
		made = remark(o.Node, Warning, "PodDisruptionBudget %s blocks every drain: %s", o.Name, demand).
			withEvidence("disruptions allowed: 0").withFix("Allow at least one pod to be unavailable, or run more replicas.")
	} else {
		return nil
	}
	if made.endangers = append(made.endangers, covered...); len(o.Owners) > 0 || slices.ContainsFunc(covered, c.runByOperator) {
		made.severity = Info // Operators use such budgets to steer drains themselves.
	}
	return only(made)
}

func (c *cluster) underTwoBudgets(pods []*graph.Node) (pod *graph.Node, budgets []string) {
	if len(pods) == 0 || len(c.in(budgetKind, pods[0].Namespace)) < 2 {
		return nil, nil
	}
	for _, pod := range pods {
		selecting := slices.DeleteFunc(c.sources(pod, graph.Selects), func(n *graph.Node) bool { return n.GroupKind() != budgetKind })
		if len(selecting) > 1 {
			return pod, names(selecting)
		}
	}
	return nil, nil
}

// excessiveDemand says why a budget would allow nothing even if its pods were well, or "".
func (c *cluster) excessiveDemand(o object, covered []*graph.Node) string {
	if o.Get("status.disruptionsAllowed").Int() > 0 {
		return ""
	}
	if allowed := o.conditions().Get("DisruptionAllowed"); allowed.Reason == "SyncFailed" && len(covered) > 0 {
		return brief(allowed.Explanation())
	}
	expected, counted := int(o.Get("status.expectedPods").Int()), o.Get("status.expectedPods").Exists()
	if !counted {
		expected, counted = max(len(covered), int(o.Get("status.currentHealthy").Int())), c.covered(snapshot.PodKind, o.Namespace)
	}
	scaled := func(field string) (int, bool) {
		n, err := intstr.GetScaledValueFromIntOrPercent(new(intstr.Parse(o.Get(field).String())), max(expected, 1), true)
		return n, err == nil
	}
	most, mostSet := scaled("spec.maxUnavailable")
	least, leastSet := scaled("spec.minAvailable")
	switch {
	case expected == 0 && len(covered) > 0 && len(covered[0].Owners) == 0 && o.Outdated(snapshot.Condition{}) == "":
		return "its pods have no controller, so it can't tell how many there should be"
	case expected == 0 && counted:
		return ""
	case mostSet && most == 0:
		return "maxUnavailable is " + o.Get("spec.maxUnavailable").String()
	// A budget of a number counts the pods that there are, which may be too few for the moment.
	case leastSet && expected > 0 && least >= expected && !c.wantsMorePods(covered, least):
		return fmt.Sprintf("minAvailable is %s, of %s", o.Get("spec.minAvailable"), words.Count(expected, "pod"))
	}
	return ""
}

func (c *cluster) wantsMorePods(covered []*graph.Node, than int) bool {
	return slices.ContainsFunc(covered, func(pod *graph.Node) bool {
		w := c.graph.Find(c.workloadOf(pod))
		return w != nil && slices.Contains(longRunning, w.GroupKind()) && c.read(w).replicas().desired > int64(than)
	})
}

func (c *cluster) runByOperator(pod *graph.Node) bool {
	_, builtin := c.builtin.ByKind(c.workloadOf(pod).GroupKind())
	return !builtin
}
