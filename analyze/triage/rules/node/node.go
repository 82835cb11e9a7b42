// Package node has the rules for nodes: their readiness, their conditions and their versions.
package node

import (
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"cmt/analyze/graph"
	"cmt/analyze/health"
	"cmt/analyze/triage"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/snapshot"
)

// Rules returns the rules of this topic.
func Rules() []triage.Rule {
	node := facts.Kinds(snapshot.NodeKind)
	return []triage.Rule{
		{
			Name: "node-not-ready", Kinds: node, CheckCluster: nodesNotReady,
			Description: "A node's kubelet, container runtime or network plugin is down.",
			Precedes:    []string{"container-not-created", "deletion-stuck"},
		},
		{
			Name: "node-pressure", Kinds: node, Check: nodePressure, Reads: []string{"status.conditions.reason"},
			Description: "A node is short of memory, disk or process ids, or reports another problem. Pods " +
				"that it evicted are folded under it.",
		},
		{
			Name: "node-lease-stale", CheckCluster: leasesStale,
			Description: "A node still counts as ready, but its kubelet has stopped renewing its Lease.",
		},
		{
			Name: "version-skew", Kinds: node, Check: versionSkew,
			Description: "A kubelet is newer than the API server, or older than Kubernetes supports.",
		},
	}
}

// pressures says in our words what a kubelet's conditions mean.
var pressures = map[string]string{
	"MemoryPressure": "memory", "DiskPressure": "disk space", "PIDPressure": "process ids",
}

func nodePressure(p *triage.Pass, node triage.Object) []*triage.Observation {
	if facts.NodeIsDown(p, node.Name) || p.Health(node).Health != health.Degraded {
		return nil
	}
	return triage.Only(underPressure(p)[node.Node])
}

// underPressure observes all such nodes at once, to tell which are alike.
var underPressure = triage.Shared(func(p *triage.Pass) map[*graph.Node]*triage.Observation {
	made := map[*graph.Node]*triage.Observation{}
	all := alike{}
	for node := range p.ReadAll(p.List(snapshot.NodeKind).Items) {
		if facts.NodeIsDown(p, node.Name) || node.Omits("status.conditions.reason") {
			continue
		}
		verdict := p.Health(node)
		if verdict.Health != health.Degraded {
			continue
		}
		o := triage.Remark(node.Node, triage.Warning, "").WithEvidence(facts.Events(p, node.Node)...)
		o.Endangers = []*graph.Node{node.Node}
		o.Harms = facts.Filter(p.Graph.Sources(node.Node, graph.RunsOn), func(n *graph.Node) bool {
			return n.Pod != nil && n.Pod.Status == facts.Evicted &&
				evictedFor(verdict.Message, p.Read(n).Get("status.message").Str)
		})
		f, since := pressureOf(node, verdict.Message)
		if f.network {
			blamePlugin(p, o, "without this network plugin, its node has no network")
		}
		all.add(o, f, since)
		made[node.Node] = o
	}
	all.word()
	return made
})

// pressureOf says what the conditions in a ready node's verdict mean, and when the last of them began.
func pressureOf(node triage.Object, verdict string) (f fault, since time.Time) {
	var types, lacking []string
	for _, c := range node.Conditions() {
		if !strings.Contains(verdict, c.String()) {
			continue
		}
		types = append(types, c.Type)
		if resource, known := pressures[c.Type]; known {
			lacking = append(lacking, resource)
		}
		since = snapshot.MaxTime(since, c.Since)
	}
	f = fault{said: verdict}
	switch {
	case len(lacking) > 0:
		f.cause = "the kubelet on NODES is short of " + strings.Join(lacking, " and ")
		f.fix = "Free some on the node or move pods off it, and give the pods that use most requests and limits. " +
			"kubectl describe node NODE lists them."
	case slices.Contains(types, string(corev1.NodeNetworkUnavailable)):
		f.cause, f.network = "the pod network is not set up on NODES", true
		f.fix = "Repair the network plugin there, or the cloud's route to the node."
	default:
		f.cause = "a monitor on NODES reports " + strings.Join(types, ", ")
		f.said = strings.TrimPrefix(verdict, strings.Join(types, ", ")+"=True: ")
		f.fix = "Look into that on the machine. Meanwhile, run kubectl drain NODE --ignore-daemonsets."
	}
	return f, since
}

// evictedFor reports whether a node's conditions account for an eviction. A pod
// may also be evicted for passing a limit of its own.
func evictedFor(conditions, message string) bool {
	_, resource, found := strings.Cut(message, "low on resource: ")
	switch {
	case !found:
		return !strings.Contains(message, " limit")
	case strings.HasPrefix(resource, "memory"):
		return strings.Contains(conditions, "MemoryPressure")
	case strings.HasPrefix(resource, "pids"):
		return strings.Contains(conditions, "PIDPressure")
	}
	return strings.Contains(conditions, "DiskPressure")
}
