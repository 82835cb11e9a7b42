package triage

import (
	"cmp"
	"fmt"
	"slices"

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

// observe reads each object once, and shows it to the rules that want it.
func (c *cluster) observe(rules []Rule) ([]*observation, []Skipped) {
	d := driver{cluster: c, rules: rules, made: make([][]*observation, len(rules)), skips: make([]*Skipped, len(rules))}
	for i, rule := range rules {
		d.skips[i] = c.wholeSkip(rule)
	}
	for nodes := c.graph.Nodes(); len(nodes) > 0 && c.err == nil; {
		run := 1
		for run < len(nodes) && nodes[run].Presence == nodes[0].Presence && nodes[run].GroupKind() == nodes[0].GroupKind() {
			run++
		}
		d.examine(nodes[:run])
		nodes = nodes[run:]
	}
	var skipped []Skipped
	for _, skip := range d.skips {
		if skip != nil {
			skipped = append(skipped, *skip)
		}
	}
	// What an Event says of a lost pod is more telling than its workload's count.
	return append(c.fromEvents(), slices.Concat(d.made...)...), skipped
}

// A driver keeps each rule's results at the rule's position.
type driver struct {
	*cluster
	rules []Rule
	made  [][]*observation
	skips []*Skipped
}

// examine takes nodes of one kind and presence.
func (d *driver) examine(nodes []*graph.Node) {
	kind, present := nodes[0].GroupKind(), nodes[0].Presence == graph.Present
	var candidates []int
	for i, rule := range d.rules {
		if rule.check != nil && rule.absent != present && (len(rule.Kinds) == 0 || slices.Contains(rule.Kinds, kind)) {
			candidates = append(candidates, i)
		}
	}
	interested := map[*graph.Node][]int{}
	nodes = slices.DeleteFunc(slices.Clone(nodes), func(n *graph.Node) bool {
		for _, i := range candidates {
			if d.canExamine(i, n) {
				interested[n] = append(interested[n], i)
			}
		}
		return interested[n] == nil
	})
	d.eachObject(nodes, func(o object) {
		for _, i := range interested[o.Node] {
			for _, made := range d.rules[i].check(d.cluster, o) {
				made.rule, d.made[i] = d.rules[i].Name, append(d.made[i], made)
			}
		}
	})
}

func (d *driver) canExamine(i int, n *graph.Node) bool {
	rule := d.rules[i]
	if rule.wants != nil && !rule.wants(d.cluster, n) {
		return false
	}
	if n.Presence == graph.Missing {
		return true
	}
	for _, kind := range rule.Needs {
		if !d.covered(kind, n.Namespace) {
			if d.skips[i] == nil {
				d.skips[i] = d.skip(rule, kind)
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
