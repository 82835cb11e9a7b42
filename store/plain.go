package store

import (
	"context"
	"errors"
	"fmt"

	"cmt/snapshot"
	"cmt/store/internal/sqlfile"
	"cmt/store/internal/tempfile"
	"cmt/store/sqlview"
)

// SavePlain writes src to a new database of uncompressed tables, for other
// SQLite programs. It is some fifteen times the size, and no source for cmt.
func SavePlain(ctx context.Context, dest string, src snapshot.Source) (Saved, error) {
	if IsTarball(dest) {
		return Saved{}, fmt.Errorf("%s: plain tables go in a database, not a tarball", dest)
	}
	if hasContent(dest) {
		return Saved{}, fmt.Errorf("%s: the file exists; choose another name", dest)
	}
	if err := checkDestination(ctx, dest); err != nil {
		return Saved{}, err
	}
	temp, err := tempfile.Beside(dest)
	if err != nil {
		return Saved{}, err
	}
	defer temp.Discard()
	s, err := InMemory(ctx, src)
	if err != nil {
		return Saved{}, err
	}
	defer s.Close()
	db, err := sqlfile.Open(temp.Name(), sqlfile.ForSpooling)
	if err != nil {
		return Saved{}, err
	}
	db.Name = dest
	if err := errors.Join(db.Explain(writePlain(ctx, db, s)), db.Close()); err != nil {
		return Saved{}, err
	}
	return savedAlone(s.manifest), temp.Replace()
}

func writePlain(ctx context.Context, db *sqlfile.DB, s *Snapshot) error {
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback()
	if err := sqlview.Write(ctx, tx, s); err != nil {
		return err
	}
	return tx.Commit()
}
