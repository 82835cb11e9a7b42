package store

import (
	"context"
	"maps"

	"cmt/snapshot"
	"cmt/store/internal/block"
	"cmt/store/internal/sqlfile"
)

// merge adds the one snapshot of a spooled database to the database at path, in
// a single transaction that writes only what changed. It returns what the
// database then holds, which ends with that snapshot.
func merge(ctx context.Context, path string, spooled *Snapshot, g guards) (records, error) {
	db, err := sqlfile.Open(path, sqlfile.ForWriting)
	if err != nil {
		return nil, err
	}
	defer db.Close()
	tx, err := db.Transaction(ctx)
	if err != nil {
		return nil, db.Explain(err)
	}
	defer tx.Rollback()
	held, err := mergeInto(ctx, tx, spooled, g)
	if err != nil && ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return held, db.Explain(tx.Failure(err))
}

func mergeInto(ctx context.Context, tx *sqlfile.Tx, spooled *Snapshot, g guards) (records, error) {
	e, err := openEdit(ctx, tx)
	if err != nil {
		return nil, err
	}
	held, err := readRedactions(ctx, tx, e.root.history)
	if err != nil {
		return nil, err
	}
	if err := g.check(ctx, tx, e.root.history, held, spooled.manifest); err != nil {
		return nil, err
	}
	// A type that the spool lacks loses all its objects.
	types := maps.Clone(e.root.directories)
	maps.Copy(types, spooled.index.root.directories)
	for _, t := range sortedTypes(types) {
		if err := e.mergeObjects(ctx, spooled, t); err != nil {
			return nil, err
		}
	}
	if err := e.mergeFiles(ctx, spooled); err != nil {
		return nil, err
	}
	redacted := spooled.manifest.Redaction != nil
	if err := e.addManifest(storedManifest{Manifest: spooled.manifest, Unmixed: held.areAll(redacted)}); err != nil {
		return nil, err
	}
	added := record{Meta: e.root.history[len(held)], redacted: redacted}
	return append(held, added), e.commit()
}

// mergeObjects ends every object of one type that the new snapshot lacks, so that
// a snapshot holds just what its source held. Whether an absence means a deletion
// is for its coverage to say.
func (e *edit) mergeObjects(ctx context.Context, spooled *Snapshot, t objectType) error {
	var incoming directory
	if id, has := spooled.index.root.directories[t]; has {
		var err error
		if incoming, err = readDirectory(ctx, spooled.db, id); err != nil {
			return err
		}
	}
	latest := func(s *blockInfo) block.Lines { return s.in(never) }
	d := e.directories[t]
	gone, changed := d.choose(t, latest), incoming.choose(t, latest)
	stored, err := indexHashes(ctx, e.tx, gone)
	if err != nil {
		return err
	}
	if err := stored.cancelOut(ctx, spooled.db, changed); err != nil {
		return err
	}
	for i := range d {
		if len(gone) > 0 && gone[0].block == d[i].block {
			if gone[0].lines.Len() > 0 {
				d[i].removals = append(d[i].removals, removal{e.next(), gone[0].lines})
			}
			gone = gone[1:]
		}
	}
	// What the new snapshot shares must be whole, or it would be lost with the old.
	shared := blockIDs(d.choose(t, latest))
	for _, part := range sqlfile.BlockTables {
		if part == sqlfile.Facts && t.groupKind() != snapshot.PodKind {
			continue
		}
		if err := part.Check(ctx, e.tx, shared...); err != nil {
			return err
		}
	}
	return e.copyObjects(ctx, spooled, changed)
}

// copyObjects packs spooled objects of one type into new blocks.
func (e *edit) copyObjects(ctx context.Context, spooled *Snapshot, selections []selection) error {
	entries, err := spooled.entriesOf(ctx, selections)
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
		if copied++; b.full() || copied == len(entries) {
			e.addBlock(b.pack())
			b = batch{}
		}
	}
	return e.tx.Err
}

func (e *edit) mergeFiles(ctx context.Context, spooled *Snapshot) error {
	incoming, err := readFiles(ctx, spooled.db)
	if err != nil {
		return err
	}
	hashes, unchanged := map[string]digest{}, map[string]bool{}
	for _, f := range incoming {
		hashes[f.name] = f.hash
		if id, stored := e.contents[f.hash]; stored {
			if err := sqlfile.Contents.Check(ctx, e.tx, id); err != nil {
				return err
			}
		}
	}
	for i, f := range e.files {
		if f.removed != never {
			continue
		}
		if unchanged[f.name] = hashes[f.name] == f.hash; !unchanged[f.name] {
			e.files[i].removed = e.next()
		}
	}
	for _, f := range incoming {
		if unchanged[f.name] {
			continue
		}
		err := sqlfile.Contents.Read(ctx, spooled.db, f.content, func(content block.Sealed) error {
			e.files = append(e.files, e.newFile(f.name, f.hash, content))
			return nil
		})
		if err != nil {
			return err
		}
	}
	return e.tx.Err
}
