package past

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"cmt/analyze/graph"
	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/snapshot"
	"cmt/snapshot/words"
)

// A reboot is the last one of a node.
type reboot struct {
	at time.Time
	// boots counts those that the kubelet's Events tell of.
	boots    int
	evidence []string
}

// reboots holds those of the last day, by node.
var reboots = triage.Shared(func(p *triage.Pass) map[string]reboot {
	all := rebootsByContainers(p)
	for _, about := range p.Warnings.Objects() {
		if about.Kind != snapshot.NodeKind.Kind {
			continue
		}
		r := all[about.Name]
		warnings := p.Warnings.Of(snapshot.Entry{Ref: about}, "Rebooted")
		// The message has the boot's id. A kubelet repeats it until it has written its status.
		seen := map[string]bool{}
		for _, w := range warnings {
			if p.Within(w.FirstSeen, facts.History) && !seen[w.Message] {
				seen[w.Message] = true
				r.at = snapshot.MaxTime(r.at, w.FirstSeen)
			}
		}
		if r.boots = len(seen); r.boots > 0 {
			r.evidence = append(r.evidence, phrase.Warnings(p.Clock, warnings)...)
			all[about.Name] = r
		}
	}
	return all
})

// rebootsByContainers reads, for each node, one of the pods that restarted together there.
func rebootsByContainers(p *triage.Pass) map[string]reboot {
	onNode := map[string][]*graph.Node{}
	for _, n := range restarted(p) {
		onNode[n.Pod.Node] = append(onNode[n.Pod.Node], n)
	}
	delete(onNode, "")
	var witnesses []*graph.Node
	for _, node := range slices.Sorted(maps.Keys(onNode)) {
		// The first did not crash after the boot, which would have hidden the mark.
		if onNode[node] = busiest(onNode[node]); len(onNode[node]) > 1 {
			witnesses = append(witnesses, onNode[node][0])
		}
	}
	all := map[string]reboot{}
	for o := range p.ReadAll(witnesses) {
		pods, at := onNode[o.Pod.Node], o.Pod.LastRestart
		if _, end := lastRestarted(o); facts.LostWithNode(end) {
			all[o.Pod.Node] = reboot{at: at, evidence: []string{
				exitEvidence(p, o) + ", which is the runtime's mark for one that it found gone on starting"}}
		} else if len(pods) >= fewestInStorm && noneOutlived(p, o.Pod.Node, at) {
			all[o.Pod.Node] = reboot{at: at, evidence: []string{
				"no pod on node " + o.Pod.Node + " has run since before then", exitEvidence(p, o)}}
		}
	}
	return all
}

// oldestRun holds, by node, since when the pod that has run longest without a restart has done so.
var oldestRun = triage.Shared(func(p *triage.Pass) map[string]time.Time {
	oldest := map[string]time.Time{}
	for _, n := range p.List(snapshot.PodKind).Items {
		since := snapshot.MaxTime(n.Created, n.Pod.LastRestart)
		if known, found := oldest[n.Pod.Node]; facts.IsReady(n) && (!found || since.Before(known)) {
			oldest[n.Pod.Node] = since
		}
	}
	return oldest
})

// noneOutlived tells a reboot that left no mark, as a clean one or one under another runtime. It
// takes kube-proxy or the like among the pods: with only some of them, all may share another cause.
func noneOutlived(p *triage.Pass, node string, at time.Time) bool {
	return !oldestRun(p)[node].Before(at) && hasRestartedDaemon(p)[node] && p.List(snapshot.PodKind).Complete
}

var hasRestartedDaemon = triage.Shared(func(p *triage.Pass) map[string]bool {
	nodes := map[string]bool{}
	for _, n := range restarted(p) {
		if !starting(n) && facts.WorkloadOf(p, n).GroupKind() == snapshot.DaemonSetKind {
			nodes[n.Pod.Node] = true
		}
	}
	return nodes
})

// afterReboot reports whether a pod last restarted with its node, or while that was coming up.
func afterReboot(p *triage.Pass, n *graph.Node) bool {
	r, rebooted := reboots(p)[n.Pod.Node]
	return rebooted && n.Pod.LastRestart.Sub(r.at).Abs() <= facts.Recent
}

func nodesRebooted(p *triage.Pass) []*triage.Observation {
	// An upgrade may take two.
	const repeatedly = 3
	pods := map[string][]*graph.Node{}
	for _, n := range restarted(p) {
		if afterReboot(p, n) {
			pods[n.Pod.Node] = append(pods[n.Pod.Node], n)
		}
	}
	var all, once []*triage.Observation
	var names []string
	for _, name := range slices.Sorted(maps.Keys(reboots(p))) {
		r := reboots(p)[name]
		made := &triage.Observation{
			Severity: triage.Info, Subject: facts.NodeRef(name), Foreseen: true,
			Message:  fmt.Sprintf("node %s rebooted %s", name, phrase.Ago(p.Clock, r.at)),
			Evidence: r.evidence, Endangers: pods[name],
		}
		made.WithFix("If that was not planned, read on node %s how the boot before ended: journalctl -b -1 -e.", name)
		if made.At = p.Graph.Find(made.Subject); made.At != nil {
			made.Endangers = append(made.Endangers, made.At)
		}
		if r.boots >= repeatedly {
			made.Severity = triage.Warning
			made.Message = fmt.Sprintf("node %s keeps rebooting: %d times, last %s", name, r.boots,
				phrase.Ago(p.Clock, r.at))
		} else {
			made.Likeness = "rebooted"
			once, names = append(once, made), append(names, name)
		}
		all = append(all, made)
	}
	if len(once) > 1 {
		once[0].Message = fmt.Sprintf("%s rebooted in the last day: %s", words.Count(len(once), "node"),
			phrase.Some(names))
	}
	return all
}
