package fallback

import (
	"fmt"
	"slices"
	"strings"

	"cmt/analyze/graph"
	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/snapshot"
	"cmt/snapshot/catalog"
	"cmt/snapshot/words"
)

// blamedByOperator returns the dead nodes, and the workloads and failing pods of its own
// namespaces, that a cluster operator's message names.
func blamedByOperator(p *triage.Pass, o triage.Object, message string) []*graph.Node {
	suspects := facts.DownNodes(p)
	for _, namespace := range namespacesOf(o) {
		workloads := facts.ListAll(p, namespace, facts.AppKinds...)
		failing := facts.Filter(p.ListIn(snapshot.PodKind, namespace).Items, func(n *graph.Node) bool {
			return n.Pod.Failing && !n.Pod.Finished()
		})
		suspects = slices.Concat(suspects, workloads, failing)
	}
	return facts.Filter(suspects, func(n *graph.Node) bool { return strings.Contains(message, n.Name) })
}

func operatorDegraded(p *triage.Pass, o triage.Object) []*triage.Observation {
	conditions := o.Conditions()
	made := triage.Observe(o.Node, triage.Symptom, triage.Warning, "")
	var condition snapshot.Condition
	switch available := conditions.Get("Available"); {
	case available.IsFalse():
		condition, made.Severity, made.State = available, triage.Critical, "unavailable"
	case conditions.Get("Degraded").IsTrue():
		condition, made.State = conditions.Get("Degraded"), "degraded"
	case conditions.Get("Failing").IsTrue():
		condition, made.State = conditions.Get("Failing"), "failing"
	default:
		return nil
	}
	made.Mention = fmt.Sprintf("%s is %s", phrase.Named(o.Ref), made.State)
	made.Message = words.Joined(made.Mention, phrase.Brief(condition.Explanation()))
	degraded := conditions.Get("Degraded")
	if degraded.IsTrue() && degraded.Message != condition.Message {
		made.Message = words.Joined(made.Message+"; degraded", phrase.Brief(degraded.Explanation()))
	}
	made.WithFix("%s For all of its conditions: %s.", remedyFor(made.Message, whereToLook(o)), describe(o.Ref))
	made.ReliesOn = blamedByOperator(p, o, condition.Message+" "+degraded.Message)
	made.WithEvidence(fmt.Sprintf("%s turned %s %s", condition.Type, condition.Status,
		phrase.Ago(p.Clock, condition.Since)))
	made.Corroboration = []string{made.Message}
	if o.GroupKind() == clusterVersionKind {
		made.ReliesOn, made.Mention = p.List(operatorKind).Items, ""
	}
	// An operator repeats the conditions of its own configuration object.
	for _, related := range o.Get(`status.relatedObjects.#(group=="` + operatorGroup + `")#`).Array() {
		for _, kind := range p.Manifest.Kinds {
			t := catalog.Guess(kind.GroupKind().WithVersion(kind.Version), kind.Namespaced)
			if t.Group != operatorGroup || t.Plural != related.Get("resource").Str {
				continue
			}
			if n, _ := p.Find(t.GroupKind(), related.Get("namespace").Str, related.Get("name").Str); n != nil {
				made.Harms = append(made.Harms, n)
			}
		}
	}
	return triage.Only(made)
}

// whereToLook prefers the namespace in which the operator itself runs.
func whereToLook(operator triage.Object) string {
	namespaces := namespacesOf(operator)
	if len(namespaces) == 0 {
		return "See which operators are unwell: kubectl get clusteroperators."
	}
	own := max(0, slices.IndexFunc(namespaces, func(name string) bool { return strings.HasSuffix(name, "-operator") }))
	return phrase.Command("Read the logs of its pods: kubectl get pods -n %s.", namespaces[own])
}

// isWell goes by a cluster operator's own summary.
func isWell(operator triage.Object) bool {
	conditions := operator.Conditions()
	return conditions.Get("Available").IsTrue() && !conditions.Get("Degraded").IsTrue()
}

// operatorsWell says, for each namespace that cluster operators call theirs, whether all of
// those are well. Under "" it says so for the whole cluster.
var operatorsWell = triage.Shared(func(p *triage.Pass) map[string]bool {
	well := map[string]bool{}
	for operator := range p.ReadAll(p.List(operatorKind).Items) {
		for _, namespace := range append(namespacesOf(operator), "") {
			soFar, known := well[namespace]
			well[namespace] = (soFar || !known) && isWell(operator)
		}
	}
	return well
})

func namespacesOf(operator triage.Object) []string {
	return facts.Texts(operator.Get(`status.relatedObjects.#(resource=="namespaces")#.name`))
}

// isOutranked reports whether o is one of the resources in which cluster operators keep their
// working notes, and they have summed those up as well. One with a summary of its own speaks for itself.
func isOutranked(p *triage.Pass, o triage.Object) bool {
	conditions := o.Conditions()
	return strings.HasSuffix(o.GroupKind().Group, operatorGroup) && operatorsWell(p)[o.Namespace] &&
		!conditions.Get("Degraded").IsTrue() && !conditions.Get("Available").IsFalse()
}
