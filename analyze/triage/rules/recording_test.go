package rules_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"cmt/analyze/triage"
	"cmt/fixtures/build"
	"cmt/snapshot"
)

const shared = "../../../../shared"

// TestSharedRecording holds cmt to faults that others staged, and to their patterns.
func TestSharedRecording(t *testing.T) {
	dir := build.Unpack(t, shared+"/cluster/recorded.tar.xz")
	path := func(name string) string { return filepath.Join(dir, "recorded", name) }
	var causes map[string]string
	if data, err := os.ReadFile(path("causes.json")); err != nil || json.Unmarshal(data, &causes) != nil || len(causes) == 0 {
		t.Fatalf("cannot read causes.json: %v", err)
	}
	if got := serious(analyze(t, build.FromPath(t, path("1-healthy")), triage.Options{}).Findings); len(got) > 0 {
		t.Errorf("the healthy cluster has %s", brieflyAll(got))
	}

	// The last two forms hold no custom resources.
	incidents, custom := build.FromPath(t, path("4-incidents")), []string{"platform", "attic"}
	for _, form := range []struct {
		name   string
		reader snapshot.Reader
		unseen []string
	}{
		{"with Events", incidents, nil},
		{"without Events", without(t, incidents, snapshot.EventKind), nil},
		{"cluster-info", build.FromPath(t, path("cluster-info-directory")), custom},
		{"get all", build.FromPath(t, path("get-all.yaml")), custom},
	} {
		findings := serious(analyze(t, form.reader, triage.Options{}).Findings)
		if want := len(causes) - len(form.unseen); len(findings) != want || len(serious(findings, "shop")) > 0 {
			t.Errorf("%s: want %d findings and none in shop, got %s", form.name, want, brieflyAll(findings))
		}
		for namespace, pattern := range causes {
			got := serious(findings, namespace)
			if !slices.Contains(form.unseen, namespace) && (len(got) != 1 || !regexp.MustCompile(pattern).MatchString(got[0].Message)) {
				t.Errorf("%s: in %s, want one finding that matches %q, got %s", form.name, namespace, pattern, brieflyAll(got))
			}
		}
	}
}
