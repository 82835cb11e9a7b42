package past

import (
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/duration"

	"cmt/analyze/graph"
	"cmt/analyze/logs/record"
	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/analyze/triage/rules/signature"
	"cmt/snapshot"
	"cmt/snapshot/words"
)

const (
	// fewestInStorm is the least number of workloads whose exits are no coincidence.
	fewestInStorm = 3
	// sampled is the most pods of a storm that are read, and quoted the most that are shown.
	sampled, quoted = 20, 4
)

// A storm is one moment at which unrelated workloads exited.
type storm struct {
	// pods are in the order of their exits.
	pods []*graph.Node
	// witnesses has one pod for each workload, the most restarted first.
	witnesses []*graph.Node
}

type stormIndex struct {
	all []*storm
	of  map[*graph.Node]*storm
}

// starting reports whether a pod's last restart was in its first minutes, as while a cluster is installed.
func starting(n *graph.Node) bool { return n.Pod.LastRestart.Sub(n.Created) < 2*facts.Recent }

var storms = triage.Shared(func(p *triage.Pass) stormIndex {
	// What still fails restarts every few minutes, and so together with anything.
	pods := facts.Filter(restarted(p), func(n *graph.Node) bool {
		return facts.IsReady(n) && !starting(n) && !afterReboot(p, n)
	})
	index := stormIndex{of: map[*graph.Node]*storm{}}
	// Each hour's busiest minutes are looked at, which bounds the work. The hours overlap by half.
	for from := p.Now.Add(-facts.History); len(pods) > 0 && from.Before(p.Now); from = from.Add(time.Hour / 2) {
		run := busiest(between(pods, from, from.Add(time.Hour)))
		if len(run) < fewestInStorm {
			continue
		}
		first := run[0].Pod.LastRestart
		around := between(pods, first.Add(-time.Hour), first.Add(time.Hour))
		s := &storm{pods: busiest(between(pods, first.Add(-together), first.Add(2*together)))}
		s.witnesses = onePerWorkload(p, s.pods)
		known := slices.ContainsFunc(s.pods, func(n *graph.Node) bool { return index.of[n] != nil })
		// In a large cluster something always restarts: a storm has a third of two hours' workloads.
		if known || len(s.witnesses) < fewestInStorm || 3*len(s.witnesses) < len(onePerWorkload(p, around)) ||
			!s.hasOneCause(p) {
			continue
		}
		index.all = append(index.all, s)
		for _, n := range s.pods {
			index.of[n] = s
		}
	}
	return index
})

func onePerWorkload(p *triage.Pass, pods []*graph.Node) []*graph.Node {
	seen := map[snapshot.Ref]bool{}
	firsts := facts.Filter(pods, func(n *graph.Node) bool {
		w := facts.WorkloadOf(p, n)
		isFirst := !seen[w]
		seen[w] = true
		return isFirst
	})
	slices.SortStableFunc(firsts, func(a, b *graph.Node) int { return b.Pod.Restarts - a.Pod.Restarts })
	return firsts
}

func (s *storm) sample() []*graph.Node { return s.witnesses[:min(sampled, len(s.witnesses))] }

func (s *storm) last() time.Time { return s.pods[len(s.pods)-1].Pod.LastRestart }

// hasOneCause reports whether enough are left without those that ended for a reason of their own.
func (s *storm) hasOneCause(p *triage.Pass) bool {
	unexplained := facts.Filter(s.sample(), func(n *graph.Node) bool { return !endedByItself(p, n) })
	return len(unexplained) >= fewestInStorm
}

func endedByItself(p *triage.Pass, n *graph.Node) bool {
	_, end := lastRestarted(p.Read(n))
	if end == nil {
		return p.Within(n.Pod.LastRestart, facts.Recent)
	}
	looping := p.Within(end.FinishedAt.Time, facts.Recent) && end.FinishedAt.Sub(end.StartedAt.Time) < facts.Recent
	return looping || end.Reason == "OOMKilled" || facts.LostWithNode(end)
}

// recurs reports whether the storm is the last of many.
func (s *storm) recurs() bool { return len(facts.Filter(s.witnesses, habitual)) >= fewestInStorm }

