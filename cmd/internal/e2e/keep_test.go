//go:build e2e

package e2e

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"cmt/fixtures/controlplane"
	"cmt/fixtures/controlplane/kubelet"
	"cmt/fixtures/faultproxy"
	"cmt/report/summary"
	"cmt/snapshot"
)

// TestKeepingHistory takes many snapshots of three nodes that run thirty pods.
func TestKeepingHistory(t *testing.T) {
	t.Parallel()
	cluster := startCluster(t, controlplane.Options{})
	must(t, cluster.Kubelet.AddNodes(t.Context(), kubelet.Node{Name: "a"}, kubelet.Node{Name: "b"}, kubelet.Node{Name: "c"}))
	kubectl(t, cluster, "create", "deployment", "web", "--image=web", "--replicas=30")
	kubectl(t, cluster, "rollout", "status", "deployment/web")

	t.Run("growth", func(t *testing.T) { testGrowth(t, cluster) })
	// Usage figures are new at every capture, and so no part of an idle cluster.
	must(t, cluster.ServeMetrics(t.Context()))
	t.Run("outage", func(t *testing.T) { testOutage(t, cluster) })
	t.Run("CronJob", func(t *testing.T) { testCronJob(t, cluster) })
}

func (w *workstation) snapshots(t *testing.T, db string) []summary.Listed {
	t.Helper()
	return decode[summary.List](t, w.expect(t, 0, "snapshots", db, "-o", "json").stdout).Snapshots
}

func testGrowth(t *testing.T, cluster *controlplane.Cluster) {
	t.Helper()
	w := newWorkstation(t, cluster.Kubeconfig)
	var sizes []int64
	for i := range 100 {
		beat(t, cluster, time.Now().Add(time.Duration(i)*time.Second))
		w.expect(t, 0, "capture", "--qps", "1000")
		info, err := os.Stat(w.path("snapshot.db"))
		must(t, err)
		sizes = append(sizes, info.Size())
	}
	ratio := float64(sizes[99]) / float64(sizes[0])
	t.Logf("%d objects: one snapshot takes %d bytes, and 100 take %d: %.2f times as much",
		w.snapshots(t, "snapshot.db")[0].Objects, sizes[0], sizes[99], ratio)
	if ratio >= 2 {
		t.Error("want less than twice as much")
	}
	wantText(t, w.expect(t, 0, "verify", "snapshot.db").stdout, "intact: 100 snapshots")
}

// beat does what five idle minutes would: it renews every lease, and has every
// node report its status.
func beat(t *testing.T, cluster *controlplane.Cluster, now time.Time) {
	t.Helper()
	leases, err := cluster.Client.CoordinationV1().Leases("").List(t.Context(), metav1.ListOptions{})
	must(t, err)
	for _, lease := range leases.Items {
		patch := fmt.Appendf(nil, `{"spec":{"renewTime":%q}}`, now.UTC().Format(metav1.RFC3339Micro))
		_, err := cluster.Client.CoordinationV1().Leases(lease.Namespace).Patch(t.Context(), lease.Name, types.MergePatchType, patch, metav1.PatchOptions{})
		must(t, err)
		if lease.Namespace == corev1.NamespaceNodeLease {
			patch = fmt.Appendf(nil, `{"status":{"conditions":[{"type":"Ready","lastHeartbeatTime":%q}]}}`, now.UTC().Format(time.RFC3339))
			_, err := cluster.Client.CoreV1().Nodes().PatchStatus(t.Context(), lease.Name, patch)
			must(t, err)
		}
	}
}

// testOutage runs "capture --every" while the server is away, there, away and
// back, with the current context switched meanwhile.
func testOutage(t *testing.T, cluster *controlplane.Cluster) {
	t.Helper()
	proxy, kubeconfig := startProxy(t, cluster)
	w := newWorkstation(t, kubeconfig)
	log, err := os.Create(w.path("log"))
	must(t, err)
	defer log.Close()
	seen := 0
	await := func(text string) {
		t.Helper()
		must(t, controlplane.Wait(t.Context(), text, func(context.Context) error {
			data, err := os.ReadFile(log.Name())
			if at := strings.Index(string(data[seen:]), text); at >= 0 {
				seen += at + len(text)
				return nil
			}
			return errors.Join(err, fmt.Errorf("cmt has said:\n%s", data))
		}))
	}

	proxy.Inject(faultproxy.Any, faultproxy.Hang)
	cmd := w.command(t, "capture", "--every", "100ms", "--keep", "2", "--qps", "1000", "--request-timeout", "1s", "--include", "pods,namespaces")
	cmd.Stderr = log
	must(t, cmd.Start())
	await("will try again")
	proxy.Heal()
	await("snapshot.db@2")
	kubectl(t, cluster, "--kubeconfig", kubeconfig, "config", "set", "current-context", "elsewhere")
	proxy.Inject(faultproxy.Any, faultproxy.Hang)
	await("will try again")
	w.expect(t, 0, "snapshots", "snapshot.db")
	proxy.Heal()
	for range 3 {
		await("Captured")
	}
	await("Removed")
	must(t, cmd.Process.Signal(syscall.SIGTERM))
	must(t, cmd.Wait())

	// The signal may have come between a capture and its prune.
	if kept := w.snapshots(t, "snapshot.db"); len(kept) < 2 || len(kept) > 3 || kept[0].Snapshot < 4 {
		t.Errorf("kept %+v, want the last two of five or more", kept)
	}
	w.expect(t, 0, "verify", "snapshot.db")
	if files, _ := os.ReadDir(w.dir); len(files) != 2 {
		t.Errorf("the folder holds %v, want only the database and the log", files)
	}
}

