package kept

import (
	"slices"
	"testing"

	"cmt/analyze/triage/rules/pack"
	"cmt/analyze/triage/rules/signature"
)

func TestNodeSignaturesPassTheirSamplesAndLookAlikes(t *testing.T) {
	for _, rule := range nodeSignatures() {
		trials := rule.Trials()
		if len(trials) < 2 {
			t.Errorf("%s needs a sample and a look-alike", rule.Name)
		}
		for _, trial := range trials {
			if !trial.Passed() {
				t.Errorf("%s fails: %+v", rule.Name, trial)
			}
		}
	}
}

func TestTheSharedSignaturesExist(t *testing.T) {
	for name := range routineUpTo {
		if !slices.ContainsFunc(signature.Rules(), func(r *pack.Rule) bool { return r.Name == name }) {
			t.Errorf("no signature is named %s", name)
		}
	}
}
