package rules_test

import (
	"slices"
	"strings"
	"testing"

	"cmt/analyze/triage"
	"cmt/analyze/triage/rules"
	"cmt/snapshot"
)

// callRefused is the example to which docs/writing-rules.md points.
var callRefused = triage.Rule{
	Name:        "call-refused",
	Explains:    []string{"crash-loop"},
	Description: "A container crashes because a Service that it calls is down.",
	Explain: func(p *triage.Pass, crash *triage.Observation) (links []triage.Link) {
		for _, service := range p.ListIn(snapshot.ServiceKind, crash.At.Namespace).Items {
			if strings.Contains(crash.Message, "dial "+service.Name+":") {
				links = append(links, triage.Link{Cause: service, Evidence: "it cannot reach Service " + service.Name})
			}
		}
		return links
	},
}

func TestACrashLoopIsACauseUntilItIsExplained(t *testing.T) {
	c := readCase(t, "testdata/database-down.yaml")
	r := c.open(t)
	// The example stands in for the built-in rule.
	others := slices.DeleteFunc(rules.All(), func(rule triage.Rule) bool {
		return rule.Name == "callee-down" || rule.Name == "log-connection-refused"
	})
	alone := analyze(t, r, triage.Options{Rules: others}).Findings
	if len(alone) != 3 {
		t.Fatalf("with no rule to explain it, want a finding for each workload, got %s", brieflyAll(alone))
	}

	findings := analyze(t, r, triage.Options{Rules: append(others, callRefused)}).Findings
	c.check(t, findings)
	database := findings[0]
	if !slices.ContainsFunc(alone, func(f triage.Finding) bool { return f.ID == database.ID }) {
		t.Errorf("the id of %s has changed", summarize(database))
	}
	for _, want := range []string{
		"it cannot reach Service db",
		"Deployment demo/web: container app exits 1: dial db:5432: connection refused (CrashLoopBackOff, 4 restarts)",
	} {
		if !slices.Contains(database.Evidence, want) {
			t.Errorf("the evidence lacks %q: %q", want, database.Evidence)
		}
	}
	var path []string
	for _, step := range database.Path(snapshot.Ref{APIVersion: "apps/v1", Kind: "Deployment", Namespace: "demo", Name: "web"}) {
		path = append(path, step.Object.Name+": "+step.State)
	}
	want := []string{"db-0: CrashLoopBackOff", "db: no endpoints", "web-a: CrashLoopBackOff", "web: 0/2"}
	if !slices.Equal(path, want) {
		t.Errorf("the chain is %q, want %q", path, want)
	}
}
