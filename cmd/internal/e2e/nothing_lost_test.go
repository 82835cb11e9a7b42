//go:build e2e && unix

package e2e

import (
	"database/sql"
	"encoding/hex"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"cmt/fixtures/controlplane"
	"cmt/store"
)

// An archive is a workstation with the database h.db, and sources for it.
type archive struct {
	*workstation
	// sources are dumps of ConfigMaps that differ in every other one.
	sources []string
}

const archiveObjects = 400

func newArchive(t *testing.T, kubeconfig string) *archive {
	t.Helper()
	a := &archive{workstation: newWorkstation(t, kubeconfig)}
	dir := t.TempDir()
	for n := range 3 {
		var items []string
		for i := range archiveObjects {
			noise := make([]byte, 400)
			_, _ = rand.NewChaCha8([32]byte{byte(i), byte(i >> 8), byte(n * (i % 2))}).Read(noise)
			items = append(items, fmt.Sprintf(`{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"c%d","namespace":"a"},"data":{"v":%q}}`,
				i, hex.EncodeToString(noise)))
		}
		path := filepath.Join(dir, fmt.Sprint(n, ".json"))
		must(t, os.WriteFile(path, []byte(`{"kind":"List","items":[`+strings.Join(items, ",")+"]}"), 0o600))
		a.sources = append(a.sources, path)
	}
	a.expect(t, 0, "import", a.sources[0], a.sources[1], "h.db")
	return a
}

// whole returns the snapshots of h.db, all of which must match their checksums.
func (a *archive) whole(t *testing.T) []int64 {
	t.Helper()
	return decode[store.Verification](t, a.expect(t, 0, "verify", "h.db", "-o", "json").stdout).Whole
}

func (a *archive) content(t *testing.T, source string) string {
	t.Helper()
	return a.expect(t, 0, "get", source, "configmaps", "-o", "json").stdout
}

func (a *archive) wantOnlyDatabase(t *testing.T) {
	t.Helper()
	if files, _ := os.ReadDir(a.dir); len(files) != 1 || files[0].Name() != "h.db" {
		t.Errorf("the folder holds %v, want only h.db", files)
	}
}

// killAt runs cmt, and kills it so long after due first holds.
func (a *archive) killAt(t *testing.T, due func() bool, delay time.Duration, args ...string) (killed bool) {
	t.Helper()
	cmd := a.command(t, args...)
	must(t, cmd.Start())
	var ended atomic.Bool
	go func() {
		for !ended.Load() && !due() {
			time.Sleep(50 * time.Microsecond)
		}
		time.Sleep(delay)
		_ = cmd.Process.Kill()
	}()
	err := cmd.Wait()
	ended.Store(true)
	if killed = !cmd.ProcessState.Exited(); !killed {
		must(t, err)
	}
	return killed
}

func (a *archive) hasJournal() bool {
	_, err := os.Stat(a.path("h.db-journal"))
	return err == nil
}

// hasHotJournal looks for the header that SQLite fills in just before it changes the database.
func (a *archive) hasHotJournal() bool {
	f, err := os.Open(a.path("h.db-journal"))
	if err != nil {
		return false
	}
	defer f.Close()
	var first [1]byte
	_, _ = f.Read(first[:])
	return first[0] != 0
}

func TestKilledWriters(t *testing.T) {
	cluster := startCluster(t, controlplane.Options{APIServerOnly: true})
	a := newArchive(t, cluster.Kubeconfig)
	random := rand.New(rand.NewPCG(1, 2))
	anImport := func() []string { return []string{"import", a.sources[random.IntN(3)], "h.db"} }
	oneMore := func(before []int64) []int64 { return append(slices.Clone(before), before[len(before)-1]+1) }

	a.killOften(t, random, anImport, oneMore)
	a.killOften(t, random, func() []string {
		a.expect(t, 0, anImport()...)
		return []string{"prune", "h.db", "--keep", "2"}
	}, func(before []int64) []int64 { return before[len(before)-2:] })
	a.killOften(t, random, func() []string {
		return []string{"capture", "h.db", "--qps", "1000", "--include", "configmaps,clusterroles"}
	}, oneMore)
}

