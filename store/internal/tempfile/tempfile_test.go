//go:build linux || darwin

package tempfile

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestOnlyAbandonedFilesAreRemoved(t *testing.T) {
	dir := t.TempDir()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	begin := func(dest string) *File {
		f, err := Beside(filepath.Join(dir, dest))
		must(err)
		t.Cleanup(f.Discard)
		return f
	}
	want := func(what string, f *File, exists bool) {
		t.Helper()
		if _, err := os.Stat(f.Name()); (err == nil) != exists {
			t.Errorf("%s: exists is %v, want %v", what, err == nil, exists)
		}
	}

	first, other, old := begin("a.db"), begin("b.db"), begin("c.db")
	must(os.Chtimes(old.Name(), time.Time{}, time.Now().Add(-abandonedAfter-time.Hour)))
	second := begin("a.db")
	want("the file of a running writer", first, true)
	want("an old file", old, false)

	// As the kernel does for a process that is killed.
	for _, f := range []*File{first, second, other, old} {
		f.release()
	}
	begin("a.db")
	want("the file of a killed writer", first, false)
	want("a recent file for another destination", other, true)
}
