package pack

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/analyze/checks"
	"cmt/analyze/graph"
	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/snapshot"
	"cmt/snapshot/words"
)

// failures are the rules that see a container fail, and can't say why.
var failures = []string{"crash-loop", "probe-kills", "probe-fails"}

// Compile makes rules of triage, which share the work of reading logs.
func Compile(rules []*Rule) []triage.Rule {
	var signatures, plain []*Rule
	for _, r := range rules {
		if r.Signature {
			signatures = append(signatures, r)
		} else {
			plain = append(plain, r)
		}
	}
	slices.SortStableFunc(signatures, func(a, b *Rule) int { return cmp.Compare(b.specificity(), a.specificity()) })
	weighed := triage.Shared(scanner{signatures, NewMatcher(signatures)}.scan)
	search := searcher(NewMatcher(plain))

	compiled := make([]triage.Rule, len(rules))
	for i, r := range rules {
		rule := triage.Rule{Name: r.Name, Description: r.Description, Link: r.Link, Kinds: r.kinds}
		if r.Signature {
			rule.CheckCluster = func(p *triage.Pass) []*triage.Observation { return weighed(p)[r].observed }
			rule.Explains, rule.Precedes = failures, failures
			rule.Explain = func(p *triage.Pass, o *triage.Observation) []triage.Link {
				if o.Refines != "" {
					return nil
				}
				return weighed(p)[r].linksTo(p, o)
			}
		} else {
			r.completePlain(&rule, search)
			rule.Explains = append(slices.Clone(failures), "oom-killed")
		}
		compiled[i] = rule
	}
	return compiled
}

// specificity puts users' signatures before the built-in ones, where both match a record.
func (r *Rule) specificity() int {
	if r.File == Builtin {
		return 0
	}
	return 1
}

// Builtin is the File of the rules that come with the program.
const Builtin = "built-in"

var kindsOf = triage.SharedBy(func(p *triage.Pass, typeName string) (kinds []schema.GroupKind) {
	types, _ := p.Types().Resolve(typeName) // A pack also meets clusters that lack its custom types.
	for _, t := range types {
		kinds = append(kinds, t.GroupKind())
	}
	return kinds
})

// chooses reports whether an object is of the rule's type, namespaces and selector.
func (r *Rule) chooses(p *triage.Pass, n *graph.Node) bool {
	inNamespace := func(pattern string) bool {
		matches, _ := path.Match(pattern, n.Namespace) // It was checked when it was read.
		return matches
	}
	return (len(r.kinds) > 0 || slices.Contains(kindsOf(p, r.typeName), n.GroupKind())) &&
		(len(r.namespaces) == 0 || slices.ContainsFunc(r.namespaces, inNamespace)) &&
		(r.selector == nil || r.selector.Matches(labels.Set(n.Labels)))
}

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
