package triage

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/analyze/graph"
	"cmt/analyze/triage/internal/phrase"
)

// A Rule looks for one kind of trouble. Its functions are called concurrently,
// and each may be nil.
type Rule struct {
	// Name is stable: ignore files and scripts depend on it.
	Name        string
	Description string
	// Link is where more is written of its findings, such as a page of a knowledge base.
	Link string

	// Kinds are those whose objects Check gets; none means all.
	Kinds []schema.GroupKind
	// Type, with no Kinds, is a user's name for what the rule Wants, which only a snapshot can resolve.
	Type string
	// Missing gives Check the objects that are referred to and known not to
	// exist, in place of those that do. What it makes of an Unlisted one is Unconfirmed.
	Missing bool
	// Needs are the kinds whose lists must be complete in an object's namespace.
	// Where one is not, the object is not checked, and the report says so.
	Needs []schema.GroupKind
	// Reads are the fields whose absence Check takes for a fact. A partial object that
	// [snapshot.Object.Omits] one is not checked, and the report says so.
	Reads []string
	// NeedsLogs says that without logs it has nothing to say, and no other rule says it instead.
	NeedsLogs bool
	// Wants goes by the index, and spares the reading of objects that can't be at fault.
	Wants func(*Pass, *graph.Node) bool
	// Check examines one object.
	Check func(*Pass, Object) []*Observation
	// CheckCluster is called once, for what no single object shows.
	CheckCluster func(*Pass) []*Observation

	// Explains names the rules whose observations Explain gets.
	Explains []string
	// Explain says what an observation follows from. It must not change it.
	Explain func(*Pass, *Observation) []Link

	// Review gets the observations that nothing explains, and returns those that account for
	// some of them, as their [Observation.AccountsFor] says. It must not change them.
	Review func(*Pass, []*Observation) []*Observation

	// Precedes names the rules that are less telling than this one. Where two
	// observations of one role could each be folded under the other, the more telling stays.
	Precedes []string
	// Fallback makes it less telling than every rule that is no fallback.
	Fallback bool
}

// Choose returns the rules that have one of the names, which may hold *, or with no names, all.
func Choose(rules []Rule, names []string) ([]Rule, error) {
	if len(names) == 0 {
		return rules, nil
	}
	fits := func(rule Rule, name string) bool {
		matched, _ := path.Match(name, rule.Name) // A bad pattern matches nothing.
		return matched
	}
	for _, name := range names {
		if !slices.ContainsFunc(rules, func(rule Rule) bool { return fits(rule, name) }) {
			return nil, noSuchRule(name, rules)
		}
	}
	return slices.DeleteFunc(slices.Clone(rules), func(rule Rule) bool {
		return !slices.ContainsFunc(names, func(name string) bool { return fits(rule, name) })
	}), nil
}

func noSuchRule(name string, rules []Rule) error {
	var names []string
	for _, rule := range rules {
		names = append(names, rule.Name)
	}
	return fmt.Errorf("there is no rule %q%s; 'cmt rules' lists them", name, phrase.Alternatives(name, names))
}

// byPrecedence returns the rules with the most telling first. Where nothing is
// declared their names decide, so the order in which they come never matters.
func byPrecedence(rules []Rule) ([]Rule, error) {
	if len(rules) == 0 {
		return nil, errors.New("there are no rules to apply")
	}
	byName := map[string]Rule{}
	for _, rule := range rules {
		if _, taken := byName[rule.Name]; taken {
			return nil, fmt.Errorf("two rules are named %s", rule.Name)
		}
		byName[rule.Name] = rule
	}
	// Each rule is raised above those that it precedes, which ends unless they form a cycle.
	height := map[string]int{}
	for raised := true; raised; {
		raised = false
		for _, rule := range rules {
			for _, name := range rule.Precedes {
				lesser, given := byName[name]
				switch {
				case !given:
				case rule.Fallback && !lesser.Fallback:
					return nil, fmt.Errorf("the fallback %s cannot precede %s", rule.Name, name)
				case height[name] >= len(rules):
					return nil, fmt.Errorf("the rules that %s precedes form a cycle", rule.Name)
				case height[rule.Name] <= height[name]:
					height[rule.Name] = height[name] + 1
					raised = true
				}
			}
		}
	}
	for _, rule := range rules {
		if rule.Fallback {
			height[rule.Name] -= len(rules)
		}
	}
	return slices.SortedFunc(slices.Values(rules), func(a, b Rule) int {
		return cmp.Or(height[b.Name]-height[a.Name], cmp.Compare(a.Name, b.Name))
	}), nil
}