// testCronJob applies the manual's manifest, and runs its command with its rights.
func testCronJob(t *testing.T, cluster *controlplane.Cluster) {
	t.Helper()
	manifest, err := os.ReadFile("../../../docs/cronjob.yaml")
	must(t, err)
	must(t, cluster.Apply(t.Context(), string(manifest)))
	job := decode[batchv1.CronJob](t, kubectl(t, cluster, "get", "cronjob/capture", "-n", "cmt", "-o", "json"))
	spec := job.Spec.JobTemplate.Spec.Template.Spec
	_, err = cluster.Client.CoreV1().Pods("cmt").Create(t.Context(),
		&corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: "trial"}, Spec: spec}, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}})
	must(t, err) // It meets the restricted Pod Security Standard.

	cluster.Kubelet.Define("crash", kubelet.Program{Behavior: kubelet.Crashes, Log: "out of luck\n"})
	kubectl(t, cluster, "run", "crash", "--image=crash", "--restart=Never")
	kubectl(t, cluster, "wait", "pod/crash", "--for=jsonpath={.status.phase}=Failed")

	token := strings.TrimSpace(kubectl(t, cluster, "create", "token", spec.ServiceAccountName, "-n", "cmt"))
	kubeconfig := kubeconfigFor(t, cluster, controlplane.Access{Token: token})
	for _, request := range []string{"get nodes --subresource=proxy", "create pods --subresource=exec", "get secrets", "watch pods", "create pods", "delete pods"} {
		args := append([]string{"--kubeconfig", kubeconfig, "auth", "can-i"}, strings.Fields(request)...)
		if out, _ := cluster.KubectlCommand(t.Context(), args...).Output(); strings.TrimSpace(string(out)) != "no" {
			t.Errorf("may the job %s? %s", request, out)
		}
	}

	w := newWorkstation(t, kubeconfig)
	args := spec.Containers[0].Args
	args[1] = strings.Replace(args[1], spec.Containers[0].VolumeMounts[0].MountPath, w.dir, 1)
	wantAll := func(t *testing.T, db string) {
		t.Helper()
		m := w.manifest(t, db)
		if m.Cluster.ID == "" || len(m.Problems) > 0 || m.Count(snapshot.PodKind) < 31 {
			t.Errorf("cluster %q with %d pods, and the problems %v", m.Cluster.ID, m.Count(snapshot.PodKind), m.Problems)
		}
		wantText(t, w.expect(t, 0, "logs", db, "crash").stdout, "out of luck")
	}
	w.expect(t, 0, args...)
	wantAll(t, args[1])

	t.Run("in a pod", func(t *testing.T) {
		cmd := newWorkstation(t, "").command(t, args...)
		asPod(t, cmd, cluster, token)
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
		wantAll(t, args[1]+"@2")
	})
}

// asPod gives cmd what a kubelet gives a container, in a mount namespace of its own.
func asPod(t *testing.T, cmd *exec.Cmd, cluster *controlplane.Cluster, token string) {
	t.Helper()
	const mount = "mount -t tmpfs tmpfs /var/run"
	private := []string{"unshare", "--map-root-user", "--mount", "sh", "-ec"}
	probe := exec.CommandContext(t.Context(), private[0], append(private[1:], mount)...)
	if out, err := probe.CombinedOutput(); err != nil {
		t.Skipf("no mount namespace can be had here: %v %s", err, out)
	}
	ca, err := base64.StdEncoding.DecodeString(
		kubectl(t, cluster, "config", "view", "--flatten", "-o", "jsonpath={.clusters[0].cluster.certificate-authority-data}"))
	must(t, err)
	for name, data := range map[string][]byte{"token": []byte(token), "ca.crt": ca, "namespace": []byte("cmt")} {
		must(t, os.WriteFile(filepath.Join(cmd.Dir, name), data, 0o600))
	}
	server, err := url.Parse(cluster.Config.Host)
	must(t, err)
	cmd.Env = append(cmd.Env, "KUBERNETES_SERVICE_HOST="+server.Hostname(), "KUBERNETES_SERVICE_PORT="+server.Port())
	script := mount + `; dir=/var/run/secrets/kubernetes.io/serviceaccount; mkdir -p $dir; cp token ca.crt namespace $dir; exec "$0" "$@"`
	cmd.Path, cmd.Args = probe.Path, append(append(private, script), cmd.Args...)
}
