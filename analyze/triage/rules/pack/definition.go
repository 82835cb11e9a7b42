package pack

import (
	"strings"

	"cmt/analyze/triage"
)

// A Definition is a rule as its pack has it, for showing.
type Definition struct {
	File      string          `json:"file"`
	Line      int             `json:"line"`
	Severity  triage.Severity `json:"severity"`
	Signature bool            `json:"signature"`
	// Objects is as in "pods in shop with app=web".
	Objects string `json:"objects"`
	// When has a line for each test, and for each of its alternatives and exceptions.
	When       []string `json:"when"`
	Message    []string `json:"message"`
	Fix        []string `json:"fix"`
	Samples    []string `json:"samples"`
	LookAlikes []string `json:"lookAlikes"`
}

// Definition returns what is written of the rule.
func (r *Rule) Definition() *Definition {
	d := &Definition{
		File: r.File, Line: r.Line, Severity: r.Severity, Signature: r.Signature, Objects: r.typeName,
		Message: r.message.texts(), Fix: r.fix.texts(),
	}
	if len(r.namespaces) > 0 {
		d.Objects += " in " + strings.Join(r.namespaces, ", ")
	}
	if r.selector != nil {
		d.Objects += " with " + r.selector.String()
	}
	for _, condition := range r.conditions {
		d.When = append(d.When, condition.String())
	}
	for _, test := range r.events {
		d.When = append(d.When, test.describe("an Event")...)
	}
	for _, test := range r.logs {
		d.When = append(d.When, test.describe(strings.TrimSuffix("the log of "+test.container, " of "))...)
	}
	for _, s := range r.samples {
		if s.matches {
			d.Samples = append(d.Samples, s.text)
		} else {
			d.LookAlikes = append(d.LookAlikes, s.text)
		}
	}
	return d
}

func (t *textTest) describe(subject string) (lines []string) {
	add := func(first string, ps patterns) {
		for _, p := range ps {
			lines = append(lines, first+" "+p.text)
			first = "or"
		}
	}
	add(subject+" matches", t.patterns)
	add("unless it matches", t.unless)
	add("and may be followed by", t.followedBy)
	return lines
}
