// Package call has the rules that follow trouble from a client to what it calls.
package call

import (
	"slices"

	"cmt/analyze/calls"
	"cmt/analyze/graph"
	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/snapshot"
)

// Rules returns the rules of this topic.
func Rules() []triage.Rule {
	service := facts.Kinds(snapshot.ServiceKind)
	return []triage.Rule{
		blaming(hostMistyped, triage.Rule{
			Name:        "call-host-mistyped",
			Description: "A workload calls a host that names no Service, and nearly names one.",
		}),
		blaming(portMissing, triage.Rule{
			Name:        "call-port-missing",
			Description: "A workload calls a port that the Service does not have.",
		}),
		blaming(policyBlocks, triage.Rule{
			Name:        "policy-blocks-call",
			Description: "A container fails because a network policy keeps it from a Service, or from cluster DNS.",
		}),
		blaming(databaseRefuses, triage.Rule{
			Name: "database-address-suspect",
			Description: "A container's connection to a database fails, at an address that the snapshot does " +
				"not show, while the namespace's databases of that kind are up.",
		}),
		{
			Name: "service-protocol-mismatch", Kinds: service, Check: protocolMismatch,
			Reads:       []string{"spec.ports.port"},
			Description: "A Service has a port only for UDP or SCTP, and its pods serve TCP there.",
		},
		{
			Name: "called-scaled-to-zero", CheckCluster: scaledToZero,
			Description: "A workload is scaled to zero, and its Service is still in use.",
		},
		{
			Name: "callee-down", Explains: facts.Failures("pod-not-ready", refused, unresolved),
			Explain: calleeDown,
			Description: "A container fails because a Service that it calls, or cluster DNS, is down. It is " +
				"folded under the cause of that.",
		},
		{
			Name: "call-to-localhost", Review: eachOf(refused, callsItself), Precedes: []string{"shared-error"},
			Description: "A container calls a port of its own pod, which only a Service beside it has.",
		},
		{
			Name: "call-host-missing", Review: hostsMissing, Precedes: []string{"shared-error"},
			Description: "A workload is set to call a Service that does not exist, and keeps failing to look it up.",
		},
		{
			Name: "cluster-dns-silent", Review: dnsSilent, Precedes: []string{"shared-error"},
			Description: "Several workloads get no answer when they look up Services that exist.",
		},
		{
			Name: "cluster-dns-skipped", Review: eachOf(unresolved, skipsClusterDNS), Precedes: []string{"shared-error"},
			Description: "A container cannot look up a Service, because its dnsPolicy leads past cluster DNS.",
		},
		{
			Name: "database-full", Precedes: []string{"shared-error"},
			Description: "A database has no connection left. The clients that it turns away are folded under it.",
			Review: turnedAway(refusal{
				signature: full, least: 1, state: "is at its limit of connections",
				fix: "Raise its limit (max_connections, or that of the user), or make its clients' pools smaller.",
			}),
		},
		{
			Name: "database-read-only", Precedes: []string{"shared-error"},
			Description: "A database refuses the writes of several workloads.",
			Review: turnedAway(refusal{
				signature: readOnly, least: 2, state: "is read-only",
				fix: "See why in its log, such as a failover or a full disk, and make its primary writable again.",
			}),
		},
		{
			Name: "shared-error", Review: sharedErrors,
			Description: "Several workloads have one error. It is reported at the server, the settings or the " +
				"node that they share.",
		},
	}
}

// A fault is an observation, with the pods whose failure it explains.
type fault struct {
	*triage.Observation
	victims []*victim
}

// blaming completes a rule that observes faults, and folds their victims under them.
func blaming(find func(*triage.Pass) []fault, rule triage.Rule) triage.Rule {
	faults := triage.Shared(find)
	links := triage.Shared(func(p *triage.Pass) map[*graph.Node][]triage.Link {
		byPod := map[*graph.Node][]triage.Link{}
		for _, f := range faults(p) {
			for _, v := range f.victims {
				for _, pod := range v.pods {
					byPod[pod] = append(byPod[pod], triage.Link{Cause: f.At, Rule: rule.Name, Evidence: v.evidence()})
				}
			}
		}
		return byPod
	})
	rule.CheckCluster = func(p *triage.Pass) (made []*triage.Observation) {
		for _, f := range faults(p) {
			made = append(made, f.Observation)
		}
		return made
	}
	rule.Explains = facts.Failures("pod-not-ready")
	rule.Explain = func(p *triage.Pass, o *triage.Observation) []triage.Link { return links(p)[o.At] }
	return rule
}