// killOften kills the commands that prepare returns, each of which must leave
// the snapshots as they were, or as done says.
func (a *archive) killOften(t *testing.T, random *rand.Rand, prepare func() []string, done func(before []int64) []int64) {
	t.Helper()
	args, started := prepare(), time.Now()
	a.expect(t, 0, args...)
	took, kills, inWrite := time.Since(started), 0, 0
	for trial := range 15 {
		args = prepare()
		before := a.whole(t)
		last := fmt.Sprint("h.db@", before[len(before)-1])
		content := a.content(t, last)
		// Chance alone would seldom hit the short time in which the file changes.
		due, within := func() bool { return true }, took
		switch trial % 3 {
		case 1:
			due, within = a.hasJournal, took/8
		case 2:
			due, within = a.hasHotJournal, time.Millisecond/2
		}
		if a.killAt(t, due, time.Duration(random.Float64()*float64(within)), args...) {
			kills++
		}
		if a.hasHotJournal() {
			inWrite++
		}
		if after := a.whole(t); !slices.Equal(after, before) && !slices.Equal(after, done(before)) || a.content(t, last) != content {
			t.Fatalf("%s, trial %d: the snapshots went from %v to %v, or %s changed", args[0], trial, before, after, last)
		}
		// One that was never filled in stays until the next write, and would be due at once.
		_ = os.Remove(a.path("h.db-journal"))
	}
	if t.Logf("%s was killed %d times, %d of them as it changed the file", args[0], kills, inWrite); kills == 0 {
		t.Error("so nothing was tested")
	}

	// A writer too finds its way past a killed one, and tidies up.
	args = prepare()
	a.killAt(t, a.hasHotJournal, 0, args...)
	a.expect(t, 0, args...)
	a.whole(t)
	a.wantOnlyDatabase(t)
}

