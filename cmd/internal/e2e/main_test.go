//go:build e2e

// Package e2e tries the cmt program on real control planes.
package e2e

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"cmt/fixtures/controlplane"
	"cmt/fixtures/faultproxy"
)

// redactionKey is the same in every run, so that digests can be compared.
const redactionKey = "e2e"

// cmtPath is the program under test.
var cmtPath string

func TestMain(m *testing.M) {
	if err := buildAndRun(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func buildAndRun(m *testing.M) error {
	dir, err := os.MkdirTemp("", "cmt-e2e-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	cmtPath = filepath.Join(dir, "cmt")
	if out, err := exec.Command("go", "build", "-o", cmtPath, "cmt/cmd/cmt").CombinedOutput(); err != nil {
		return fmt.Errorf("build cmt: %w\n%s", err, out)
	}
	m.Run() // its result becomes the exit status when TestMain returns
	return nil
}

// must ends the test on an error.
func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// startCluster returns a control plane that lasts at most as long as the test.
func startCluster(t *testing.T, opts controlplane.Options) *controlplane.Cluster {
	t.Helper()
	cluster, err := controlplane.Start(t.Context(), opts)
	must(t, err)
	t.Cleanup(cluster.Stop)
	return cluster
}

// startProxy puts a fault proxy before cluster, and returns it with a
// kubeconfig that takes the administrator through it.
func startProxy(t *testing.T, cluster *controlplane.Cluster) (*faultproxy.Proxy, string) {
	t.Helper()
	proxy, err := faultproxy.NewForConfig(cluster.Config)
	must(t, err)
	t.Cleanup(proxy.Close)
	return proxy, kubeconfigFor(t, cluster, controlplane.Access{User: controlplane.Admin, Server: proxy.URL, CA: proxy.CA})
}

func kubeconfigFor(t *testing.T, cluster *controlplane.Cluster, access controlplane.Access) string {
	t.Helper()
	path, err := cluster.KubeconfigFor(access)
	must(t, err)
	return path
}

// kubectl returns the output of a kubectl command that must succeed.
func kubectl(t *testing.T, cluster *controlplane.Cluster, args ...string) string {
	t.Helper()
	out, err := cluster.Kubectl(t.Context(), args...)
	must(t, err)
	return out
}

// A workstation is where a user runs cmt: empty folders, and nothing of the
// developer's environment but PATH.
type workstation struct {
	dir        string // the working directory
	home       string // holds the configuration, cache and temporary folders
	kubeconfig string // empty for none
}

func newWorkstation(t *testing.T, kubeconfig string) *workstation {
	t.Helper()
	return &workstation{dir: t.TempDir(), home: t.TempDir(), kubeconfig: kubeconfig}
}

// path locates a file that was named to cmt by a relative path.
func (w *workstation) path(name string) string { return filepath.Join(w.dir, name) }

// command prepares a run of cmt, which is killed if it outlasts the test.
func (w *workstation) command(t *testing.T, args ...string) *exec.Cmd {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), cmtPath, args...)
	cmd.Dir = w.dir
	cmd.Env = []string{
		"PATH=" + os.Getenv("PATH"),
		"HOME=" + w.home,
		"TMPDIR=" + w.home,
		"XDG_CONFIG_HOME=" + filepath.Join(w.home, ".config"),
		"XDG_CACHE_HOME=" + filepath.Join(w.home, ".cache"),
		"KUBECONFIG=" + w.kubeconfig,
		"CMT_REDACTION_KEY=" + redactionKey,
	}
	return cmd
}

// A result is what a run of cmt left.
type result struct {
	stdout, stderr string
	status         int
}

// run runs cmt to its end, whatever its exit status.
func (w *workstation) run(t *testing.T, args ...string) result {
	t.Helper()
	return outcomeOf(t, w.command(t, args...))
}

// outcomeOf runs any program to its end, whatever its exit status.
func outcomeOf(t *testing.T, cmd *exec.Cmd) result {
	t.Helper()
	var stdout, stderr strings.Builder
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); !errors.As(err, new(*exec.ExitError)) {
		must(t, err)
	}
	return result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// expect runs cmt, and ends the test unless it exits with status.
func (w *workstation) expect(t *testing.T, status int, args ...string) result {
	t.Helper()
	r := w.run(t, args...)
	if r.status != status {
		t.Fatalf("cmt %s: exit status %d, want %d\n%s%s", strings.Join(args, " "), r.status, status, r.stdout, r.stderr)
	}
	return r
}
