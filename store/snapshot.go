package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"

	"github.com/go-json-experiment/json"

	"cmt/snapshot"
	"cmt/store/internal/block"
)

// DatabaseFormat is the [Snapshot.Format] of a cmt database.
const DatabaseFormat = "cmt-database"

// A Snapshot is an open snapshot, whatever its source. It holds no lock
// between calls, so it never keeps a writer waiting.
type Snapshot struct {
	// Format says what kind of source was opened.
	Format string
	// Number is the snapshot's number among the Total that its source holds.
	Number int64
	Total  int

	db       *database
	manifest *snapshot.Manifest
	types    map[int64]objectType
}

// openSnapshot picks a snapshot of db, and takes over closing db.
func openSnapshot(ctx context.Context, db *database, selector string) (*Snapshot, error) {
	all, err := readHistory(ctx, db)
	s := &Snapshot{Format: DatabaseFormat, Total: len(all), db: db}
	if err == nil {
		s.Number, err = all.pick(selector)
	}
	if err != nil {
		return nil, errors.Join(db.explain(err), db.Close())
	}
	if err := s.vouch(ctx, s.read(ctx)); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return s, nil
}

func (s *Snapshot) read(ctx context.Context) (err error) {
	if err := s.db.misleading[s.Number]; err != nil {
		return err
	}
	if s.manifest, err = readManifest(ctx, s.db, s.Number); err != nil {
		return err
	}
	if s.types, err = readTypes(ctx, s.db); err != nil {
		return err
	}
	return s.checkTypes()
}

func readManifest(ctx context.Context, q querier, number int64) (*snapshot.Manifest, error) {
	data, err := unseal(ctx, q, "the manifest", stmt("SELECT checksum, manifest FROM snapshot WHERE id = ?", number))
	if errors.Is(err, sql.ErrNoRows) {
		return nil, prunedError(number)
	} else if err != nil {
		return nil, err
	}
	if len(data) > snapshot.MaxManifestBytes {
		return nil, damaged("the manifest is larger than any that cmt writes")
	}
	m := new(snapshot.Manifest)
	if err := json.Unmarshal(data, m, snapshot.Tolerant); err != nil {
		return nil, damaged("the manifest: %v", err)
	}
	return m, nil
}

func prunedError(number int64) error {
	return fmt.Errorf("snapshot @%d was %w", number, snapshot.ErrPruned)
}

// unseal returns the data behind a statement that selects a checksum and a blob.
func unseal(ctx context.Context, q querier, what string, query statement) ([]byte, error) {
	var sealed block.Sealed
	if err := q.QueryRowContext(ctx, query.sql, query.args...).Scan(&sealed.Checksum, &sealed.Data); err != nil {
		return nil, err
	}
	data, err := sealed.Open()
	if err != nil {
		return nil, damaged("%s: %v", what, err)
	}
	return data, nil
}

// Close releases the database.
func (s *Snapshot) Close() error { return s.db.Close() }

// Manifest implements [snapshot.Reader].
func (s *Snapshot) Manifest() *snapshot.Manifest { return s.manifest }

// Files implements [snapshot.Reader].
func (s *Snapshot) Files(ctx context.Context, prefix string) ([]string, error) {
	// No byte of UTF-8 is 0xff, so that bounds the names with this prefix.
	names, err := column[string](ctx, s.db, stmt(
		"SELECT name FROM file WHERE "+inSnapshot+" AND name >= ?2 AND name < ?3 ORDER BY name", s.Number, prefix, prefix+"\xff"))
	return names, s.vouch(ctx, err)
}

// ReadFile implements [snapshot.Reader].
func (s *Snapshot) ReadFile(ctx context.Context, name string) ([]byte, error) {
	data, err := unseal(ctx, s.db, name, stmt(
		"SELECT checksum, data FROM file JOIN content ON content.id = file.content WHERE "+inSnapshot+" AND name = ?2", s.Number, name))
	if errors.Is(err, sql.ErrNoRows) {
		err = fmt.Errorf("%s: %w", name, fs.ErrNotExist)
	}
	if err != nil {
		return nil, s.vouch(ctx, err)
	}
	return data, nil
}
