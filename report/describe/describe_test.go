package describe_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"cmt/fixtures/build"
	"cmt/report/describe"
	"cmt/snapshot"
	"cmt/snapshot/catalog"
)

const objects = `
{apiVersion: v1, kind: NodeList, items: [{metadata: {name: worker, creationTimestamp: "2020-01-01T00:00:00Z"}, status: {capacity: {cpu: "1", memory: 1Gi}}}]}
---
apiVersion: v1
kind: PodList
items:
- metadata: {name: web, namespace: shop, uid: u1, creationTimestamp: "2020-03-01T09:00:00Z", deletionTimestamp: "2020-03-01T11:59:15Z", deletionGracePeriodSeconds: 30}
  spec: {nodeName: worker, containers: [{name: app}]}
  status: {phase: Running}
---
apiVersion: v1
kind: EventList
items:
- metadata: {name: a, namespace: shop}
  involvedObject: {kind: Pod, namespace: shop, name: web, uid: u1}
  reason: BackOff
  count: 4
  firstTimestamp: "2020-03-01T11:40:00Z"
  lastTimestamp: "2020-03-01T11:59:53Z"
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: sparse, namespace: shop}, spec: {paused: true}}
---
{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: masked, namespace: shop}, spec: {replicas: "***HIDDEN***"}}
---
{apiVersion: example.com/v1, kind: Widget, metadata: {name: own, namespace: shop, creationTimestamp: "2020-01-01T00:00:00Z"}, spec: {maxSize: 3}}
`

func TestDescribe(t *testing.T) {
	captured := time.Date(2020, 3, 1, 12, 0, 0, 0, time.UTC)
	for _, c := range []struct {
		name, kind, object string
		captured           time.Time
		want               []string
	}{
		{"ages count from capture", "pods", "shop/web", captured, []string{"Terminating (lasts 45s)", "BackOff 7s (x4 over 20m)"}},
		{"the ages of a node's pods", "nodes", "/worker", captured, []string{"shop web 0 (0%) 0 (0%) 0 (0%) 0 (0%) 3h"}},
		{"no time of capture", "pods", "shop/web", time.Time{}, []string{"BackOff <unknown> (x4 over <unknown>)"}},
		{"a custom resource", "widgets", "shop/own", captured, []string{"Max Size: 3", "Creation Timestamp: 2020-01-01T00:00:00Z"}},
		{"no defaults", "deployments", "shop/sparse", captured, []string{"Paused: true", "shown field by field"}},
		{"a masked number", "statefulsets", "shop/masked", captured, []string{"Replicas: ***HIDDEN***", "shown field by field"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := build.Edit(t, build.FromYAML(t, objects), func(m *snapshot.Manifest) { m.CapturedAt = c.captured })
			types, err := catalog.Load(t.Context(), r)
			if err != nil {
				t.Fatal(err)
			}
			resolved, err := types.Resolve(c.kind)
			if err != nil {
				t.Fatal(err)
			}
			describer, err := describe.New(t.Context(), r)
			if err != nil {
				t.Fatal(err)
			}
			typ := resolved[0]
			ref := snapshot.Ref{APIVersion: typ.GroupVersionKind().GroupVersion().String(), Kind: typ.Kind}
			ref.Namespace, ref.Name, _ = strings.Cut(c.object, "/")
			d, err := describer.Describe(t.Context(), typ, ref, true)
			if err != nil {
				t.Fatal(err)
			}
			got := strings.Join(strings.Fields(fmt.Sprint(d.Text, d.Warnings)), " ")
			for _, want := range c.want {
				if !strings.Contains(got, want) {
					t.Errorf("want %q in:\n%s%v", want, d.Text, d.Warnings)
				}
			}
		})
	}
}
