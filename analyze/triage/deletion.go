package triage

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"cmt/analyze/graph"
	"cmt/snapshot"
)

func deletionRules() []Rule {
	return []Rule{{
		Name: "deletion-stuck", check: deletionStuck,
		wants: func(c *cluster, n *graph.Node) bool {
			return n.Deleting && (n.Pod == nil || !c.nodeIsDown(n.Pod.Node))
		},
		Description: "An object's deletion waits for a finalizer. A terminating namespace is folded under what holds it.",
	}}
}

// waitingFinalizers are Kubernetes' own, which only wait for other objects to go.
var waitingFinalizers = []string{
	"foregroundDeletion", "orphan", "kubernetes.io/pv-protection", "customresourcecleanup.apiextensions.k8s.io",
}

func deletionTime(o object) time.Time {
	if !o.Deleting {
		return time.Time{}
	}
	return timeOf(o.Get("metadata.deletionTimestamp"))
}

func deletionStuck(c *cluster, o object) []*observation {
	due := deletionTime(o)
	if due.IsZero() {
		return nil
	}
	finalizers := texts(o.Get("metadata.finalizers"))
	own := slices.DeleteFunc(slices.Clone(finalizers), func(f string) bool { return slices.Contains(waitingFinalizers, f) })
	made := observe(o.Node, symptom, Warning, "%s is stuck terminating", named(o.Ref)).withState("Terminating").
		withEvidence(fmt.Sprintf("%s was to be deleted %s", named(o.Ref), c.ago(due))).
		withFix("See what it waits for; if it is a pod, the kubelet's log on its node says.")
	switch {
	case slices.Equal(own, []string{"kubernetes.io/pvc-protection"}):
		users := slices.DeleteFunc(c.sources(o.Node, graph.Mounts), func(n *graph.Node) bool { return n.Pod == nil })
		made.message += fmt.Sprintf(": the finalizer %s holds it while pod %s uses it", own[0], cmp.Or(some(names(users)), "(not captured)"))
		made.after = slices.DeleteFunc(users, func(n *graph.Node) bool { return !n.Pod.Terminating })
		made.withFix("Delete the pods that mount it.")
	case o.GroupKind() == volumeKind && o.Get("status.phase").Str == "Bound":
		made.message += fmt.Sprintf(": the finalizer kubernetes.io/pv-protection holds it while it is bound to claim %s", o.Get("spec.claimRef.name"))
	case len(own) > 0:
		made.role, made.message = cause, fmt.Sprintf("%s is stuck terminating: it holds the finalizer %s", named(o.Ref), some(own))
		made.sharedCause = o.Namespace + " " + some(own)
		made.withFix("Get the controller behind the finalizer to finish. Removing the finalizer by hand skips its clean-up.")
	case o.GroupKind() == snapshot.NamespaceKind:
		c.explainNamespace(made, o)
	case len(finalizers) > 0:
		made.message += ": it holds the finalizer " + some(finalizers)
	case o.Pod != nil:
		made.subject = c.workloadOf(o.Node)
	}
	if c.mayYetGo(o, due, len(own) > 0) {
		made.role = transient
	}
	// It goes on working meanwhile, so only those that wait for it to go are harmed.
	made.harms, made.endangers = c.waitingFor(o), made.harms
	if o.GroupKind() == claimKind { // No new pod is given a claim that is being deleted.
		made.harms = append(made.harms, slices.DeleteFunc(c.sources(o.Node, graph.Mounts), func(n *graph.Node) bool { return n.Pod == nil || !unscheduled(c, n) })...)
	}
	return only(made)
}

// mayYetGo reports whether a deletion is too young to be called stuck. A pod's
// is due only after a grace period, which its finalizers have had too.
func (c *cluster) mayYetGo(o object, due time.Time, held bool) bool {
	if o.Pod == nil {
		return c.inGrace(due)
	}
	if !held {
		return c.inGrace(due) || c.within(due, 0)
	}
	return c.inGrace(due.Add(-min(grace, seconds(o.Get("metadata.deletionGracePeriodSeconds").Int()))))
}

// waitingFor returns the objects whose own deletion can't end before o's.
func (c *cluster) waitingFor(o object) []*graph.Node {
	waiting := slices.Concat(c.sources(o.Node, graph.Owns), c.targets(o.Node, graph.InstanceOf), c.targets(o.Node, graph.BoundTo))
	if namespace := c.find(snapshot.NamespaceKind, "", o.Namespace); namespace != nil {
		waiting = append(waiting, namespace)
	}
	if o.Pod != nil {
		waiting = append(waiting, c.targets(o.Node, graph.Mounts)...)
	}
	return slices.DeleteFunc(waiting, func(n *graph.Node) bool { return deletionTime(c.read(n)).IsZero() })
}

// explainNamespace takes the namespace controller's word for what it waits for.
func (c *cluster) explainNamespace(made *observation, namespace object) {
	made.mention = "namespace " + namespace.Name + " waits for it"
	made.withFix("Mend or remove what it waits for. Removing the namespace's own finalizer would leave its objects behind.")
	var reasons []string
	conditions := namespace.conditions()
	// While a finalizer holds its content, an API that is down is not yet what it waits for.
	held := conditions.Get("NamespaceFinalizersRemaining").IsTrue()
	for _, condition := range conditions {
		if !condition.IsTrue() {
			continue
		}
		reasons = append(reasons, brief(condition.Message))
		made.corroboration = append(made.corroboration, "namespace "+namespace.Name+": "+brief(condition.Message))
		for _, api := range c.byKind[apiServiceKind] {
			if version, group, _ := strings.Cut(api.Name, "."); !held && group != "" && strings.Contains(condition.Message, group+"/"+version) {
				made.after = append(made.after, api)
			}
		}
	}
	if others := slices.DeleteFunc(texts(namespace.Get("spec.finalizers")), func(f string) bool { return f == "kubernetes" }); len(others) > 0 {
		reasons = append(reasons, "it holds the finalizer "+some(others))
	}
	made.message = joined(made.message, strings.Join(reasons, "; "))
}
