package triage

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"cmt/analyze/graph"
	"cmt/snapshot"
)

const (
	maxEvidence = 16
	maxMentions = 2
)

// merge makes one finding of the roots that have the same cause, such as the
// replicas of one workload. Those that touch none of the namespaces stay apart, lest
// they give their subject and severity to a finding that is only like theirs.
func merge(roots []*root, namespaces []string) []Finding {
	type key struct {
		finding string
		touches bool
	}
	var groups [][]*root
	index := map[key]int{}
	for _, r := range roots {
		identity := key{r.kin.finding, r.touches(namespaces)}
		if _, known := index[identity]; !known {
			index[identity] = len(groups)
			groups = append(groups, nil)
		}
		groups[index[identity]] = append(groups[index[identity]], r)
	}
	findings := make([]Finding, len(groups))
	for i, group := range groups {
		findings[i] = newFinding(group)
	}
	return findings
}

func (r *root) touches(namespaces []string) bool {
	return liesIn(r.Subject, namespaces) ||
		slices.ContainsFunc(r.steps, func(s step) bool { return liesIn(s.node.Ref, namespaces) })
}

// findingKey is the same for the roots that make one finding.
func (o *Observation) findingKey() string { return cmp.Or(o.Likeness, o.identity()) }

func (o *Observation) identity() string {
	if o.SharedCause != "" {
		return o.Rule + " " + o.SharedCause
	}
	rule := cmp.Or(o.Refines, o.Rule)
	return fmt.Sprintf("%s %s %s/%s %s", rule, o.Subject.GroupKind(), o.Subject.Namespace, o.Subject.Name, o.Detail)
}

func newFinding(group []*root) Finding {
	first := slices.MaxFunc(group, func(a, b *root) int { return a.Severity.level() - b.Severity.level() })
	f := Finding{
		ID:   fmt.Sprintf("%.6x", sha256.Sum256([]byte(first.identity()))),
		Rule: first.Rule, Severity: first.Severity, Subject: first.Subject, Fix: first.Fix, Link: first.Link,
		Evidence: evidenceOf(first, group), Refines: first.Refines, FromLog: first.Logged != nil,
	}
	var mentions []string
	// A dead rack has tens of thousands of steps, whose list would be made anew many times as it grew.
	unlisted := map[*graph.Node]bool{}
	for _, r := range group {
		for _, step := range r.steps {
			unlisted[step.node] = true
		}
	}
	steps := len(unlisted)
	f.Chain, f.Affected = slices.Grow(f.Chain, steps), slices.Grow(f.Affected, steps-min(steps, 1))
	for _, r := range group {
		for _, o := range r.folded {
			if !r.Capped {
				f.Severity = Worse(f.Severity, o.Severity)
			}
			mentions = appendNew(mentions, maxMentions, o.Mention)
		}
		for _, step := range r.steps {
			if unlisted[step.node] {
				unlisted[step.node] = false
				f.add(step, r.Subject)
			}
		}
	}
	f.Message = strings.Join(append([]string{first.Message}, mentions...), "; ")
	return f
}

// evidenceOf lets one replica's evidence stand for that of the others.
func evidenceOf(first *root, group []*root) []string {
	type witness struct {
		rule    string
		subject snapshot.Ref
		linked  bool
	}
	evidence := appendNew(nil, maxEvidence, first.Evidence...)
	heard := map[witness]bool{}
	hear := func(w witness, lines ...string) {
		if !heard[w] {
			heard[w] = true
			evidence = appendNew(evidence, maxEvidence, lines...)
		}
	}
	for _, r := range group {
		for _, e := range r.linked {
			if e.Rule != r.Refines {
				hear(witness{cmp.Or(e.Refines, e.Rule), e.Subject, true}, e.evidence,
					fmt.Sprintf("%s: %s", e.Subject, e.Message))
			}
		}
		for _, o := range r.folded {
			hear(witness{o.Rule, o.Subject, false}, o.Corroboration...)
		}
	}
	return evidence
}

// add takes a step from a root, whose own subject may have given way to f's.
func (f *Finding) add(s step, rootSubject snapshot.Ref) {
	through := f.Subject
	if s.through != nil && !sameObject(s.through.Ref, rootSubject) {
		through = s.through.Ref
	}
	f.Chain = append(f.Chain, Step{Object: s.node.Ref, Through: through, State: s.state, Severity: s.severity})
	if !sameObject(s.node.Ref, f.Subject) {
		f.Affected = append(f.Affected, s.node.Ref)
	}
}

// appendNew appends the texts that are new and not empty, up to a length of limit.
func appendNew(list []string, limit int, texts ...string) []string {
	for _, text := range texts {
		if text != "" && len(list) < limit && !slices.Contains(list, text) {
			list = append(list, text)
		}
	}
	return list
}
