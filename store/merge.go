package store

import (
	"context"
	"errors"
	"maps"
	"slices"

	"cmt/snapshot"
	"cmt/store/internal/block"
)

// merge adds the one snapshot of a spooled database to the database at path,
// in a single transaction that writes only what changed, and returns its number.
func merge(ctx context.Context, path string, spooled *Snapshot, anyCluster bool) (int64, error) {
	db, err := openFile(path, forWriting)
	if err != nil {
		return 0, err
	}
	defer db.Close()
	tx, err := begin(ctx, db)
	if err != nil {
		return 0, db.explain(err)
	}
	defer tx.Rollback()
	number, err := mergeInto(ctx, tx, spooled, anyCluster)
	if err == nil {
		err = tx.commit(ctx)
	}
	if err != nil && ctx.Err() != nil {
		return 0, ctx.Err()
	}
	return number, db.explain(err)
}

func mergeInto(ctx context.Context, tx *transaction, spooled *Snapshot, anyCluster bool) (int64, error) {
	if err := prepareForWriting(ctx, tx); err != nil {
		return 0, err
	}
	if !anyCluster {
		if err := checkCluster(ctx, tx, spooled.manifest.Cluster); err != nil {
			return 0, err
		}
	}
	var number int64
	err := tx.QueryRowContext(ctx, "SELECT coalesce(max(seq), 0) + 1 FROM sqlite_sequence WHERE name = 'snapshot'").Scan(&number)
	if err != nil {
		return 0, err
	}
	in, err := newInserter(ctx, tx, number)
	if err != nil {
		return 0, err
	}
	if err := mergeObjects(ctx, in, spooled); err != nil {
		return 0, err
	}
	if err := mergeFiles(ctx, in, spooled); err != nil {
		return 0, err
	}
	return number, in.manifest(spooled.manifest)
}

// prepareForWriting brings a database up to date, or sets up an empty file
// such as mktemp leaves.
func prepareForWriting(ctx context.Context, tx *transaction) error {
	var tables int
	if err := tx.QueryRowContext(ctx, "SELECT count(*) FROM sqlite_schema").Scan(&tables); err != nil {
		return err
	}
	if tables == 0 {
		if err := createTables(ctx, tx.Tx); err != nil {
			return err
		}
		_, err := tx.ExecContext(ctx, indexesSQL)
		return err
	}
	if err := checkFormat(ctx, tx); err != nil {
		return err
	}
	if err := checkUndamaged(ctx, tx); err != nil {
		return err
	}
	return refreshDerived(ctx, tx)
}

// mergeObjects ends every version that the new snapshot lacks, so that a
// snapshot holds just what its source held. Whether an absence means a
// deletion is for its coverage to say.
func mergeObjects(ctx context.Context, in *inserter, spooled *Snapshot) error {
	var id int64
	var hash []byte
	gone := map[string]int64{}
	err := stmt("SELECT id, hash FROM version WHERE removed IS NULL").each(ctx, in.tx, func() error {
		gone[string(hash)] = id
		return nil
	}, &id, &hash)
	if err != nil {
		return err
	}

	var kind int64
	changed := map[int64][]int64{}
	err = stmt("SELECT id, kind, hash FROM version ORDER BY id").each(ctx, spooled.db, func() error {
		if _, unchanged := gone[string(hash)]; unchanged {
			delete(gone, string(hash))
		} else {
			changed[kind] = append(changed[kind], id)
		}
		return nil
	}, &id, &kind, &hash)
	if err != nil {
		return err
	}

	in.tx.write("UPDATE version SET removed = ? WHERE id"+inList, in.snapshot, idList(slices.Collect(maps.Values(gone))))
	for _, kind := range slices.Sorted(maps.Keys(changed)) {
		if err := copyObjects(ctx, in, spooled, changed[kind]); err != nil {
			return err
		}
	}
	return in.tx.err
}

// copyObjects packs spooled objects of one kind into new blocks.
func copyObjects(ctx context.Context, in *inserter, spooled *Snapshot, ids []int64) error {
	entries, err := spooled.entriesOf(ctx, ids)
	if err != nil {
		return err
	}
	var b batch
	copied := 0
	for o, err := range spooled.Load(ctx, entries, snapshot.Whole) {
		if err != nil {
			return err
		}
		b.add(o)
		if copied++; !b.full() && copied < len(entries) {
			continue
		}
		p := b.pack()
		first := in.block(p)
		for line := range p.rows {
			in.version(first+int64(line), &p.rows[line])
		}
		b = batch{}
	}
	return in.tx.err
}

func mergeFiles(ctx context.Context, in *inserter, spooled *Snapshot) error {
	before, err := currentFiles(ctx, in.tx)
	after, spoolErr := currentFiles(ctx, spooled.db)
	if err := errors.Join(err, spoolErr); err != nil {
		return err
	}
	for name, hash := range before {
		if after[name] != hash {
			in.tx.write("UPDATE file SET removed = ? WHERE name = ? AND removed IS NULL", in.snapshot, name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(after)) {
		hash := after[name]
		if before[name] == hash {
			continue
		}
		var content block.Sealed
		err := spooled.db.QueryRowContext(ctx, "SELECT checksum, data FROM content WHERE hash = ?", hash[:]).
			Scan(&content.Checksum, &content.Data)
		if err != nil {
			return err
		}
		in.file(name, hash, content)
	}
	return in.tx.err
}

func currentFiles(ctx context.Context, q querier) (map[string]digest, error) {
	files := map[string]digest{}
	var name string
	var hash []byte
	s := stmt("SELECT name, hash FROM file JOIN content ON content.id = file.content WHERE removed IS NULL")
	err := s.each(ctx, q, func() error {
		if len(hash) != len(digest{}) {
			return damaged("the hash of file %q has %d bytes", name, len(hash))
		}
		files[name] = digest(hash)
		return nil
	}, &name, &hash)
	return files, err
}
