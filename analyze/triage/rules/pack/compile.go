package pack

import (
	"cmp"
	"path"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/analyze/graph"
	"cmt/analyze/triage"
	"cmt/analyze/triage/rules/internal/facts"
)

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
			rule.Explains, rule.Precedes = facts.Failures(), facts.Failures()
			rule.Explain = func(p *triage.Pass, o *triage.Observation) []triage.Link {
				if o.Refines != "" {
					return nil
				}
				return weighed(p)[r].linksTo(p, o)
			}
		} else {
			r.completePlain(&rule, search)
			rule.Explains = facts.Failures("oom-killed")
			if len(r.events) > 0 {
				// Of a pod that has not started, only Events can tell.
				rule.Explains = append(rule.Explains, "image-pull", "container-not-created", "pod-not-set-up")
			}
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
		(r.selector == nil || r.selector.Matches(n.Labels))
}
