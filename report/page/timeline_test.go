package page

import (
	"slices"
	"strings"
	"testing"
	"time"

	"cmt/analyze/diff"
	"cmt/analyze/logs"
	"cmt/analyze/logs/record"
	"cmt/fixtures/build"
	"cmt/snapshot"
)

func TestLanesTellTheDemosStory(t *testing.T) {
	s := analyzed(t, build.FromPath(t, "../../fixtures/demo/snapshot.db"))
	st := newStory(s, must(readPast(t.Context(), s)), fullRoom)
	captions := map[string]string{}
	for _, l := range st.Lanes.Items {
		for _, m := range l.Caption {
			captions[l.Name] += m.Text + "\n"
		}
		for _, m := range l.Marks {
			if !slices.ContainsFunc(st.Rows.Items, func(r storyRow) bool { return r.ID == m.Row }) {
				t.Errorf("%s: %q leads to no row", l.Name, m.Text)
			}
		}
	}
	for name, want := range map[string]string{
		"node/worker-3": "Ready=Unknown", "deploy/checkout": "image went from 1.4.2 to 1.5.O",
		"deploy/gateway": "cannot open the ledger", "deploy/mailer": `"mailer-settings" not found`,
		"deploy/thumbnailer": "OOMKilled", "deploy/forecast": "Insufficient cpu",
	} {
		if !strings.Contains(captions[name], want) {
			t.Errorf("%s is captioned %q, want %q", name, captions[name], want)
		}
	}
	if _, has := captions["deploy/web"]; has {
		t.Error("a workload with no trouble has a lane")
	}
}

func TestALaneShowsTheChangeNextToItsFinding(t *testing.T) {
	const policy = "netpol/same-namespace-only"
	after := demoSeries(t)
	before := must(after.At(t.Context(), 1))
	q := snapshot.Query{Kind: snapshot.NetworkPolicyKind, Namespaces: []string{"warehouse"}}
	created := must(after.List(t.Context(), q))[0].Created.UTC().Format(time.TimeOnly)
	captured := after.Manifest().CapturedAt.UTC().Format(time.TimeOnly)
	for name, c := range map[string]struct {
		subject Subject
		when    string
	}{
		"history":               {withHistory(t, after), created},
		"comparison":            {compared(t, before, after), created},
		"outside the namespace": {compared(t, before, after, "orders"), "by " + captured},
	} {
		st := newStory(c.subject, must(readPast(t.Context(), c.subject)), fullRoom)
		at := slices.IndexFunc(st.Lanes.Items, func(l *lane) bool { return l.Name == "deploy/orders" })
		m := st.Lanes.Items[at].Caption[0]
		if m.Text != policy+" was added" || m.When != c.when {
			t.Errorf("%s: the caption begins %q %q", name, m.When, m.Text)
		}
		hasRow := slices.ContainsFunc(st.Rows.Items, func(r storyRow) bool { return r.ID == m.Row && r.Who == policy })
		if c.when == created && (!hasRow || !slices.Contains(st.Lanes.Items[at].Marks, m)) {
			t.Errorf("%s: the change has no mark, or no row of its own", name)
		}
	}
}

func TestSecondsShowBesideDays(t *testing.T) {
	const day = 86400
	places := spread([]int64{0, 30 * day, 30*day + 5, 30*day + 10})
	if !slices.IsSorted(places) || places[0] < 0 || places[3] > 100 || places[2]-places[1] < 5 {
		t.Errorf("places are %v", places)
	}
}

func TestChangesNameNewErrors(t *testing.T) {
	s := analyzed(t, snapshotOf(t, nil))
	fresh := logs.Pattern{Pattern: "disk <*> is full", Level: record.Error, Count: 3, First: noon.Add(-time.Minute), Last: noon}
	s.Comparison = &Comparison{s.Cluster.Manifest(), &diff.Report{LogErrors: logs.NewErrors{New: []logs.Pattern{fresh}}}}
	_, section, _ := strings.Cut(written(t, s), "New errors in logs")
	if !strings.Contains(section, "disk &lt;*&gt; is full") {
		t.Error("the new pattern is not shown")
	}
}
