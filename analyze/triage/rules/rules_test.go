package rules_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"cmt/analyze/triage"
	"cmt/analyze/triage/rules"
	"cmt/analyze/triage/rules/signature"
	"cmt/fixtures/build"
	"cmt/snapshot"
)

func TestEveryRuleIsDescribedAndTested(t *testing.T) {
	tested := map[string]bool{"health-config": true} // It takes a configuration, and has a script.
	for _, f := range faults {
		tested[f.rule] = true
	}
	for _, c := range readCases(t) {
		for _, want := range c.comments("want") {
			_, rest, _ := strings.Cut(want, " ")
			rule, _, _ := strings.Cut(rest, " ")
			tested[strings.TrimSuffix(rule, ":")] = true
		}
	}
	for _, rule := range signature.Rules() {
		tested[rule.Name] = true // By its samples.
	}
	all := rules.All()
	for _, rule := range all {
		if !strings.HasSuffix(rule.Description, ".") {
			t.Errorf("%s has no description", rule.Name)
		}
		// One that only explains makes no finding of its own name.
		if !tested[rule.Name] && (rule.Check != nil || rule.CheckCluster != nil || rule.Review != nil) {
			t.Errorf("no case or staged fault gives %s", rule.Name)
		}
		for _, name := range slices.Concat(rule.Precedes, rule.Explains) {
			if !slices.ContainsFunc(all, func(other triage.Rule) bool { return other.Name == name }) {
				t.Errorf("%s names %s, which is no rule", rule.Name, name)
			}
		}
	}
}

func TestTheOrderOfRulesDoesNotMatter(t *testing.T) {
	readers := map[string]snapshot.Reader{recording: build.FromPath(t, recording)}
	for _, c := range readCases(t) {
		readers[c.path] = c.open(t)
	}
	for name, r := range readers {
		want := analyze(t, r, triage.Options{}).Findings
		for seed := range uint64(2) {
			shuffled := rules.All()
			rand.New(rand.NewPCG(seed, 0)).Shuffle(len(shuffled), func(i, j int) {
				shuffled[i], shuffled[j] = shuffled[j], shuffled[i]
			})
			if diff := cmp.Diff(want, analyze(t, r, triage.Options{Rules: shuffled}).Findings); diff != "" {
				t.Errorf("%s, seed %d (-listed +shuffled):\n%s", name, seed, diff)
			}
		}
	}
}
