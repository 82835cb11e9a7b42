package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"cmt/snapshot"
	"cmt/store/internal/sqlfile"
)

// PruneOptions adjust [Prune].
type PruneOptions struct {
	Keep   Retention
	DryRun bool
	// Force removes even the snapshots that would be [Pruned.Spared].
	Force bool
	// Routine leaves a little free space in a large file for the next snapshots,
	// rather than rewrite all of it each time.
	Routine bool
}

// Pruned is the result of [Prune], and the JSON of "cmt prune".
type Pruned struct {
	Removed     []snapshot.Meta `json:"removed"`
	Kept        int             `json:"kept"`
	BytesBefore int64           `json:"bytesBefore"`
	BytesAfter  int64           `json:"bytesAfter"`
	// Spared are kept though the retention does not ask for them: no newer snapshot
	// replaces them, or only the import of older ones has pushed them past its count.
	Spared []snapshot.Meta `json:"spared,omitempty"`
	// Unredacted numbers the kept snapshots that hold plaintext.
	Unredacted []int64 `json:"unredactedSnapshots,omitempty"`
}

// Prune removes snapshots from the database at path, and gives their space back.
// The others keep their numbers, and those that are open stay readable.
func Prune(ctx context.Context, path string, opts PruneOptions) (Pruned, error) {
	before, err := statReadable(path)
	switch file, selector := splitSource(path); {
	case selector != "":
		return Pruned{}, fmt.Errorf("%s: name the whole database, %s", path, file)
	case err != nil:
		return Pruned{}, err
	case !sqlfile.IsSQLite(path):
		return Pruned{}, fmt.Errorf("%s: not a cmt database, and so has no history to prune", path)
	case !opts.DryRun && !sqlfile.Writable(path):
		return Pruned{}, fmt.Errorf("%s: the file is read-only", path)
	}
	var db *sqlfile.DB
	if opts.DryRun {
		db, err = sqlfile.OpenForReading(ctx, path)
	} else {
		db, err = sqlfile.OpenChecked(ctx, path, sqlfile.ForWriting)
	}
	if err != nil {
		return Pruned{}, err
	}
	defer db.Close()
	pruned, endsPlaintext, err := removeExpired(ctx, db, opts)
	if err != nil {
		return Pruned{}, db.Explain(err)
	}
	if !opts.DryRun && (!opts.Routine || len(pruned.Removed) > 0) {
		// A file that no longer says that it holds plaintext must have no stray copy of any.
		if err := db.Shrink(ctx, opts.Routine && !endsPlaintext); err != nil {
			return Pruned{}, fmt.Errorf("the snapshots are pruned, but their space is not given back, "+
				"and traces of them may remain until 'cmt prune' succeeds: %w", db.Explain(err))
		}
	}
	after, err := os.Stat(path)
	if err != nil {
		return Pruned{}, err
	}
	pruned.BytesBefore, pruned.BytesAfter = before.Size(), after.Size()
	return pruned, nil
}

// statReadable tells a file that may not be read from one of another format.
func statReadable(path string) (fs.FileInfo, error) {
	info, err := os.Stat(path)
	if err == nil && info.Mode().IsRegular() {
		var f *os.File
		if f, err = os.Open(path); err == nil {
			err = f.Close()
		}
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, fmt.Errorf("%s: %w", path, pathErr.Err)
	}
	return info, err
}

// removeExpired also reports whether the last unredacted snapshot is among those that go.
func removeExpired(ctx context.Context, db *sqlfile.DB, opts PruneOptions) (_ Pruned, endsPlaintext bool, _ error) {
	tx, err := db.Transaction(ctx)
	if err != nil {
		return Pruned{}, false, err
	}
	defer tx.Rollback()
	r, err := readRoot(ctx, tx)
	if err != nil {
		return Pruned{}, false, err
	}
	all, err := readRecords(ctx, tx, r.history)
	if err != nil {
		return Pruned{}, false, err
	}
	pruned, err := opts.plan(all, time.Now(), func(number int64) (*snapshot.Manifest, error) {
		return readManifest(ctx, tx, number)
	})
	if err != nil || opts.DryRun {
		return pruned, false, err
	}
	e, err := openEdit(ctx, tx)
	if err != nil || len(pruned.Removed) == 0 {
		return pruned, false, err
	}
	if err := e.removeSnapshots(ctx, pruned.Removed); err != nil {
		return Pruned{}, false, tx.Failure(err)
	}
	return pruned, len(all.unredacted()) > 0 && len(pruned.Unredacted) == 0, e.commit()
}
