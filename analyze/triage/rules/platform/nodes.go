package platform

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"cmt/analyze/graph"
	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/snapshot"
	"cmt/snapshot/event"
)

// A complaint is the newest warning of a pod that has a working node, and has not started.
type complaint struct {
	pod *graph.Node
	event.Facts
}

var complaints = triage.Shared(func(p *triage.Pass) (all []complaint) {
	for _, n := range p.List(snapshot.PodKind).Items {
		pod := n.Pod
		if !pod.Failing || pod.Retired() || !facts.HasNode(n) || facts.NodeIsDown(p, pod.Node) ||
			pod.Status == string(corev1.PodRunning) || facts.InGrace(p, n.Created) {
			continue
		}
		for _, w := range p.Warnings.Of(*n.Entry) {
			// These only follow the warning that says why.
			if w.Reason == "BackOff" || strings.HasPrefix(w.Message, "Unable to attach or mount") {
				continue
			}
			if !facts.HasStopped(p, w) {
				all = append(all, complaint{n, w})
			}
			break
		}
	}
	return all
})

// hasNoSandbox reports whether the pod is still where a failed mount or sandbox leaves it.
func (c complaint) hasNoSandbox() bool {
	return facts.NotStarted(c.pod) || c.pod.Pod.Status == "Unknown"
}

// wait quotes the error from the last of the markers, since what comes before differs from pod to pod.
func (c complaint) wait(o outage, markers ...string) wait {
	said := c.Message
	for _, marker := range markers {
		if at := strings.LastIndex(said, marker); at >= 0 {
			said = said[at+len(marker):]
		}
	}
	return wait{
		outage: o, object: c.pod, node: c.pod.Pod.Node, said: said,
		evidence: fmt.Sprintf("pod %s on %s has the event %s", c.pod.Name, facts.NodeOf(c.pod), c.Reason),
	}
}

// networkFaults says what a plugin's error means. The first that matches counts.
var networkFaults = []struct {
	signs      []string
	cause, fix string
}{
	{
		[]string{
			"failed to assign an ip address", "no ip addresses available", "no ips available", "range is full",
			"no more free", "no available addresses", "not enough ips", "no available ip", "pool exhausted",
			"all cidr ranges are exhausted", "could not allocate ip in range",
		},
		"has no IP address left",
		"Add addresses to the subnet or pool of node NODE, or move pods off it. If it has few pods, the plugin " +
			"has leaked addresses.",
	},
	{
		[]string{"failed to find plugin", "not initialized", "no cni configuration", "uninitialized", "subnet.env",
			"/var/lib/calico/nodename"},
		"is not set up",
		"Get the plugin's pod running on node NODE: it writes /etc/cni/net.d and /opt/cni/bin.",
	},
	{
		[]string{"unauthorized"}, "is refused by the API server",
		"Delete the plugin's pod on node NODE, so that its successor writes a fresh token.",
	},
	{
		[]string{"connection refused", "dial unix", "is the agent running"}, "does not answer",
		"Restart the plugin's agent on node NODE.",
	},
	{[]string{""}, "fails", "Fix what the plugin's error names."},
}

func waitsForNetwork(p *triage.Pass) []wait {
	var waits []wait
	for _, c := range complaints(p) {
		if !c.hasNoSandbox() || c.Reason != "FailedCreatePodSandBox" && c.Reason != "NetworkNotReady" {
			continue
		}
		said := strings.ToLower(c.Message)
		// A further network that a pod asks for and that doesn't exist is the pod's own fault.
		if !facts.ContainsAny(said, "network for", "pod network", "network is not ready") ||
			strings.Contains(said, "network-attachment-definition") {
			continue
		}
		for _, fault := range networkFaults {
			if facts.ContainsAny(said, fault.signs...) {
				waits = append(waits, c.wait(outage{
					component: NetworkPlugin, cause: "the network plugin (CNI) " + fault.cause, onNodes: true,
					effect: "a network", fix: fault.fix,
				}, "desc = ", `": plugin `, "failed (add): ", " network: "))
				break
			}
		}
	}
	return append(waits, waitsBehindTaint(p, "node.cilium.io/agent-not-ready", outage{
		component: NetworkPlugin, cause: "the network plugin (CNI) has not started", onNodes: true, effect: "it",
		fix: "Get the plugin's pod running on node NODE. It then lifts its taint.",
	})...)
}

