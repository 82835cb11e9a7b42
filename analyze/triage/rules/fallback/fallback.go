// Package fallback has the rules for whatever says itself, or by an Event, that it is unwell.
package fallback

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/analyze/graph"
	"cmt/analyze/health"
	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/snapshot"
)

const operatorGroup = "operator.openshift.io"

var (
	operatorKind       = schema.GroupKind{Group: "config.openshift.io", Kind: "ClusterOperator"}
	clusterVersionKind = schema.GroupKind{Group: "config.openshift.io", Kind: "ClusterVersion"}
)

// Rules returns the rules of this topic.
func Rules() []triage.Rule {
	return []triage.Rule{
		{
			Name: "cluster-operator", Kinds: facts.Kinds(operatorKind, clusterVersionKind), Check: operatorDegraded,
			Description: "An OpenShift cluster operator is unavailable or degraded.",
		},
		{
			Name: "resource-degraded", Wants: isCustom, Check: resourceDegraded,
			Description: "A custom resource is Degraded. Along a chain, as in Flux, Crossplane or " +
				"cert-manager, the first one is the finding. Drift, and a run that ended over a day ago, are info.",
			Fallback: true,
		},
		{
			Name: "health-config", Wants: isConfigured, Check: degradedByConfig,
			Description: "An object of a built-in kind is Degraded by your own rules for health.",
			Precedes:    []string{"pod-not-ready"},
			Fallback:    true,
		},
		{
			Name: "pod-not-ready", Kinds: facts.Kinds(snapshot.PodKind), Check: podNotReady,
			Wants: func(p *triage.Pass, n *graph.Node) bool {
				return n.Pod.Failing && !n.Pod.Retired() && !facts.NodeIsDown(p, n.Pod.Node)
			},
			Description: "A pod has been starting or unready for too long, and no other rule says why.",
			Fallback:    true,
		},
		{
			Name: "warning-events", Kinds: facts.Kinds(snapshot.EventKind), CheckCluster: fromEvents,
			Description: "Recent warning Events tell of trouble with an object that was not captured.",
			// What an Event says of a lost pod is more telling than what its workload says.
			Precedes: []string{"pods-refused", "dns-down", "job-failed"},
		},
	}
}

func isCustom(p *triage.Pass, n *graph.Node) bool {
	return n.Pod == nil && isCustomKind(p, n.GroupKind())
}

var isCustomKind = triage.SharedBy(func(_ *triage.Pass, kind schema.GroupKind) bool {
	return !facts.IsBuiltin(kind) && kind != operatorKind && kind != clusterVersionKind
})

// customResources holds each one under its Ref without the APIVersion, which messages leave out.
var customResources = triage.Shared(func(p *triage.Pass) map[snapshot.Ref]*graph.Node {
	all := map[snapshot.Ref]*graph.Node{}
	for _, n := range p.Graph.Nodes() {
		if n.Presence == graph.Present && isCustom(p, n) {
			all[snapshot.Ref{Kind: n.Kind, Namespace: n.Namespace, Name: n.Name}] = n
		}
	}
	return all
})

func resourceDegraded(p *triage.Pass, o triage.Object) []*triage.Observation {
	verdict := p.Health(o)
	if verdict.Health != health.Degraded && verdict.Health != health.Progressing || o.Deleting {
		return nil
	}
	made := triage.Observe(o.Node, triage.Symptom, triage.Warning, "%s: %s", phrase.Named(o.Ref),
		phrase.Brief(verdict.Message)).WithState(phrase.Brief(verdict.Message)).
		WithEvidence(facts.Events(p, o.Node)...).
		WithFix("%s For its whole status: %s.",
			remedyFor(verdict.Message, "Search the log of its controller for "+o.Name+"."), describe(o.Ref))
	addOwnLog(p, o, made)
	made.Corroboration = []string{made.Message}
	if verdict.Health == health.Progressing {
		made.Role = triage.Transient
	}
	drifted := hasOnlyDrifted(verdict.Message)
	if drifted || isHistory(p, o) || isOutranked(p, o) {
		// What still works, or is over, accounts for no other trouble.
		made.Severity, made.Harms, made.Endangers = triage.Info, nil, made.Harms
	}
	for edge := range p.Graph.Out(o.Node) {
		if edge.To.Presence == graph.Missing && edge.Needed() && !edge.Reversed &&
			(!edge.Guessed || strings.Contains(verdict.Message, edge.To.Name)) {
			made.WithEvidence(fmt.Sprintf("%s, which it names in %s, is missing", phrase.Named(edge.To.Ref),
				edge.Field))
		}
	}
	made.ReliesOn = slices.Concat(namedIn(p, o.Namespace, verdict.Message),
		awaitedWorkloads(p, o.Node, verdict.Message), listedUnready(p, o.Get("status"), false))
	switch message := verdict.Message; {
	case drifted:
		made.Likeness = "drift in " + o.Namespace
	case len(message) >= distinctive:
		made.Likeness = message[len(message)-distinctive:]
	case len(p.ListIn(o.GroupKind(), o.Namespace).Items) > manyOfAKind:
		made.Likeness = fmt.Sprint(o.GroupKind(), o.Namespace, message)
	}
	return triage.Only(made)
}

// Resources whose messages end in the same distinctive number of characters
// pass on one error. A short message says as much only if many of a kind have it.
const distinctive, manyOfAKind = 100, 5

// namedIn returns the custom resources that a message names as "Kind name", but for those that still work.
func namedIn(p *triage.Pass, namespace, message string) []*graph.Node {
	var nodes []*graph.Node
	words := strings.FieldsFunc(message, func(r rune) bool { return strings.ContainsRune(` []()"',;:`, r) })
	for i := 1; i < len(words); i++ {
		n := customResources(p)[snapshot.Ref{Kind: words[i-1], Namespace: namespace, Name: words[i]}]
		if n != nil && !hasOnlyDrifted(p.Health(p.Read(n)).Message) {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

// awaitedWorkloads returns the workloads that a Kustomization, a release or an
// Application has applied, if it failed in waiting for them.
func awaitedWorkloads(p *triage.Pass, n *graph.Node, message string) []*graph.Node {
	if !facts.ContainsAny(strings.ToLower(message), "health check", "health.status", "timed out", "timeout",
		"deadline exceeded", "not ready") {
		return nil
	}
	var workloads []*graph.Node
	for edge := range p.Graph.Dependencies(n, func(e graph.Edge) bool { return e.Type == graph.Manages }) {
		if facts.RunsPods(edge.To) {
			workloads = append(workloads, edge.To)
		}
	}
	return workloads
}
