package cli

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"cmt/analyze/triage"
	"cmt/fixtures/build"
	"cmt/snapshot"
	"cmt/snapshot/redact"
	"cmt/store"
)

func TestAnonymizingKeepsFindings(t *testing.T) {
	t.Setenv("CMT_REDACTION_KEY", "the key of the stand-ins")
	public, _ := filepath.Glob("../../../../shared/bundles/mustgather*") // The pattern is valid.
	for _, source := range append(public, demoSnapshot, stagedFaults) {
		r := build.FromPath(t, source)
		hidden, err := store.InMemory(t.Context(), redact.Anonymize(snapshot.Copy(r, snapshot.Slice{}), r, redact.LoadKey(nil)))
		check(t, err)
		want := findingsByUID(t, r)
		if diff := cmp.Diff(want, findingsByUID(t, hidden)); diff != "" || len(want) == 0 {
			t.Errorf("%s has %d findings, and anonymizing changes:\n%s", source, len(want), diff)
		}
		lost := cmp.Diff(r.Manifest().Kinds, hidden.Manifest().Kinds)
		if check(t, hidden.Close()); lost != "" {
			t.Errorf("%s lost objects:\n%s", source, lost)
		}
	}
}

// findingsByUID describes findings without the names of objects.
func findingsByUID(t *testing.T, r snapshot.Reader) (findings []string) {
	t.Helper()
	uid := func(ref snapshot.Ref) string {
		entries, err := r.List(t.Context(), snapshot.Query{Kind: ref.GroupKind(), Name: ref.Name})
		check(t, err)
		if i := slices.IndexFunc(entries, func(e snapshot.Entry) bool { return e.Namespace == ref.Namespace }); i >= 0 {
			return string(entries[i].UID)
		}
		return ref.Kind + " in " + ref.Namespace
	}
	report, err := triage.Analyze(t.Context(), r, triage.Options{})
	check(t, err)
	for _, f := range report.Findings {
		var affected []string
		for _, ref := range f.Affected {
			affected = append(affected, uid(ref))
		}
		slices.Sort(affected)
		findings = append(findings, fmt.Sprint(f.Rule, " ", f.Severity, " ", uid(f.Subject), affected))
	}
	slices.Sort(findings)
	return findings
}
