package store

import (
	"context"
	"database/sql"
	"errors"
	"strconv"
	"time"
)

// querier is a database or a transaction.
type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
}

// A statement is SQL with its arguments.
type statement struct {
	sql  string
	args []any
}

func stmt(query string, args ...any) statement { return statement{query, args} }

// and narrows a statement that ends in a WHERE clause.
func (s *statement) and(condition string, args ...any) {
	s.sql += " AND " + condition
	s.args = append(s.args, args...)
}

// each scans every row into dest and calls visit. The file stays locked
// meanwhile, so visit must be quick and must never wait for the user.
func (s statement) each(ctx context.Context, q querier, visit func() error, dest ...any) error {
	rows, err := q.QueryContext(ctx, s.sql, s.args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(dest...); err != nil {
			return damaged("%v", err)
		}
		if err := visit(); err != nil {
			return err
		}
	}
	return rows.Err()
}

// column returns the values of a statement that selects one column.
func column[T any](ctx context.Context, q querier, s statement) ([]T, error) {
	var values []T
	var value T
	err := s.each(ctx, q, func() error {
		values = append(values, value)
		return nil
	}, &value)
	return values, err
}

// inList tests a column against the numbers of an [idList], however many.
const inList = " IN (SELECT value FROM json_each(?))"

func idList(ids []int64) string {
	list := []byte{'['}
	for i, id := range ids {
		if i > 0 {
			list = append(list, ',')
		}
		list = strconv.AppendInt(list, id, 10)
	}
	return string(append(list, ']'))
}

// inSnapshot selects the versions or files of the snapshot given as ?1.
const inSnapshot = "added <= ?1 AND (removed IS NULL OR removed > ?1)"

func readMeta(ctx context.Context, q querier, key string) (string, error) {
	var value string
	err := q.QueryRowContext(ctx, "SELECT value FROM meta WHERE key = ?", key).Scan(&value)
	if errors.Is(err, sql.ErrNoRows) {
		return "", nil
	}
	return value, err
}

const writeMeta = "INSERT OR REPLACE INTO meta (key, value) VALUES (?, ?)"

func toUnix(t time.Time) sql.NullInt64 {
	return sql.NullInt64{Int64: t.Unix(), Valid: !t.IsZero()}
}

func fromUnix(seconds sql.NullInt64) time.Time {
	if !seconds.Valid {
		return time.Time{}
	}
	return time.Unix(seconds.Int64, 0).UTC()
}

// A transaction prepares each statement once. After its first error it does
// nothing more, so a series of writes needs one check, of err.
type transaction struct {
	*sql.Tx
	prepared map[string]*sql.Stmt
	err      error
}

func begin(ctx context.Context, db *database) (*transaction, error) {
	tx, err := db.BeginTx(ctx, nil)
	return &transaction{Tx: tx, prepared: map[string]*sql.Stmt{}}, err
}

// write runs a statement and returns the id of the row that it inserted, if any.
func (t *transaction) write(query string, args ...any) (id int64) {
	if t.err == nil && t.prepared[query] == nil {
		t.prepared[query], t.err = t.Prepare(query)
	}
	if t.err != nil {
		return 0
	}
	var result sql.Result
	if result, t.err = t.prepared[query].Exec(args...); t.err == nil {
		id, t.err = result.LastInsertId()
	}
	return id
}
