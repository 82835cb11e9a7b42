package view

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/analyze/triage"
	"cmt/report/term"
)

func kindNames(kinds []schema.GroupKind) []string {
	names := make([]string, len(kinds))
	for i, kind := range kinds {
		names[i] = kind.Kind
	}
	return names
}

// Rules prints each rule's name and description.
func Rules(s term.Screen, rules []triage.Rule) {
	table := term.Table{Header: []string{"RULE", "FINDS"}, Wrap: true}
	for _, rule := range rules {
		table.Add(rule.Name, rule.Description)
	}
	table.Print(s)
}

// RulesJSON prints the rules with the kinds that they read.
func RulesJSON(w io.Writer, rules []triage.Rule) error {
	type entry struct {
		Name        string   `json:"name"`
		Description string   `json:"description"`
		Kinds       []string `json:"kinds"`
		Needs       []string `json:"needs"`
	}
	entries := make([]entry, len(rules))
	for i, rule := range rules {
		entries[i] = entry{rule.Name, rule.Description, kindNames(rule.Kinds), kindNames(rule.Needs)}
	}
	return term.JSON(w, map[string][]entry{"rules": entries})
}

// RulesMarkdown prints the manual's page of rules.
func RulesMarkdown(w io.Writer, rules []triage.Rule) {
	fmt.Fprint(w, `# Rules

<!-- Written by "cmt rules -o markdown"; "make docs" renews it. -->

These are the rules of [`+"`cmt analyze`"+`](triage.md). One that needs a complete list is skipped where the snapshot has none.

| Rule | Finds | Looks at | Needs a complete list of |
|---|---|---|---|
`)
	for _, rule := range rules {
		fmt.Fprintf(w, "| `%s` | %s | %s | %s |\n", rule.Name, rule.Description,
			cmp.Or(strings.Join(kindNames(rule.Kinds), ", "), "any kind"), strings.Join(kindNames(rule.Needs), ", "))
	}
}
