package sqlview

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"cmt/snapshot"
)

// A Result receives the answer to a query.
type Result interface {
	Columns(names []string)
	// Row takes nil, int64, float64, string and []byte values, and may keep them.
	Row(values []any) error
}

// Query runs one read-only statement on the views of src and any more tables. It
// works in memory, where the statement can neither attach nor write any file.
func Query(ctx context.Context, src snapshot.Series, query string, result Result, tables ...Table) error {
	if holdsSeveralStatements(query) {
		return errors.New("give one statement at a time")
	}
	if err := run(ctx, src, query, result, tables); err != nil {
		return cmp.Or(ctx.Err(), err)
	}
	return nil
}

// holdsSeveralStatements is asked because the driver would run them all, and
// show only the last one's result.
func holdsSeveralStatements(query string) bool {
	quoted := regexp.MustCompile("(?s)'[^']*'|\"[^\"]*\"|`[^`]*`|\\[[^\\]]*\\]|--[^\n]*|/\\*.*?\\*/")
	return strings.Contains(strings.Trim(quoted.ReplaceAllString(query, " "), "; \t\r\n"), ";")
}

func run(ctx context.Context, src snapshot.Series, query string, result Result, tables []Table) error {
	bodies := &bodyReader{ctx: ctx, r: src}
	private, err := newDriver(bodies, tables)
	if err != nil {
		return err
	}
	db := sql.OpenDB(connector{private})
	defer db.Close()
	conn, err := db.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	for _, t := range tables {
		if _, err := conn.ExecContext(ctx, fmt.Sprintf("CREATE VIRTUAL TABLE %[1]s USING %[1]s", t.Name)); err != nil {
			return err
		}
	}
	if err := cmp.Or(createViews(ctx, conn, src, query, bodies), forbidWrites(conn)); err != nil {
		return err
	}
	stop, err := interruptWhenDone(ctx, conn)
	if err != nil {
		return err
	}
	defer stop()

	rows, err := conn.QueryContext(ctx, query)
	if err != nil {
		return explain(err, tables)
	}
	defer rows.Close()
	names, err := rows.Columns()
	if err != nil || len(names) == 0 {
		return cmp.Or(err, errors.New("the query is empty"))
	}
	result.Columns(names)
	for rows.Next() {
		values, pointers := make([]any, len(names)), make([]any, len(names))
		for i := range values {
			pointers[i] = &values[i]
		}
		if err := rows.Scan(pointers...); err != nil {
			return err
		}
		if err := result.Row(values); err != nil {
			return err
		}
	}
	return explain(rows.Err(), tables)
}

// createViews fills only the tables whose names occur in the query. The json
// column of objects is read on demand, since it can run to gigabytes.
func createViews(ctx context.Context, conn *sql.Conn, src snapshot.Series, query string, bodies *bodyReader) error {
	tx, err := conn.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback()
	named := func(table string) bool { return strings.Contains(strings.ToLower(query), table) }
	index := view{name: "object_index", columns: objectColumns, indexes: objectIndexes}
	index.fill = func(ctx context.Context, src snapshot.Series, add addRow) error {
		return eachEntry(ctx, src, func(e snapshot.Entry) {
			bodies.entries = append(bodies.entries, snapshot.Entry{ID: e.ID})
			add(objectValues(e)...)
		})
	}
	if err := index.create(ctx, tx, src, named("objects") || named(index.name)); err != nil {
		return err
	}
	const withJSON = "CREATE TEMP VIEW objects AS SELECT *, object_json(id) AS json FROM object_index"
	if _, err := tx.ExecContext(ctx, withJSON); err != nil {
		return err
	}
	for _, v := range views {
		if err := v.create(ctx, tx, src, named(v.name)); err != nil {
			return err
		}
	}
	return tx.Commit()
}

// forbidWrites allows what a SELECT needs and nothing else. Being read-only
// would not do: ATTACH and VACUUM INTO write other files.
func forbidWrites(conn *sql.Conn) error {
	if _, err := sqlite.Limit(conn, sqlite3.SQLITE_LIMIT_ATTACHED, 0); err != nil {
		return err
	}
	return conn.Raw(func(raw any) error {
		registerer, ok := raw.(sqlite.AuthorizerRegisterer)
		if !ok {
			return errors.New("the SQLite driver cannot restrict a query")
		}
		return registerer.RegisterAuthorizer(authorize)
	})
}

func authorize(action sqlite.AuthorizerActionCode, name, _, _, _ string) sqlite.AuthorizerReturnCode {
	switch action {
	case sqlite.AuthSelect, sqlite.AuthRead, sqlite.AuthFunction, sqlite.AuthRecursive:
		return sqlite.AuthorizerOK
	case sqlite.AuthPragma:
		describes := []string{"table_info", "table_xinfo", "table_list", "function_list"}
		if slices.Contains(describes, strings.ToLower(name)) {
			return sqlite.AuthorizerOK
		}
	}
	return sqlite.AuthorizerDeny
}

// explain strips the driver's decoration from SQLite's message.
func explain(err error, tables []Table) error {
	sqliteErr, ok := errors.AsType[*sqlite.Error](err)
	if !ok {
		return err
	}
	message := strings.TrimSuffix(err.Error(), fmt.Sprintf(" (%d)", sqliteErr.Code()))
	message = strings.TrimPrefix(message, "SQL logic error: ")
	switch {
	case sqliteErr.Code() == sqlite3.SQLITE_AUTH,
		strings.HasPrefix(message, "cannot modify"), strings.Contains(message, "too many attached"):
		return errors.New("the query is not allowed: a snapshot is read-only, so only SELECT works")
	case sqliteErr.Code() == sqlite3.SQLITE_NOMEM:
		return errors.New("the query needs too much memory; sort or join fewer rows, or shorter ones")
	case strings.HasPrefix(message, "no such table"):
		return fmt.Errorf("%s; there are %s", message, strings.Join(Names(tables...), ", "))
	}
	return errors.New(message)
}

// Kinds returns the kinds behind the views of one kind that a query names, so
// that its answer can be qualified by their coverage.
func Kinds(query string) []schema.GroupKind {
	words := strings.FieldsFunc(strings.ToLower(query), func(r rune) bool { return !unicode.IsLetter(r) && r != '_' })
	var kinds []schema.GroupKind
	for _, v := range views {
		if !v.kind.Empty() && slices.Contains(words, v.name) && !slices.Contains(kinds, v.kind) {
			kinds = append(kinds, v.kind)
		}
	}
	return kinds
}

// Names returns the names of the views, and of the tables.
func Names(tables ...Table) []string {
	names := []string{"objects"}
	for _, v := range views {
		names = append(names, v.name)
	}
	for _, t := range tables {
		names = append(names, t.Name)
	}
	return names
}

// A connector opens a database in memory with a driver of its own, whose
// functions therefore know one snapshot.
type connector struct{ driver *sqlite.Driver }

func (c connector) Driver() driver.Driver { return c.driver }

func (c connector) Connect(context.Context) (driver.Conn, error) {
	return c.driver.Open("file::memory:?_defensive=1&_pragma=temp_store(memory)")
}
