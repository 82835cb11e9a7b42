package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"time"

	"cmt/snapshot"
)

// A Retention says which snapshots to keep: those that either field asks for.
type Retention struct {
	// Count keeps so many of those added last.
	Count int
	// Age keeps those captured at most so long before the newest, and those whose
	// time is unknown. Counting from the newest spares a history that has stopped.
	Age time.Duration
}

// expired returns the snapshots that r does not keep. One that claims to be
// from after now does not make the others old.
func (r Retention) expired(all history, now time.Time) history {
	var newest time.Time
	for _, m := range all {
		if m.CapturedAt.After(newest) {
			newest = m.CapturedAt
		}
	}
	if newest.After(now) {
		newest = now
	}
	return slices.DeleteFunc(slices.Clone(all[:max(0, len(all)-max(0, r.Count))]), func(m snapshot.Moment) bool {
		return r.Age > 0 && (m.CapturedAt.IsZero() || newest.Sub(m.CapturedAt) <= r.Age)
	})
}

// PruneOptions adjust [Prune].
type PruneOptions struct {
	Keep   Retention
	DryRun bool
	// Routine leaves a little free space in a large file for the next snapshots,
	// rather than rewrite all of it each time.
	Routine bool
}

// Pruned is the result of [Prune], and the JSON of "cmt prune".
type Pruned struct {
	Removed     []snapshot.Moment `json:"removed"`
	Kept        int               `json:"kept"`
	BytesBefore int64             `json:"bytesBefore"`
	BytesAfter  int64             `json:"bytesAfter"`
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
	case !isSQLite(path):
		return Pruned{}, fmt.Errorf("%s: not a cmt database, and so has no history to prune", path)
	case !opts.DryRun && !writable(path):
		return Pruned{}, fmt.Errorf("%s: the file is read-only", path)
	}
	var db *database
	if opts.DryRun {
		db, err = openForReading(ctx, path)
	} else {
		db, err = openChecked(ctx, path, forWriting)
	}
	if err != nil {
		return Pruned{}, err
	}
	defer db.Close()
	pruned, err := removeExpired(ctx, db, opts)
	if err != nil {
		return Pruned{}, db.explain(err)
	}
	if !opts.DryRun && (!opts.Routine || len(pruned.Removed) > 0) {
		if err := shrink(ctx, db, opts.Routine); err != nil {
			return Pruned{}, fmt.Errorf("the snapshots are pruned, but their space is not given back: %w", db.explain(err))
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

func removeExpired(ctx context.Context, db *database, opts PruneOptions) (Pruned, error) {
	tx, err := begin(ctx, db)
	if err != nil {
		return Pruned{}, err
	}
	defer tx.Rollback()
	r, err := readRoot(ctx, tx)
	if err != nil {
		return Pruned{}, err
	}
	expired := opts.Keep.expired(r.history, time.Now())
	pruned := Pruned{Removed: expired, Kept: len(r.history) - len(expired)}
	switch {
	case pruned.Kept == 0:
		return Pruned{}, errors.New("that would leave no snapshot; to be rid of all, remove the file")
	case opts.DryRun:
		return pruned, nil
	}
	e, err := openEdit(ctx, tx)
	if err != nil || len(expired) == 0 {
		return pruned, err
	}
	if err := e.removeSnapshots(ctx, expired); err != nil {
		return Pruned{}, tx.failure(err)
	}
	return pruned, e.commit()
}

// quickToRewrite is the size of a file whose rewrite keeps readers waiting for
// well under a second.
const quickToRewrite = 32 << 20

// shrink gives free space back to the file system. It also removes the stray
// copies of rows that SQLite leaves in pages as it moves them about.
func shrink(ctx context.Context, db *database, routine bool) error {
	if routine {
		var worthIt bool
		err := db.QueryRowContext(ctx, `SELECT freelist_count * 4 > page_count OR page_count * page_size <= ?
			FROM pragma_freelist_count, pragma_page_count, pragma_page_size`, quickToRewrite).Scan(&worthIt)
		if err != nil || !worthIt {
			return err
		}
	}
	// Without spilling, the whole file would pass through memory.
	_, err := db.ExecContext(ctx, "PRAGMA cache_spill = ON; VACUUM")
	return err
}
