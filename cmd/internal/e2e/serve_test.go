//go:build e2e

package e2e

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"cmt/fixtures/controlplane"
)

// serve runs cmt serve until the test ends, and returns its kubeconfig.
func (w *workstation) serve(t *testing.T, source string) string {
	t.Helper()
	kubeconfig := w.path(source + ".kubeconfig")
	cmd := w.command(t, "serve", source, "--kubeconfig-out", kubeconfig)
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	must(t, cmd.Start())
	t.Cleanup(func() {
		_ = cmd.Wait() // It reports the cancellation.
		if _, err := os.Stat(kubeconfig); err == nil || cmd.ProcessState.ExitCode() != 0 {
			t.Errorf("serve ended with %v, and its kubeconfig: %v", cmd.ProcessState, err)
		}
	})
	must(t, controlplane.Wait(t.Context(), "the kubeconfig", func(context.Context) error {
		_, err := os.Stat(kubeconfig)
		return err
	}))
	return kubeconfig
}

// kubectlWith runs kubectl to its end, whatever its exit status.
func kubectlWith(t *testing.T, cluster *controlplane.Cluster, kubeconfig, command string) result {
	t.Helper()
	cmd := cluster.KubectlCommand(t.Context(), append([]string{"--kubeconfig", kubeconfig}, strings.Fields(command)...)...)
	return outcomeOf(t, cmd)
}

var (
	anyAge  = regexp.MustCompile(`\b(\d+[ydhms])+\b`)
	padding = regexp.MustCompile(` +`)
)

// ageless returns the lines of a text without ages, nor the padding that depends on them.
func ageless(text string) []string {
	return strings.Split(padding.ReplaceAllString(anyAge.ReplaceAllString(text, "AGE"), " "), "\n")
}

// compareKubectl wants the same output and exit status from the cluster and its snapshot.
func compareKubectl(t *testing.T, cluster *controlplane.Cluster, served string, commands ...string) {
	t.Helper()
	for _, command := range commands {
		want, got := kubectlWith(t, cluster, cluster.Kubeconfig, command), kubectlWith(t, cluster, served, command)
		if want.stdout == "" && want.status == 0 {
			t.Errorf("kubectl %s prints nothing to compare", command)
		}
		lines := ageless
		// These have no ages, and millicores that look like minutes.
		if strings.HasPrefix(command, "top") || strings.Contains(command, "-o json") || strings.Contains(command, "-o yaml") {
			lines = func(text string) []string { return strings.Split(text, "\n") }
		}
		if diff := cmp.Diff(lines(want.stdout), lines(got.stdout)); diff != "" || got.status != want.status {
			t.Errorf("kubectl %.80s: status %d, want %d; %s(-cluster +snapshot):\n%.3000s", command, got.status, want.status, got.stderr, diff)
		}
		if want.status != 0 && got.stderr != want.stderr {
			t.Errorf("kubectl %.80s says %q, want %q", command, got.stderr, want.stderr)
		}
	}
}

// testServe has the real clients use a snapshot of the demo cluster.
func testServe(t *testing.T, cluster *controlplane.Cluster) {
	t.Helper()
	w := newWorkstation(t, kubeconfigFor(t, cluster, controlplane.Access{Namespace: "shop"}))
	w.expect(t, 0, "capture", "--no-redact", "--logs=all")
	served := w.serve(t, "snapshot.db")

	compareKubectl(t, cluster, served,
		"version",
		"api-resources -o wide",
		"api-versions",
		"explain deployment.spec.strategy --recursive",
		"explain buckets",
		"get all -n shop -o wide",
		"get all,cm,secrets,pvc,ing -n shop -o yaml --show-managed-fields",
		"get pods -A --chunk-size=4 --sort-by=.metadata.name -o name",
		"get pods -A -l app,tier!=data --field-selector=status.phase=Running,spec.nodeName=worker-1",
		"get pod/db-0 svc/web -n shop --show-labels",
		"get pod nothing -n shop",
		"get events -n shop",
		"events -n shop --for pod/db-0",
		"describe pods,deploy,sts,ds,svc,ing,pvc,cj -n shop",
		"describe node/worker-3",
		"logs -n shop db-0 --timestamps",
		"logs -n shop deploy/web --tail=2",
		"logs -n shop db-0 --limit-bytes=20",
		"logs -n shop db-0 -c nothing",
		"logs -n payments -l app=gateway --previous",
		"top nodes",
		"top pods -A --containers",
		"wait -n shop deploy/web --for=condition=Available",
		"wait -n payments deploy/gateway --for=condition=Available --timeout=0",
		"rollout status -n shop deploy/web",
		"rollout status -n checkout deploy/checkout",
		"rollout history -n checkout deploy/checkout --revision=2",
		"auth can-i list pods -n shop",
	)
	wantText(t, kubectlWith(t, cluster, served, "get pods").stdout, "db-0")
	wantText(t, kubectlWith(t, cluster, served, "auth can-i delete pods").stdout, "no - this is a read-only snapshot")
	for _, command := range []string{
		"delete pod db-0", "scale deploy/web --replicas=1", "create namespace new", "label pod db-0 a=b",
		"exec db-0 -- true", "port-forward db-0 :5432",
	} {
		if r := kubectlWith(t, cluster, served, command); r.status == 0 || !strings.Contains(r.stdout+r.stderr, "this is a snapshot") {
			t.Errorf("kubectl %s: got %+v, want a refusal", command, r)
		}
	}
	t.Run("describe", func(t *testing.T) { testDescribe(t, cluster, w) })
	t.Run("stern", func(t *testing.T) { testStern(t, cluster, w, served) })
	t.Run("k9s", func(t *testing.T) { testK9s(t, w, served) })
}

