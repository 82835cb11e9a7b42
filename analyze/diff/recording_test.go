package diff_test

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"cmt/analyze/diff"
	"cmt/analyze/triage"
	"cmt/fixtures/build"
)

// TestSharedRecording compares snapshots of a real control plane whose changes are known.
func TestSharedRecording(t *testing.T) {
	dir := build.Unpack(t, "../../../shared/cluster/recorded.tar.xz")
	between := func(before, after string) *diff.Report {
		return compare(t, build.FromPath(t, filepath.Join(dir, "recorded", before)), build.FromPath(t, filepath.Join(dir, "recorded", after)), diff.Options{})
	}

	// The last two are one meta in different formats.
	for _, sides := range [][2]string{{"1-healthy", "2-nothing-changed"}, {"4-incidents", "get-all.yaml"}, {"cluster-info-directory", "4-incidents"}} {
		if r := between(sides[0], sides[1]); len(r.Changes)+len(r.Routine)+len(r.Totals)+len(r.Findings.New)+len(r.Findings.Resolved) > 0 {
			t.Errorf("%s: %+v, %+v, %+v, %+v", sides, r.Changes, r.Routine, r.Totals, r.Findings)
		}
	}

	want := []string{
		"modified ConfigMap settings data.mode by kubectl-patch",
		"modified Deployment catalog spec.template.spec.containers[name=catalog].image by kubectl-set " +
			"(EndpointSlice +0 -0 ~1) (Endpoints +0 -0 ~1) (Pod +2 -2 ~0) (ReplicaSet +1 -0 ~1)",
		"modified Secret api-keys data.token by kubectl-patch",
	}
	if d := cmp.Diff(want, outline(between("2-nothing-changed", "3-three-changes"))); d != "" {
		t.Errorf("-want +got:\n%s", d)
	}

	// checkout was both made and broken between these two.
	fresh := between("3-three-changes", "4-incidents").Findings.New
	if !slices.ContainsFunc(fresh, func(f triage.Finding) bool {
		return f.Subject.Namespace == "checkout" && len(f.Suspects) == 1 &&
			f.Suspects[0].Summary == "image went from 1.4.2 to 1.5.O" && f.Suspects[0].By == "kubectl-set"
	}) {
		t.Errorf("no finding is tied to checkout's image: %+v", fresh)
	}
}
