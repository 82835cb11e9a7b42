//go:build e2e

package e2e

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/fixtures/controlplane"
	"cmt/fixtures/demo"
	"cmt/snapshot"
)

// TestDemoCluster is cmt's main job: a capture of a cluster with controllers,
// metrics, logs and faults, and questions to it, the last with the cluster gone.
func TestDemoCluster(t *testing.T) {
	t.Parallel()
	cluster := startCluster(t, controlplane.Options{})
	must(t, demo.Stage(t.Context(), cluster))
	must(t, cluster.Pause())
	proxy, kubeconfig := startProxy(t, cluster)
	w := newWorkstation(t, kubeconfig)
	w.expect(t, 0, "capture")
	for _, request := range proxy.Requests() {
		if path := request.URL.Path; request.Method != http.MethodGet || strings.Contains(path, "componentstatuses") ||
			strings.HasPrefix(path, "/apis/events.k8s.io/v1/events") {
			t.Errorf("capture sent %s %s", request.Method, path)
		}
	}

	for name, test := range map[string]func(*testing.T, *controlplane.Cluster, *workstation){
		"objects": testObjects, "manifest": testManifest, "credentials": testCredentials, "logs": testLogs,
		"resources": testResources, "service pods": testServicePods, "first pod": testFirstPod, "events": testEvents,
	} {
		t.Run(name, func(t *testing.T) { test(t, cluster, w) })
	}

	t.Run("serve", func(t *testing.T) { testServe(t, cluster) })
	must(t, cluster.Resume())
	t.Run("rollout", func(t *testing.T) { testRollout(t, cluster) })
	t.Run("rbac", func(t *testing.T) { testRBAC(t, cluster) })

	must(t, cluster.BreakMetrics(t.Context()))
	broken := w.expect(t, 3, "capture", "broken.db")
	wantText(t, broken.stderr, "failed: nodes.metrics.k8s.io, pods.metrics.k8s.io (the aggregated API metrics.k8s.io/v1beta1 is unavailable)")
	w.expect(t, 3, "get", "broken.db", "podmetrics")
	w.expect(t, 0, "capture", "broken.db", "--exclude", "*.metrics.k8s.io")

	proxy.Close()
	wantText(t, w.expect(t, 2, "capture", "new.db").stderr, "cannot reach the cluster")
	cluster.Stop()
	report := w.expect(t, 0, "analyze", "snapshot.db").stdout
	wantText(t, report, "lab, v1.34.3", "4 of 5", "worker-3", "mailer-settings", "checkout:1.5.O", "OOMKilled", "invoices",
		"same-namespace-only")
}

