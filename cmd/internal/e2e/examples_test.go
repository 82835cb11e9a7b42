//go:build e2e

package e2e

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"cmt/fixtures/controlplane"
	"cmt/snapshot"
	"cmt/store"
)

var (
	runsCmt = regexp.MustCompile(`(^|\| |do )cmt `)
	// endless examples run until they are stopped.
	endless = regexp.MustCompile(` --every | --wait|&$`)
	// fileNames are those of the files that examples take for granted.
	fileNames = regexp.MustCompile(`[\w.-]+\.(db|tar\.gz|zip|yaml)\b|\bkubectl\.txt|\b(monday|tuesday|manifests)/|must-gather\.local\.\d+`)
)

// TestExamples runs each example of the help and of the docs in a shell. The
// snapshots that they name are all the demo, and the cluster is a real one.
func TestExamples(t *testing.T) {
	cluster := startCluster(t, controlplane.Options{Name: "prod", APIServerOnly: true})
	must(t, cluster.Apply(t.Context(), `---
{apiVersion: v1, kind: Namespace, metadata: {name: shop}}
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: default, namespace: shop}}
---
{apiVersion: v1, kind: Pod, metadata: {name: web, namespace: shop}, spec: {containers: [{name: web, image: web}]}}
---
{apiVersion: v1, kind: Service, metadata: {name: front, namespace: shop}, spec: {ports: [{port: 80}]}}`))
	props := newProps(t)
	examples := slices.Concat(helpExamples(t, newWorkstation(t, "")), docExamples(t))
	slices.Sort(examples)
	for _, example := range slices.Compact(examples) {
		t.Run(example, func(t *testing.T) {
			t.Parallel()
			w := newWorkstation(t, cluster.Kubeconfig)
			props.provide(t, w, example)
			ctx, stop := context.WithCancel(t.Context())
			defer stop()
			// In the background, a command could fail unnoticed.
			cmd := exec.CommandContext(ctx, "bash", "-o", "pipefail", "-c", strings.TrimSuffix(example, "&"))
			cmd.Dir, cmd.Env = w.dir, slices.Concat(w.command(t).Env, []string{"SHELL=/bin/sh", "PATH=" + props.path})
			cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
			cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
			if endless.MatchString(example) {
				time.AfterFunc(2*time.Second, stop)
			}
			// Status 1 is the answer "no", and -1 comes of being killed.
			if got := outcomeOf(t, cmd); got.status > 1 {
				t.Errorf("status %d\n%s", got.status, got.stderr)
			}
		})
	}
}

// helpExamples returns those of a command and of all below it, and wants each to have some.
func helpExamples(t *testing.T, w *workstation, command ...string) (examples []string) {
	t.Helper()
	_, section, _ := strings.Cut(w.run(t, append(command, "--help")...).stdout, "\nExamples:\n")
	section, rest, _ := strings.Cut(section, "\n\n")
	for line := range strings.Lines(section) {
		examples = append(examples, strings.TrimSpace(line))
	}
	if len(examples) == 0 {
		t.Errorf("cmt %s has no examples", command)
	}
	for _, sub := range regexp.MustCompile(`(?m)^  ([a-z]+)  +[A-Z]`).FindAllStringSubmatch(rest, -1) {
		examples = append(examples, helpExamples(t, w, append(slices.Clone(command), sub[1])...)...)
	}
	return examples
}

// docExamples returns the lines of code blocks that run cmt. In a block that
// shows a session, those are the lines after a prompt.
func docExamples(t *testing.T) (examples []string) {
	t.Helper()
	pages, err := filepath.Glob(checkout + "/docs/*.md")
	must(t, err)
	for _, page := range append(pages, checkout+"/README.md") {
		text, err := os.ReadFile(page)
		must(t, err)
		for i, block := range strings.Split(string(text), "```") {
			session := strings.Contains(block, "\n$ ")
			// A variable that a block exports holds for its later lines.
			exports := ""
			for line := range strings.Lines(block) {
				line, _, _ = strings.Cut(line, "  #")
				line, prompted := strings.CutPrefix(strings.TrimSpace(line), "$ ")
				switch {
				case i%2 == 0 || prompted != session:
				case strings.HasPrefix(line, "export CMT_SNAPSHOT="):
					exports = line + "; "
				case runsCmt.MatchString(line):
					examples = append(examples, exports+line)
				}
			}
		}
	}
	return examples
}

// props are the files and programs that examples take for granted.
type props struct{ dir, path string }

func newProps(t *testing.T) props {
	t.Helper()
	kubectl, err := controlplane.Program(t.Context(), "kubectl")
	must(t, err)
	dir := t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS("testdata/examples")))
	must(t, os.Symlink(kubectl, filepath.Join(dir, "kubectl")))
	// These stand in for programs that are no part of what is tested.
	for name, script := range map[string]string{"dot": "cat", "jq": "cat", "sqlite3": "", "k9s": "", "helm": "cat " + dir + "/web.yaml"} {
		must(t, os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\n"+script), 0o700))
	}

	demo := store.Read(checkout+"/fixtures/demo/snapshot.db", store.Options{})
	dayBefore := func(ctx context.Context, w snapshot.Writer) (*snapshot.Manifest, error) {
		m, err := demo(ctx, w)
		if err == nil {
			m.Name, m.CapturedAt = "before-upgrade", time.Date(2026, 12, 24, 0, 0, 0, 0, time.UTC)
		}
		return m, err
	}
	for _, save := range []struct {
		name string
		src  snapshot.Source
	}{{"history.db", dayBefore}, {"history.db", demo}, {"bundle.tar.gz", demo}} {
		_, err := store.Save(t.Context(), filepath.Join(dir, save.name), save.src)
		must(t, err)
	}
	return props{dir, strings.Join([]string{dir, filepath.Dir(cmtPath), os.Getenv("PATH")}, string(os.PathListSeparator))}
}

// provide gives w the files that an example reads.
func (p props) provide(t *testing.T, w *workstation, example string) {
	t.Helper()
	names := fileNames.FindAllString(example, -1)
	switch {
	case strings.Contains(example, "fixtures/demo/"):
		fixtures, err := filepath.Abs(checkout + "/fixtures")
		must(t, err)
		must(t, os.Symlink(fixtures, w.path("fixtures")))
		return
	case strings.Contains(example, "cmt capture"), strings.Contains(example, "cmt import - "):
		return
	case strings.Contains(example, "cmt export"):
		names = names[:1]
	}
	for _, name := range names {
		from, to := "bundle.tar.gz", name
		switch {
		case strings.HasSuffix(name, ".db"):
			from = "history.db"
		case strings.HasSuffix(name, ".yaml"), strings.HasSuffix(name, ".txt"):
			from = name
		case name == "manifests/":
			from, to = "web.yaml", name+"web.yaml"
		case strings.HasSuffix(name, "/"):
			must(t, os.Mkdir(w.path(name), 0o700))
			succeed(t, w.path(name), nil, "tar", "xzf", filepath.Join(p.dir, from))
			continue
		}
		must(t, os.MkdirAll(filepath.Dir(w.path(to)), 0o700))
		succeed(t, w.dir, nil, "cp", filepath.Join(p.dir, from), to)
	}
}
