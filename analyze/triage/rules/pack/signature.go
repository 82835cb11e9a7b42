package pack

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/util/duration"

	"cmt/analyze/graph"
	"cmt/analyze/logs/record"
	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/analyze/triage/rules/container"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/snapshot"
	"cmt/snapshot/event"
	"cmt/snapshot/words"
)

// What is read of logs for signatures.
const (
	failingPerWorkload, readyPerWorkload = 10, 2
	mostFailing, mostReady               = 2000, 200
	failingLines, readyLines             = 600, 200
)

// A scanner weighs all signatures in one reading of each log.
type scanner struct {
	rules   []*Rule
	matcher *Matcher
}

// A yield is what one signature has found.
type yield struct {
	observed []*triage.Observation
	*explained
}

// A sighting is an observation that a signature has made.
type sighting struct {
	rule *Rule
	*triage.Observation
}

func (s scanner) scan(p *triage.Pass) map[*Rule]*yield {
	pods := choosePods(p)
	seen := make([]sighting, len(pods))
	var reading errgroup.Group
	reading.SetLimit(runtime.GOMAXPROCS(0))
	read := map[*graph.Node]bool{}
	for i, pod := range pods {
		read[pod] = len(p.LogsOf(pod.Ref)) > 0
		reading.Go(func() error {
			seen[i] = s.examine(p, pod)
			return nil
		})
	}
	_ = reading.Wait() // The pass keeps any error.

	yields := map[*Rule]*yield{}
	for _, r := range s.rules {
		yields[r] = &yield{explained: newExplained(func(pod *graph.Node) bool { return read[pod] })}
	}
	for _, o := range seen {
		if o.Observation == nil {
			continue
		}
		y := yields[o.rule]
		if y.observed = append(y.observed, o.Observation); o.Logged.Fails {
			y.add(p, o.At, triage.Link{Cause: o.At, Rule: o.rule.Name, Evidence: o.Evidence[0]})
		}
	}
	return yields
}

// choosePods returns a few pods of each workload that have logs. Of those without, a failing
// one is enough, whose termination message may tell. Pods that have restarted go before the other ready ones.
func choosePods(p *triage.Pass) []*graph.Node {
	type group struct {
		workload        snapshot.Ref
		failing, logged bool
	}
	var failing, unlogged, ready []*graph.Node
	taken := map[group]int{}
	take := func(into *[]*graph.Node, n *graph.Node, g group, most int) {
		if g.workload = facts.WorkloadOf(p, n); taken[g] < most {
			taken[g]++
			*into = append(*into, n)
		}
	}
	for _, n := range p.List(snapshot.PodKind).Items {
		if n.Pod == nil {
			continue
		}
		switch logged := len(p.LogsOf(n.Ref)) > 0; {
		case logged && container.MayFail(p, n):
			take(&failing, n, group{failing: true, logged: true}, failingPerWorkload)
		case logged && facts.IsReady(n):
			take(&ready, n, group{logged: true}, readyPerWorkload)
		case n.Pod.Restarts > 0 && len(unlogged) < mostReady && container.MayFail(p, n):
			take(&unlogged, n, group{failing: true}, 1)
		}
	}
	slices.SortStableFunc(ready, func(a, b *graph.Node) int { return b.Pod.LastRestart.Compare(a.Pod.LastRestart) })
	return slices.Concat(failing[:min(len(failing), mostFailing)], unlogged, ready[:min(len(ready), mostReady)])
}

func (s scanner) examine(p *triage.Pass, n *graph.Node) sighting {
	var failing []container.Failing
	if container.MayFail(p, n) {
		failing = container.FailingIn(p, p.Read(n))
	}
	for _, k := range failing {
		if h, found := s.reasonOf(p, n, k); found {
			return sighting{h.Rule, observeFailing(p, h, k)}
		}
	}
	if len(failing) > 0 || !facts.IsReady(n) {
		return sighting{}
	}
	for _, log := range p.LogsOf(n.Ref) {
		if log.Previous {
			continue
		}
		if e := s.endOf(p, n, log, readyLines, false); len(e.records) > 0 {
			if run := e.streak(); persists(p, run) {
				return sighting{run.last.Rule, s.observeReady(p, hit{*run.last, n, log, titleOf(log)}, run)}
			}
		}
	}
	return sighting{}
}

// endOf reads the end of a log. Unless it is needed anyway, it is not parsed if no signature can match.
func (s scanner) endOf(p *triage.Pass, n *graph.Node, log snapshot.Log, lines int, needed bool) ending {
	text, captured := p.LogText(log)
	if text = text.Last(lines); !captured || !needed && !s.matcher.MayMatch(text.String()) {
		return ending{}
	}
	return s.endingOf(p, n, log, slices.Collect(text.Records()))
}

func (s scanner) endingOf(p *triage.Pass, n *graph.Node, log snapshot.Log, records []record.Record) ending {
	applies := map[*Rule]bool{}
	return s.matcher.ending(records, func(r *Rule) bool {
		if _, known := applies[r]; !known {
			applies[r] = r.chooses(p, n) && r.logs[0].reads(log) && r.prove(p, p.Read(n)) != nil
		}
		return applies[r]
	})
}

