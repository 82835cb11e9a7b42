package rules_test

import (
	"slices"
	"testing"

	"cmt/analyze/triage"
	"cmt/fixtures/build"
	"cmt/snapshot"
	"cmt/snapshot/catalog"
	"cmt/snapshot/slice"
	"cmt/store"
)

// A slice finds in its namespace what the whole cluster does, and makes nothing up.
func TestASliceGivesTheSameFindings(t *testing.T) {
	// Its cause is a pod of another namespace.
	causedElsewhere := []string{"hooked"}
	// Their messages name another namespace.
	reworded := []string{"hook-server", "kube-public"}

	r := build.FromPath(t, recording)
	all := analyze(t, r, triage.Options{}).Findings
	types, err := catalog.Load(t.Context(), r)
	if err != nil {
		t.Fatal(err)
	}
	namespaces, err := r.List(t.Context(), snapshot.Query{Kind: snapshot.NamespaceKind})
	if err != nil {
		t.Fatal(err)
	}
	for _, namespace := range namespaces {
		if slices.Contains(causedElsewhere, namespace.Name) {
			continue
		}
		part, err := types.Slice([]string{namespace.Name}, nil, nil)
		if err != nil {
			t.Fatal(err)
		}
		s, err := store.InMemory(t.Context(), slice.Copy(r, part))
		if err != nil {
			t.Fatal(err)
		}
		found := analyze(t, s, triage.Options{}).Findings
		_ = s.Close()

		got, want := serious(found, namespace.Name), serious(all, namespace.Name)
		same := func(a, b triage.Finding) bool {
			return a.Rule == b.Rule && (a.Message == b.Message || slices.Contains(reworded, namespace.Name))
		}
		if !slices.EqualFunc(got, want, same) {
			t.Errorf("the slice of %s gives %s\nand the whole %s", namespace.Name, brieflyAll(got), brieflyAll(want))
		}
		for _, f := range found {
			if !slices.ContainsFunc(all, func(w triage.Finding) bool { return w.Rule == f.Rule && w.Subject == f.Subject }) {
				t.Errorf("the slice of %s makes up %s", namespace.Name, summarize(f))
			}
		}
	}
}
