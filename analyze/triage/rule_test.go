package triage

import (
	"os"
	"strings"
	"testing"
)

func TestEveryRuleIsDescribedAndTried(t *testing.T) {
	dumps, err := os.ReadFile("testdata/dumps.txtar")
	if err != nil {
		t.Fatal(err)
	}
	// These give only info by default, and TestHygiene has them.
	tried := map[string]bool{"api-deprecated": true, "binding-dangling": true}
	for _, f := range faults {
		tried[f.rule] = true
	}
	seen := map[string]bool{}
	for _, rule := range Rules() {
		if seen[rule.Name] || !strings.HasSuffix(rule.Description, ".") {
			t.Errorf("%s is listed twice, or has no description", rule.Name)
		}
		if seen[rule.Name] = true; !tried[rule.Name] && !strings.Contains(string(dumps), " "+rule.Name+":") {
			t.Errorf("no staged fault or dump gives %s", rule.Name)
		}
	}
}
