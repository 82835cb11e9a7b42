package triage

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/version"

	"cmt/analyze/graph"
	"cmt/analyze/health"
	"cmt/snapshot"
)

func nodeRules() []Rule {
	node := kinds(snapshot.NodeKind)
	return []Rule{
		{
			Name: "node-not-ready", Kinds: node, check: nodeNotReady,
			Description: "A node has stopped reporting, or its kubelet says that it is not ready.",
		},
		{
			Name: "node-pressure", Kinds: node, check: nodePressure,
			Description: "A node is short of memory, disk or process ids, or reports another problem. Pods that it evicted are folded under it.",
		},
		{
			Name: "version-skew", Kinds: node, check: versionSkew,
			Description: "A kubelet is newer than the API server, or older than Kubernetes supports.",
		},
	}
}

// readiness holds each node's Ready condition.
func (c *cluster) readiness() map[string]snapshot.Condition {
	return memo(c, "readiness", func() map[string]snapshot.Condition {
		ready := map[string]snapshot.Condition{}
		c.eachObject(c.byKind[snapshot.NodeKind], func(node object) { ready[node.Name] = node.conditions().Get("Ready") })
		return ready
	})
}

func (c *cluster) nodeIsDown(name string) bool {
	ready := c.readiness()[name]
	return ready.Status != "" && !ready.IsTrue()
}

func nodeNotReady(c *cluster, node object) []*observation {
	if !c.nodeIsDown(node.Name) {
		return nil
	}
	ready := c.readiness()[node.Name]
	o := observe(node.Node, cause, Critical, "node %s stopped reporting", node.Name).
		withFix("Check that the machine is up, and its kubelet running and able to reach the API server. If it is gone for good, delete the node.")
	if ready.IsFalse() {
		o.message = joined("node "+node.Name+" is not ready", brief(cmp.Or(ready.Message, ready.Reason)))
		o.withFix("Read the kubelet's log on the node; the container runtime and the network plugin are the usual causes.")
		if o.after = c.brokenNetworkPods(node, ready.Message); len(o.after) > 0 {
			o.role, o.mention, o.corroboration = symptom, "without this network plugin, its node is not ready", []string{o.message}
		}
		if c.inGrace(node.Created) {
			o.role = transient // It is joining.
		}
	}
	o.withState("not ready").withEvidence(fmt.Sprintf("%s (%s)", ready, c.ago(ready.Since)))
	return append(strandedPods(c, node), o)
}

// brokenNetworkPods returns the pods of a node's network plugin that cannot run,
// if that plugin is what its kubelet says that it lacks.
func (c *cluster) brokenNetworkPods(node object, complaint string) []*graph.Node {
	if !containsAny(strings.ToLower(complaint), "cni", "network plugin") {
		return nil
	}
	return slices.DeleteFunc(c.sources(node.Node, graph.RunsOn), func(n *graph.Node) bool {
		return n.Pod == nil || c.workloadOf(n).GroupKind() != snapshot.DaemonSetKind || !containsAny(n.Pod.Status, "BackOff", "Err") ||
			!containsAny(n.Name, "cni", "calico", "canal", "cilium", "flannel", "weave", "aws-node", "antrea", "ovnkube", "sdn", "kindnet", "kube-router")
	})
}

func nodePressure(c *cluster, node object) []*observation {
	if c.nodeIsDown(node.Name) || c.opts.Judge.Of(node.Object).Health != health.Degraded {
		return nil
	}
	verdict := c.opts.Judge.Of(node.Object).Message
	o := remark(node.Node, Warning, "node %s reports %s", node.Name, brief(verdict)).withEvidence(c.events(*node.Entry)...).
		withFix("Free the resource on the node or move pods off it, and give the pods that use most of it requests and limits.")
	if !strings.Contains(verdict, "Pressure") {
		o.withFix("Look into the condition on the node, and drain it meanwhile.")
	}
	o.harms = slices.DeleteFunc(c.sources(node.Node, graph.RunsOn), func(n *graph.Node) bool {
		return n.Pod == nil || n.Pod.Status != evicted || !evictedFor(verdict, c.read(n).Get("status.message").Str)
	})
	return only(o)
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

// controlPlaneVersion is the API server's. If that is not recorded, its pod's
// image tells, or failing that the newest kubelet of the control plane, or of all.
func (c *cluster) controlPlaneVersion() *version.Version {
	return memo(c, "version", func() (newest *version.Version) {
		if info := c.manifest.Cluster.Version; info != nil {
			newest, _ = version.ParseGeneric(info.GitVersion)
			return newest
		}
		for _, pod := range c.in(snapshot.PodKind, "kube-system") {
			if pod.Labels["component"] == "kube-apiserver" {
				image := c.read(pod).Get("spec.containers.0.image").Str
				if v, err := version.ParseGeneric(image[strings.LastIndex(image, ":")+1:]); err == nil && (newest == nil || v.GreaterThan(newest)) {
					newest = v
				}
			}
		}
		if newest != nil {
			return newest
		}
		nodes := c.byKind[snapshot.NodeKind]
		isWorker := func(n *graph.Node) bool { return !n.Labels.Has("node-role.kubernetes.io/control-plane") }
		if own := slices.DeleteFunc(slices.Clone(nodes), isWorker); len(own) > 0 {
			nodes = own
		}
		c.eachObject(nodes, func(node object) {
			if v := kubeletVersion(node); v != nil && (newest == nil || v.GreaterThan(newest)) {
				newest = v
			}
		})
		return newest
	})
}

func kubeletVersion(node object) *version.Version {
	v, _ := version.ParseGeneric(node.Get("status.nodeInfo.kubeletVersion").Str)
	return v
}

func versionSkew(c *cluster, node object) []*observation {
	kubelet, server := kubeletVersion(node), c.controlPlaneVersion()
	if kubelet == nil || server == nil || kubelet.Major() != server.Major() {
		return nil
	}
	allowed := 3
	if kubelet.LessThan(version.MajorMinor(1, 25)) {
		allowed = 2
	}
	behind := int(server.Minor()) - int(kubelet.Minor())
	o := remark(node.Node, Warning, "version skew: kubelet v%s on %s is newer than the control plane's v%s", kubelet, node.Name, server).
		withFix("Upgrade the control plane first, or take the kubelet back.")
	if behind > allowed {
		o.message = fmt.Sprintf("version skew: kubelet v%s on %s is %d minor versions behind v%s, and %d are supported", kubelet, node.Name, behind, server, allowed)
		o.withFix("Upgrade or replace the node.")
	} else if behind >= 0 {
		return nil
	}
	o.sharedCause, o.endangers = fmt.Sprint(kubelet.Major(), ".", kubelet.Minor()), []*graph.Node{node.Node}
	return only(o.withEvidence(fmt.Sprintf("node %s runs kubelet v%s", node.Name, kubelet)))
}
