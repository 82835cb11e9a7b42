package pack_test

import (
	"strings"
	"testing"

	"cmt/analyze/triage/rules/pack"
)

func TestAMistakeHasItsFileAndLine(t *testing.T) {
	const head = "rules:\n- name: a\n  message: m\n"
	for text, want := range map[string]string{
		"":                                  "line 1: the pack has no rules",
		"rule: []":                          `line 1: unknown key "rule"`,
		head:                                "line 2: the rule a has no test under when",
		head + "  when:\n  - log: '('":      "line 5: error parsing regexp",
		head + "  when:\n  - log: ''":       "line 5: the regular expression is empty",
		head + "  when:\n  - log:":          "line 5: log: there is no regular expression",
		head + "  when:\n  - exec: ls":      "line 5: want a test with one of the keys",
		head + "  when: {log: a, event: b}": `line 4: unknown key "event"`,
		head + "  when:\n  - {jsonpath_filter: a, function: near}": "line 5: function: want one of",
		head + "  when:\n  - {jsonpath_filter: a}":                 "line 5: there is no value for eq",
		head + "  severity: high":                                  "line 4: severity: want critical, warning or info",
		head + "  kind: deploymnets":                               `line 4: kind: there is no resource type "deploymnets"; did you mean`,
		head + "  kind: secrets\n  when: {log: a}":                 "line 2: the rule a tests a log, and secrets have none",
		head + "  signature: true\n  when: {event: a}":             "line 2: the rule a is a signature, and so needs",
		head + "  when: {log: '(?P<table>a)'}\n  fix: '{tabel}'":   "line 5: {tabel} is no named group",
		head + "  when: {log: a}\n  fix: '{.spec[}'":               "line 5: ",
		"rules:\n- name: a b":                                      "line 2: name: want letters",
	} {
		if _, err := pack.Read("p.yaml", strings.NewReader(text)); err == nil || !strings.HasPrefix(err.Error(), "p.yaml: "+want) {
			t.Errorf("%q gives %v, want %q", text, err, want)
		}
	}
}

func TestTheFirstMessageThatCanBeFilledIsUsed(t *testing.T) {
	rules, err := pack.Read("p.yaml", strings.NewReader(`
rules:
- name: a
  when: {log: ['shard (?P<shard>\d+) is lost', 'is lost'], unless: drill}
  message: ['shard {shard}: {"json": 1}', 'some shard']
`))
	if err != nil {
		t.Fatal(err)
	}
	for line, want := range map[string]string{
		"shard 7 is lost":        `shard 7: {"json": 1}`,
		"all is lost":            "some shard",
		"drill: shard 7 is lost": "",
		"SHARD 7 IS LOST":        "",
	} {
		if got := rules[0].Try(line); got != want {
			t.Errorf("%q gives %q, want %q", line, got, want)
		}
	}
}
