package view

import (
	"os"
	"strings"
	"testing"

	"cmt/analyze/triage/rules"
)

func TestTheRulesPageIsCurrent(t *testing.T) {
	page, err := os.ReadFile("../../docs/rules.md")
	if err != nil {
		t.Fatal(err)
	}
	var want strings.Builder
	if RulesMarkdown(&want, rules.All()); string(page) != want.String() {
		t.Error(`docs/rules.md is out of date: run "make docs"`)
	}
}
