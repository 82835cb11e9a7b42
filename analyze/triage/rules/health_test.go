package rules_test

import (
	"slices"
	"testing"

	"cmt/analyze/cluster"
	"cmt/analyze/health"
	"cmt/analyze/listing"
	"cmt/analyze/triage"
	"cmt/analyze/triage/rules"
	"cmt/fixtures/build"
	"cmt/snapshot"
)

func TestHealthAgreesWithTriage(t *testing.T) {
	// The subjects of these still work, or have replaced the pod that failed.
	working := []string{"version-skew", "budget-blocks-drain", "pod-evicted"}
	r := build.FromPath(t, recording)
	c := cluster.New(r, cluster.Options{Diagnose: triage.Diagnoser(rules.All())})
	items, err := c.AllVerdicts(t.Context(), listing.Query{})
	if err != nil {
		t.Fatal(err)
	}
	healthy := map[snapshot.Ref]bool{}
	for _, item := range items {
		healthy[item.Object] = item.Health == health.Healthy
		if item.Object.Namespace == "healthy" && item.Health == health.Degraded {
			t.Errorf("%s is Degraded: %s", item.Object, item.Message)
		}
	}
	for _, f := range analyze(t, r, triage.Options{}).Findings {
		if f.Severity == triage.Info || slices.Contains(working, f.Rule) {
			continue
		}
		for _, step := range append(f.Chain, triage.Step{Object: f.Subject, Severity: f.Severity}) {
			if step.Severity.AtLeast(triage.Warning) && healthy[step.Object] {
				t.Errorf("%s is Healthy, despite %s: %s", step.Object, f.Rule, f.Message)
			}
		}
	}
}

func TestWorkloadIsAsBrokenAsItsReadyPod(t *testing.T) {
	r := readCase(t, "kept/testdata/dead-filesystem.yaml").open(t)
	c := cluster.New(r, cluster.Options{Diagnose: triage.Diagnoser(rules.All())})
	items, err := c.AllVerdicts(t.Context(), listing.Query{})
	if err != nil {
		t.Fatal(err)
	}
	byKind := map[string]health.Status{}
	for _, item := range items {
		byKind[item.Object.Kind] = item.Health
	}
	for _, kind := range []string{"Pod", "ReplicaSet", "Deployment"} {
		if byKind[kind] != health.Degraded {
			t.Errorf("the %s is %v, want Degraded", kind, byKind[kind])
		}
	}
}
