package platform

import (
	"slices"
	"strings"

	"cmt/analyze/graph"
	"cmt/analyze/triage"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/snapshot"
)

const lostElection, restartStorm = "log-leader-election-lost", "restart-storm"

var (
	etcdSignatures      = []string{"log-etcd-slow", "log-etcd-full"}
	controlPlaneVictims = append(facts.Failures(lostElection, restartStorm, "leader-lease-stale"), etcdSignatures...)
)

// text is all that an observation says, which quotes the log of a failing pod.
func text(o *triage.Observation) string { return o.Message + "\n" + strings.Join(o.Evidence, "\n") }

// inControlPlane tells the cluster's own etcd and API server from those that an application runs.
func inControlPlane(n *graph.Node) bool {
	return n.Namespace == "kube-system" || strings.HasPrefix(n.Namespace, "openshift-")
}

// members returns the pods of a control plane's component.
var members = triage.SharedBy(func(p *triage.Pass, c Component) []*graph.Node {
	return facts.Filter(c.Pods(p, ""), inControlPlane)
})

// failing returns the members that fail on a node, or all that fail if half of them do.
func failing(p *triage.Pass, c Component, node string) []*graph.Node {
	all := members(p, c)
	down := facts.Filter(all, func(n *graph.Node) bool { return n.Pod.Failing })
	if 2*len(down) >= len(all) {
		return down
	}
	return facts.Filter(down, func(n *graph.Node) bool { return n.Pod.Node == node })
}

func explainByControlPlane(p *triage.Pass, o *triage.Observation) []triage.Link {
	if o.Rule == restartStorm {
		return explainStorm(p, o)
	}
	if o.At == nil || o.At.GroupKind() == snapshot.LeaseKind && o.Severity == triage.Info {
		return nil
	}
	is := func(c Component) bool { return o.At.Pod != nil && inControlPlane(o.At) && c.has(o.At) }
	starved := slices.Contains(etcdSignatures, o.Rule) || o.Rule == lostElection ||
		facts.ContainsAny(strings.ToLower(text(o)), "election lost", "failed to renew lease", "etcdserver: ")
	var links []triage.Link
	if starved && (!is(etcd) || slices.Contains(etcdSignatures, o.Rule)) || is(apiServer) && o.Rule == "probe-fails" {
		links = linksToEtcdLogs(p, o, is(etcd))
	}
	// A static pod talks to the server on its own node.
	node := ""
	if is(apiServer) || is(scheduler) || is(controllerManager) {
		node = o.At.Pod.Node
	}
	if is(etcd) || node == "" && !starved && o.At.GroupKind() != snapshot.LeaseKind {
		return links
	}
	links = append(links, linksTo(failing(p, etcd, node), "what follows needs etcd, which is failing")...)
	if is(apiServer) {
		return links
	}
	return append(links, linksTo(failing(p, apiServer, node), "what follows needs the API server, which is failing")...)
}

// linksToEtcdLogs leads to what etcd logs of itself, or failing that, what the API server logs of it.
func linksToEtcdLogs(p *triage.Pass, o *triage.Observation, isEtcd bool) []triage.Link {
	witnesses := members(p, etcd)
	if !isEtcd {
		witnesses = slices.Concat(witnesses, members(p, apiServer))
	}
	var links []triage.Link
	for _, n := range witnesses {
		for _, rule := range etcdSignatures {
			if n != o.At && (!isEtcd || rule == o.Rule) {
				links = append(links, triage.Link{Cause: n, Rule: rule, Evidence: "what follows needs the same etcd"})
			}
		}
	}
	return links
}

// explainStorm also admits an etcd that is unwell by a node's journal, or by what etcdctl said.
func explainStorm(p *triage.Pass, storm *triage.Observation) []triage.Link {
	if !strings.Contains(storm.Message, "etcd") {
		return nil
	}
	const why = "controllers exit together when they cannot renew their leases"
	links := linksTo(slices.Concat(failing(p, etcd, ""), failing(p, apiServer, "")), why)
	for _, n := range slices.Concat(p.List(snapshot.NodeKind).Items, p.List(snapshot.NamespaceKind).Items) {
		links = append(links, triage.Link{Cause: n, Rule: "etcd-unwell", Evidence: why})
	}
	return append(links, linksToEtcdLogs(p, storm, false)...)
}
