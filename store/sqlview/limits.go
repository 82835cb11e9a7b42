package sqlview

import (
	"context"
	"database/sql"
	"errors"
	"reflect"

	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"
)

// interruptWhenDone ends conn's statement when ctx ends. The driver does so only
// until the first row, and doesn't export the handle that it takes to do better.
// Stop must be called before conn is closed.
func interruptWhenDone(ctx context.Context, conn *sql.Conn) (stop func(), _ error) {
	var handle uintptr
	err := conn.Raw(func(raw any) error {
		field := reflect.ValueOf(raw).Elem().FieldByName("db")
		if field.Kind() != reflect.Uintptr {
			return errors.New("the SQLite driver cannot interrupt a query")
		}
		handle = uintptr(field.Uint())
		return nil
	})
	if err != nil {
		return nil, err
	}
	interrupted := make(chan struct{})
	cancel := context.AfterFunc(ctx, func() {
		defer close(interrupted)
		tls := libc.NewTLS()
		defer tls.Close()
		sqlite3.Xsqlite3_interrupt(tls, handle)
	})
	return func() {
		if !cancel() {
			<-interrupted
		}
	}, nil
}

// LimitMemory makes a query fail, rather than the process, if it would take all that
// SQLite holds beyond so many bytes. It has no effect once a database has been opened.
func LimitMemory(bytes int64) {
	tls := libc.NewTLS()
	defer tls.Close()
	on := libc.NewVaList(int32(1))
	defer libc.Xfree(tls, on)
	if sqlite3.Xsqlite3_config(tls, sqlite3.SQLITE_CONFIG_MEMSTATUS, on) == sqlite3.SQLITE_OK {
		sqlite3.Xsqlite3_hard_heap_limit64(tls, bytes)
	}
}
