package pack

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"cmt/analyze/checks"
	"cmt/analyze/graph"
	"cmt/analyze/health"
	"cmt/analyze/logs/record"
	"cmt/analyze/triage"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/snapshot"
)

// A search gives the last match of each log test in each of a pod's logs.
type search func(p *triage.Pass, pod *graph.Node) []hit

func searcher(m *Matcher) search {
	return triage.SharedBy(func(p *triage.Pass, pod *graph.Node) (hits []hit) {
		for _, log := range p.LogsOf(pod.Ref) {
			text, _ := p.LogText(log)
			if !m.MayMatch(text.String()) {
				continue
			}
			last := map[*textTest]Match{}
			for r := range text.Records() {
				for match := range m.Matches(r) {
					last[match.test] = match
				}
			}
			for _, match := range last {
				// The record would keep the whole log in memory.
				match.Record = record.Record{Raw: strings.Clone(match.Record.Raw), Time: match.Record.Time}
				hits = append(hits, hit{match, pod, log, titleOf(log)})
			}
		}
		return hits
	})
}

// completePlain gives its checks to a rule that is no signature, and so holds wherever its tests do.
func (r *Rule) completePlain(rule *triage.Rule, search search) {
	failing := triage.Shared(func(p *triage.Pass) *explained {
		return newExplained(func(pod *graph.Node) bool {
			return len(r.logs) == 0 || len(p.LogsOf(pod.Ref)) > 0 || !r.chooses(p, pod)
		})
	})
	for _, condition := range r.conditions {
		if field := condition.Field(); field != "" {
			rule.Reads = append(rule.Reads, field)
		}
	}
	if len(r.kinds) == 0 {
		rule.Type = r.typeName
	}
	rule.NeedsLogs = len(r.logs) > 0
	rule.Wants = func(p *triage.Pass, n *graph.Node) bool {
		return r.chooses(p, n) && (len(r.logs) == 0 || n.Pod == nil || len(p.LogsOf(n.Ref)) > 0)
	}
	rule.Check = func(p *triage.Pass, o triage.Object) []*triage.Observation {
		return triage.Only(r.check(p, o, search, failing(p)))
	}
	rule.Explain = func(p *triage.Pass, o *triage.Observation) []triage.Link { return failing(p).linksTo(p, o) }
}

func (r *Rule) check(p *triage.Pass, o triage.Object, search search, failing *explained) *triage.Observation {
	found := r.prove(p, o)
	if found == nil {
		return nil
	}
	pods := []*graph.Node{o.Node}
	if o.Pod == nil && len(r.logs) > 0 {
		pods = facts.AllPodsOf(p, o.Node)
	}
	var hits []hit
	for _, test := range r.logs {
		all := hitsOf(p, pods, test, search)
		if len(all) == 0 {
			return nil
		}
		at := max(0, slices.IndexFunc(all, func(h hit) bool { return fails(p, h) }))
		found.addHit(titled(p, all[at]))
		hits = append(append(hits, all[at]), all...)
	}
	var victims []*graph.Node
	for _, h := range hits {
		if fails(p, h) {
			victims = append(victims, h.pod)
		}
	}
	harms := len(victims) > 0 || len(r.logs) == 0 && r.testsState() && p.Health(o).Health != health.Healthy
	harms = harms && r.Severity != triage.Info
	if len(r.logs) == 0 && o.Pod != nil {
		victims = pods
	}
	made := r.observe(p, o, found, harms)
	made.Foreseen = !harms && !r.testsState()
	made.Corroboration = []string{strings.TrimSpace(r.Name + ": " + made.Message + " " + r.Link)}
	if len(hits) > 0 {
		made.Logged = hits[0].logged(harms)
	}
	if harms {
		for _, pod := range victims {
			failing.add(p, pod, triage.Link{Cause: o.Node, Rule: r.Name, Evidence: made.Evidence[len(made.Evidence)-1]})
		}
	}
	return made
}

// testsState reports whether the rule is about how an object does, and not only about how it is set up.
func (r *Rule) testsState() bool {
	ofStatus := func(c checks.Condition) bool { return strings.HasPrefix(c.Field(), "status") }
	return len(r.logs)+len(r.events) > 0 || slices.ContainsFunc(r.conditions, ofStatus)
}

func hitsOf(p *triage.Pass, pods []*graph.Node, test *textTest, search search) (hits []hit) {
	for _, pod := range pods {
		if len(p.LogsOf(pod.Ref)) == 0 {
			continue
		}
		for _, h := range search(p, pod) {
			if h.test == test && test.reads(h.log) {
				hits = append(hits, h)
			}
		}
	}
	return hits
}

// reads reports whether a log may be that of the test's container.
func (t *textTest) reads(log snapshot.Log) bool {
	return t.container == "" || t.container == log.Container || log.Container == snapshot.UnknownContainer
}

// titled tells an init container from the others, which takes the pod's body.
func titled(p *triage.Pass, h hit) hit {
	isInit := func(c corev1.Container) bool { return c.Name == h.log.Container && c.RestartPolicy == nil }
	if slices.ContainsFunc(p.Read(h.pod).FullPod().Spec.InitContainers, isInit) {
		h.who = "init " + h.who
	}
	return h
}

// fails reports whether a hit may be in a container for which its pod fails.
func fails(p *triage.Pass, h hit) bool {
	if !h.pod.Pod.Failing && !p.Within(h.pod.Pod.LastRestart, facts.Recent) {
		return false
	}
	well := func(s corev1.ContainerStatus) bool {
		return s.Name == h.log.Container && s.Ready && (s.RestartCount == 0 || !h.log.Previous)
	}
	return !slices.ContainsFunc(facts.Statuses(p.Read(h.pod).FullPod()), well)
}