// RuntimeSilent reports whether an error of the kubelet says that the container runtime does not answer.
func RuntimeSilent(message string) bool {
	return strings.Contains(message, "Cannot connect to the Docker daemon") || strings.Contains(message, "dial unix") &&
		facts.ContainsAny(message, "containerd.sock:", "crio.sock:", "dockerd.sock:", "dockershim.sock:")
}

// RuntimeDown says that a node's container runtime is down, and what to do. The fix holds NODE for its name.
func RuntimeDown(node triage.Object) (cause, fix string) {
	name, _, _ := strings.Cut(node.Get("status.nodeInfo.containerRuntimeVersion").Str, ":")
	unit := cmp.Or(strings.ReplaceAll(strings.ToLower(name), "cri-o", "crio"), "containerd")
	return strings.TrimSpace("the container runtime "+name) + " is down",
		phrase.Command("On node NODE, run journalctl -u %s to see why, then systemctl restart %[1]s.", unit)
}

func waitsForRuntime(p *triage.Pass) []wait {
	// The kubelet retries within seconds, so an older error is over.
	const current = 2 * time.Minute
	var waits []wait
	for _, c := range complaints(p) {
		if !RuntimeSilent(c.Message) || p.Beyond(c.LastSeen, current) {
			continue
		}
		var node triage.Object
		if n, _ := p.Find(snapshot.NodeKind, "", c.pod.Pod.Node); n != nil {
			node = p.Read(n)
		}
		down := outage{component: containerRuntime, onNodes: true, effect: "it"}
		down.cause, down.fix = RuntimeDown(node)
		waits = append(waits, c.wait(down, "desc = "))
	}
	return waits
}

// taintedNodes holds, by the key of a taint, the working nodes that have it and are no longer new.
var taintedNodes = triage.Shared(func(p *triage.Pass) map[string][]*graph.Node {
	const joining = 3 * time.Minute
	all := map[string][]*graph.Node{}
	nodes := p.List(snapshot.NodeKind).Items
	keys := triage.Skim(p, nodes, func(node snapshot.Borrowed) []string {
		return facts.Texts(node.Pick("spec", "taints")[0].Get("#.key"))
	})
	for i, node := range nodes {
		if p.Within(node.Created, joining) && p.TrueClock || facts.NodeIsDown(p, node.Name) {
			continue
		}
		for _, key := range keys[i] {
			all[key] = append(all[key], node)
		}
	}
	return all
})

// waitsBehindTaint finds the nodes with a taint that a component lifts once it
// runs, and the pods that this keeps off them.
func waitsBehindTaint(p *triage.Pass, key string, o outage) []wait {
	nodes := taintedNodes(p)[key]
	if len(nodes) == 0 {
		return nil
	}
	var waits []wait
	// The component's own pods have to tolerate the taint.
	pending := facts.Filter(p.List(snapshot.PodKind).Items, func(n *graph.Node) bool {
		return facts.Unscheduled(p, n) && !o.component.has(n)
	})
	for pod := range p.ReadAll(pending) {
		why := cmp.Or(p.Fit(pod).Summary, pod.Conditions().Get(string(corev1.PodScheduled)).Message)
		if strings.Contains(why, key) {
			waits = append(waits, wait{outage: o, object: pod.Node, node: nodes[0].Name})
		}
	}
	for _, n := range nodes {
		waits = append(waits, wait{
			outage: o, object: n, node: n.Name, unharmed: true,
			evidence: fmt.Sprintf("node %s joined %s, and still has the taint %s", n.Name,
				phrase.Ago(p.Clock, n.Created), key),
		})
	}
	return waits
}
