// Package past has the rules for what the restarts of containers tell, though they run again.
package past

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/duration"

	"cmt/analyze/graph"
	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/snapshot"
	"cmt/snapshot/pod"
	"cmt/snapshot/words"
)

const stormRule = "restart-storm"

// Rules returns the rules of this topic.
func Rules() []triage.Rule {
	return []triage.Rule{
		{
			Name: "node-rebooted", CheckCluster: nodesRebooted,
			Description: "A node rebooted in the last day: info, or a warning if it keeps doing so.",
		},
		{
			Name: stormRule, CheckCluster: restartStorms,
			Explains: []string{"crash-loop", "probe-kills"}, Explain: partOfStorm,
			Description: "Unrelated workloads exited at the same moment, and run again. A warning if that " +
				"keeps happening or just did, otherwise info.",
		},
		{
			Name: "restarts-often", Kinds: facts.Kinds(snapshot.PodKind), Wants: oftenRestarted, Check: restartsOften,
			Description: "A ready pod restarts several times a day, and its last run does not tell why.",
		},
	}
}

// together is how far apart the exits that have one cause may lie: leases and probes time out unevenly.
const together = 3 * time.Minute

// restarted holds the pods that last restarted within a day, in the order in which they did.
var restarted = triage.Shared(func(p *triage.Pass) []*graph.Node {
	pods := facts.Filter(p.List(snapshot.PodKind).Items, func(n *graph.Node) bool {
		return n.Pod.Restarts > 0 && !n.Pod.Finished() && p.Within(n.Pod.LastRestart, facts.History)
	})
	slices.SortStableFunc(pods, func(a, b *graph.Node) int { return a.Pod.LastRestart.Compare(b.Pod.LastRestart) })
	return pods
})

// between returns those of the sorted pods whose last restart is not before from, and before to.
func between(pods []*graph.Node, from, to time.Time) []*graph.Node {
	compare := func(n *graph.Node, t time.Time) int { return n.Pod.LastRestart.Compare(t) }
	first, _ := slices.BinarySearchFunc(pods, from, compare)
	end, _ := slices.BinarySearchFunc(pods, to, compare)
	return pods[first:end:end]
}

// busiest returns the longest run of the sorted pods that restarted together.
func busiest(pods []*graph.Node) (most []*graph.Node) {
	for _, n := range pods {
		if run := between(pods, n.Pod.LastRestart, n.Pod.LastRestart.Add(together)); len(run) >= len(most) {
			most = run
		}
	}
	return most
}

// lastRestarted returns the container of a pod that restarted last. Its end is nil if that is not shown.
func lastRestarted(o triage.Object) (last corev1.ContainerStatus, end *corev1.ContainerStateTerminated) {
	for _, k := range facts.Statuses(o.FullPod()) {
		if t := k.LastTerminationState.Terminated; t != nil && (end == nil || t.FinishedAt.After(end.FinishedAt.Time)) {
			last, end = k, t
		}
	}
	return last, end
}

func meanRun(n *graph.Node) time.Duration { return facts.MeanRun(n, n.Pod.LastRestart, n.Pod.Restarts) }

// habitual reports whether a pod has restarted more than daily, and more than a bad start accounts for.
func habitual(n *graph.Node) bool {
	const many = 10
	return n.Pod.Restarts >= many && meanRun(n) <= facts.History
}

// history gives "1,000 restarts in 59d".
func history(p *triage.Pass, n *graph.Node, restarts int) string {
	return words.Count(restarts, "restart") + " in " + phrase.Age(p.Clock, n.Created)
}

// exitEvidence says how a pod's container last ended.
func exitEvidence(p *triage.Pass, o triage.Object) string {
	who, how := fmt.Sprintf("pod %s/%s", o.Namespace, o.Name), "restarted"
	restarts := o.Pod.Restarts
	if k, end := lastRestarted(o); end != nil && !pod.OnlyListed(o.Object) {
		who, how = "container "+k.Name+" of "+who, fmt.Sprintf("ended with exit code %d", end.ExitCode)
		restarts = int(k.RestartCount)
	}
	return fmt.Sprintf("%s %s %s (%s)", who, how, phrase.Ago(p.Clock, o.Pod.LastRestart), history(p, o.Node, restarts))
}

// lastLog is that of the pod's run which ended last.
func lastLog(o triage.Object) snapshot.Log {
	k, _ := lastRestarted(o)
	return snapshot.Log{
		Namespace: o.Namespace, Pod: o.Name, Container: cmp.Or(k.Name, snapshot.UnknownContainer), Previous: true,
	}
}

// oftenRestarted leaves the last minutes to the rules for containers, and shared causes to their own.
func oftenRestarted(p *triage.Pass, n *graph.Node) bool {
	last, usual := n.Pod.LastRestart, meanRun(n)
	return facts.IsReady(n) && habitual(n) && usual >= facts.Recent && p.Beyond(last, facts.Recent) &&
		p.Within(last, min(facts.History, 2*usual)) && !afterReboot(p, n) && storms(p).of[n] == nil
}

func restartsOften(p *triage.Pass, o triage.Object) []*triage.Observation {
	recurs := func(k corev1.ContainerStatus) bool { return facts.Recurs(p, o.Node, k) }
	_, end := lastRestarted(o)
	if facts.LostWithNode(end) ||
		slices.ContainsFunc(facts.Statuses(o.FullPod()), recurs) {
		return nil
	}
	usual := meanRun(o.Node)
	made := facts.ObservePod(p, o.Node, triage.Cause, "is ready, but restarts about every %s (%s)",
		duration.HumanDuration(usual), history(p, o.Node, o.Pod.Restarts)).
		WithEvidence(exitEvidence(p, o)).
		WithFix("See how its last run ended: %s.", phrase.KubectlLogs(lastLog(o)))
	made.Foreseen = true
	// A last run that is shown has spoken against the habit. A table has only the count.
	if !pod.OnlyListed(o.Object) || usual > 2*time.Hour {
		made.Severity = triage.Info
	}
	return triage.Only(made)
}
