package view

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/analyze/ask"
	"cmt/analyze/triage"
	"cmt/analyze/triage/rules/pack"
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

// A RuleEntry is a rule as it is shown.
type RuleEntry struct {
	Name        string   `json:"name"`
	Description string   `json:"description"`
	Kinds       []string `json:"kinds"`
	Needs       []string `json:"needs"`
	Link        string   `json:"link,omitempty"`
	// Explains and Definition are set only where one rule is shown, the latter if it is a pack's.
	Explains   []string         `json:"explains,omitempty"`
	Definition *pack.Definition `json:"definition,omitempty"`
}

// EntryOf returns what a list shows of a rule.
func EntryOf(rule triage.Rule) RuleEntry {
	return RuleEntry{
		Name: rule.Name, Description: rule.Description, Kinds: kindNames(rule.Kinds), Needs: kindNames(rule.Needs),
		Link: rule.Link,
	}
}

// RulesJSON prints the rules with the kinds that they read.
func RulesJSON(w io.Writer, rules []triage.Rule) error {
	entries := make([]RuleEntry, len(rules))
	for i, rule := range rules {
		entries[i] = EntryOf(rule)
	}
	return term.JSON(w, map[string][]RuleEntry{"rules": entries})
}

// Rule prints all that there is to say of one rule.
func Rule(s term.Screen, rule RuleEntry) {
	s.Paragraph(term.Bold, rule.Name)
	if rule.Description != "" {
		s.Indented("  ", term.Plain, rule.Description)
	}
	table := term.Table{Wrap: true}
	add := func(label string, lines ...string) {
		for _, line := range lines {
			if line != "" {
				table.AddCells(term.Cell{Text: "  " + label, Color: term.Dim}, term.Cell{Text: line})
				label = ""
			}
		}
	}
	if d := rule.Definition; d != nil {
		add("Looks at", d.Objects)
		add("When", d.When...)
		if d.Signature {
			add("Counts", "only as the reason why a container fails, or if it keeps recurring")
		}
		add("Severity", string(d.Severity))
		add("Message", d.Message...)
		add("Fix", d.Fix...)
		add("Samples", d.Samples...)
		add("Look-alikes", d.LookAlikes...)
		if d.File != pack.Builtin {
			add("From", fmt.Sprintf("%s:%d", d.File, d.Line))
		}
	} else {
		add("Looks at", cmp.Or(strings.Join(rule.Kinds, ", "), "any kind"))
		add("Needs all", strings.Join(rule.Needs, ", "))
	}
	add("Explains", strings.Join(rule.Explains, ", "))
	add("Link", rule.Link)
	table.Print(s)
}

// Trials prints what became of each sample of some rules.
func Trials(s term.Screen, result ask.Trials) {
	table, failed := term.Table{Wrap: true}, 0
	for _, t := range result.Trials {
		outcome, said := term.Cell{Text: "pass", Color: term.Green}, cmp.Or(t.Message, "silent")
		if !t.Passed() {
			failed++
			outcome, said = term.Cell{Text: "FAIL", Color: term.Red}, "it does not match this sample"
			if t.LookAlike {
				said = "it matches this look-alike: " + t.Message
			}
		}
		table.AddCells(outcome, term.Cell{Text: t.Rule}, term.Cell{Text: t.Sample}, term.Cell{Text: said})
	}
	table.Print(s)
	s.Paragraph(term.Bold, fmt.Sprintf("%d passed, %d failed.", len(result.Trials)-failed, failed))
	if len(result.Untested) > 0 {
		s.Paragraph(term.Yellow, "Not tested, for lack of a sample: "+strings.Join(result.Untested, ", "))
	}
}

// RulesMarkdown prints the rules as a Markdown table.
func RulesMarkdown(w io.Writer, rules []triage.Rule) {
	fmt.Fprint(w, `# Rules

A rule that needs a complete list is skipped where the snapshot has none.

| Rule | Finds | Looks at | Needs a complete list of |
|---|---|---|---|
`)
	for _, rule := range rules {
		fmt.Fprintf(w, "| `%s` | %s | %s | %s |\n", rule.Name, rule.Description,
			cmp.Or(strings.Join(kindNames(rule.Kinds), ", "), "any kind"), strings.Join(kindNames(rule.Needs), ", "))
	}
}
