package triage

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/fixtures/build"
	"cmt/snapshot"
	"cmt/store"
)

// recording is the cluster that TestStagedFaults -record last captured.
const recording = "testdata/faults.tar.zst"

func TestRecordedFaults(t *testing.T) { checkFaults(t, build.FromPath(t, recording)) }

func analyze(t *testing.T, r snapshot.Reader, opts Options) *Report {
	t.Helper()
	report, err := Analyze(t.Context(), r, opts)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func without(t *testing.T, r snapshot.Reader, kinds ...schema.GroupKind) snapshot.Reader {
	t.Helper()
	s, err := store.InMemory(t.Context(), snapshot.Copy(r, snapshot.Slice{Excluded: kinds}))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func serious(findings []Finding, namespaces ...string) []Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f Finding) bool { return f.Severity == Info || !f.touches(namespaces) })
}

func brieflyAll(findings []Finding) (lines []string) {
	for _, f := range findings {
		lines = append(lines, "\n\t"+summarize(f))
	}
	return lines
}

func summarize(f Finding) string {
	parts := []string{string(f.Severity), f.Rule + ":", f.Message, "->"}
	for _, r := range f.Affected {
		parts = append(parts, r.Kind)
	}
	return strings.Join(parts, " ")
}

func checkFaults(t *testing.T, r snapshot.Reader) {
	t.Helper()
	with, bare := analyze(t, r, Options{}), analyze(t, without(t, r, snapshot.EventKind), Options{})
	var staged []string
	for _, f := range faults {
		staged = append(staged, f.namespace)
		for events, report := range map[string]*Report{"with": with, "without": bare} {
			got := serious(report.Findings, f.namespace)
			if report == bare && f.onlyEvents {
				continue
			}
			if len(got) != 1 || got[0].Rule != f.rule || got[0].Severity != f.severity || !regexp.MustCompile(f.message).MatchString(got[0].Message) {
				t.Errorf("%s, %s Events: want one %s %s that matches %q, got %s", f.namespace, events, f.severity, f.rule, f.message, brieflyAll(got))
			}
		}
	}
	for _, report := range []*Report{with, bare} {
		// The node with an old kubelet runs no pod, and so is in no namespace.
		rest := slices.DeleteFunc(serious(report.Findings), func(f Finding) bool { return f.touches(staged) && !f.touches([]string{"healthy"}) })
		if len(rest) != 1 || rest[0].Rule != "version-skew" {
			t.Errorf("beside the faults, want only the version skew, got %s", brieflyAll(rest))
		}
	}
}

func TestOneNamespaceGivesTheSameFindings(t *testing.T) {
	r := build.FromPath(t, recording)
	all := analyze(t, r, Options{})
	for _, namespace := range []string{"hooked", "dead-node", "no-priority", "broken-api", "hpa-metrics", "healthy"} {
		got, want := serious(analyze(t, r, Options{Namespaces: []string{namespace}}).Findings), serious(all.Findings, namespace)
		if !slices.EqualFunc(got, want, func(a, b Finding) bool { return a.ID == b.ID && a.Message == b.Message }) {
			t.Errorf("%s alone gives %s\nand as part of all %s", namespace, brieflyAll(got), brieflyAll(want))
		}
	}
}

// Absent is not empty: taking a list away must never make up a missing object.
func TestALostListAddsNoMissingObject(t *testing.T) {
	r := build.FromPath(t, recording)
	for _, lost := range kinds(snapshot.PodKind, snapshot.ServiceKind, snapshot.NodeKind, snapshot.ReplicaSetKind, secretKind, configMapKind, serviceAccountKind, claimKind, storageClassKind) {
		report := analyze(t, without(t, r, lost), Options{})
		if got := serious(report.Findings, "healthy"); len(got) > 0 {
			t.Errorf("without %s, the healthy namespace has %s", lost, brieflyAll(got))
		}
		if lost != snapshot.ReplicaSetKind && len(report.Skipped) == 0 {
			t.Errorf("without %s, no rule is skipped", lost)
		}
	}
}

func TestHygiene(t *testing.T) {
	findings := analyze(t, build.FromYAML(t, `{apiVersion: v1, kind: List, items: [
		{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: other, namespace: demo}},
		{apiVersion: rbac.authorization.k8s.io/v1beta1, kind: RoleBinding, metadata: {name: b, namespace: demo}, roleRef: {kind: Role, name: gone}}]}`), Options{}).Findings
	if len(findings) != 2 || len(serious(findings)) > 0 || findings[0].Rule != "api-deprecated" || findings[1].Rule != "binding-dangling" {
		t.Errorf("want a deprecated API and a dangling binding as info, got %s", brieflyAll(findings))
	}
}
