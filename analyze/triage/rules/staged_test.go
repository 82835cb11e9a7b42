package rules_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/analyze/cluster"
	"cmt/analyze/triage"
	"cmt/analyze/triage/rules"
	"cmt/fixtures/build"
	"cmt/snapshot"
	"cmt/store"
)

// recording is the cluster that TestStagedFaults -record last captured.
const recording = "testdata/faults.tar.zst"

func TestRecordedFaults(t *testing.T) { checkFaults(t, build.FromPath(t, recording)) }

func analyze(t *testing.T, r snapshot.Reader, opts triage.Options) *triage.Report {
	t.Helper()
	if opts.Rules == nil {
		opts.Rules = rules.All()
	}
	report, err := triage.Analyze(t.Context(), cluster.New(r, cluster.Options{}), opts)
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

func serious(findings []triage.Finding, namespaces ...string) []triage.Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f triage.Finding) bool { return f.Severity == triage.Info || !f.Touches(namespaces) })
}

func brieflyAll(findings []triage.Finding) (lines []string) {
	for _, f := range findings {
		lines = append(lines, "\n\t"+summarize(f))
	}
	return lines
}

func summarize(f triage.Finding) string {
	parts := []string{string(f.Severity), f.Rule + ":", f.Message, "->"}
	for _, r := range f.Affected {
		parts = append(parts, r.Kind)
	}
	return strings.Join(parts, " ")
}

func checkFaults(t *testing.T, r snapshot.Reader) {
	t.Helper()
	with, bare := analyze(t, r, triage.Options{}), analyze(t, without(t, r, snapshot.EventKind), triage.Options{})
	var staged []string
	for _, f := range faults {
		staged = append(staged, f.namespace)
		for events, report := range map[string]*triage.Report{"with": with, "without": bare} {
			got := serious(report.Findings, f.namespace)
			if report == bare && f.onlyEvents {
				continue
			}
			if len(got) != 1 || got[0].Rule != f.rule || got[0].Severity != f.severity || !regexp.MustCompile(f.message).MatchString(got[0].Message) {
				t.Errorf("%s, %s Events: want one %s %s that matches %q, got %s", f.namespace, events, f.severity, f.rule, f.message, brieflyAll(got))
			}
		}
	}
	for _, report := range []*triage.Report{with, bare} {
		// The node with an old kubelet runs no pod, and so is in no namespace.
		rest := slices.DeleteFunc(serious(report.Findings), func(f triage.Finding) bool { return f.Touches(staged) && !f.Touches([]string{"healthy"}) })
		if len(rest) != 1 || rest[0].Rule != "version-skew" {
			t.Errorf("beside the faults, want only the version skew, got %s", brieflyAll(rest))
		}
	}
}

func TestOneNamespaceGivesTheSameFindings(t *testing.T) {
	r := build.FromPath(t, recording)
	all := analyze(t, r, triage.Options{})
	for _, namespace := range []string{"hooked", "dead-node", "no-priority", "broken-api", "hpa-metrics", "healthy"} {
		// Only in a large cluster are the other namespaces left unread.
		got := serious(analyze(t, build.AsLarge(r), triage.Options{Namespaces: []string{namespace}}).Findings)
		want := serious(all.Findings, namespace)
		if !slices.EqualFunc(got, want, func(a, b triage.Finding) bool { return a.ID == b.ID && a.Message == b.Message }) {
			t.Errorf("%s alone gives %s\nand as part of all %s", namespace, brieflyAll(got), brieflyAll(want))
		}
	}
}

// Absent is not empty: taking a list away must never make up a missing object.
func TestALostListAddsNoMissingObject(t *testing.T) {
	r := build.FromPath(t, recording)
	for _, lost := range []schema.GroupKind{
		snapshot.PodKind, snapshot.ServiceKind, snapshot.NodeKind, snapshot.ReplicaSetKind, snapshot.SecretKind,
		snapshot.ConfigMapKind, snapshot.ServiceAccountKind, snapshot.PVCKind, snapshot.StorageClassKind,
	} {
		report := analyze(t, without(t, r, lost), triage.Options{})
		if got := serious(report.Findings, "healthy"); len(got) > 0 {
			t.Errorf("without %s, the healthy namespace has %s", lost, brieflyAll(got))
		}
		if lost != snapshot.ReplicaSetKind && len(report.Skipped) == 0 {
			t.Errorf("without %s, no rule is skipped", lost)
		}
	}
}
