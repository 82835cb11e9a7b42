package snapshot_test

import (
	"testing"

	"github.com/tidwall/gjson"

	"cmt/snapshot"
)

func TestABorrowedCursorGivesOnlyCopies(t *testing.T) {
	buffer := []byte(`{"name":"web","ports":[{"port":80}]}`)
	c := snapshot.Borrow(snapshot.Ref{}, buffer).Skim()
	var keys []string
	var values []gjson.Result
	for key := range c.Members {
		keys = append(keys, key.String())
		values = append(values, c.Value())
	}
	clear(buffer)
	if len(keys) != 2 || keys[0] != "name" || values[0].Str != "web" || values[1].Get("0.port").Int() != 80 {
		t.Errorf("after the buffer was reused: keys %q, values %v", keys, values)
	}
}
