package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cmt/snapshot"
	"cmt/snapshot/bundle"
	"cmt/store/internal/sqlfile"
	"cmt/store/internal/tarball"
	"cmt/store/internal/tempfile"
)

// Saved describes a snapshot that has been stored.
type Saved struct {
	// Number is the snapshot's number in a database, and 1 in a tarball.
	Number   int64
	Manifest *snapshot.Manifest
	// Unredacted numbers the snapshots that the file now holds in plaintext.
	Unredacted []int64
}

// savedAlone describes the only snapshot of a file.
func savedAlone(m *snapshot.Manifest) Saved {
	saved := Saved{Number: 1, Manifest: m}
	if m.Redaction == nil {
		saved.Unredacted = []int64{1}
	}
	return saved
}

// Save stores src at dest, as it is: redaction is up to src. A dest that is
// named like a tarball is written as one, replacing an earlier tarball of
// cmt's. Any other is a database, which is created or gains a snapshot, unless
// it is known to hold another cluster. If Save fails, dest is as it was.
func Save(ctx context.Context, dest string, src snapshot.Source) (Saved, error) {
	return saveTo(ctx, dest, src, guards{otherCluster: true})
}

// SaveStrict is [Save] that also refuses to replace a tarball, and to mix
// redacted and unredacted snapshots in a database.
func SaveStrict(ctx context.Context, dest string, src snapshot.Source) (Saved, error) {
	return saveTo(ctx, dest, src, guards{otherCluster: true, mixedRedaction: true, replacing: true})
}

// SaveAnyCluster is [Save] for a database that may hold another cluster.
func SaveAnyCluster(ctx context.Context, dest string, src snapshot.Source) (Saved, error) {
	return saveTo(ctx, dest, src, guards{})
}

func saveTo(ctx context.Context, dest string, src snapshot.Source, g guards) (Saved, error) {
	if err := checkDestination(ctx, dest); err != nil {
		return Saved{}, err
	}
	if g.replacing && IsTarball(dest) && hasContent(dest) {
		return Saved{}, tarballExists(dest)
	}
	temp, err := tempfile.Beside(dest)
	if err != nil {
		return Saved{}, err
	}
	defer temp.Discard()
	manifest, err := spoolFile(ctx, temp.Name(), dest, src)
	if err != nil {
		return Saved{}, err
	}
	saved := savedAlone(manifest)
	if !IsTarball(dest) {
		if err := create(dest, temp); !errors.Is(err, fs.ErrExist) {
			return saved, err
		}
	}

	spooled, err := openDatabase(ctx, temp.Name(), "")
	if err != nil {
		return Saved{}, err
	}
	defer spooled.Close()
	if IsTarball(dest) {
		return saved, saveTarball(ctx, dest, spooled, g)
	}
	if info, err := os.Stat(dest); err == nil && info.Size() == 0 {
		_ = os.Chmod(dest, 0o600) // it becomes a database only now
	}
	held, err := merge(ctx, dest, spooled, g)
	if err != nil {
		return Saved{}, err
	}
	saved.Number, saved.Unredacted = held[len(held)-1].Number, held.unredacted()
	return saved, nil
}

// IsTarball reports whether [Save] writes a tarball to dest.
func IsTarball(dest string) bool { return tarball.IsName(dest) }

func saveTarball(ctx context.Context, dest string, r snapshot.Reader, g guards) error {
	temp, err := tempfile.Beside(dest)
	if err != nil {
		return err
	}
	defer temp.Discard()
	if err := tarball.Write(ctx, temp, dest, r); err != nil {
		return fmt.Errorf("%s: %w", dest, err)
	}
	if info, err := os.Stat(dest); !g.replacing || err == nil && info.Size() == 0 {
		return temp.Replace()
	}
	// Another capture may have finished first.
	if err := temp.Create(); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return tarballExists(dest)
}

func tarballExists(dest string) error { return fmt.Errorf("%s %w", dest, ErrTarballExists) }

// create makes the spool the database at dest, or returns fs.ErrExist if it has
// to be merged into the file there.
func create(dest string, spool *tempfile.File) error {
	if !sqlfile.HasSideFile(dest, "-journal") {
		return spool.Create()
	}
	// If the journal has outlived its database, SQLite would play it back into
	// the new one. Beside an empty file it discards it.
	f, err := os.OpenFile(dest, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	return cmp.Or(f.Close(), fs.ErrExist)
}

// spoolFile spools src into the empty file at path, which errors call name.
func spoolFile(ctx context.Context, path, name string, src snapshot.Source) (*snapshot.Manifest, error) {
	db, err := sqlfile.Open(path, sqlfile.ForSpooling)
	if err != nil {
		return nil, err
	}
	db.Name = name
	manifest, err := spoolInto(ctx, db, src)
	return manifest, errors.Join(err, db.Close())
}

// InMemory stores src in memory, as it is, and opens it.
func InMemory(ctx context.Context, src snapshot.Source) (*Snapshot, error) {
	db, err := sqlfile.OpenMemory(ctx)
	if err != nil {
		return nil, err
	}
	if _, err := spoolInto(ctx, db, src); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return openSnapshot(ctx, db, "")
}

// misleading lists endings under which nobody expects a database.
var misleading = []string{".bz2", ".gz", ".json", ".xz", ".yaml", ".yml", ".zip", ".zst"}

// checkDestination refuses, before any work is done, a dest that could not be
// written or whose content would be lost.
func checkDestination(ctx context.Context, dest string) error {
	const want = "name a database (.db) or a tarball (.tar.gz, .tar.zst)"
	if dest == "-" || !IsTarball(dest) && slices.Contains(misleading, strings.ToLower(filepath.Ext(dest))) {
		return fmt.Errorf("%s: cmt does not write that kind of file; %s", dest, want)
	}
	info, err := os.Stat(dest)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		if _, err := os.Readlink(dest); err == nil {
			return fmt.Errorf("%s: a link to a file that does not exist; remove it, or name that file", dest)
		}
		return nil
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return fmt.Errorf("%s: not a regular file; %s", dest, want)
	case !sqlfile.Writable(dest):
		return fmt.Errorf("%s: the file is read-only", dest)
	case info.Size() == 0:
		return nil
	case IsTarball(dest):
		return checkOwnTarball(ctx, dest)
	case !sqlfile.IsSQLite(dest):
		return fmt.Errorf("%s: the file exists and is not a cmt database; choose another name", dest)
	}
	db, err := sqlfile.OpenForReading(ctx, dest)
	if err != nil {
		return err
	}
	return db.Close()
}

func hasContent(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Size() > 0
}

func checkOwnTarball(ctx context.Context, dest string) error {
	if b, err := bundle.Open(ctx, dest, bundle.Options{}); err == nil {
		defer b.Close()
		if b.Format() == snapshot.TarballFormat {
			return nil
		}
	}
	return fmt.Errorf("%s: the file exists and is not a tarball of cmt's; choose another name", dest)
}
