package cluster_test

import (
	"context"
	"reflect"
	"strings"
	"sync"
	"testing"

	"cmt/analyze/cluster"
	"cmt/analyze/graph"
	"cmt/analyze/health"
	"cmt/analyze/resources"
	"cmt/fixtures/build"
	"cmt/snapshot"
)

const service = `{apiVersion: v1, kind: Service, metadata: {name: web, namespace: shop}, spec: {selector: {app: web}}}`

func TestCoverage(t *testing.T) {
	c := cluster.New(build.Edit(t, build.FromYAML(t, "---\n"+service), func(m *snapshot.Manifest) {
		m.Coverage = snapshot.Coverage{
			{Kind: "Node", State: snapshot.Complete},
			{Kind: "Pod", State: snapshot.Forbidden},
			{Kind: "Pod", Namespace: "shop", State: snapshot.Complete},
		}
	}), cluster.Options{})
	for namespaces, want := range map[string]snapshot.State{
		"shop": snapshot.Complete, "mail": snapshot.Forbidden, "shop,mail": snapshot.Partial, "": snapshot.Partial,
	} {
		if got := c.Coverage(snapshot.PodKind, strings.Split(namespaces, ",")...).State; got != want {
			t.Errorf("pods in %q: got %s, want %s", namespaces, got, want)
		}
	}
	if !c.Covered(snapshot.NodeKind, "shop") {
		t.Error("a namespace narrows nodes")
	}
}

// What is asked after the graph is built is answered from its index.
func TestTheGraphChangesNoSum(t *testing.T) {
	r := build.FromPath(t, "../../fixtures/demo/snapshot.db")
	sum := func(c *cluster.Cluster) *resources.Report {
		report, err := c.Resources(t.Context(), resources.Options{By: resources.ByNode})
		if err != nil {
			t.Fatal(err)
		}
		return report
	}
	c := cluster.New(r, cluster.Options{})
	want := sum(c)
	if _, err := c.Graph(t.Context(), graph.Options{}); err != nil {
		t.Fatal(err)
	}
	if got := sum(c); len(want.Groups) < 5 || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestGraphIsSharedUntilReleased(t *testing.T) {
	c := cluster.New(build.FromYAML(t, "---\n"+service), cluster.Options{})
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := c.Graph(cancelled, graph.Options{}); err == nil {
		t.Error("no error after cancelling")
	}
	get := func() *graph.Graph {
		g, err := c.Graph(t.Context(), graph.Options{})
		if err != nil {
			t.Error(err)
		}
		return g
	}
	var first, second *graph.Graph
	var both sync.WaitGroup
	both.Go(func() { first = get() })
	both.Go(func() { second = get() })
	both.Wait()
	if first != second {
		t.Error("the graph was built twice")
	}
	c.Release()
	if get() == first {
		t.Error("the graph was kept")
	}
}

// A reader that is no Series is a history of one, with the same model.
func TestPastOfAPlainReader(t *testing.T) {
	r := struct{ snapshot.Reader }{build.FromYAML(t, "---\n"+service)}
	c := cluster.New(r, cluster.Options{Health: &health.Table{}})
	past, err := c.Past(t.Context())
	if err != nil || len(past) != 1 {
		t.Fatalf("got %v, %v", past, err)
	}
	if then, err := c.At(t.Context(), past[0]); then != c {
		t.Errorf("got another cluster, and %v", err)
	}
}