func wantText(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

func decode[T any](t *testing.T, text string) T {
	t.Helper()
	var v T
	must(t, json.Unmarshal([]byte(text), &v))
	return v
}

type objectList struct {
	Items []unstructured.Unstructured `json:"items"`
}

func (w *workstation) manifest(t *testing.T, source string) snapshot.Manifest {
	t.Helper()
	return decode[snapshot.Manifest](t, w.expect(t, 0, "info", source, "-o", "json").stdout)
}

// testObjects compares every object of every resource with kubectl's, field for
// field, and again after a trip through a tarball.
func testObjects(t *testing.T, cluster *controlplane.Cluster, w *workstation) {
	types := strings.Fields(kubectl(t, cluster, "api-resources", "--verbs=list", "-o", "name"))
	types = slices.DeleteFunc(types, func(name string) bool { return name == "componentstatuses" || name == "events.events.k8s.io" })
	w.expect(t, 0, "capture", "--no-redact", "raw.tar.zst")
	w.expect(t, 0, "import", "--no-redact", "raw.tar.zst", "raw.db")
	var listed []string
	for _, l := range w.manifest(t, "raw.db").Coverage {
		listed = append(listed, l.Name())
	}
	if diff := cmp.Diff(types, listed, cmpopts.SortSlices(strings.Compare)); diff != "" {
		t.Errorf("resources (-kubectl +cmt):\n%s", diff)
	}

	byName := func(text string) map[string]map[string]any {
		objects := map[string]map[string]any{}
		for _, o := range decode[objectList](t, text).Items {
			if o.GetKind() == "Lease" || strings.HasSuffix(o.GetKind(), "Metrics") {
				o.Object = map[string]any{"kind": o.GetKind(), "metadata": map[string]any{"name": o.GetName()}} // They never rest.
			}
			objects[o.GetKind()+" "+o.GetNamespace()+"/"+o.GetName()] = o.Object
		}
		return objects
	}
	args := []string{strings.Join(types, ","), "-A", "-o", "json", "--show-managed-fields"}
	want := byName(kubectl(t, cluster, append([]string{"get"}, args...)...))
	got := byName(w.expect(t, 0, append([]string{"get", "raw.db"}, args...)...).stdout)
	if diff := cmp.Diff(want, got); diff != "" || len(got) < 400 {
		t.Errorf("%d objects (-kubectl +cmt):\n%s", len(got), diff)
	}
}

func testManifest(t *testing.T, cluster *controlplane.Cluster, w *workstation) {
	m := w.manifest(t, "snapshot.db")
	server := decode[struct{ GitVersion string }](t, kubectl(t, cluster, "get", "--raw", "/version"))
	id := kubectl(t, cluster, "get", "namespace", "kube-system", "-o", "jsonpath={.metadata.uid}")
	if c := m.Cluster; c.ID != id || c.Version.GitVersion != server.GitVersion || c.Context != "lab" || c.Namespace != "default" {
		t.Errorf("the cluster is %+v, want the id %s and the version %s", c, id, server.GitVersion)
	}
	if pods := m.Coverage.Of(snapshot.PodKind); pods.State != snapshot.Complete || pods.ResourceVersion == "" {
		t.Errorf("the list of pods is %+v", pods)
	}
	w.expect(t, 0, "export", "snapshot.db", "files.tar")
	tarball, err := os.ReadFile(w.path("files.tar"))
	must(t, err)
	if !bytes.Contains(tarball, []byte(kubectl(t, cluster, "get", "--raw", "/openapi/v3/apis/apps/v1"))) {
		t.Error("the schema of apps/v1 is not in the snapshot as the server gives it")
	}
}

// testCredentials reads an uncompressed tarball, since in the other formats
// compression alone would hide a leak.
func testCredentials(t *testing.T, _ *controlplane.Cluster, w *workstation) {
	forms := []string{demo.Canary}
	for shift := range 3 {
		encoded := base64.RawStdEncoding.EncodeToString([]byte(strings.Repeat(" ", shift) + demo.Canary))
		forms = append(forms, encoded[4:len(encoded)-1])
	}
	leaks := func(args ...string) int {
		w.expect(t, 0, append([]string{"capture", "secrets.tar", "--force", "--logs", "all"}, args...)...)
		data, err := os.ReadFile(w.path("secrets.tar"))
		must(t, err)
		found := 0
		for _, form := range forms {
			found += bytes.Count(data, []byte(form))
		}
		return found
	}
	if without, with := leaks("--no-redact"), leaks(); without < 8 || with > 0 {
		t.Errorf("%d credentials without redaction, %d with it", without, with)
	}
}

func testLogs(t *testing.T, cluster *controlplane.Cluster, w *workstation) {
	for _, args := range [][]string{
		{"deploy/accounts", "-n", "accounts", "-c", "migrate"},
		{"deploy/thumbnailer", "-n", "media", "--previous", "--tail", "2"},
		{"job/invoices", "-n", "billing", "--timestamps"},
	} {
		want := kubectl(t, cluster, append([]string{"logs"}, args...)...)
		if got := w.expect(t, 0, append([]string{"logs", "snapshot.db"}, args...)...).stdout; got != want || want == "" {
			t.Errorf("logs %v:\n%swant\n%s", args, got, want)
		}
	}
	w.expect(t, 3, "logs", "snapshot.db", "deploy/web")

	w.expect(t, 0, "capture", "bounded.db", "-n", "shop", "--logs", "all", "--log-lines", "1")
	if got, want := w.expect(t, 0, "logs", "bounded.db", "deploy/web").stdout, kubectl(t, cluster, "logs", "deploy/web", "-n", "shop", "--tail", "1"); got != want {
		t.Errorf("with --log-lines 1 the log is %q, want %q", got, want)
	}
	w.expect(t, 0, "capture", "bounded.db", "-n", "payments", "--logs", "none")
	w.expect(t, 3, "logs", "bounded.db", "deploy/gateway")
}

// TestCaptureScope tries filters, users and ways to sign in.
func TestCaptureScope(t *testing.T) {
	t.Parallel()
	cluster := startCluster(t, controlplane.Options{APIServerOnly: true})
	var manifests strings.Builder
	for _, namespace := range []string{"a", "b", "c"} {
		fmt.Fprintf(&manifests, `{apiVersion: v1, kind: Namespace, metadata: {name: %[1]s}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: %[1]s, labels: {team: %[1]s}}}
---
`, namespace)
	}
	must(t, cluster.Apply(t.Context(), manifests.String()))
	configMaps := schema.GroupKind{Kind: "ConfigMap"}
	want := func(w *workstation, names string, states map[string]snapshot.State) {
		t.Helper()
		got := w.run(t, "get", "snapshot.db", "cm", "--field-selector", "metadata.name=settings", "-o", "jsonpath={.items[*].metadata.namespace}")
		if got.stdout != names {
			t.Errorf("captured ConfigMaps in %q, want %q", got.stdout, names)
		}
		for namespace, state := range states {
			if l := w.manifest(t, "snapshot.db").Coverage.Of(configMaps, strings.Fields(namespace)...); l.State != state {
				t.Errorf("ConfigMaps in %q are %s, want %s", namespace, l.State, state)
			}
		}
	}

	admin := newWorkstation(t, cluster.Kubeconfig)
	typo := admin.expect(t, 0, "capture", "-n", "a", "-n", "b,typo", "--name", "two")
	wantText(t, typo.stderr, "namespace typo: it does not exist")
	want(admin, "a b", map[string]snapshot.State{"a b": snapshot.Complete, "c": snapshot.NotTaken, "": snapshot.Partial})
	admin.expect(t, 3, "get", "snapshot.db@two", "clusterrole/admin")
	admin.expect(t, 0, "capture", "-l", "team in (b,c)", "--include", "cm,ns", "--exclude", "Namespace")
	want(admin, "b c", map[string]snapshot.State{"": snapshot.Filtered, "a": snapshot.Filtered})
	admin.expect(t, 3, "get", "snapshot.db", "namespaces")
	wantText(t, admin.expect(t, 2, "capture", "--include", "configmpas").stderr, `did you mean "configmaps"`)

	for _, namespace := range []string{"a", "b"} {
		kubectl(t, cluster, "create", "role", "reader", "-n", namespace, "--verb=list", "--resource=configmaps")
		kubectl(t, cluster, "create", "rolebinding", "reader", "-n", namespace, "--role=reader", "--user=limited")
	}
	limited := newWorkstation(t, kubeconfigFor(t, cluster, controlplane.Access{User: controlplane.Limited, Namespace: "b"}))
	wantText(t, limited.expect(t, 3, "capture").stderr, "forbidden outside b: configmaps")
	want(limited, "b", map[string]snapshot.State{"b": snapshot.Complete, "a": snapshot.Forbidden})
	kubectl(t, cluster, "create", "clusterrole", "namespaces", "--verb=list", "--resource=namespaces")
	kubectl(t, cluster, "create", "clusterrolebinding", "namespaces", "--clusterrole=namespaces", "--user=limited")
	limited.expect(t, 3, "capture", "--include", "cm,ns")
	want(limited, "a b", map[string]snapshot.State{"a b": snapshot.Complete, "c": snapshot.Forbidden})
	limited.expect(t, 0, "capture", "--include", "cm", "-n", "a")

	stranger := newWorkstation(t, kubeconfigFor(t, cluster, controlplane.Access{Token: "wrong"}))
	wantText(t, stranger.expect(t, 2, "capture").stderr, "did not accept the credentials")
	wantText(t, stranger.expect(t, 0, "contexts", "--ping").stdout, "yes, but: Unauthorized")
	wantText(t, admin.expect(t, 0, "contexts", "--ping").stdout, "v1.34.3   yes")
	if left, err := os.ReadDir(stranger.dir); len(left) > 0 || err != nil {
		t.Errorf("a refused capture left %v (%v)", left, err)
	}

	credential := fmt.Sprintf(`{"apiVersion":"client.authentication.k8s.io/v1","kind":"ExecCredential","status":{"token":%q}}`, cluster.Config.BearerToken)
	plugin := stranger.path("plugin")
	must(t, os.WriteFile(plugin, []byte("#!/bin/sh\necho '"+credential+"'\n"), 0o700))
	kubectl(t, cluster, "config", "--kubeconfig", stranger.kubeconfig, "set-credentials", "sso",
		"--exec-command", plugin, "--exec-api-version", "client.authentication.k8s.io/v1", "--exec-interactive-mode", "Never")
	stranger.expect(t, 0, "capture", "--user", "sso", "--include", "cm")
	want(stranger, "a b c", map[string]snapshot.State{"": snapshot.Complete})
}