// shared says what the pods have in common, and how to look at that.
func (s *storm) shared(p *triage.Pass) (cause, fix string) {
	first := s.pods[0]
	oneNode, oneNamespace := first.Pod.Node != "", true
	for _, n := range s.pods {
		oneNode = oneNode && n.Pod.Node == first.Pod.Node
		oneNamespace = oneNamespace && n.Namespace == first.Namespace
	}
	const (
		stall   = "the API server or etcd stalled"
		seeEtcd = "Look in etcd's log for slow writes at that time, and at the disk and load of the control plane: " +
			"kubectl get --raw '/readyz?verbose'."
	)
	switch {
	case slices.ContainsFunc(s.sample(), func(n *graph.Node) bool { return lostLease(p, p.Read(n)) }):
		return stall + ", and they lost their leader elections", seeEtcd
	case slices.ContainsFunc(s.pods, facts.IsStatic):
		return stall, seeEtcd
	case oneNamespace && first.Namespace != "kube-system":
		return "something that they all depend on was away", fmt.Sprintf("See what they could not reach: %s.",
			phrase.KubectlLogs(lastLog(p.Read(s.witnesses[0]))))
	case oneNode && len(p.List(snapshot.NodeKind).Items) > 1:
		return "their node " + first.Pod.Node + " stalled or was cut off",
			"Read the node's journal for that time, and see its load: " +
				phrase.Kubectl("describe", facts.NodeRef(first.Pod.Node)) + "."
	}
	return stall, seeEtcd
}

func restartStorms(p *triage.Pass) []*triage.Observation {
	var all []*triage.Observation
	for _, s := range slices.Backward(storms(p).all) {
		worst := s.witnesses[0]
		span := max(time.Second, s.last().Sub(s.pods[0].Pod.LastRestart))
		exits := fmt.Sprintf("%s exited within %s of each other, %s", words.Count(len(s.witnesses), "workload"),
			duration.HumanDuration(span), phrase.Ago(p.Clock, s.last()))
		cause, fix := s.shared(p)
		made := &triage.Observation{
			Severity: triage.Info, At: worst, Subject: facts.WorkloadOf(p, worst), SharedCause: "cluster",
			Message: exits + ": most likely " + cause, Fix: fix,
			Endangers: s.pods, Foreseen: true, State: "restarted",
		}
		switch {
		case s.recurs():
			made.Severity = triage.Warning
			made.Message += "; it keeps happening (up to " + history(p, worst, worst.Pod.Restarts) + ")"
		case p.Within(s.last(), facts.Recent):
			made.Severity = triage.Warning
		}
		for _, n := range s.witnesses[:min(quoted, len(s.witnesses))] {
			o := p.Read(n)
			made.WithEvidence(exitEvidence(p, o))
			if said := lastWords(p, o); said != "" {
				made.WithEvidence("  its last error: " + phrase.Brief(said))
			}
		}
		made.Mention = exits
		all = append(all, made)
	}
	return all
}

// lastWords returns the last error in the log of the run that ended, or "".
func lastWords(p *triage.Pass, o triage.Object) string {
	for _, r := range slices.Backward(lastRecords(p, o)) {
		if r.AtLeast(record.Error) {
			return r.Summary()
		}
	}
	return ""
}

func lastRecords(p *triage.Pass, o triage.Object) []record.Record {
	const tail = 30
	records, _ := p.Records(lastLog(o), tail)
	return records
}

// partOfStorm keeps each of a storm's pods from being blamed for its own restarts.
func partOfStorm(p *triage.Pass, crash *triage.Observation) []triage.Link {
	s := storms(p).of[crash.At]
	if s == nil || endedByItself(p, crash.At) {
		return nil
	}
	return []triage.Link{{
		Cause: s.witnesses[0], Rule: stormRule,
		Evidence: fmt.Sprintf("pod %s exited together with the others", crash.At.Name),
	}}
}

func lostLease(p *triage.Pass, o triage.Object) bool {
	for _, r := range lastRecords(p, o) {
		for match := range signature.Matcher().Matches(r) {
			if match.Rule.Name == "log-leader-election-lost" {
				return true
			}
		}
	}
	return false
}
