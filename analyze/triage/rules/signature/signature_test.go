package signature_test

import (
	"slices"
	"testing"

	"cmt/analyze/triage/rules/pack"
	"cmt/analyze/triage/rules/signature"
)

func TestEachSignaturePassesItsSamplesAndLookAlikes(t *testing.T) {
	for _, rule := range signature.Rules() {
		trials := rule.Trials()
		for _, lookAlike := range []bool{false, true} {
			if !slices.ContainsFunc(trials, func(trial pack.Trial) bool { return trial.LookAlike == lookAlike }) {
				t.Errorf("%s needs both a sample and a look-alike", rule.Name)
			}
		}
		for _, trial := range trials {
			if !trial.Passed() {
				t.Errorf("%s fails: %+v", rule.Name, trial)
			}
		}
	}
}
