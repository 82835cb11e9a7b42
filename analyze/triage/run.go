package triage

import (
	"cmp"
	"fmt"
	"iter"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/analyze/graph"
	"cmt/analyze/logs"
	"cmt/snapshot"
	"cmt/snapshot/catalog"
)

// run reads each object once, and shows it to the rules that want it. It returns
// the observations in the order of the rules, and by rule what was skipped.
func run(p *Pass, rules []Rule) ([]*Observation, map[string]*Skipped) {
	const batchSize = 5000
	var batches []*batch
	var forPods, others []func()
	for nodes := range runsOfAKind(p.Graph.Nodes()) {
		for nodes := range slices.Chunk(nodes, batchSize) {
			b := &batch{pass: p, observed: map[string][]*Observation{}, skipped: map[string]*Skipped{}}
			batches = append(batches, b)
			if check := func() { b.check(rules, nodes) }; nodes[0].Pod != nil {
				forPods = append(forPods, check)
			} else {
				others = append(others, check)
			}
		}
	}
	overall := make([][]*Observation, len(rules))
	for i, rule := range rules {
		if rule.CheckCluster != nil {
			others = append(others, func() { overall[i] = rule.CheckCluster(p) })
		}
	}
	// Pods take turns at the one scheduler, and in the same queue would keep all else waiting.
	var queues sync.WaitGroup
	queues.Go(func() { onAllCores(forPods) })
	onAllCores(others)
	queues.Wait()

	var all []*Observation
	skipped := map[string]*Skipped{}
	for i, rule := range rules {
		first := len(all)
		all = append(all, overall[i]...)
		skipped[rule.Name] = skipWhole(p, rule)
		for _, b := range batches {
			all = append(all, b.observed[rule.Name]...)
			skipped[rule.Name] = cmp.Or(skipped[rule.Name], b.skipped[rule.Name])
		}
		for _, o := range all[first:] {
			o.Rule, o.Link = rule.Name, rule.Link
		}
	}
	return all, skipped
}

func onAllCores(jobs []func()) {
	var running errgroup.Group
	running.SetLimit(runtime.GOMAXPROCS(0))
	for _, job := range jobs {
		running.Go(func() error {
			job()
			return nil
		})
	}
	_ = running.Wait() // The pass keeps any error.
}

// runsOfAKind splits nodes where their kind or presence changes.
func runsOfAKind(nodes []*graph.Node) iter.Seq[[]*graph.Node] {
	return func(yield func([]*graph.Node) bool) {
		for len(nodes) > 0 {
			first := nodes[0]
			end := slices.IndexFunc(nodes, func(n *graph.Node) bool {
				return n.Presence != first.Presence || n.Kind != first.Kind ||
					n.APIVersion != first.APIVersion && n.GroupKind() != first.GroupKind()
			})
			if end < 0 {
				end = len(nodes)
			}
			if first.Presence != graph.External && !yield(nodes[:end:end]) {
				return
			}
			nodes = nodes[end:]
		}
	}
}

// A batch holds, by rule, the results for some nodes of one kind and presence.
type batch struct {
	pass     *Pass
	observed map[string][]*Observation
	skipped  map[string]*Skipped
}

func (b *batch) check(rules []Rule, nodes []*graph.Node) {
	kind, present := nodes[0].GroupKind(), nodes[0].Presence == graph.Present
	var candidates []*Rule
	for i, rule := range rules {
		if rule.Check != nil && rule.Missing != present && (len(rule.Kinds) == 0 || slices.Contains(rule.Kinds, kind)) {
			candidates = append(candidates, &rules[i])
		}
	}
	var wanted []*graph.Node
	var wantedBy [][]*Rule
	var by, last []*Rule
	for _, n := range nodes {
		by = by[:0]
		for _, rule := range candidates {
			if b.applies(rule, n) {
				by = append(by, rule)
			}
		}
		if len(by) == 0 {
			continue
		}
		// Most neighbours are wanted by the same rules, and share the list.
		if !slices.Equal(by, last) {
			last = slices.Clone(by)
		}
		wanted, wantedBy = append(wanted, n), append(wantedBy, last)
	}
	for o := range b.pass.ReadAll(wanted) {
		for _, rule := range wantedBy[0] {
			if b.omitted(rule, o) {
				continue
			}
			for _, observed := range rule.Check(b.pass, o) {
				observed.Unconfirmed = observed.Unconfirmed || o.Unlisted
				b.observed[rule.Name] = append(b.observed[rule.Name], observed)
			}
		}
		wantedBy = wantedBy[1:]
	}
}

