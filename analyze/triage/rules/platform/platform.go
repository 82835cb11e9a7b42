// Package platform has the rules for the components that all workloads rely on.
//
// Each rule finds what waits for a component. Those that wait for one reason make one
// observation, which is in turn folded under the trouble of the component's own pods.
package platform

import (
	"cmp"
	"fmt"
	"slices"

	"cmt/analyze/graph"
	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/snapshot"
	"cmt/snapshot/words"
)

// Rules returns the rules of this topic.
func Rules() []triage.Rule {
	return []triage.Rule{
		rule("scheduler-down", waitsForScheduler, nil,
			"No scheduler has looked at a pod: the scheduler is down, or none has the name that the pod gives."),
		rule("controller-manager-down", waitsForControllers, nil,
			"No controller has acted on a new workload."),
		rule("network-plugin-down", waitsForNetwork, []string{"pod-not-set-up", "unschedulable"},
			"The network plugin fails to set up pods, or has no address left for them."),
		rule("runtime-down", waitsForRuntime, []string{"pod-not-set-up", "image-pull", "container-not-created"},
			"The container runtime of a node that still counts as ready does not answer."),
		rule("storage-driver-down", waitsForStorage,
			[]string{"claim-pending", "volume-attachment", "pod-not-set-up", "unschedulable"},
			"Claims or pods wait for a CSI driver or provisioner that is absent or failing."),
		rule("cloud-controller-down", waitsForCloud, []string{"unschedulable"},
			"No cloud controller has initialized a node, so its taint keeps pods off it."),
		rule("metrics-api-down", waitsForMetrics, []string{"autoscaler-without-metrics"},
			"Autoscalers get no answer from a metrics API whose APIService was not captured."),
		rule("dns-missing", waitsForDNS, []string{"selector-matches-nothing"},
			"The Service of cluster DNS has no workload behind it."),
		rule("kubelet-csr-pending", waitsForApproval, []string{"probe-fails", "probe-kills", "node-not-ready"},
			"Nobody approves a kubelet's request for a certificate."),
		{
			Name: "balancer-controller-down", Explains: []string{"load-balancer-pending"}, Explain: explainByBalancer,
			Description: "Pending load balancers are folded under their failing controller.",
		},
		{
			Name: "control-plane-down", Explains: controlPlaneVictims, Explain: explainByControlPlane,
			Description: "Lost leader elections, stale leases and failing API servers are folded under an etcd " +
				"or API server that is failing.",
		},
		{
			Name: proxyRule, CheckCluster: servicesNotRouted,
			Explains: facts.Failures(proxyRule), Explain: explainByProxy,
			Description: "Pods of one node time out on the addresses of Services that are well. Those that " +
				"fail so are folded under that node's kube-proxy, if it fails.",
		},
	}
}

// An outage is one way in which a component fails. It is comparable, so that waits can be grouped by it.
type outage struct {
	component Component
	// cause begins the message. With onNodes, the nodes of the waits follow it.
	cause   string
	onNodes bool
	// effect says what the objects wait for: "a volume".
	effect string
	// fix may hold NODE, which stands for one of the nodes.
	fix string
	// subject is where the cause lies if the snapshot has nothing of the component.
	subject snapshot.Ref
	// critical says that it is so even while every workload still serves.
	critical bool
}

// A wait is an object that an outage holds up.
type wait struct {
	outage
	object *graph.Node
	// node is where it waits, if that matters.
	node string
	// said is the raw error, and evidence anything else that shows the wait.
	said, evidence string
	// weak says that it is no sign of an outage, unless the component is seen to fail.
	weak bool
	// unharmed says that the object works meanwhile, so no harm spreads from it.
	unharmed bool
}

// A group holds the waits of one outage.
type group struct {
	outage
	waits []wait
	// suspects are the parts of the component whose trouble would account for it.
	suspects []*graph.Node
}

// rule makes a rule of a function that finds waits. What the rules in explains
// observe of an object that waits is folded under the outage.
func rule(name string, find func(*triage.Pass) []wait, explains []string, description string) triage.Rule {
	groups := triage.Shared(func(p *triage.Pass) []*group { return groupWaits(p, find(p)) })
	waiting := triage.Shared(func(p *triage.Pass) map[*graph.Node]*group {
		all := map[*graph.Node]*group{}
		for _, g := range groups(p) {
			for _, w := range g.waits {
				all[w.object] = g
			}
		}
		return all
	})
	return triage.Rule{
		Name: name, Description: description, Explains: append(explains, name),
		CheckCluster: func(p *triage.Pass) (made []*triage.Observation) {
			for _, g := range groups(p) {
				made = append(made, g.observe(p))
			}
			return made
		},
		Explain: func(p *triage.Pass, o *triage.Observation) []triage.Link {
			if o.Rule == name {
				return linksTo(o.ReliesOn, "what follows needs this component")
			}
			if g := waiting(p)[o.At]; g != nil {
				return linksTo([]*graph.Node{o.At}, "what follows waits for "+g.component.title)
			}
			return nil
		},
	}
}

func linksTo(causes []*graph.Node, evidence string) []triage.Link {
	links := make([]triage.Link, len(causes))
	for i, cause := range causes {
		links[i] = triage.Link{Cause: cause, Evidence: evidence}
	}
	return links
}

// groupWaits keeps the nodes on which a component is seen to fail apart from those on which it is not.
func groupWaits(p *triage.Pass, waits []wait) []*group {
	type key struct {
		outage
		suspected bool
	}
	var groups []*group
	byKey := map[key]*group{}
	listed := map[*group]map[*graph.Node]bool{}
	for _, w := range waits {
		suspects := w.component.Suspects(p, w.node)
		if w.weak && len(suspects) == 0 {
			continue
		}
		k := key{w.outage, len(suspects) > 0}
		g := byKey[k]
		if g == nil {
			g = &group{outage: w.outage}
			groups, byKey[k], listed[g] = append(groups, g), g, map[*graph.Node]bool{}
		}
		g.waits = append(g.waits, w)
		if k.suspected && !listed[g][suspects[0]] {
			g.suspects, listed[g][suspects[0]] = append(g.suspects, suspects...), true
		}
	}
	return groups
}

func (g *group) observe(p *triage.Pass) *triage.Observation {
	const mostEvidence = 3
	o := &triage.Observation{
		Severity: triage.Warning, SharedCause: g.cause,
		ReliesOn: slices.Concat(g.suspects, g.component.leases(p)),
	}
	if g.critical {
		o.Severity = triage.Critical
	}
	var said string
	for _, w := range g.waits {
		if w.unharmed {
			o.Endangers = append(o.Endangers, w.object)
		} else {
			o.Harms = append(o.Harms, w.object)
		}
		said = cmp.Or(said, w.said)
		if w.evidence != "" && len(o.Evidence) < mostEvidence {
			o.WithEvidence(w.evidence)
		}
	}
	nodes, cause := g.nodes(), g.cause
	if g.onNodes {
		cause += " on " + Nodes(nodes)
	}
	o.Mention = fmt.Sprintf("%s, so %s for %s", cause, g.whoWaits(), g.effect)
	o.Message = words.Joined(o.Mention, phrase.Brief(said))
	o.Subject = g.blame(p, nodes)
	o.Fix = g.advise(p, nodes)
	return o
}

// nodes returns the names of those on which objects wait, in order.
func (g *group) nodes() []string {
	var names []string
	for _, w := range g.waits {
		if w.node != "" {
			names = append(names, w.node)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
