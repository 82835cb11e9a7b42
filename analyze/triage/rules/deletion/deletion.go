// Package deletion has the rules for deletions that do not end.
package deletion

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"cmt/analyze/graph"
	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/snapshot"
	"cmt/snapshot/words"
)

// Rules returns the rules of this topic.
func Rules() []triage.Rule {
	return []triage.Rule{{
		Name: "deletion-stuck", Check: deletionStuck,
		Wants: func(p *triage.Pass, n *graph.Node) bool {
			return n.Deleting && (n.Pod == nil || !facts.NodeIsDown(p, n.Pod.Node))
		},
		Description: "An object's deletion waits for a finalizer. A terminating namespace is folded under what " +
			"holds it.",
		Precedes: []string{"unschedulable", "pod-evicted", "volume-lost", "volume-attachment"},
	}}
}

// waitingFinalizers are Kubernetes' own, which only wait for other objects to go.
var waitingFinalizers = []string{
	"foregroundDeletion", "orphan", "kubernetes.io/pv-protection", "customresourcecleanup.apiextensions.k8s.io",
}

func deletionStuck(p *triage.Pass, o triage.Object) []*triage.Observation {
	due := facts.TimeOf(o.Get("metadata.deletionTimestamp"))
	finalizers := facts.Texts(o.Get("metadata.finalizers"))
	own := slices.DeleteFunc(slices.Clone(finalizers), func(f string) bool {
		return slices.Contains(waitingFinalizers, f)
	})
	made := triage.Observe(o.Node, triage.Symptom, triage.Warning, "%s is stuck terminating", phrase.Named(o.Ref)).
		WithState("Terminating").
		WithEvidence(fmt.Sprintf("%s was to be deleted %s", phrase.Named(o.Ref), phrase.Ago(p.Clock, due))).
		WithFix("See what it waits for; if it is a pod, the kubelet's log on its node says.")
	switch {
	case slices.Equal(own, []string{"kubernetes.io/pvc-protection"}):
		users := facts.Filter(p.Graph.Sources(o.Node, graph.Mounts), isPod)
		made.Message += fmt.Sprintf(": the finalizer %s holds it while pod %s uses it", own[0],
			cmp.Or(phrase.Some(facts.Names(users)), "(not captured)"))
		made.ReliesOn = facts.Filter(users, func(n *graph.Node) bool { return n.Pod.Terminating })
		made.WithFix("Delete the pods that mount it.")
	case o.GroupKind() == snapshot.PVKind && o.Get("status.phase").Str == "Bound":
		made.Message += fmt.Sprintf(": the finalizer kubernetes.io/pv-protection holds it while it is bound to "+
			"claim %s", o.Get("spec.claimRef.name"))
	case len(own) > 0:
		made.Role = triage.Cause
		made.Message = fmt.Sprintf("%s is stuck terminating: it holds the finalizer %s", phrase.Named(o.Ref),
			phrase.Some(own))
		made.SharedCause = o.Namespace + " " + phrase.Some(own)
		made.WithFix(
			"Get the controller behind the finalizer to finish. Removing the finalizer by hand skips its clean-up.")
	case o.GroupKind() == snapshot.NamespaceKind:
		explainNamespace(p, made, o)
	case len(finalizers) > 0:
		made.Message += ": it holds the finalizer " + phrase.Some(finalizers)
	case o.Pod != nil:
		made.Subject = facts.WorkloadOf(p, o.Node)
	}
	if tooYoung(p, o, due, len(own) > 0) {
		made.Role = triage.Transient
	}
	// It goes on working meanwhile, so only those that wait for it to go are harmed.
	made.Harms, made.Endangers = waitingFor(p, o), made.Harms
	if o.GroupKind() == snapshot.PVCKind { // No new pod is given a claim that is being deleted.
		unscheduled := func(n *graph.Node) bool { return isPod(n) && facts.Unscheduled(p, n) }
		made.Harms = append(made.Harms, facts.Filter(p.Graph.Sources(o.Node, graph.Mounts), unscheduled)...)
	}
	return triage.Only(made)
}

func isPod(n *graph.Node) bool { return n.Pod != nil }

// tooYoung reports whether a deletion is too young to be called stuck. A pod's
// is due only after a grace period, which its finalizers have had too.
func tooYoung(p *triage.Pass, o triage.Object, due time.Time, held bool) bool {
	// A node is first drained, and its machine shut down.
	if o.GroupKind() == snapshot.NodeKind {
		return p.Within(due, facts.Recent)
	}
	if o.Pod == nil {
		return facts.InGrace(p, due)
	}
	if !held {
		return facts.InGrace(p, due) || p.Within(due, 0)
	}
	period := facts.Seconds(o.Get("metadata.deletionGracePeriodSeconds").Int())
	return facts.InGrace(p, due.Add(-min(facts.Grace, period)))
}

// waitingFor returns the objects whose own deletion can't end before o's.
func waitingFor(p *triage.Pass, o triage.Object) []*graph.Node {
	waiting := slices.Concat(p.Graph.Sources(o.Node, graph.Owns), p.Graph.Targets(o.Node, graph.InstanceOf),
		p.Graph.Targets(o.Node, graph.BoundTo))
	if namespace, _ := p.Find(snapshot.NamespaceKind, "", o.Namespace); namespace != nil {
		waiting = append(waiting, namespace)
	}
	if o.Pod != nil {
		waiting = append(waiting, p.Graph.Targets(o.Node, graph.Mounts)...)
	}
	return slices.DeleteFunc(waiting, func(n *graph.Node) bool { return !n.Deleting })
}

// explainNamespace takes the namespace controller's word for what it waits for.
func explainNamespace(p *triage.Pass, made *triage.Observation, namespace triage.Object) {
	made.Mention = "namespace " + namespace.Name + " waits for it"
	made.WithFix(
		"Fix or remove what it waits for. Removing the namespace's own finalizer would leave its objects behind.")
	var reasons []string
	conditions := namespace.Conditions()
	// While a finalizer holds its content, an API that is down is not yet what it waits for.
	held := conditions.Get("NamespaceFinalizersRemaining").IsTrue()
	for _, condition := range conditions {
		if !condition.IsTrue() {
			continue
		}
		reasons = append(reasons, phrase.Brief(condition.Message))
		made.Corroboration = append(made.Corroboration,
			"namespace "+namespace.Name+": "+phrase.Brief(condition.Message))
		for _, api := range p.List(snapshot.APIServiceKind).Items {
			version, group, _ := strings.Cut(api.Name, ".")
			if !held && group != "" && strings.Contains(condition.Message, group+"/"+version) {
				made.ReliesOn = append(made.ReliesOn, api)
			}
		}
	}
	others := slices.DeleteFunc(facts.Texts(namespace.Get("spec.finalizers")), func(f string) bool {
		return f == "kubernetes"
	})
	if len(others) > 0 {
		reasons = append(reasons, "it holds the finalizer "+phrase.Some(others))
	}
	made.Message = words.Joined(made.Message, strings.Join(reasons, "; "))
}
