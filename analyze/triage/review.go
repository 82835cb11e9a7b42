package triage

import "slices"

// review shows the rules what nothing explains, and returns what they make of it. It
// adds to effects what each new observation accounts for.
func review(p *Pass, rules []Rule, roots []*root, effects map[trouble][]effect) (made []*Observation) {
	var open []*Observation
	for _, r := range roots {
		if r.Role != Transient {
			open = append(open, r.Observation)
		}
	}
	for _, rule := range rules {
		if rule.Review == nil {
			continue
		}
		settled := map[*Observation]bool{}
		for _, o := range rule.Review(p, open) {
			o.Rule = rule.Name
			made = append(made, o)
			cause := trouble{at: o.At, only: o}
			for _, lesser := range o.AccountsFor {
				settled[lesser] = true
				effects[cause] = append(effects[cause], effect{Observation: lesser})
			}
		}
		open = slices.DeleteFunc(open, func(o *Observation) bool { return settled[o] })
	}
	return made
}
