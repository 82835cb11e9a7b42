package whatif

import (
	"testing"

	"cmt/fixtures/build"
	"cmt/snapshot"
)

func TestNegativeReplicas(t *testing.T) {
	r := build.FromYAML(t, `
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: shop}
spec: {replicas: -1, template: {spec: {containers: [{name: app}]}}}
`)
	entries, err := r.List(t.Context(), snapshot.Query{Kind: snapshot.DeploymentKind})
	if err != nil {
		t.Fatal(err)
	}
	if got, err := Scale(t.Context(), r, entries[0], 2); err != nil || got.From != 0 || got.To != 2 {
		t.Errorf("from -1 to 2: got %+v, %v; want a scaling from 0", got, err)
	}
	if _, err := Scale(t.Context(), r, entries[0], -2); err == nil {
		t.Error("to -2: no error")
	}
}