// omitted reports whether text has left out a field of o that the rule reads.
func (b *batch) omitted(rule *Rule, o Object) bool {
	at := slices.IndexFunc(rule.Reads, o.Omits)
	if at >= 0 && b.isFirstSkip(rule, o.Node) {
		t, _ := catalog.Builtin().ByKind(o.GroupKind())
		name, field := cmp.Or(t.Plural, o.Kind), rule.Reads[at]
		b.skipped[rule.Name] = &Skipped{
			Rule: rule.Name, Lacks: name, Field: field,
			Reason: fmt.Sprintf("the text doesn't show %s of some %s, such as %s", field, name, o.Name),
		}
	}
	return at >= 0
}

// isFirstSkip reports whether n is the first object that was asked about and that the rule must skip.
func (b *batch) isFirstSkip(rule *Rule, n *graph.Node) bool {
	return b.skipped[rule.Name] == nil && (n.Namespace == "" || liesIn(n.Ref, b.pass.Namespaces))
}

func (b *batch) applies(rule *Rule, n *graph.Node) bool {
	if rule.Wants != nil && !rule.Wants(b.pass, n) {
		return false
	}
	if n.Presence == graph.Missing || n.Unlisted {
		return true
	}
	for _, kind := range rule.Needs {
		if !b.pass.ListIn(kind, n.Namespace).Complete {
			if b.isFirstSkip(rule, n) {
				b.skipped[rule.Name] = skip(b.pass, *rule, kind)
			}
			return false
		}
	}
	return n.Presence == graph.Present
}

// skipWhole reports a rule that has nothing to look at, where the snapshot
// can't vouch that there was nothing.
func skipWhole(p *Pass, rule Rule) *Skipped {
	if rule.NeedsLogs && len(logsByPod(p)) == 0 {
		return &Skipped{Rule: rule.Name, Lacks: "logs", Reason: "logs were not captured: " + logs.WhyNone(p.Manifest)}
	}
	subjects := slices.DeleteFunc(slices.Clone(rule.Kinds), func(kind schema.GroupKind) bool {
		_, builtin := catalog.Builtin().ByKind(kind)
		return !builtin // Most clusters don't have any given custom kind.
	})
	if rule.Type != "" {
		types, err := p.Types().Resolve(rule.Type)
		if err != nil {
			return &Skipped{Rule: rule.Name, Lacks: rule.Type, Reason: err.Error()}
		}
		for _, t := range types {
			subjects = append(subjects, t.GroupKind())
		}
	}
	known := func(kind schema.GroupKind) bool {
		state := p.cluster.Coverage(kind, p.Namespaces...).State
		return state == snapshot.Complete || state == snapshot.Partial || !rule.Missing && p.Manifest.Count(kind) > 0
	}
	if len(subjects) == 0 || slices.ContainsFunc(subjects, known) {
		return nil
	}
	return skip(p, rule, subjects[0])
}

func skip(p *Pass, rule Rule, lacking schema.GroupKind) *Skipped {
	t, _ := catalog.Builtin().ByKind(lacking)
	name, listing := cmp.Or(t.Plural, lacking.String()), p.cluster.Coverage(lacking)
	verb := "were not captured"
	if listing.State == snapshot.Partial || listing.State == snapshot.Filtered || p.Manifest.Count(lacking) > 0 {
		verb = "were not all captured"
	}
	return &Skipped{Rule: rule.Name, Lacks: name, Reason: fmt.Sprintf("%s %s: %s", name, verb, listing.Why())}
}
