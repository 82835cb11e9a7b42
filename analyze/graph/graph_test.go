package graph_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"cmt/analyze/graph"
	"cmt/fixtures/build"
	"cmt/snapshot"
	"cmt/snapshot/catalog"
)

func mustBuild(t *testing.T, r snapshot.Reader, opts graph.Options) *graph.Graph {
	t.Helper()
	g, err := graph.Build(t.Context(), r, opts)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

// short gives "Kind/name", with the namespace only if it isn't demo.
func short(n *graph.Node) string {
	if n.Namespace == "" || n.Namespace == "demo" {
		return n.Kind + "/" + n.Name
	}
	return n.Kind + "/" + n.Namespace + "/" + n.Name
}

func describe(e graph.Edge) string {
	words := []string{short(e.From), string(e.Type), short(e.To)}
	for _, mark := range []struct {
		set  bool
		text string
	}{
		{e.Key != "", "key=" + e.Key}, {e.Port != "", "port=" + e.Port},
		{e.Optional, "optional"}, {e.Loose, "loose"}, {e.Guessed, "guessed"},
	} {
		if mark.set {
			words = append(words, mark.text)
		}
	}
	return strings.Join(words, " ")
}

func edges(g *graph.Graph) []string {
	var all []string
	for _, n := range g.Nodes() {
		for e := range g.Out(n) {
			all = append(all, describe(e))
		}
	}
	slices.Sort(all)
	return all
}

func wantEdges(t *testing.T, g *graph.Graph, want ...string) {
	t.Helper()
	slices.Sort(want)
	if diff := cmp.Diff(want, edges(g)); diff != "" {
		t.Errorf("edges (-want +got):\n%s", diff)
	}
}

func find(t *testing.T, g *graph.Graph, name string) *graph.Node {
	t.Helper()
	i := slices.IndexFunc(g.Nodes(), func(n *graph.Node) bool { return short(n) == name })
	if i < 0 {
		t.Fatalf("no node %s", name)
	}
	return g.Nodes()[i]
}

func TestOwnersGoByUIDAndServicesByLabel(t *testing.T) {
	wantEdges(t, mustBuild(t, build.FromPath(t, "testdata/09-overlapping-selectors.yaml"), graph.Options{}),
		"Deployment/shop owns ReplicaSet/shop-r1", "ReplicaSet/shop-r1 owns Pod/shop-r1-a", "DaemonSet/shop owns Pod/shop-z",
		"Service/shop selects Pod/shop-r1-a", "Service/shop selects Pod/shop-z",
		"Pod/shop-r1-a runs Image/app:1", "Pod/shop-z runs Image/app:1")
}

func TestPolicyPeers(t *testing.T) {
	wantEdges(t, mustBuild(t, build.FromPath(t, "testdata/11-netpol-peer-selectors.yaml"), graph.Options{}),
		"NetworkPolicy/out appliesTo Pod/web loose", "NetworkPolicy/out allows Pod/store/cache loose",
		"Pod/web runs Image/app:1", "Pod/store/cache runs Image/app:1")
}

func TestHiddenReferences(t *testing.T) {
	g := mustBuild(t, build.FromPath(t, "testdata/20-hidden-references.yaml"), graph.Options{})
	fields := map[string]string{}
	for _, name := range []string{"ConfigMap/via-projection", "ConfigMap/via-init", "ConfigMap/spare", "Secret/via-pull"} {
		for e := range g.In(find(t, g, name)) {
			fields[name] = e.Field
		}
	}
	want := map[string]string{
		"ConfigMap/via-projection": "spec.volumes[0].projected.sources[0].configMap",
		"ConfigMap/via-init":       "spec.initContainers[0].envFrom[0].configMapRef",
		"Secret/via-pull":          "spec.imagePullSecrets[0]",
	}
	if diff := cmp.Diff(want, fields); diff != "" {
		t.Error(diff)
	}
}

func TestOptionalFieldsAbsent(t *testing.T) {
	g := mustBuild(t, build.FromPath(t, "testdata/21-optional-fields-absent.yaml"), graph.Options{})
	wantEdges(t, g, "Ingress/odd routesTo Bucket/assets")
	if n := find(t, g, "Bucket/assets"); n.Presence != graph.NotCaptured || len(g.Nodes()) != 4 {
		t.Errorf("the bucket is %s among %d nodes, want not captured among 4", n.Presence, len(g.Nodes()))
	}
}

func TestPresence(t *testing.T) {
	loose := build.FromYAML(t, `
{apiVersion: v1, kind: Pod, metadata: {name: p, namespace: demo}, spec: {serviceAccountName: a, runtimeClassName: r, priorityClassName: c,
  containers: [{image: i, envFrom: [{configMapRef: {name: m}}, {secretRef: {name: s}}]}]}}`)
	discovery, err := catalog.Discovery{
		Groups: []*metav1.APIGroup{{PreferredVersion: metav1.GroupVersionForDiscovery{GroupVersion: "v1", Version: "v1"}}},
		Resources: []*metav1.APIResourceList{{GroupVersion: "v1", APIResources: []metav1.APIResource{
			{Name: "serviceaccounts", Kind: "ServiceAccount", Namespaced: true, Verbs: []string{"list"}},
		}}},
	}.File()
	if err != nil {
		t.Fatal(err)
	}
	g := mustBuild(t, build.Edit(t, loose, func(m *snapshot.Manifest) {
		m.Coverage = snapshot.Coverage{
			{Kind: "ConfigMap", Namespace: "demo", State: snapshot.Complete},
			{Kind: "Secret", State: snapshot.Forbidden},
			{Group: "scheduling.k8s.io", State: snapshot.Failed},
		}
	}, discovery), graph.Options{})
	for name, want := range map[string]graph.Presence{
		"Pod/p": graph.Present, "Image/i": graph.External, "ConfigMap/m": graph.Missing, "Secret/s": graph.NotCaptured,
		"ServiceAccount/a": graph.NotCaptured, // served, and not listed
		"RuntimeClass/r":   graph.Missing,     // not served
		"PriorityClass/c":  graph.NotCaptured, // its group's discovery failed
	} {
		if got := find(t, g, name).Presence; got != want {
			t.Errorf("%s is %s, want %s", name, got, want)
		}
	}
}

const chain = `
{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: i, namespace: demo}, spec: {defaultBackend: {service: {name: s}}}}
---
{apiVersion: v1, kind: Service, metadata: {name: s, namespace: demo}, spec: {selector: {app: a}}}
---
{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: n, namespace: demo}, spec: {podSelector: {}}}
---
{apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: r, namespace: demo, uid: r}}
---
{apiVersion: v1, kind: Pod, spec: {containers: [{envFrom: [{configMapRef: {name: cause}}, {secretRef: {name: extra, optional: true}}]}]},
 metadata: {name: p, namespace: demo, labels: {app: a}, ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: r, uid: r}]}}`

func TestWalks(t *testing.T) {
	g := mustBuild(t, build.FromYAML(t, chain), graph.Options{})
	var broken, causes []string
	for e := range g.Dependents(find(t, g, "ConfigMap/cause"), graph.Edge.Needed) {
		broken = append(broken, short(e.From))
	}
	for e := range g.Dependencies(find(t, g, "Ingress/i"), graph.Edge.Needed) {
		causes = append(causes, short(e.To))
	}
	if got, want := strings.Join(broken, " "), "Pod/p ReplicaSet/r Service/s Ingress/i"; got != want {
		t.Errorf("broken: %s, want %s", got, want)
	}
	if got, want := strings.Join(causes, " "), "Service/s Pod/p ConfigMap/cause"; got != want {
		t.Errorf("causes: %s, want %s", got, want)
	}
}

func TestOwnerCycleEnds(t *testing.T) {
	g := mustBuild(t, build.FromYAML(t, `
{apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: demo, uid: a, ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: b, uid: b}, {apiVersion: v1, kind: ConfigMap, name: a, uid: a}]}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: b, namespace: demo, uid: b, ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: a, uid: a}]}}`), graph.Options{})
	if got := slices.Collect(g.Dependents(find(t, g, "ConfigMap/a"), nil)); len(got) != 1 {
		t.Errorf("%d dependents, want 1", len(got))
	}
}

func TestReplacedOwnerIsAnotherNode(t *testing.T) {
	g := mustBuild(t, build.FromYAML(t, `
{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db, namespace: demo, uid: new}}
---
{apiVersion: v1, kind: Pod, metadata: {name: db-0, namespace: demo, ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: db, uid: old}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: db-1, namespace: demo, ownerReferences: [{apiVersion: v1, kind: statefulset, name: other, uid: new}]}}`), graph.Options{})
	for pod, want := range map[string]string{"Pod/db-0": "StatefulSet.apps/demo/db@old missing", "Pod/db-1": "StatefulSet.apps/demo/db present"} {
		owners := slices.Collect(g.In(find(t, g, pod)))
		if len(owners) != 1 || owners[0].From.Key()+" "+string(owners[0].From.Presence) != want {
			t.Errorf("owners of %s: %v, want %s", pod, owners, want)
		}
	}
}

func TestNamespacesKeepWhatCrosses(t *testing.T) {
	r := build.FromPath(t, "testdata/crossing.yaml")
	g := mustBuild(t, r, graph.Options{Namespaces: []string{"demo"}})
	var namespaces []string
	for _, n := range g.Nodes() {
		namespaces = append(namespaces, n.Namespace)
	}
	slices.Sort(namespaces)
	want := []string{"", "alias", "audit", "certs", "composed", "csi", "dashboards", "demo", "edge", "hooks"}
	if diff := cmp.Diff(want, slices.Compact(namespaces)); diff != "" {
		t.Errorf("namespaces (-want +got):\n%s", diff)
	}
	whole := slices.DeleteFunc(edges(mustBuild(t, r, graph.Options{})), func(e string) bool { return strings.Contains(e, "/apart/") })
	wantEdges(t, g, whole...)
}