// inNewerWords gives a description by the tests' kubectl as cmt's release of it would.
func inNewerWords(text string) string {
	return strings.NewReplacer("#success=", "successThreshold=", "#failure=", "failureThreshold=").Replace(text)
}

// testDescribe keeps to kinds whose describers are otherwise alike in the two releases.
func testDescribe(t *testing.T, cluster *controlplane.Cluster, w *workstation) {
	t.Helper()
	args := []string{"deploy/web", "svc/web", "pvc/data-db-0", "ds/cache", "secret/db", "-n", "shop"}
	want := inNewerWords(kubectl(t, cluster, append([]string{"describe"}, args...)...))
	got := w.expect(t, 0, append([]string{"describe", "snapshot.db"}, args...)...).stdout
	if diff := cmp.Diff(ageless(want), ageless(got)); diff != "" {
		t.Errorf("describe (-kubectl +cmt):\n%s", diff)
	}
}

// client prepares k9s, stern or tmux to run on the workstation.
func (w *workstation) client(t *testing.T, kubeconfig, name string, args ...string) *exec.Cmd {
	t.Helper()
	path, err := controlplane.Program(t.Context(), name)
	must(t, err)
	// Not bound to the test's context, which has ended by the time of its clean-up.
	cmd := exec.Command(path, args...)
	cmd.Dir, cmd.Env = w.dir, w.command(t).Env
	cmd.Env = append(cmd.Env, "KUBECONFIG="+kubeconfig, "LANG=C.UTF-8", "SHELL=/bin/sh",
		"TERMINFO_DIRS="+filepath.Join(filepath.Dir(path), "../share/terminfo")+":")
	return cmd
}

func testStern(t *testing.T, cluster *controlplane.Cluster, w *workstation, served string) {
	t.Helper()
	lines := func(text string) []string { return slices.Sorted(strings.Lines(text)) }
	args := []string{"-n", "shop", "web", "--color=never", "--only-log-lines"}
	want := lines(outcomeOf(t, w.client(t, cluster.Kubeconfig, "stern", append(args, "--no-follow")...)).stdout)
	got := lines(outcomeOf(t, w.client(t, served, "stern", append(args, "--no-follow")...)).stdout)
	if diff := cmp.Diff(want, got); diff != "" || len(want) == 0 {
		t.Fatalf("stern printed %d lines (-cluster +snapshot):\n%s", len(got), diff)
	}

	// Without --no-follow it finds pods by a watch alone.
	out, err := os.Create(w.path("stern.txt"))
	must(t, err)
	defer out.Close()
	following := w.client(t, served, "stern", args...)
	following.Stdout = out
	must(t, following.Start())
	defer func() { _, _ = following.Process.Kill(), following.Wait() }()
	awaitEqual(t, "stern's lines", want, func() []string {
		text, _ := os.ReadFile(out.Name())
		return lines(string(text))
	})
}

func testK9s(t *testing.T, w *workstation, served string) {
	t.Helper()
	config := filepath.Join(w.home, ".config", "k9s")
	must(t, os.MkdirAll(config, 0o700))
	// It would otherwise ask GitHub for its latest release.
	must(t, os.WriteFile(filepath.Join(config, "config.yaml"), []byte("k9s:\n  skipLatestRevCheck: true\n"), 0o600))
	k9s, err := controlplane.Program(t.Context(), "k9s")
	must(t, err)
	// The socket's path is relative, since a long one would not fit.
	tmux := func(args ...string) string {
		return outcomeOf(t, w.client(t, served, "tmux", append([]string{"-S", "tmux.socket", "-f", os.DevNull}, args...)...)).stdout
	}
	tmux("new-session", "-d", "-x", "200", "-y", "50", "env", "TERM=xterm-256color", k9s, "--splashless")
	t.Cleanup(func() { tmux("kill-server") })
	await := func(parts ...string) {
		t.Helper()
		must(t, controlplane.Wait(t.Context(), "k9s", func(context.Context) error {
			screen := tmux("capture-pane", "-p")
			if slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(screen, part) }) {
				return fmt.Errorf("want %q on:\n%s", parts, screen)
			}
			return nil
		}))
	}
	await("snapshot-lab", "v1.34.3", "db-0", "Completed")
	tmux("send-keys", ":deploy", "Enter")
	await("UP-TO-DATE", "web")
	tmux("send-keys", "l")
	await(`msg="listening"`)
	tmux("send-keys", ":nodes", "Enter")
	await("worker-3", "NotReady")
	tmux("send-keys", ":ingressclasses", "Enter")
	await("CONTROLLER", "example.com/edge")
}

// testServeEveryKind compares all objects and tables of an API server with no controllers.
func testServeEveryKind(t *testing.T, s *stage, w *workstation) {
	t.Helper()
	// The server renews its own Lease all the time.
	types := strings.Join(slices.DeleteFunc(s.listableTypes(t), func(name string) bool { return strings.HasPrefix(name, "leases.") }), ",")
	compareKubectl(t, s.Cluster, w.serve(t, "snapshot.db"),
		"get -A -o wide "+types,
		"get -A -o json --show-managed-fields --chunk-size=20 "+types,
		"get -A -o json events.v1.events.k8s.io",
	)
	described := w.expect(t, 0, "describe", "snapshot.db", types)
	if again := w.expect(t, 0, "describe", "snapshot.db", types); again != described || strings.Contains(described.stderr, "describer failed") {
		t.Errorf("describe: %s(-first +second):\n%s", described.stderr, cmp.Diff(described.stdout, again.stdout))
	}
}
