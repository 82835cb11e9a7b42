package whatif_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/analyze/cluster"
	"cmt/fixtures/build"
	"cmt/snapshot"
	"cmt/snapshot/catalog"
)

// captured returns a cluster of objects, in which all lists but the forbidden are complete.
func captured(t *testing.T, objects []string, forbidden ...schema.GroupKind) *cluster.Cluster {
	t.Helper()
	r := build.Edit(t, build.FromYAML(t, "---\n"+strings.Join(objects, "\n---\n")), func(m *snapshot.Manifest) {
		m.Origin, m.Coverage = snapshot.CaptureOrigin, nil
		for _, builtin := range catalog.Builtin() {
			l := snapshot.Listing{Group: builtin.Group, Kind: builtin.Kind, State: snapshot.Complete}
			if slices.Contains(forbidden, builtin.GroupKind()) {
				l.State = snapshot.Forbidden
			}
			m.Coverage = append(m.Coverage, l)
		}
	})
	return cluster.New(r, cluster.Options{})
}

func entry(t *testing.T, c *cluster.Cluster, kind schema.GroupKind, name string) snapshot.Entry {
	t.Helper()
	entries, err := c.List(t.Context(), snapshot.Query{Kind: kind, Name: name})
	if err != nil || len(entries) != 1 {
		t.Fatalf("%s %s: got %v, %v", kind, name, entries, err)
	}
	return entries[0]
}

func wantSame[T any](t *testing.T, what string, want, got T) {
	t.Helper()
	if d := cmp.Diff(want, got); d != "" {
		t.Errorf("%s, -want +got:\n%s", what, d)
	}
}

// object makes one in the namespace shop, whose UID is its name. Owner is "KIND/NAME" or "".
func object(apiVersion, kind, name, owner, rest string) string {
	owners := ""
	if ownerKind, ownerName, owned := strings.Cut(owner, "/"); owned {
		owners = fmt.Sprintf("{apiVersion: apps/v1, kind: %s, name: %s, uid: %[2]s, controller: true}", ownerKind, ownerName)
	}
	return fmt.Sprintf(`apiVersion: %s
kind: %s
metadata: {name: %s, namespace: shop, uid: %[3]s, labels: {app: web}, ownerReferences: [%s]}
%s`, apiVersion, kind, name, owners, rest)
}

func node(name string, cpus int, ready string) string {
	return fmt.Sprintf(`{apiVersion: v1, kind: Node, metadata: {name: %s},
  status: {allocatable: {cpu: "%d", pods: "110"}, conditions: [{type: Ready, status: "%s"}]}}`, name, cpus, ready)
}

// Each pod asks for one CPU.
const containers = `containers: [{name: app, image: app, resources: {requests: {cpu: "1"}}}]`

func pod(name, owner, node, volumes string) string {
	return object("v1", "Pod", name, owner, fmt.Sprintf(`spec: {nodeName: %s, volumes: [%s], %s}
status: {phase: Running, conditions: [{type: Ready, status: "True"}]}`, node, volumes, containers))
}

func workload(kind, name string, replicas int, moreSpec string) string {
	return object("apps/v1", kind, name, "", fmt.Sprintf(`spec: {replicas: %d, selector: {matchLabels: {app: web}},
  template: {metadata: {labels: {app: web}}, spec: {%s}}, %s}`, replicas, containers, moreSpec))
}

// web is a ReplicaSet with a pod on each of the nodes.
func web(nodes ...string) []string {
	objects := []string{workload("ReplicaSet", "web", len(nodes), "")}
	for i, n := range nodes {
		objects = append(objects, pod(fmt.Sprint("web-", i), "ReplicaSet/web", n, ""))
	}
	return objects
}

// budget has no status, as before its controller has seen it.
func budget(name, limit string) string {
	return object("policy/v1", "PodDisruptionBudget", name, "", "spec: {selector: {matchLabels: {app: web}}, "+limit+"}")
}

var service = object("v1", "Service", "front", "", "spec: {selector: {app: web}, ports: [{port: 80}]}")
