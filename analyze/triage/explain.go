package triage

import (
	"fmt"
	"slices"

	"cmt/analyze/graph"
)

// A Link says that an observation follows from the trouble of an object. If
// that object has none, the observation stands as it was.
type Link struct {
	Cause *graph.Node
	// Rule, if set, admits only what that rule has observed at Cause.
	Rule string
	// Evidence says why the one follows from the other. It is required.
	Evidence string
}

// A trouble is what one rule has observed at an object, or with no rule, any
// harm that reaches it, or with only, one observation.
type trouble struct {
	at   *graph.Node
	rule string
	only *Observation
}

// An effect is an observation that a link explains.
type effect struct {
	*Observation
	evidence string
}

// explain asks the rules what each observation follows from.
func explain(p *Pass, rules []Rule, observations []*Observation) (map[trouble][]effect, error) {
	effects := map[trouble][]effect{}
	for _, rule := range rules {
		if rule.Explain == nil {
			continue
		}
		for _, o := range observations {
			if !slices.Contains(rule.Explains, o.Rule) && !slices.Contains(rule.Explains, o.Refines) {
				continue
			}
			for _, link := range rule.Explain(p, o) {
				if link.Cause == nil || link.Evidence == "" {
					return nil, fmt.Errorf("rule %s explains %s without a cause, or without evidence", rule.Name,
						o.Subject)
				}
				cause := trouble{at: link.Cause, rule: link.Rule}
				effects[cause] = append(effects[cause], effect{o, link.Evidence})
			}
		}
	}
	return effects, nil
}
