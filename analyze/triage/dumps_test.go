package triage

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"cmt/fixtures/build"
)

// TestDumps runs the small dumps in testdata/dumps.txtar, which says how they are written.
func TestDumps(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/dumps.txtar")
	if err != nil {
		t.Fatal(err)
	}
	want := regexp.MustCompile(`(?m)^# want (.*)$`)
	for _, dump := range archive.Files {
		t.Run(dump.Name, func(t *testing.T) {
			t.Parallel()
			text := strings.NewReplacer(
				"- CLOCK", `- {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: n1, namespace: kube-node-lease}, spec: {renewTime: "2026-01-01T12:00:00Z"}}`,
			).Replace(regexp.MustCompile(`@(\d\d:\d\d:\d\d)`).ReplaceAllString(string(dump.Data), `"2026-01-01T${1}Z"`))
			got := serious(analyze(t, build.FromYAML(t, "apiVersion: v1\nkind: List\nitems:\n"+text), Options{}).Findings)
			for _, line := range want.FindAllStringSubmatch(text, -1) {
				at := slices.IndexFunc(got, func(f Finding) bool { return regexp.MustCompile("^" + line[1]).MatchString(summarize(f)) })
				if at < 0 {
					t.Errorf("no finding matches %s", line[1])
					continue
				}
				got = slices.Delete(got, at, at+1)
			}
			if len(got) > 0 {
				t.Errorf("unwanted: %s", brieflyAll(got))
			}
		})
	}
}