// A call is one that a running workload makes.
type call struct {
	calls.Call
	caller *graph.Node
	// service is nil unless the graph has it.
	service *graph.Node
	// victim is set if the caller fails of this call.
	victim *victim
}

var liveCalls = triage.Shared(func(p *triage.Pass) (live []call) {
	for _, found := range p.Calls() {
		c := call{Call: found, caller: p.Graph.Find(found.From)}
		if c.Ended || c.Confidence == graph.Weak || c.Name.Name == "" && c.To == nil || !runs(p, c.caller) {
			continue
		}
		if c.To != nil {
			c.service = p.Graph.Find(*c.To)
		}
		if c.Failure != nil {
			c.victim = victimOf(p, c)
		}
		live = append(live, c)
	}
	return live
})

var callsTo = triage.Shared(func(p *triage.Pass) map[*graph.Node][]call {
	byService := map[*graph.Node][]call{}
	for _, c := range liveCalls(p) {
		if c.service != nil {
			byService[c.service] = append(byService[c.service], c)
		}
	}
	return byService
})

var callsFrom = triage.Shared(func(p *triage.Pass) map[snapshot.Ref][]call {
	byCaller := map[snapshot.Ref][]call{}
	for _, c := range liveCalls(p) {
		byCaller[c.caller.Ref] = append(byCaller[c.caller.Ref], c)
	}
	return byCaller
})

// runs reports whether n is a pod or workload that is meant to run now.
var runs = triage.SharedBy(func(p *triage.Pass, n *graph.Node) bool {
	switch {
	case n == nil || n.Presence != graph.Present:
		return false
	case n.Pod != nil:
		return n.Pod.Phase != "" && !n.Pod.Retired()
	}
	return facts.RunsPods(n) && facts.HasRun(p.Read(n)) && facts.Replicas(p.Read(n)).Desired > 0
})

// meant reports whether the caller was given the address by itself, and not among all that a file may hold.
func (c call) meant() bool { return c.Variable != "" || c.Field != "" && c.ConfigMap == "" }

// String gives "Deployment web calls db:5432 (env DB)".
func (c call) String() string {
	return phrase.Named(c.From) + " calls " + c.Address.String() + " (" + c.Origin() + ")"
}

// blame makes a fault of an observation about c.
func (c call) blame(o *triage.Observation) fault {
	if c.victim == nil {
		return fault{Observation: o}
	}
	return fault{o, []*victim{c.victim}}
}

// selects reports whether a Service leads to a workload or pod.
func selects(p *triage.Pass, service, w *graph.Node) bool { return selectedBy(p, service)[w] }

var selectedBy = triage.SharedBy(func(p *triage.Pass, service *graph.Node) map[*graph.Node]bool {
	selected := map[*graph.Node]bool{}
	for _, n := range p.Graph.Targets(service, graph.Selects) {
		selected[n] = true
		if n.Pod != nil {
			selected[p.Graph.Find(facts.WorkloadOf(p, n))] = true
		}
	}
	return selected
})

var serverLinks = triage.Shared(func(p *triage.Pass) map[*graph.Node][]triage.Link {
	byPod := map[*graph.Node][]triage.Link{}
	link := func(v *victim, cause *graph.Node, rule string) {
		for _, pod := range v.pods {
			byPod[pod] = append(byPod[pod], triage.Link{Cause: cause, Rule: rule, Evidence: v.evidence()})
		}
	}
	for _, c := range liveCalls(p) {
		if c.victim != nil && c.service != nil && !selects(p, c.service, c.caller) {
			link(c.victim, c.service, "")
		}
	}
	for _, v := range unresolving(p) {
		for _, server := range nameServers(p) {
			link(v, server, "dns-down")
		}
	}
	return byPod
})

func calleeDown(p *triage.Pass, o *triage.Observation) []triage.Link {
	return slices.Concat(serverLinks(p)[o.At], serverLinksOf(p, o))
}
