package pack

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"cmt/analyze/checks"
	"cmt/analyze/graph"
	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/snapshot"
	"cmt/snapshot/words"
)

// A proof gathers what the tests find of an object.
type proof struct {
	values   map[string]string
	evidence []string
}

// prove runs the tests other than those of logs, and returns nil unless all hold.
func (r *Rule) prove(p *triage.Pass, o triage.Object) *proof {
	found := &proof{values: map[string]string{}}
	for _, condition := range r.conditions {
		result := condition.Test(o.Object)
		if result.Outcome != checks.Pass {
			return nil
		}
		found.evidence = append(found.evidence,
			fmt.Sprintf("%s: %s: %s", phrase.Named(o.Node.Ref), condition, result.Message))
	}
	for _, test := range r.events {
		if !found.addEvent(p, o.Node, test) {
			return nil
		}
	}
	return found
}

func (f *proof) addEvent(p *triage.Pass, n *graph.Node, test *textTest) bool {
	for _, e := range slices.Backward(p.EventsOf(n.Ref)) {
		for _, line := range []string{e.Message, words.Joined(e.Reason, e.Message)} {
			if groups, found := test.find(line); found {
				f.values["line"] = phrase.Brief(e.Message)
				maps.Copy(f.values, groups)
				f.evidence = append(f.evidence, fmt.Sprintf("event on %s (%s): %s", phrase.Named(n.Ref),
					phrase.Ago(p.Clock, e.LastSeen), words.Joined(e.Reason, phrase.Brief(e.Message))))
				return true
			}
		}
	}
	return false
}

// A hit is a match in a container's log.
type hit struct {
	Match
	pod *graph.Node
	log snapshot.Log
	// who is "init container migrate".
	who string
}

func (f *proof) addHit(h hit) {
	container := h.log.Container
	if container == snapshot.UnknownContainer {
		container = ""
	}
	f.values["pod"], f.values["container"], f.values["who"] = h.pod.Name, container, h.who
	f.values["line"] = phrase.Brief(h.Line)
	maps.Copy(f.values, h.Groups)
	logs := "logs"
	if h.log.Previous {
		logs = "logged in its previous run"
	}
	f.evidence = append(f.evidence, fmt.Sprintf("%s of pod %s %s: %s", h.who, h.pod.Name, logs, phrase.Brief(h.Line)))
}

func (h hit) logged(fails bool) *triage.LoggedError {
	return &triage.LoggedError{
		Container: h.log.Container, Text: h.Record.Text(), Line: h.Line, Time: h.Record.Time,
		Groups: h.Groups, Fails: fails,
	}
}

func titleOf(log snapshot.Log) string {
	if log.Container == snapshot.UnknownContainer {
		return "a container"
	}
	return "container " + log.Container
}

// observe words what has been proven. With harms, it says that the object is broken.
func (r *Rule) observe(p *triage.Pass, o triage.Object, found *proof, harms bool) *triage.Observation {
	made := triage.Remark(o.Node, r.Severity, "")
	values := map[string]string{"name": o.Name, "namespace": o.Namespace}
	switch {
	case o.Pod != nil:
		if harms {
			made = facts.ObservePod(p, o.Node, triage.Cause, "")
		}
		made.Subject, made.Severity = facts.WorkloadOf(p, o.Node), r.Severity
		values["pod"], values["node"] = o.Name, o.Pod.Node
	case harms:
		made = triage.Observe(o.Node, triage.Cause, r.Severity, "")
	}
	values["workload"] = strings.ToLower(made.Subject.Kind) + "/" + made.Subject.Name
	maps.Copy(values, found.values)
	made.Message, made.Fix = r.message.fill(values, o.JSON, asProse), r.fix.fill(values, o.JSON, forShell)
	made.Foreseen = !harms
	return made.WithEvidence(found.evidence...)
}
