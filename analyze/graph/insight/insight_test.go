package insight_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/google/go-cmp/cmp"

	"cmt/analyze/graph/insight"
	"cmt/fixtures/build"
	"cmt/snapshot"
)

// mustBuild takes the snapshots of a database, the latest first.
func mustBuild(t *testing.T, latest snapshot.Reader, earlier ...snapshot.Reader) *insight.Context {
	t.Helper()
	c, err := insight.Build(t.Context(), latest, nil, func(yield func(snapshot.Reader, error) bool) {
		for _, r := range earlier {
			if !yield(r, nil) {
				return
			}
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	return c
}

type edge struct {
	Source string `json:"source"`
	Target string `json:"target"`
	Type   string `json:"type"`
}

type outline struct {
	Nodes []string `json:"nodes"`
	Edges []edge   `json:"edges"`
}

func outlineOf(c *insight.Context) outline {
	var o outline
	for _, r := range c.Resources {
		o.Nodes = append(o.Nodes, r.ID)
	}
	for _, r := range c.Relations {
		o.Edges = append(o.Edges, edge{r.Source, r.Target, r.Type})
	}
	return o
}

func TestClusterInsightsOwnGraph(t *testing.T) {
	const dir = "../../../../shared/bundles/cluster-insight"
	data, err := os.ReadFile(filepath.Join(dir, "expected-graph.json"))
	if err != nil {
		t.Skip("cluster-insight's test data is not here")
	}
	var want outline
	if err := json.Unmarshal(data, &want); err != nil || len(want.Nodes) != 55 || len(want.Edges) != 73 {
		t.Fatalf("%d nodes and %d edges to expect: %v", len(want.Nodes), len(want.Edges), err)
	}
	if diff := cmp.Diff(want, outlineOf(mustBuild(t, build.FromPath(t, filepath.Join(dir, "lists"))))); diff != "" {
		t.Error(diff)
	}
}

func TestModernWorkloadsAndCollisions(t *testing.T) {
	c := mustBuild(t, build.FromYAML(t, `
{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: a, uid: d}}
---
{apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: web-1, namespace: a, uid: r, ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: web, uid: d}]}}
---
{apiVersion: v1, kind: Service, metadata: {name: web, namespace: a}, spec: {selector: {app: web}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: p, namespace: a, labels: {app: web}, ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web-1, uid: r}]},
 spec: {nodeName: unlisted, initContainers: [{name: init, image: 'i:1'}], containers: [{name: app, image: 'app:1'}]},
 status: {initContainerStatuses: [{name: init, containerID: 'cri://0123456789abcdef', imageID: 'sha256:fedcba9876543210'}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: p, namespace: b, labels: {app: web}}, spec: {containers: [{name: app, image: 'app:1'}]}}`))
	want := []edge{
		{"Cluster:_unknown_", "Deployment:web", "contains"},
		{"Cluster:_unknown_", "Node:unlisted", "contains"},
		{"Cluster:_unknown_", "Pod:b/p", "contains"},
		{"Cluster:_unknown_", "ReplicaSet:web-1", "contains"},
		{"Cluster:_unknown_", "Service:web", "contains"},
		{"Container:a/p/app", "Image:app:1", "createdFrom"},
		{"Container:b/p/app", "Image:app:1", "createdFrom"},
		{"Container:cri://0123456789abcdef", "Image:sha256:fedcba9876543210", "createdFrom"},
		{"Deployment:web", "Pod:a/p", "monitors"},
		{"Node:unlisted", "Pod:a/p", "runs"},
		{"Pod:a/p", "Container:a/p/app", "contains"},
		{"Pod:a/p", "Container:cri://0123456789abcdef", "contains"},
		{"Pod:b/p", "Container:b/p/app", "contains"},
		{"ReplicaSet:web-1", "Pod:a/p", "monitors"},
		{"Service:web", "Pod:a/p", "loadBalances"},
	}
	if diff := cmp.Diff(want, outlineOf(c).Edges); diff != "" {
		t.Error(diff)
	}
	i := slices.IndexFunc(c.Resources, func(r *insight.Resource) bool { return strings.HasPrefix(r.ID, "Container:cri") })
	if got, want := c.Resources[i].Annotations, (insight.Annotations{Label: "init", AlternateLabel: "0123456789ab"}); got != want {
		t.Errorf("annotations %v, want %v", got, want)
	}
}

func TestTimestamps(t *testing.T) {
	onDay := func(day int, node, more string) snapshot.Reader {
		r := build.FromYAML(t, fmt.Sprintf(`
{apiVersion: v1, kind: Node, metadata: {name: n1, creationTimestamp: '2025-06-01T00:00:00Z'}}
---
{apiVersion: v1, kind: Node, metadata: {name: n2, creationTimestamp: '2025-03-01T00:00:00Z'}}
---
{apiVersion: v1, kind: Pod, metadata: {name: p, namespace: a, creationTimestamp: '2025-07-01T00:00:00Z'}, spec: {nodeName: %s, containers: [{name: c}]}}
%s`, node, more))
		return build.Edit(t, r, func(m *snapshot.Manifest) { m.CapturedAt = time.Date(2026, 1, day, 0, 0, 0, 0, time.UTC) })
	}
	// The pod leaves n1 on day 2 and is back on day 3. On day 4 a namesake changes its ID.
	namesake := "---\n{apiVersion: v1, kind: Pod, metadata: {name: p, namespace: b, creationTimestamp: '2026-01-03T12:00:00Z'}}"
	c := mustBuild(t, onDay(4, "n1", namesake), onDay(3, "n1", ""), onDay(2, "n2", ""), onDay(1, "n1", ""))
	got := map[string]insight.Timestamp{"top": c.Timestamp, "cluster": c.Resources[0].Timestamp}
	for _, r := range c.Relations {
		got[r.Target] = r.Timestamp
	}
	want := map[string]insight.Timestamp{
		"top": "2026-01-04T00:00:00Z", "cluster": "2025-03-01T00:00:00Z",
		"Node:n1": "2026-01-01T00:00:00Z", "Node:n2": "2026-01-01T00:00:00Z", "Container:p/c": "2026-01-01T00:00:00Z",
		"Pod:a/p": "2026-01-03T00:00:00Z", "Pod:b/p": "2026-01-04T00:00:00Z",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
