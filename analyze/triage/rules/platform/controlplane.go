package platform

import (
	"slices"
	"strings"

	"cmt/analyze/graph"
	"cmt/analyze/triage"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/snapshot"
)

const stormRule = "restart-storm"

var (
	podFailures         = []string{"crash-loop", "probe-kills", "probe-fails"}
	controlPlaneVictims = slices.Concat(podFailures, []string{"leader-lease-stale", stormRule})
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
	if o.Rule == stormRule {
		return explainStorm(p, o)
	}
	if o.At == nil || etcd.has(o.At) && inControlPlane(o.At) {
		return nil
	}
	// A static pod talks to the server on its own node.
	node, own := "", o.At.Pod != nil && inControlPlane(o.At)
	isServer := own && apiServer.has(o.At)
	if isServer || own && (scheduler.has(o.At) || controllerManager.has(o.At)) {
		node = o.At.Pod.Node
	}
	if node == "" && o.At.GroupKind() != snapshot.LeaseKind && !facts.ContainsAny(strings.ToLower(text(o)),
		"election lost", "lost leader", "failed to renew lease", "etcdserver: ") {
		return nil
	}
	links := linksTo(failing(p, etcd, node), "what follows needs etcd, which is failing")
	if !isServer {
		links = append(links, linksTo(failing(p, apiServer, node), "what follows needs the API server, which is failing")...)
	}
	return links
}

// explainStorm also admits an etcd that is only slow, be that by its log, a node's, or its health check.
func explainStorm(p *triage.Pass, storm *triage.Observation) []triage.Link {
	if !strings.Contains(storm.Message, "etcd") {
		return nil
	}
	const why = "controllers exit together when they cannot renew their leases"
	links := linksTo(slices.Concat(failing(p, etcd, ""), failing(p, apiServer, "")), why)
	for _, n := range slices.Concat(members(p, etcd), members(p, apiServer)) {
		links = append(links, triage.Link{Cause: n, Rule: "log-etcd-slow", Evidence: why})
	}
	for _, n := range slices.Concat(p.List(snapshot.NodeKind).Items, p.List(snapshot.NamespaceKind).Items) {
		links = append(links, triage.Link{Cause: n, Rule: "etcd-unwell", Evidence: why})
	}
	return links
}

// clusterIPs holds the address of every Service.
var clusterIPs = triage.Shared(func(p *triage.Pass) map[string]bool {
	all := map[string]bool{}
	for service := range p.ReadAll(p.List(snapshot.ServiceKind).Items) {
		all[service.Get("spec.clusterIP").Str] = true
	}
	return all
})

func explainByProxy(p *triage.Pass, o *triage.Observation) []triage.Link {
	if o.At == nil || o.At.Pod == nil || o.At.Pod.Node == "" || proxy.has(o.At) {
		return nil
	}
	suspects := proxy.Suspects(p, o.At.Pod.Node)
	if len(suspects) == 0 {
		return nil
	}
	said := text(o)
	if !facts.ContainsAny(said, "timeout", "timed out", "refused", "no route to host", "unreachable") {
		return nil
	}
	for address := range strings.FieldsFuncSeq(said, func(r rune) bool { return !strings.ContainsRune("0123456789.", r) }) {
		if clusterIPs(p)[address] {
			return linksTo(suspects, "pods on its node cannot reach the Service address "+address+
				", which kube-proxy routes")
		}
	}
	return nil
}
