package node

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
	"cmt/analyze/triage/rules/platform"
	"cmt/snapshot"
)

const kubeletLog = "On node NODE, run journalctl -u kubelet to see why."

// A fault says which part of a node is down. NODES stands for the nodes that
// fail alike, and NODE for one of them.
type fault struct {
	cause, fix string
	// readLog follows the fix. It has names, in which nothing may be filled in.
	readLog string
	// said is the kubelet's own word.
	said string
	// network says that the node waits for its network plugin.
	network bool
}

// faultOf says why a node is not ready. A kubelet lists all that it lacks, so the deepest counts.
func faultOf(p *triage.Pass, node triage.Object) fault {
	ready := node.Conditions().Get("Ready")
	if p.Readiness(node.Name) == snapshot.NodeUnreachable {
		return faultOfSilent(p, node, ready)
	}
	f := fault{said: cmp.Or(ready.Message, ready.Reason), fix: kubeletLog}
	says := func(parts ...string) bool { return facts.ContainsAny(strings.ToLower(f.said), parts...) }
	switch {
	case says("node is shutting down"):
		f.cause, f.fix = "the machine of NODES is shutting down", "Start it again, or run kubectl delete node NODE."
	case says("container runtime is down", "container runtime not ready", "runtime status check may not have"):
		return runtimeFault(node, f.said)
	case says("pleg is not healthy"):
		f.cause = "the container runtime on NODES hangs in listing containers (PLEG)"
		f.fix = "On node NODE, look for overload, and with crictl ps for a container that hangs. Then restart the " +
			"runtime."
	case says("cni", "network plugin", "networkplugin"):
		return networkFault(p, node, f.said)
	case says("csinode"):
		f.cause = "the kubelet on NODES cannot register its CSINode"
	case !node.Shows("status.conditions.status"):
		f.cause = "a table lists NODES as not ready"
		f.fix = "Run kubectl describe node NODE, whose conditions say which part is down."
	default:
		f.cause = "the kubelet on NODES says that it is not ready"
	}
	return f
}

func faultOfSilent(p *triage.Pass, node triage.Object, ready snapshot.Condition) fault {
	// A kubelet can't start without its runtime. This allows for its last minute, and the controller's patience.
	const shortlyBefore = 100 * time.Second
	for _, w := range p.Warnings.Of(*node.Entry) {
		if platform.RuntimeSilent(w.Message) && !ready.Since.IsZero() && ready.Since.Sub(w.LastSeen) < shortlyBefore {
			return runtimeFault(node, w.Message)
		}
	}
	switch {
	case slices.Contains(facts.Texts(node.Get("spec.taints.#.key")), "node.cloudprovider.kubernetes.io/shutdown"):
		return fault{
			cause: "the machine of NODES is shut down", fix: "Start it again, or run kubectl delete node NODE.",
		}
	case ready.Reason == "NodeStatusNeverUpdated":
		return fault{cause: "the kubelet on NODES has never reported", fix: kubeletLog}
	}
	return fault{
		cause: "the kubelet on NODES stopped reporting",
		fix: "Check that the machine is up and reaches the API server, and on it run systemctl status kubelet. " +
			"If it is gone for good, run kubectl delete node NODE.",
	}
}

func runtimeFault(node triage.Object, said string) fault {
	cause, fix := platform.RuntimeDown(node)
	return fault{cause: cause + " on NODES", fix: fix, said: said}
}

func networkFault(p *triage.Pass, node triage.Object, said string) fault {
	f := fault{
		cause: "the network plugin (CNI) is not ready on NODES", said: said, network: true,
		fix: "Get the plugin's pod running there: kubectl get pods -A --field-selector spec.nodeName=NODE.",
	}
	if pods := platform.NetworkPlugin.Pods(p, node.Name); len(pods) > 0 {
		f.fix = "The plugin has not written its configuration to /etc/cni/net.d."
		f.readLog = " " + platform.ReadLog(pods[0])
	}
	if platform.NetworkPlugin.Seen(p) || anyReady(p) {
		return f
	}
	f.cause = "no network plugin (CNI) runs on NODES, and the snapshot has no DaemonSet of one"
	f.fix = "Install a network plugin, unless kubectl get daemonsets -A shows one."
	if p.List(snapshot.DaemonSetKind).Proven() {
		f.cause, f.fix = "no network plugin (CNI) is installed on NODES", "Install one, such as Calico or Cilium."
	}
	return f
}

