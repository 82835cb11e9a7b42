package triage

import (
	"strings"
	"testing"
	"time"

	"cmt/snapshot"
)

func FuzzIgnores(f *testing.F) {
	f.Add("ignore:\n- {id: cbb444acd440, reason: retired}\n- {rule: crash-loop, namespace: 'db-*', name: '[a-c]?', reason: known, until: 2027-03-31}")
	f.Add("- &a {kind: pod, reason: x}\n- *a\n---\n[]")
	findings := []Finding{{ID: "cbb444acd440"}, {Rule: "crash-loop", Subject: snapshot.Ref{Kind: "Pod", Namespace: "db-1", Name: "a1"}}}
	f.Fuzz(func(t *testing.T, text string) {
		ignores, err := ReadIgnores(strings.NewReader(text), []Rule{{Name: "crash-loop"}})
		if err != nil {
			return
		}
		_, ignored := ignores.apply(findings, time.Time{})
		for _, i := range ignored {
			if strings.TrimSpace(i.Reason) == "" {
				t.Errorf("%+v is ignored for no reason", i.Finding)
			}
		}
	})
}
