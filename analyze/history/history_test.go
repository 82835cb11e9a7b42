package history_test

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"cmt/analyze/cluster"
	"cmt/analyze/diff"
	"cmt/analyze/history"
	"cmt/analyze/triage"
	"cmt/analyze/triage/rules"
	"cmt/snapshot"
	"cmt/store"
)

var settings = snapshot.Ref{APIVersion: "v1", Kind: "ConfigMap", Namespace: "shop", Name: "settings"}

// record returns a history with a snapshot for each letter. A pod needs the key
// "mode" of a ConfigMap, which has it with that letter as its value, but lacks it
// at "x", is gone at "-" and was not listed at "?".
func record(t *testing.T, letters string) snapshot.Series {
	t.Helper()
	path := filepath.Join(t.TempDir(), "history.db")
	for i, letter := range letters {
		state, data := `"running":{}`, fmt.Sprintf(`{"mode":"%c"}`, letter)
		if letter == 'x' || letter == '-' {
			state, data = `"waiting":{"reason":"CreateContainerConfigError"}`, "{}"
		}
		objects := []string{fmt.Sprintf(`{"apiVersion":"v1","kind":"Pod","metadata":{"name":"app","namespace":"shop","resourceVersion":"%d"},`+
			`"spec":{"containers":[{"name":"app","env":[{"name":"A","valueFrom":{"configMapKeyRef":{"name":"settings","key":"mode"}}}]}]},`+
			`"status":{"phase":"Pending","containerStatuses":[{"name":"app","state":{%s}}]}}`, i, state)}
		m := &snapshot.Manifest{CapturedAt: time.Date(2026, 1, 1, 0, i, 0, 0, time.UTC), Coverage: snapshot.Coverage{{Kind: "Pod", State: snapshot.Complete}}}
		if letter != '?' {
			m.Coverage = append(m.Coverage, snapshot.Listing{Kind: "ConfigMap", State: snapshot.Complete})
		}
		if letter != '?' && letter != '-' {
			objects = append(objects, `{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"settings","namespace":"shop"},"data":`+data+`}`)
		}
		must(store.Save(t.Context(), path, func(_ context.Context, w snapshot.Writer) (*snapshot.Manifest, error) {
			for _, text := range objects {
				if err := w.WriteObject(must(snapshot.NewObject([]byte(text), snapshot.PodKind.WithVersion("v1")))); err != nil {
					return nil, err
				}
			}
			return m, nil
		}))
	}
	s := must(store.Open(t.Context(), path, store.Options{}))
	t.Cleanup(func() { _ = s.Close() })
	return s
}

var allRules = triage.Options{Rules: rules.All()}

func modelOf(s snapshot.Series) *cluster.Cluster { return cluster.New(s, cluster.Options{}) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// A spy notes the snapshots whose nodes are listed, as those of any analysis are.
type spy struct {
	snapshot.Series
	number   int64
	analyzed *sync.Map
}

func (s spy) At(ctx context.Context, number int64) (snapshot.Series, error) {
	other, err := s.Series.At(ctx, number)
	return spy{other, number, s.analyzed}, err
}

func (s spy) List(ctx context.Context, q snapshot.Query) ([]snapshot.Entry, error) {
	if q.Kind == snapshot.NodeKind {
		s.analyzed.Store(s.number, true)
	}
	return s.Series.List(ctx, q)
}

func onset(f triage.Finding) string {
	switch {
	case f.Since == nil:
		return "undated"
	case f.Since.Absent == nil:
		return fmt.Sprint("since ", f.Since.Number)
	}
	parts := []string{fmt.Sprintf("since %d, not at %d", f.Since.Number, f.Since.Absent.Number)}
	for _, suspect := range f.Suspects {
		parts = append(parts, suspect.Summary)
	}
	return strings.Join(parts, ": ")
}

func TestDate(t *testing.T) {
	const removed = ": data.mode was removed"
	for letters, want := range map[string]string{
		"x":                     "undated",
		"xxx":                   "since 1",
		"aax":                   "since 3, not at 2" + removed,
		"abcxxxxxxxxxxxxxxxxx":  "since 4, not at 3" + removed,
		"xxxxxxxxxxxxxaxxxxxx":  "since 15, not at 14" + removed,
		"axxxxxxxxxxxxxxxxxbxx": "since 20, not at 19" + removed,
		"axx?xx":                "since 2, not at 1" + removed,
		"a??xx":                 "since 4, not at 1" + removed,
		"??x":                   "since 3",
	} {
		t.Run(letters, func(t *testing.T) {
			t.Parallel()
			s := record(t, letters)
			findings := must(triage.Analyze(t.Context(), modelOf(s), allRules)).Findings
			watched := spy{Series: s, analyzed: new(sync.Map)}
			if err := history.Date(t.Context(), modelOf(watched), findings, allRules); err != nil || len(findings) != 1 {
				t.Fatalf("findings %+v, error %v", findings, err)
			}
			if got := onset(findings[0]); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
			analyses := 0
			for range watched.analyzed.Range {
				analyses++
			}
			if analyses > 4 || analyses == 0 && strings.Contains(want, "not at") {
				t.Errorf("%d snapshots were analyzed", analyses)
			}
		})
	}
}

func TestTimelineOfObject(t *testing.T) {
	for letters, want := range map[string][]string{
		"aabb-c": {"3 modified a b", "5 removed", "6 added"},
		"-aa":    {"2 added"},
		"a?a":    {"2 not compared"},
		"a??b":   {"2 not compared", "4 modified a b"},
		"a?-":    {"2 not compared", "3 removed"},
	} {
		t.Run(letters, func(t *testing.T) {
			s := record(t, letters)
			ref := must(history.Locate(t.Context(), modelOf(s), []string{"cm/settings"}, nil))
			timeline := must(history.OfObject(t.Context(), modelOf(s), ref, 0, diff.Options{}))
			var got []string
			for _, step := range timeline.Steps {
				for _, c := range step.Changes {
					line := fmt.Sprint(step.Number, " ", c.Action)
					if len(c.Fields) == 1 {
						line += fmt.Sprint(" ", c.Fields[0].Before, " ", c.Fields[0].After)
					}
					got = append(got, line)
				}
				for range step.NotCompared {
					got = append(got, fmt.Sprint(step.Number, " not compared"))
				}
			}
			if d := cmp.Diff(want, got); d != "" || ref != settings || (timeline.Initial == nil) != (letters[0] == '-') {
				t.Errorf("%v, at first %v; -want +got:\n%s", ref, timeline.Initial, d)
			}
		})
	}
}

func TestTrend(t *testing.T) {
	s := record(t, "aaxxa")
	for most, want := range map[int]string{1: "5:0", 3: "1:0 3:1 5:0", 9: "1:0 2:0 3:1 4:1 5:0"} {
		var got []string
		for _, p := range must(history.Trend(t.Context(), modelOf(s), most, allRules)) {
			got = append(got, fmt.Sprintf("%d:%d", p.Number, p.Critical+p.Warnings))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%d points: got %q, want %q", most, got, want)
		}
	}
}