var anyReady = triage.Shared(func(p *triage.Pass) bool {
	return slices.ContainsFunc(p.List(snapshot.NodeKind).Items, func(n *graph.Node) bool {
		return p.Readiness(n.Name) == snapshot.NodeReady
	})
})

// brokenPlugin returns the parts of a node's network plugin that cannot run. A pod that
// is only being created, such as a mesh's plugin, waits for the network itself.
func brokenPlugin(p *triage.Pass, node string) []*graph.Node {
	return facts.Filter(platform.NetworkPlugin.Suspects(p, node), func(n *graph.Node) bool {
		return n.Pod == nil || n.Pod.Status != "ContainerCreating"
	})
}

func nodesNotReady(p *triage.Pass) []*triage.Observation {
	var made []*triage.Observation
	all := alike{}
	for node := range p.ReadAll(facts.DownNodes(p)) {
		f, ready := faultOf(p, node), node.Conditions().Get("Ready")
		o := triage.Observe(node.Node, triage.Cause, triage.Critical, "").WithState("not ready")
		if f.network {
			blamePlugin(p, o, "without this network plugin, its node is not ready")
		}
		if isJoining(p, node, f) || isLeaving(p, node) {
			o.Role = triage.Transient
		}
		if node.Shows("status.conditions.status") {
			o.WithEvidence(fmt.Sprintf("%s (%s)", ready, phrase.Ago(p.Clock, ready.Since)))
		} else {
			o.WithEvidence("a table lists it as NotReady, as it does a node that has stopped reporting")
		}
		all.add(o, f, ready.Since)
		made = append(append(made, podsOnDownNode(p, node)...), o)
	}
	all.word()
	return made
}

// isJoining reports whether a node is too new to be ready. Its network plugin, if that
// works elsewhere, has yet to be pulled and started.
func isJoining(p *triage.Pass, node triage.Object, f fault) bool {
	return p.Readiness(node.Name) == snapshot.NodeNotReady &&
		(facts.InGrace(p, node.Created) || f.network && anyReady(p) && facts.InStartup(p, node.Created))
}

// removalTaints are those that autoscalers put on a node which they are about to remove.
var removalTaints = []string{"ToBeDeletedByClusterAutoscaler", "karpenter.sh/disrupted", "karpenter.sh/disruption"}

// isLeaving reports whether a node has just gone down on purpose: it was drained, and is being removed.
func isLeaving(p *triage.Pass, node triage.Object) bool {
	marked := slices.ContainsFunc(facts.Texts(node.Get("spec.taints.#.key")), func(key string) bool {
		return slices.Contains(removalTaints, key)
	})
	stranded := func(n *graph.Node) bool {
		return n.Pod != nil && !n.Pod.Finished() &&
			!slices.Contains(facts.Kinds(snapshot.DaemonSetKind, snapshot.NodeKind), facts.WorkloadOf(p, n).GroupKind())
	}
	return (marked || node.Deleting) && p.Within(node.Conditions().Get("Ready").Since, facts.Recent) &&
		!slices.ContainsFunc(p.Graph.Sources(node.Node, graph.RunsOn), stranded)
}

// blamePlugin has a node's trouble follow from that of its network plugin, if there is any.
func blamePlugin(p *triage.Pass, o *triage.Observation, mention string) {
	if o.ReliesOn = brokenPlugin(p, o.At.Name); len(o.ReliesOn) > 0 {
		o.Role, o.Mention = triage.Symptom, mention
	}
}

// podsOnDownNode observes, without reading them, the pods that are unready
// because their node is down.
func podsOnDownNode(p *triage.Pass, node triage.Object) []*triage.Observation {
	var made []*triage.Observation
	for _, n := range p.Graph.Sources(node.Node, graph.RunsOn) {
		if n.Pod != nil && !n.Pod.Finished() {
			o := facts.ObservePod(p, n, triage.Transient, "its node is down")
			o.Harms, o.Endangers, o.Severity = []*graph.Node{n}, nil, facts.SeverityOfPod(p, n)
			made = append(made, o)
		}
	}
	return made
}
