//go:build e2e

package e2e

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"cmt/fixtures/controlplane"
)

const checkout = "../../.."

// succeed runs a program in dir, and returns its output.
func succeed(t *testing.T, dir string, env []string, command ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), env...)
	got := outcomeOf(t, cmd)
	if got.status != 0 {
		t.Fatalf("%s: status %d\n%s", command, got.status, got.stderr)
	}
	return got.stdout
}

func TestInstalledProgramWorksAnywhere(t *testing.T) {
	dist, bin, home := t.TempDir(), t.TempDir(), t.TempDir()
	succeed(t, checkout, []string{"GOBIN=" + bin}, "make", "install", "VERSION=v1.2.3")
	succeed(t, checkout, nil, "go", "run", "./cmd/internal/dist", "-version", "v1.2.3", "-out", dist, "-platforms", runtime.GOOS+"/"+runtime.GOARCH)

	name := fmt.Sprintf("cmt_v1.2.3_%s_%s", runtime.GOOS, runtime.GOARCH)
	archive, err := os.ReadFile(filepath.Join(dist, name+".tar.gz"))
	must(t, err)
	if got, want := succeed(t, dist, nil, "cat", "SHA256SUMS"), fmt.Sprintf("%x  %s.tar.gz\n", sha256.Sum256(archive), name); got != want {
		t.Errorf("SHA256SUMS holds %q, want %q", got, want)
	}
	succeed(t, dist, nil, "tar", "xzf", name+".tar.gz")
	for _, file := range []string{"LICENSE", "docs/capture.md", "licenses/github.com/spf13/cobra/LICENSE.txt"} {
		_, err := os.Stat(filepath.Join(dist, name, file))
		must(t, err)
	}

	succeed(t, checkout, nil, "cp", "fixtures/demo/snapshot.db", home)
	env := []string{"HOME=" + home, "XDG_CONFIG_HOME=", "XDG_CACHE_HOME=", "PATH=" + bin}
	for _, cmt := range []string{filepath.Join(bin, "cmt"), filepath.Join(dist, name, "cmt")} {
		if got := succeed(t, home, env, cmt, "version"); !strings.HasPrefix(got, "cmt v1.2.3 ") {
			t.Errorf("%s gives its version as %q", cmt, got)
		}
		if got := succeed(t, home, env, cmt, "analyze", "snapshot.db", "-o", "html"); !strings.Contains(got, "mailer-settings") {
			t.Errorf("the report of %s lacks the missing ConfigMap", cmt)
		}
	}

	kubectl, err := controlplane.Program(t.Context(), "kubectl")
	must(t, err)
	must(t, os.Symlink("cmt", filepath.Join(bin, "kubectl-cmt")))
	must(t, os.Symlink("cmt", filepath.Join(bin, "kubectl_complete-cmt")))
	for args, want := range map[string]string{
		"cmt get snapshot.db node/worker-3 -o name": "node/worker-3\n",
		"cmt get --help":                             "\n  kubectl cmt get snapshot.db pods",
		"cmt analyze snapshot.db":                    "\n  kubectl cmt why snapshot.db node/worker-3\n",
		"cmt why --help":                             "Usage:\n  kubectl cmt why SOURCE",
		"__complete cmt get snapshot.db nodes worke": "worker-3\n",
	} {
		if got := succeed(t, home, env, append([]string{kubectl}, strings.Fields(args)...)...); !strings.Contains(got, want) {
			t.Errorf("kubectl %s printed %q, want %q in it", args, got, want)
		}
	}
}
