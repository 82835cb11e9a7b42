package platform

import (
	"fmt"
	"slices"
	"strings"

	"cmt/analyze/graph"
	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/snapshot"
	"cmt/snapshot/words"
)

// Nodes gives "node a", or "nodes a, b".
func Nodes(names []string) string {
	switch len(names) {
	case 0:
		return "a node"
	case 1:
		return "node " + names[0]
	}
	return "nodes " + phrase.Some(names)
}

var nouns = map[string]string{
	snapshot.PodKind.Kind: "pod", snapshot.NodeKind.Kind: "node", snapshot.PVCKind.Kind: "claim",
	snapshot.HPAKind.Kind: "autoscaler", snapshot.CSRKind.Kind: "request",
}

// whoWaits gives "pod web waits" or "3 claims wait". It counts the kind of the first wait.
func (g *group) whoWaits() string {
	first, count := g.waits[0].object, 0
	for _, w := range g.waits {
		if w.object.Kind == first.Kind {
			count++
		}
	}
	noun, known := nouns[first.Kind]
	if !known {
		noun = first.Kind
	}
	if count == 1 {
		return fmt.Sprintf("%s %s waits", noun, first.Name)
	}
	return words.Count(count, noun) + " wait"
}

// blame chooses the subject: the one node that fails, the component's workload, or what the outage names.
func (g *group) blame(p *triage.Pass, nodes []string) snapshot.Ref {
	parts := g.component.parts(p)
	switch {
	case g.onNodes && (len(nodes) == 1 || len(nodes) > 1 && len(parts.workloads) == 0):
		return facts.NodeRef(nodes[0])
	case len(parts.workloads) > 0:
		return parts.workloads[0].Ref
	case g.subject.Name != "":
		return g.subject
	case g.waits[0].object.Pod != nil:
		return facts.WorkloadOf(p, g.waits[0].object)
	}
	return g.waits[0].object.Ref
}

// advise completes the outage's fix with what the snapshot has of the component.
func (g *group) advise(p *triage.Pass, nodes []string) string {
	fix, node := g.fix, ""
	if len(nodes) > 0 {
		node = nodes[0]
		fix = strings.ReplaceAll(fix, "NODE", words.Command(node))
	}
	if pods := g.component.Pods(p, node); len(pods) > 0 {
		return fix + " " + ReadLog(pods[0])
	}
	workloads := g.component.parts(p).workloads
	stopped := func(n *graph.Node) bool {
		return n.GroupKind() != snapshot.DaemonSetKind && p.Read(n).Get("spec.replicas").Raw == "0"
	}
	if at := slices.IndexFunc(workloads, stopped); at >= 0 {
		w := workloads[at]
		return fmt.Sprintf("%s is scaled to zero. Run %s --replicas 1.", phrase.Named(w.Ref),
			phrase.Kubectl("scale", w.Ref))
	}
	return fix
}

// ReadLog is the advice to read the log of a component's pod.
func ReadLog(pod *graph.Node) string {
	return "Read its log: " + phrase.Command("kubectl logs %s -n %s --all-containers.", pod.Name, pod.Namespace)
}
