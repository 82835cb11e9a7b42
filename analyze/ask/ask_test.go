package ask_test

import (
	"slices"
	"strings"
	"testing"

	"cmt/analyze/ask"
	"cmt/analyze/cluster"
	"cmt/analyze/diff"
	"cmt/analyze/health"
	"cmt/analyze/listing"
	"cmt/fixtures/build"
	"cmt/snapshot"
)

// podsForbidden holds the one Service that there was, and perhaps not all ConfigMaps.
func podsForbidden(t *testing.T) *cluster.Cluster {
	t.Helper()
	const service = `---
{apiVersion: v1, kind: Service, metadata: {name: web, namespace: shop}, spec: {selector: {app: web}}}`
	return cluster.New(build.Edit(t, build.FromYAML(t, service), func(m *snapshot.Manifest) {
		m.Coverage = snapshot.Coverage{
			{Kind: "ConfigMap", State: snapshot.Filtered},
			{Kind: "Pod", State: snapshot.Forbidden},
			{Kind: "Service", State: snapshot.Complete},
		}
	}), cluster.Options{})
}

func TestHealthAndHistoryAgree(t *testing.T) {
	c, args := podsForbidden(t), []string{"svc/web"}
	now, err := ask.Health(t.Context(), c, ask.Selection{Args: args}, nil)
	if err != nil {
		t.Fatal(err)
	}
	timeline, err := ask.History(t.Context(), c, args, 0, diff.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if a, b := now.Result.Items[0].Verdict, timeline.Result.Initial.Verdict; a != b || a.Health != health.Unknown {
		t.Errorf("health says %v, and history %v; want Unknown of both", a, b)
	}
}

func TestCaveats(t *testing.T) {
	c := podsForbidden(t)
	for _, test := range []struct {
		args, namespace    string
		caveats            []ask.CaveatType
		failed, incomplete bool
	}{
		{args: "svc"},
		{args: "svc", namespace: "shpo", caveats: []ask.CaveatType{ask.Warning}},
		{args: "svc,cm", caveats: []ask.CaveatType{ask.Note}},
		{args: "svc,pods", caveats: []ask.CaveatType{ask.NotCaptured}, incomplete: true},
		{args: "svc/web pod/web", caveats: []ask.CaveatType{ask.NotCaptured}, incomplete: true},
		{args: "svc web other", caveats: []ask.CaveatType{ask.NotFound}},
		{args: "svc other", failed: true},
		{args: "pods", failed: true, incomplete: true},
	} {
		query := listing.Query{Namespaces: strings.Fields(test.namespace)}
		selection := ask.Selection{Args: strings.Fields(test.args), Query: query}
		answer, err := ask.Get(t.Context(), c, ask.GetOptions{Selection: selection})
		var types []ask.CaveatType
		for _, caveat := range answer.Caveats {
			types = append(types, caveat.Type)
		}
		if !slices.Equal(types, test.caveats) || (err != nil) != test.failed || answer.Incomplete != test.incomplete {
			t.Errorf("%+v: got %v, incomplete %t, error %v", test, answer.Caveats, answer.Incomplete, err)
		}
	}
}
