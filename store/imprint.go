package store

import (
	"context"
	"database/sql"
	"hash/crc32"
	"strconv"
)

// SQLite has no checksums, so a flipped bit in the index would make a wrong
// answer. A database that is small enough to read whole at each open therefore
// has an imprint: a checksum of its pages, written with them. If that matches,
// the file is as cmt left it. If not, the slow checks of [Verify] decide.
const (
	imprintKey       = "imprint"
	maxImprintedSize = 8 << 20
	noImprint        = "none"
)

// imprintOf returns noImprint for a database that is too large to have an imprint.
func imprintOf(ctx context.Context, tx querier) (string, error) {
	var size int64
	err := tx.QueryRowContext(ctx, "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size").Scan(&size)
	if err != nil || size > maxImprintedSize {
		return noImprint, err
	}
	// The header changes as a write commits, and meta's one page holds the imprint.
	const headerSize = 100
	pages := stmt("SELECT data FROM sqlite_dbpage WHERE pgno != (SELECT rootpage FROM sqlite_schema WHERE name = 'meta')")
	sum, skip := crc32.NewIEEE(), headerSize
	var page sql.RawBytes
	err = pages.each(ctx, tx, func() error {
		_, err := sum.Write(page[min(skip, len(page)):])
		skip = 0
		return err
	}, &page)
	return strconv.FormatUint(uint64(sum.Sum32()), 16), err
}

// commit ends a write, with the imprint of its result.
func (t *transaction) commit(ctx context.Context) error {
	if t.err != nil {
		return t.err
	}
	imprint, err := imprintOf(ctx, t)
	if err != nil {
		return err
	}
	if t.write(writeMeta, imprintKey, imprint); t.err != nil {
		return t.err
	}
	return t.Commit()
}

// examine verifies a database whose imprint does not match, and otherwise finds nothing.
func examine(ctx context.Context, tx querier) (*verifier, error) {
	v := newVerifier(tx)
	want, err := readMeta(ctx, tx, imprintKey)
	if err != nil || want == noImprint {
		return v, err
	}
	if got, err := imprintOf(ctx, tx); err != nil || got == want || got == noImprint {
		return v, err
	}
	return v, v.run(ctx)
}

// findMisleading notes the snapshots of db that could give wrong answers.
func (db *database) findMisleading(ctx context.Context) error {
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback()
	v, err := examine(ctx, tx)
	db.misleading = v.misleading
	return err
}

// checkUndamaged keeps a write from building on damage, and from hiding it
// under a new imprint.
func checkUndamaged(ctx context.Context, tx querier) error {
	v, err := examine(ctx, tx)
	if err == nil && len(v.Problems) > 0 {
		return damaged("%s", v.Problems[0])
	}
	return err
}
