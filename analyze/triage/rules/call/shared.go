package call

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"cmt/analyze/graph"
	"cmt/analyze/logs/record"
	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/snapshot"
)

// An epidemic is one error, with the observations of the pods that have it.
type epidemic struct {
	line  string
	cases []*triage.Observation
}

// sharedErrors makes one finding of an error in several workloads, at what they have in common.
func sharedErrors(p *triage.Pass, open []*triage.Observation) (made []*triage.Observation) {
	var all []*epidemic
	byError := map[string]*epidemic{}
	for _, o := range open {
		key, line := errorOf(p, o)
		if key == "" {
			continue
		}
		if byError[key] == nil {
			byError[key] = &epidemic{line: line}
			all = append(all, byError[key])
		}
		byError[key].cases = append(byError[key].cases, o)
	}
	for _, e := range all {
		if o := e.observe(p); o != nil {
			made = append(made, o)
		}
	}
	return made
}

// errorOf returns what makes a pod's error the same as another's, and its line, or "".
func errorOf(p *triage.Pass, o *triage.Observation) (key, line string) {
	// Shorter ones, such as "exit status 1", say nothing of their cause.
	const shortest = 25
	switch {
	case o.At == nil || o.At.Pod == nil || o.Likeness != "":
	case o.Logged != nil && strings.HasPrefix(o.Rule, "log-"):
		return o.Rule + " " + particularsOf(p, o), o.Logged.Line
	case o.Rule == "crash-loop":
		if line = lastError(p, o.At); len(line) >= shortest {
			return withoutNumbers(line), line
		}
	}
	return "", ""
}

// particularsOf returns what a signature's error is about: a server, or else what the line says. Programs
// word an error differently, and may know a Service by its name or its address.
func particularsOf(p *triage.Pass, o *triage.Observation) string {
	a := addressOf(o.Logged)
	switch service := p.ServiceAt(a, o.At.Namespace); {
	case service != nil:
		return service.String()
	case a.Host == "" || a.IsLocal():
		return fmt.Sprintln(a.Port, withoutNumbers(o.Logged.Line))
	case !strings.Contains(a.Host, "."):
		return o.At.Namespace + "/" + a.String()
	}
	return a.String()
}

// lastError returns the error on which a pod's workload ends, if it has one that is not of connecting.
func lastError(p *triage.Pass, pod *graph.Node) string {
	if w := patientOf(p)[pod]; w != nil && w.other.AtLeast(record.Error) {
		return w.other.Reason()
	}
	return ""
}

func (e *epidemic) observe(p *triage.Pass) *triage.Observation {
	workloads := workloadsOf(e.cases)
	if len(workloads) < 2 {
		return nil
	}
	at, shared, fix := e.commonGround(p, len(workloads))
	if at == nil {
		return nil
	}
	verb := "fail with"
	if !slices.ContainsFunc(e.cases, func(o *triage.Observation) bool { return len(o.Harms) > 0 }) {
		verb = "keep logging"
	}
	// It is as serious as its cases are.
	o := triage.Remark(at, triage.Info, "%s %s one error, and %s: %s", someOf(workloads), verb, shared,
		phrase.Brief(e.line)).WithFix("%s", strings.TrimSpace(fix+" "+e.cases[0].Fix))
	// A database tells several clients the same only if it is so.
	if rule := e.cases[0].Rule; rule == full || rule == readOnly {
		o.Severity = triage.Warning
	}
	o.Detail, o.AccountsFor, o.Foreseen = e.cases[0].Rule+" "+withoutNumbers(e.line), e.cases, true
	if len(e.cases[0].Harms) == 0 {
		for _, c := range e.cases {
			o.Endangers = append(o.Endangers, c.At)
		}
	}
	return o
}

// commonGround returns the object that is likeliest to be at fault, how the pods relate to it, and what to do.
func (e *epidemic) commonGround(p *triage.Pass, workloads int) (at *graph.Node, shared, fix string) {
	// Two workloads may be on one node, or in one namespace, by chance.
	const many = 3
	first, host := e.cases[0], ""
	if first.Logged != nil {
		if s, _ := serverOf(p, first); s != nil && first.Rule != unresolved {
			return s.Node, "all call " + phrase.Named(s.Ref), "Start with " + phrase.Named(s.Ref) + "."
		}
		if a := addressOf(first.Logged); !a.IsLocal() {
			host = a.Host
		}
	}
	if n := e.sharedBy(p, graph.Reads, graph.Mounts); n != nil {
		return n, "all use " + phrase.Named(n.Ref), fmt.Sprintf("See what changed in %s.", phrase.Named(n.Ref))
	}
	if n := e.sharedBy(p, graph.RunsOn); n != nil && workloads >= many && len(p.List(snapshot.NodeKind).Items) > 1 {
		return n, "all run on node " + n.Name, "Start with " + phrase.Kubectl("describe", n.Ref) + "."
	}
	lead := cmp.Or(p.Graph.Find(first.Subject), first.At)
	switch image := e.sharedImage(p); {
	case host != "":
		return lead, "all call " + host, ""
	case image != "":
		return lead, "all run " + image, ""
	case workloads >= many:
		return lead, "the snapshot shows nothing that only they share", ""
	}
	return nil, "", ""
}

type use struct {
	object *graph.Node
	how    graph.Type
}

var readyUsers = triage.SharedBy(func(p *triage.Pass, u use) int {
	return len(facts.Filter(p.Graph.Sources(u.object, u.how), facts.IsReady))
})

// sharedBy returns an object that all the pods have an edge to, and that few pods which work do, or else nil.
func (e *epidemic) sharedBy(p *triage.Pass, types ...graph.Type) (best *graph.Node) {
	users := map[*graph.Node]int{}
	var order []*graph.Node
	for _, o := range e.cases {
		seen := map[*graph.Node]bool{}
		for _, t := range types {
			for _, n := range p.Graph.Targets(o.At, t) {
				if users[n] == 0 {
					order = append(order, n)
				}
				if !seen[n] {
					seen[n] = true
					users[n]++
				}
			}
		}
	}
	fewest := len(e.cases)
	for _, n := range order {
		if users[n] < len(e.cases) || n.Name == "kube-root-ca.crt" {
			continue
		}
		if n.GroupKind() == snapshot.NodeKind {
			return n
		}
		working := 0
		for _, t := range types {
			working += readyUsers(p, use{n, t})
		}
		if working < fewest {
			best, fewest = n, working
		}
	}
	return best
}

// sharedImage returns the image of the first container, if all the workloads have the same.
func (e *epidemic) sharedImage(p *triage.Pass) string {
	imageOf := func(o *triage.Observation) string { return p.Read(o.At).Get("spec.containers.0.image").Str }
	image := imageOf(e.cases[0])
	if slices.ContainsFunc(e.cases, func(o *triage.Observation) bool { return imageOf(o) != image }) {
		return ""
	}
	return image
}
