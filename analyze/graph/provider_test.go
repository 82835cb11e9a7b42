package graph_test

import (
	"context"
	"errors"
	"testing"

	"github.com/google/go-cmp/cmp"

	"cmt/analyze/graph"
	"cmt/fixtures/build"
	"cmt/snapshot"
)

const callers = `{apiVersion: v1, kind: List, items: [
	{apiVersion: v1, kind: Pod, metadata: {name: web, namespace: demo}},
	{apiVersion: v1, kind: Service, metadata: {name: db, namespace: data}},
	{apiVersion: v1, kind: Service, metadata: {name: other, namespace: apart}}]}`

func TestProvidedEdges(t *testing.T) {
	calls := func(pod, service string) graph.Relation {
		return graph.Relation{
			From: snapshot.Ref{APIVersion: "v1", Kind: "Pod", Namespace: "demo", Name: pod},
			To:   snapshot.Ref{APIVersion: "v1", Kind: "Service", Namespace: "data", Name: service},
			Link: graph.Link{Type: graph.Calls, Port: "5432"},
		}
	}
	provider := func(context.Context, snapshot.Reader) ([]graph.Relation, error) {
		return []graph.Relation{calls("web", "db"), calls("web", "gone"), calls("nobody", "db")}, nil
	}
	want := []string{"Pod/web calls Service/data/db port=5432", "Pod/web calls Service/data/gone port=5432"}
	r := build.FromYAML(t, callers)
	// The namespace of either end draws in that of the other, and no third.
	for _, namespaces := range [][]string{nil, {"demo"}, {"data"}} {
		g := mustBuild(t, r, graph.Options{Namespaces: namespaces, Providers: []graph.Provider{provider}})
		if diff := cmp.Diff(want, edges(g)); diff != "" {
			t.Errorf("in %q (-want +got):\n%s", namespaces, diff)
		}
		if gone := g.Find(calls("web", "gone").To); gone.Presence != graph.Missing {
			t.Errorf("in %q, %s is %s", namespaces, gone, gone.Presence)
		}
		other := g.Find(snapshot.Ref{APIVersion: "v1", Kind: "Service", Namespace: "apart", Name: "other"})
		if (other != nil) != (namespaces == nil) {
			t.Errorf("in %q, the unrelated Service is %v", namespaces, other)
		}
	}
}

func TestAProviderThatFails(t *testing.T) {
	broken := errors.New("broken")
	provider := func(context.Context, snapshot.Reader) ([]graph.Relation, error) { return nil, broken }
	_, err := graph.Build(t.Context(), build.FromYAML(t, callers), graph.Options{Providers: []graph.Provider{provider}})
	if !errors.Is(err, broken) {
		t.Errorf("got %v, want the provider's error", err)
	}
}