// reasonOf looks for why a container fails in its last run that ended, then in the other, and
// then in its termination message.
func (s scanner) reasonOf(p *triage.Pass, n *graph.Node, k container.Failing) (hit, bool) {
	log := snapshot.Log{Namespace: n.Namespace, Pod: n.Name, Container: k.Log}
	runs := []bool{false, true}
	switch {
	case k.End == nil:
		runs = runs[:1]
	case k.Status.State.Running != nil:
		slices.Reverse(runs)
	}
	judge := func(e ending) (*Match, bool) {
		if k.Hangs {
			return e.reasonToHang(), false
		}
		return e.reasonToExit()
	}
	for _, log.Previous = range runs {
		e := s.endOf(p, n, log, failingLines, !k.Hangs)
		match, told := judge(e)
		if match != nil {
			return hit{*match, n, log, k.Title}, true
		}
		// A run that still goes on has not come to what ends it.
		if told || len(e.records) > 0 && k.Status.State.Running != nil {
			return hit{}, false
		}
	}
	if k.End != nil {
		log.Previous = k.Status.State.Terminated == nil
		if match, _ := judge(s.endingOf(p, n, log, slices.Collect(record.Read(k.End.Message, p.Now)))); match != nil {
			return hit{*match, n, log, k.Title}, true
		}
	}
	return hit{}, false
}

// observe words a hit, and reports whether the objects bear it out.
func (h hit) observe(p *triage.Pass, fails bool, state string) (o *triage.Observation, confirmed bool) {
	pod := p.Read(h.pod)
	found := h.Rule.prove(p, pod)
	confirmed = len(found.evidence) > 0
	found.addHit(h)
	o = h.Rule.observe(p, pod, found, fails)
	o.Logged = h.logged(fails)
	if h.Rule.Enrich != nil && h.Rule.Enrich(p, pod, o) {
		confirmed = true
	}
	o.Message = fmt.Sprintf("%s (%s)", words.Joined(o.Message, phrase.Brief(h.Line)), state)
	return o, confirmed
}

func observeFailing(p *triage.Pass, h hit, k container.Failing) *triage.Observation {
	state := "not ready"
	if k.End != nil {
		state = "crash loop"
		if waiting := k.Status.State.Waiting; waiting != nil {
			state = cmp.Or(waiting.Reason, state)
		}
	}
	if restarts := int(k.Status.RestartCount); restarts > 0 {
		state += ", " + words.Count(restarts, "restart")
	}
	o, _ := h.observe(p, true, state)
	o.Refines = k.Rule
	return o.WithEvidence(k.Evidence)
}

// Explain words the known error on which a pod has failed for good, or returns nil.
func (m *Matcher) Explain(p *triage.Pass, pod triage.Object) *triage.Observation {
	k, exited := container.Exited(p, pod)
	if !exited {
		return nil
	}
	h, found := scanner{matcher: m}.reasonOf(p, pod.Node, k)
	if !found {
		return nil
	}
	o, _ := h.observe(p, true, fmt.Sprintf("exit code %d", k.End.ExitCode))
	return o
}

// persists reports whether an error has recurred for some time, and still did at the time of the capture.
func persists(p *triage.Pass, run streak) bool {
	const leastCount, leastSpan = 5, time.Minute
	// Of a busy pod, the lines that are read cover only seconds.
	const floodCount, floodSpan, floodAge = 20, 5 * time.Second, 2 * time.Minute
	return run.count >= leastCount && run.span >= leastSpan && p.Within(run.last.Record.Time, facts.Recent) ||
		run.count >= floodCount && run.span >= floodSpan && p.Within(run.last.Record.Time, floodAge)
}

// observeReady makes only a note of an error that nothing else backs.
func (s scanner) observeReady(p *triage.Pass, h hit, run streak) *triage.Observation {
	state := fmt.Sprintf("%d times in %s, while it stays ready", run.count, duration.HumanDuration(run.span))
	o, confirmed := h.observe(p, false, state)
	if backing := s.backing(p, h); len(backing) > 0 {
		return o.WithEvidence(backing...)
	}
	if !confirmed {
		o.Severity = triage.Info
	}
	return o
}

// backing returns what else tells of a ready pod's error: a warning that says the same, a
// probe that keeps failing, or a recent run that ended on it.
func (s scanner) backing(p *triage.Pass, h hit) []string {
	const often, lately = 5, time.Hour
	for _, w := range p.Warnings.Of(*h.pod.Entry) {
		_, same := h.test.find(w.Message)
		if probe := w.Reason == "Unhealthy"; p.Within(w.LastSeen, facts.Recent) &&
			(same && !probe || probe && w.Count >= often && p.Beyond(h.pod.Created, lately)) {
			return phrase.Warnings(p.Clock, []event.Facts{w})
		}
	}
	if !p.Within(h.pod.Pod.LastRestart, lately) {
		return nil
	}
	h.log.Previous = true
	e := s.endOf(p, h.pod, h.log, failingLines, false)
	if reason, _ := e.reasonToExit(); reason != nil && reason.Rule == h.Rule {
		return []string{"its previous run ended on the same error, " + phrase.Ago(p.Clock, h.pod.Pod.LastRestart)}
	}
	return nil
}
