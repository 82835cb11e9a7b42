package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"cmt/store/internal/block"
)

// A table holds sealed values by id. All that cmt stores is such a value, and
// is found from the root, so no damage to what a question reads goes unnoticed.
// docs/file-format.md says what each table holds.
type table int

// These numbers are part of the format: they enter the checksums.
const (
	rootTable table = iota
	manifestTable
	directoryTable
	fileListTable
	contentTable
	entriesTable
	factsTable
	hashesTable
	bodiesTable
	managedTable
)

var (
	tableNames = [...]string{
		"root", "manifest", "directory", "file_list", "content",
		"block_entries", "block_facts", "block_hashes", "block_bodies", "block_managed",
	}
	// blockTables hold the parts of a block, under its id. Only pods have facts.
	blockTables = []table{entriesTable, factsTable, hashesTable, bodiesTable, managedTable}
)

func (t table) String() string { return tableNames[t] }

// place is mixed into a value's stored checksum, so that it passes for no other.
func (t table) place(id int64) uint32 { return uint32(id)<<4 | uint32(t) }

// damaged says that one value is not as it was written.
func (t table) damaged(id int64, err error) error { return damaged("%s %d: %w", t, id, err) }

// querier is a database or a transaction.
type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
}

// each shows visit the values with the given ids, which must differ, in no order
// but with their positions. A value's data is valid only meanwhile, and an error
// of visit's says how it is damaged.
func (t table) each(ctx context.Context, q querier, ids []int64, visit func(i int, value block.Sealed) error) error {
	for from := 0; from < len(ids); from += blocksPerRead {
		some := ids[from:min(len(ids), from+blocksPerRead)]
		var found [blocksPerRead]bool
		var id int64
		var checksum uint32
		var data sql.RawBytes
		err := eachRow(ctx, q, "SELECT id, checksum, data FROM "+t.String()+" WHERE id IN ("+idList(some)+")", func() error {
			i := slices.Index(some, id)
			if i < 0 || found[i] {
				return t.damaged(id, errors.New("it is out of place"))
			}
			found[i] = true
			if err := visit(from+i, block.Sealed{Checksum: checksum ^ t.place(id), Data: data}); err != nil {
				return t.damaged(id, err)
			}
			return nil
		}, &id, &checksum, &data)
		if err != nil {
			return err
		}
		if i := slices.Index(found[:len(some)], false); i >= 0 {
			return t.damaged(some[i], errMissing)
		}
	}
	return nil
}

// read is each for one value.
func (t table) read(ctx context.Context, q querier, id int64, visit func(block.Sealed) error) error {
	return t.each(ctx, q, []int64{id}, func(_ int, value block.Sealed) error { return visit(value) })
}

// decode reads one value, and shows its content to decode.
func (t table) decode(ctx context.Context, q querier, id int64, decode func(data string) error) error {
	return t.read(ctx, q, id, func(value block.Sealed) error {
		data, err := value.Text()
		if err != nil {
			return err
		}
		return decode(data)
	})
}

// check reads values only to see that they are undamaged.
func (t table) check(ctx context.Context, q querier, ids ...int64) error {
	return t.each(ctx, q, ids, func(_ int, value block.Sealed) error { return value.Check() })
}

func idList(ids []int64) string {
	var list []byte
	for _, id := range ids {
		list = append(strconv.AppendInt(list, id, 10), ',')
	}
	return string(list[:len(list)-1])
}

// eachRow scans every row of a query into dest and calls visit. The file stays
// locked meanwhile, so visit must be quick and must never wait for the user.
func eachRow(ctx context.Context, q querier, query string, visit func() error, dest ...any) error {
	rows, err := q.QueryContext(ctx, query)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(dest...); err != nil {
			return cmp.Or(ctx.Err(), damaged("%v", err))
		}
		if err := visit(); err != nil {
			return err
		}
	}
	return rows.Err()
}

// A transaction does nothing more after its first failed write, so a series of
// writes needs one check, of err.
type transaction struct {
	*sql.Tx
	err error
}

func begin(ctx context.Context, db *database) (*transaction, error) {
	tx, err := db.BeginTx(ctx, nil)
	return &transaction{Tx: tx}, err
}

func (tx *transaction) exec(query string, args ...any) {
	if tx.err == nil {
		_, tx.err = tx.Exec(query, args...)
	}
}

func (tx *transaction) put(t table, id int64, value block.Sealed) {
	tx.exec("INSERT OR REPLACE INTO "+t.String()+" (id, checksum, data) VALUES (?, ?, ?)", id, value.Checksum^t.place(id), value.Data)
}

// maxValueBytes stays clear of SQLite's limit on a blob, and of what a reader inflates.
const maxValueBytes = 900 << 20

// putIndex stores a value that grows with the history, unless it could not be read again.
func (tx *transaction) putIndex(at address, data []byte) {
	if len(data) > maxValueBytes {
		tx.err = cmp.Or(tx.err, fmt.Errorf("its %s is full; make room with 'cmt prune', or start a new database", at.table))
		return
	}
	tx.put(at.table, at.id, block.Seal(data))
}

func (tx *transaction) delete(t table, id int64) {
	tx.exec("DELETE FROM "+t.String()+" WHERE id = ?", id)
}

// createTables makes an empty file a cmt database.
func (tx *transaction) createTables() {
	tx.exec(fmt.Sprintf("PRAGMA application_id = %d; PRAGMA user_version = %d", applicationID, formatVersion))
	for _, name := range tableNames {
		tx.exec(tableDefinition(name))
	}
}

// tableDefinition is part of the format to the letter; see [isInert].
func tableDefinition(name string) string {
	return "CREATE TABLE " + name + " (id INTEGER PRIMARY KEY, checksum INT NOT NULL, data BLOB NOT NULL)"
}

// failure prefers the error of a write to that of a later read: SQLite may have
// rolled back, and what is then missing is no damage.
func (tx *transaction) failure(err error) error { return cmp.Or(tx.err, err) }
