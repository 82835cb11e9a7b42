package store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"cmt/snapshot"
	"cmt/store/internal/block"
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
	return slices.DeleteFunc(slices.Clone(all[:max(0, len(all)-r.Count)]), func(m snapshot.Moment) bool {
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
	before, err := os.Stat(path)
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

func removeExpired(ctx context.Context, db *database, opts PruneOptions) (Pruned, error) {
	tx, err := begin(ctx, db)
	if err != nil {
		return Pruned{}, err
	}
	defer tx.Rollback()
	all, err := readHistory(ctx, tx)
	if err != nil {
		return Pruned{}, err
	}
	expired := opts.Keep.expired(all, time.Now())
	pruned := Pruned{Removed: expired, Kept: len(all) - len(expired)}
	switch {
	case pruned.Kept == 0:
		return Pruned{}, errors.New("that would leave no snapshot; to be rid of all, remove the file")
	case opts.DryRun:
		return pruned, nil
	}
	if err := prepareForWriting(ctx, tx); err != nil {
		return Pruned{}, err
	}
	if len(expired) == 0 {
		return pruned, nil
	}
	for _, m := range expired {
		tx.write("DELETE FROM snapshot WHERE id = ?", m.Number)
	}
	if err := sweep(ctx, tx); err != nil {
		return Pruned{}, err
	}
	return pruned, tx.commit(ctx)
}

// inNoSnapshot selects the versions or files that no snapshot has.
const inNoSnapshot = "NOT EXISTS (SELECT 1 FROM snapshot s WHERE s.id >= added AND s.id < coalesce(removed, 1 << 62))"

// sweep deletes all that no snapshot refers to.
func sweep(ctx context.Context, tx *transaction) error {
	dead, err := column[int64](ctx, tx, stmt("SELECT id FROM version WHERE "+inNoSnapshot+" ORDER BY id"))
	if err != nil {
		return err
	}
	tx.write("DELETE FROM version WHERE id"+inList, idList(dead))
	tx.write("DELETE FROM pod WHERE id"+inList, idList(dead))
	tx.write("DELETE FROM file WHERE " + inNoSnapshot)
	for _, used := range []struct{ table, by string }{
		{"content", "content FROM file"},
		{"kind", "kind FROM version"},
		{"namespace", "namespace FROM version"},
		{"labelset", "labelset FROM version"},
		{"ownerset", "ownerset FROM version"},
		{"pod_state", "state FROM pod"},
		{"pod_demand", "demand FROM pod"},
	} {
		tx.write("DELETE FROM " + used.table + " WHERE id NOT IN (SELECT " + used.by + ")")
	}
	tx.write("DELETE FROM block WHERE NOT EXISTS (SELECT 1 FROM version WHERE id >= block.id << ?1 AND id < (block.id + 1) << ?1)", lineBits)
	for i, id := range dead {
		dead[i], _ = splitID(id)
	}
	for _, blockID := range slices.Compact(dead) {
		// After a failed write SQLite may have rolled back, and reads would mislead.
		if tx.err != nil {
			break
		}
		if err := thin(ctx, tx, blockID); err != nil {
			return err
		}
	}
	return tx.err
}

// thin empties the lines of a block that no version refers to. The others keep
// their place, since an open reader may hold their ids.
func thin(ctx context.Context, tx *transaction, blockID int64) error {
	first := blockID << lineBits
	live, err := column[int](ctx, tx, stmt("SELECT id - ?1 FROM version WHERE id >= ?1 AND id < ?2 ORDER BY id", first, first+1<<lineBits))
	if err != nil || len(live) == 0 {
		return err
	}
	var bodies, managed block.Sealed
	err = tx.QueryRowContext(ctx, "SELECT bodies_checksum, bodies, managed_checksum, managed FROM block WHERE id = ?", blockID).
		Scan(&bodies.Checksum, &bodies.Data, &managed.Checksum, &managed.Data)
	if err = errors.Join(err, keepLines(&bodies, live), keepLines(&managed, live)); err != nil {
		return damaged("block %d: %v", blockID, err)
	}
	tx.write("UPDATE block SET bodies_checksum = ?, bodies = ?, managed_checksum = ?, managed = ? WHERE id = ?",
		bodies.Checksum, bodies.Data, managed.Checksum, managed.Data, blockID)
	return tx.err
}

func keepLines(half *block.Sealed, live []int) error {
	lines, err := half.Lines(new([]byte))
	if err != nil {
		return err
	}
	for line := range lines {
		if _, kept := slices.BinarySearch(live, line); !kept {
			lines[line] = nil
		}
	}
	*half = block.Seal(append(bytes.Join(lines, []byte("\n")), '\n'))
	return nil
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
	if _, err := db.ExecContext(ctx, "PRAGMA cache_spill = ON; VACUUM"); err != nil {
		return err
	}
	// VACUUM has moved the pages, and can't share a transaction with their imprint.
	tx, err := begin(ctx, db)
	if err != nil {
		return err
	}
	defer tx.Rollback()
	return tx.commit(ctx)
}
