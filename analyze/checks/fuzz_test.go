package checks

import (
	"strings"
	"testing"

	"cmt/analyze/cluster"
	"cmt/fixtures/build"
)

const fuzzedPod = `{"apiVersion":"v1","kind":"Pod","metadata":{"name":"a","namespace":"n"},"spec":{"nodeName":"w","containers":[{"name":"c"}]},
	"status":{"phase":"Running","conditions":[{"type":"Ready","status":"False","reason":"Slow"}]}}`

// fuzzLists runs whatever parse accepts, and wants an outcome for each check.
func fuzzLists(f *testing.F, parse func(string) (*List, error), seeds ...string) {
	f.Helper()
	subject := cluster.New(build.FromYAML(f, fuzzedPod), cluster.Options{})
	for _, seed := range seeds {
		if _, err := parse(seed); err != nil {
			f.Fatal(err)
		}
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		list, err := parse(text)
		if err != nil {
			return
		}
		if report, err := list.Run(t.Context(), subject); err == nil {
			if counted := report.Count(Pass) + report.Count(Fail) + report.Count(Unknown) + report.Count(Skipped); counted != len(report.Results) {
				t.Errorf("%d of %d results have an outcome", counted, len(report.Results))
			}
		}
	})
}

func FuzzChecklist(f *testing.F) {
	fuzzLists(f, func(text string) (*List, error) { return Read(strings.NewReader(text)) },
		"aliases: {p: pods}\nchecks:\n- &a {item: p, name: a, namespace: n, flag: Ready, timeout: 300}\n- {<<: *a, enable: false}",
		`[{"item":"pod","name":"a","condition":{"jsonpath_filter":"status.phase","function":"ge","value":2}},{"item":"pod","name":"b","deleted":true}]`)
}

func FuzzOneLiner(f *testing.F) {
	fuzzLists(f, func(text string) (*List, error) {
		return OneLiner{Args: []string{"pods"}, For: []string{text}, Match: "first"}.List()
	},
		"condition=Ready=False", "jsonpath={.status.phase}=Running", "delete")
}
