package pack

import (
	"sync"

	"cmt/analyze/graph"
	"cmt/analyze/triage"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/snapshot"
)

// explained holds the failing pods for which one rule has found the reason.
type explained struct {
	mu    sync.Mutex
	byPod map[*graph.Node]triage.Link
	// byWorkload stands in for the replicas whose logs were not captured, or not read.
	byWorkload map[snapshot.Ref]triage.Link
	wasRead    func(*graph.Node) bool
}

func newExplained(wasRead func(*graph.Node) bool) *explained {
	return &explained{
		byPod: map[*graph.Node]triage.Link{}, byWorkload: map[snapshot.Ref]triage.Link{}, wasRead: wasRead,
	}
}

func (e *explained) add(p *triage.Pass, pod *graph.Node, link triage.Link) {
	workload := facts.WorkloadOf(p, pod)
	e.mu.Lock()
	defer e.mu.Unlock()
	e.byPod[pod] = link
	// Checks come in any order, and the result must not depend on it.
	if other, found := e.byWorkload[workload]; !found || link.Cause.Name < other.Cause.Name {
		e.byWorkload[workload] = link
	}
}

func (e *explained) linksTo(p *triage.Pass, o *triage.Observation) []triage.Link {
	if len(e.byPod) == 0 {
		return nil
	}
	link, found := e.byPod[o.At]
	if !found && o.Rule != "oom-killed" && !e.wasRead(o.At) {
		link, found = e.byWorkload[facts.WorkloadOf(p, o.At)]
	}
	if !found {
		return nil
	}
	return []triage.Link{link}
}
