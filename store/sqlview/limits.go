package sqlview

import (
	"context"
	"database/sql"
	"errors"
	"reflect"
	"sync"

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

// CountMemory is needed for [LimitMemory]. It has no effect once a database has been opened.
func CountMemory() {
	tls := libc.NewTLS()
	defer tls.Close()
	on := libc.NewVaList(int32(1))
	defer libc.Xfree(tls, on)
	sqlite3.Xsqlite3_config(tls, sqlite3.SQLITE_CONFIG_MEMSTATUS, on)
}

// limited is held along with the limit, of which SQLite has one for the whole process.
var limited sync.Mutex

// LimitMemory makes a query fail, rather than the process, if it takes more than so many
// bytes. What SQLite holds already, such as snapshots in memory, does not count.
func LimitMemory(bytes int64) (lift func()) {
	limited.Lock()
	tls := libc.NewTLS()
	sqlite3.Xsqlite3_hard_heap_limit64(tls, sqlite3.Xsqlite3_memory_used(tls)+bytes)
	return func() {
		sqlite3.Xsqlite3_hard_heap_limit64(tls, 0)
		tls.Close()
		limited.Unlock()
	}
}
