package triage

import (
	"cmp"
	"fmt"
	"iter"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/analyze/graph"
	"cmt/snapshot"
)

// A Rule looks for one kind of trouble.
type Rule struct {
	// Name is stable: ignore files and scripts depend on it.
	Name        string
	Description string
	// Kinds are those whose objects it examines; none means all.
	Kinds []schema.GroupKind
	// Needs are the kinds whose lists must be complete, in an object's
	// namespace, for the rule to say anything about it.
	Needs []schema.GroupKind

	// absent makes it examine the objects that are referred to and don't exist.
	absent bool
	// wants, if set, spares the reading of objects that can't be at fault.
	wants func(*cluster, *graph.Node) bool
	check func(*cluster, object) []*observation
}

func kinds(list ...schema.GroupKind) []schema.GroupKind { return list }

// Rules returns every rule. Where two see a symptom in the same object, the
// earlier one is the more telling, and the later is folded under it.
func Rules() []Rule {
	return slices.Concat(
		nodeRules(), missingRules(), containerRules(), deletionRules(), podRules(), extensionRules(), admissionRules(),
		workloadRules(), jobRules(), policyRules(), networkRules(), storageRules(), clusterRules(), fallbackRules(),
	)
}

// observe reads each object once, and shows it to the rules that want it. Parts
// of the cluster are examined side by side.
func (c *cluster) observe(rules []Rule) ([]*observation, []Skipped) {
	var exams []*examination
	var running errgroup.Group
	running.SetLimit(2 * runtime.GOMAXPROCS(0))
	for nodes := range runsOfAKind(c.graph.Nodes()) {
		const mostAtOnce = 20_000
		for nodes := range slices.Chunk(nodes, mostAtOnce) {
			e := &examination{cluster: c, rules: rules, made: map[int][]*observation{}, skips: map[int]*Skipped{}}
			exams = append(exams, e)
			running.Go(func() error {
				e.examine(nodes)
				return nil
			})
		}
	}
	_ = running.Wait() // The cluster keeps any error.

	// What an Event says of a lost pod is more telling than its workload's count.
	observations := c.fromEvents()
	var skipped []Skipped
	for i, rule := range rules {
		skip := c.wholeSkip(rule)
		for _, e := range exams {
			observations, skip = append(observations, e.made[i]...), cmp.Or(skip, e.skips[i])
		}
		if skip != nil {
			skipped = append(skipped, *skip)
		}
	}
	return observations, skipped
}

// runsOfAKind splits nodes where their kind or presence changes.
func runsOfAKind(nodes []*graph.Node) iter.Seq[[]*graph.Node] {
	return func(yield func([]*graph.Node) bool) {
		for len(nodes) > 0 {
			first := nodes[0]
			run := slices.IndexFunc(nodes, func(n *graph.Node) bool {
				return n.Presence != first.Presence || n.Kind != first.Kind || n.APIVersion != first.APIVersion && n.GroupKind() != first.GroupKind()
			})
			if run < 0 {
				run = len(nodes)
			}
			if first.Presence != graph.External && !yield(nodes[:run:run]) {
				return
			}
			nodes = nodes[run:]
		}
	}
}

// An examination holds the results for some nodes, by the rule's position.
type examination struct {
	*cluster
	rules []Rule
	made  map[int][]*observation
	skips map[int]*Skipped
}

// examine takes nodes of one kind and presence.
func (e *examination) examine(nodes []*graph.Node) {
	kind, present := nodes[0].GroupKind(), nodes[0].Presence == graph.Present
	var candidates []int
	for i, rule := range e.rules {
		if rule.check != nil && rule.absent != present && (len(rule.Kinds) == 0 || slices.Contains(rule.Kinds, kind)) {
			candidates = append(candidates, i)
		}
	}
	var wanted []*graph.Node
	var wantedBy [][]int
	for _, n := range nodes {
		var rules []int
		for _, i := range candidates {
			if e.canExamine(i, n) {
				rules = append(rules, i)
			}
		}
		if rules != nil {
			wanted, wantedBy = append(wanted, n), append(wantedBy, rules)
		}
	}
	e.eachObject(wanted, func(o object) {
		for _, i := range wantedBy[0] {
			for _, made := range e.rules[i].check(e.cluster, o) {
				made.rule, e.made[i] = e.rules[i].Name, append(e.made[i], made)
			}
		}
		wantedBy = wantedBy[1:]
	})
}

func (e *examination) canExamine(i int, n *graph.Node) bool {
	rule := &e.rules[i]
	if rule.wants != nil && !rule.wants(e.cluster, n) {
		return false
	}
	if n.Presence == graph.Missing {
		return true
	}
	for _, kind := range rule.Needs {
		if !e.covered(kind, n.Namespace) {
			if e.skips[i] == nil {
				e.skips[i] = e.skip(*rule, kind)
			}
			return false
		}
	}
	return n.Presence == graph.Present
}

// wholeSkip reports a rule that has nothing to look at, where the snapshot
// can't vouch that there was nothing.
func (c *cluster) wholeSkip(rule Rule) *Skipped {
	subjects := slices.DeleteFunc(slices.Clone(rule.Kinds), func(kind schema.GroupKind) bool {
		_, builtin := c.builtin.ByKind(kind)
		return !builtin // Most clusters don't have any given custom kind.
	})
	known := func(kind schema.GroupKind) bool {
		state := c.listing(kind, c.opts.Namespaces...).State
		return state == snapshot.Complete || state == snapshot.Partial || !rule.absent && c.manifest.Count(kind) > 0
	}
	if len(subjects) == 0 || slices.ContainsFunc(subjects, known) {
		return nil
	}
	return c.skip(rule, subjects[0])
}

func (c *cluster) skip(rule Rule, lacking schema.GroupKind) *Skipped {
	t, _ := c.builtin.ByKind(lacking)
	name, listing := cmp.Or(t.Plural, lacking.String()), c.listing(lacking)
	verb := "were not captured"
	if listing.State == snapshot.Partial || listing.State == snapshot.Filtered || c.manifest.Count(lacking) > 0 {
		verb = "were not all captured"
	}
	return &Skipped{Rule: rule.Name, Lacks: name, Reason: fmt.Sprintf("%s %s: %s", name, verb, listing.Why())}
}