// limited runs cmt with no file allowed to grow past so many bytes.
func (a *archive) limited(t *testing.T, bytes int64, args ...string) (stderr string, err error) {
	t.Helper()
	cmd := a.command(t, args...)
	cmd.Path, cmd.Args = "/bin/sh", append([]string{"sh", "-c", fmt.Sprintf(`ulimit -f %d && exec "$0" "$@"`, bytes/512)}, cmd.Args...)
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func TestFullDisk(t *testing.T) {
	a := newArchive(t, "")
	info, err := os.Stat(a.path("h.db"))
	must(t, err)
	content := a.content(t, "h.db@2")
	// The room ends in the spool, the journal or the database. The last is a little
	// more than the database has, and too little for one more snapshot.
	for _, share := range []float64{0, 0.05, 0.3, 0.6, 0.9, 1.05} {
		limit := int64(share * float64(info.Size()))
		commands := [][]string{{"import", a.sources[2], "h.db"}}
		if share < 0.1 {
			commands = append(commands, []string{"prune", "h.db", "--keep", "1"}, []string{"import", a.sources[2], "new.db"},
				[]string{"export", "h.db", "new.tar"})
		}
		for _, args := range commands {
			out, err := a.limited(t, limit, args...)
			if exit, ok := errors.AsType[*exec.ExitError](err); !ok || exit.ExitCode() != 2 || !strings.Contains(out, "the disk may be full") {
				t.Errorf("%v within %d bytes: %v: %s", args, limit, err, out)
			}
			if whole := a.whole(t); !slices.Equal(whole, []int64{1, 2}) || a.content(t, "h.db@2") != content {
				t.Fatalf("%v within %d bytes left the snapshots %v, or changed one", args, limit, whole)
			}
			a.wantOnlyDatabase(t)
		}
	}
	a.expect(t, 0, "import", a.sources[2], "h.db")
	a.expect(t, 0, "prune", "h.db", "--keep", "1")
}

func TestWritersBesideReaders(t *testing.T) {
	a := newArchive(t, "")
	var contents []string
	for _, source := range a.sources {
		contents = append(contents, a.content(t, source))
	}
	const rounds = 8
	var writers, readers errgroup.Group
	var done atomic.Bool
	for _, args := range [][]string{{"import", a.sources[1], "h.db"}, {"import", a.sources[2], "h.db"}, {"prune", "h.db", "--keep", "1"}} {
		writers.Go(func() error {
			for range rounds {
				if out, err := a.command(t, args...).CombinedOutput(); err != nil {
					return fmt.Errorf("%v: %w: %s", args, err, out)
				}
			}
			return nil
		})
	}
	for range 2 {
		readers.Go(func() error {
			for !done.Load() {
				out, err := a.command(t, "get", "h.db", "configmaps", "-o", "json").Output()
				if exit, ok := errors.AsType[*exec.ExitError](err); ok {
					if !strings.Contains(string(exit.Stderr), "was pruned while it was being read") {
						return fmt.Errorf("a reader failed: %s", exit.Stderr)
					}
				} else if err != nil || !slices.Contains(contents, string(out)) {
					return errors.Join(err, errors.New("a reader got what no source holds"))
				}
			}
			return nil
		})
	}
	err := writers.Wait()
	done.Store(true)
	must(t, errors.Join(err, readers.Wait()))
	if whole := a.whole(t); whole[len(whole)-1] != 2+2*rounds {
		t.Errorf("the snapshots are %v, and the last should be %d", whole, 2+2*rounds)
	}
	a.wantOnlyDatabase(t)
}

func TestReadOnlyFiles(t *testing.T) {
	a := newArchive(t, "")
	a.expect(t, 0, "export", "h.db", "h.tar.gz")
	content := a.content(t, "h.db")
	interrupt(t, a.path("h.db"), a.path("hot.db"))
	// Some SQLite browsers leave a file in this mode.
	a.expect(t, 0, "export", "h.db", "wal.db")
	wal, err := sql.Open("sqlite", a.path("wal.db")+"?_pragma=journal_mode(wal)")
	must(t, err)
	must(t, errors.Join(wal.PingContext(t.Context()), wal.Close()))

	// Root may write anything, so it lends the test to nobody.
	run := func(status int, args ...string) string {
		t.Helper()
		cmd := a.command(t, args...)
		if os.Getuid() == 0 {
			cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
		}
		out, _ := cmd.CombinedOutput()
		if cmd.ProcessState.ExitCode() != status {
			t.Fatalf("%v: %v, want the status %d: %s", args, cmd.ProcessState, status, out)
		}
		return string(out)
	}
	chmod := func(mode os.FileMode, paths ...string) {
		for _, path := range paths {
			must(t, os.Chmod(path, mode))
		}
	}
	files, err := filepath.Glob(a.path("*"))
	must(t, err)
	chmod(0o755, filepath.Dir(cmtPath), filepath.Dir(a.dir))
	chmod(0o555, a.home)
	t.Cleanup(func() { chmod(0o700, a.dir, a.home) })

	for _, mode := range []struct {
		file, folder os.FileMode
		refusal      string
	}{{0o444, 0o555, "the file is read-only"}, {0o444, 0o777, "the file is read-only"}, {0o666, 0o555, ""}} {
		chmod(mode.file, files...)
		chmod(mode.folder, a.dir)
		for _, source := range []string{"h.db", "h.tar.gz"} {
			if !strings.Contains(run(0, "get", source, "configmaps", "-o", "json"), content) {
				t.Errorf("%+v: %s reads differently", mode, source)
			}
			run(0, "analyze", source)
			run(0, "verify", source)
		}
		if mode.file == 0o444 && mode.folder == 0o555 {
			run(0, "verify", "wal.db")
		}
		run(0, "prune", "h.db", "--keep", "1", "--dry-run")
		if mode.refusal == "" {
			wantText(t, run(2, "prune", "h.db", "--keep", "1"), "h.db: its folder is read-only")
			wantText(t, run(2, "import", "h.tar.gz", "h.db"), "cannot write to .")
		} else {
			wantText(t, run(2, "prune", "h.db", "--keep", "1"), mode.refusal)
			wantText(t, run(2, "import", "h.tar.gz", "h.db"), mode.refusal)
		}
		wantText(t, run(2, "get", "hot.db", "configmaps"), "hot.db: a write was interrupted")
		if now, _ := filepath.Glob(a.path("*")); !slices.Equal(now, files) {
			t.Errorf("%+v: the folder now holds %v", mode, now)
		}
	}
	chmod(0o200, a.path("h.db"))
	wantText(t, run(2, "prune", "h.db", "--keep", "1"), "h.db: permission denied")
	chmod(0o666, a.path("h.db"))
	chmod(0o777, a.dir)
	if !strings.Contains(run(0, "get", "hot.db", "configmaps", "-o", "json"), content) {
		t.Error("the interrupted write was not undone")
	}
}

// interrupt copies a database and its journal to dest in the middle of a write.
func interrupt(t *testing.T, path, dest string) {
	t.Helper()
	db, err := sql.Open("sqlite", path+"?_pragma=cache_size(1)")
	must(t, err)
	defer db.Close()
	tx, err := db.BeginTx(t.Context(), nil)
	must(t, err)
	defer tx.Rollback()
	_, err = tx.ExecContext(t.Context(), "DELETE FROM root; UPDATE block_bodies SET data = zeroblob(100000)")
	must(t, err)
	for _, suffix := range []string{"", "-journal"} {
		data, err := os.ReadFile(path + suffix)
		must(t, errors.Join(err, os.WriteFile(dest+suffix, data, 0o600)))
	}
}
