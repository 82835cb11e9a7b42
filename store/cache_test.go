package store

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"cmt/snapshot"
	"cmt/snapshot/redact"
)

// largeDump writes a folder that is large enough to be cached, and returns its one file.
func largeDump(t *testing.T, name string) string {
	t.Helper()
	path := tempPath(t, "configmaps.json")
	writeLarge(t, path, name)
	return path
}

func writeLarge(t *testing.T, path, name string) {
	t.Helper()
	text := fmt.Sprintf(`{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":%q,"namespace":"x"}}`, name)
	check(t, os.WriteFile(path, []byte(text+strings.Repeat(" ", minCachedBytes)), 0o600))
}

func cacheOptions(t *testing.T, dir, key string) Options {
	t.Helper()
	t.Setenv("CMT_REDACTION_KEY", key)
	redactor, err := redact.New(func() redact.Key { return redact.LoadKey(nil) }, redact.Config{})
	check(t, err)
	return Options{Redactor: redactor, Cache: &Cache{Dir: dir, MaxBytes: userCacheBytes}}
}

// wantOpen opens source, and checks what it holds and whether it had to be read.
func wantOpen(t *testing.T, source string, opts Options, name string, wantRead bool) {
	t.Helper()
	var read atomic.Bool
	opts.Bundle.Progress = func(int64, int64) { read.Store(true) }
	s, err := Open(t.Context(), source, opts)
	check(t, err)
	defer s.Close()
	entries, err := s.List(t.Context(), snapshot.Query{Kind: s.Manifest().Kinds[0].GroupKind()})
	check(t, err)
	if entries[0].Name != name || read.Load() != wantRead || s.Format != "kubectl" {
		t.Fatalf("got %q from a %s source, read: %t; want %q, read: %t", entries[0].Name, s.Format, read.Load(), name, wantRead)
	}
}

func wantEntries(t *testing.T, c *Cache, sources ...string) {
	t.Helper()
	entries, err := c.Entries(t.Context())
	check(t, err)
	var got []string
	for _, entry := range entries {
		got = append(got, entry.Source)
	}
	if !slices.Equal(got, sources) {
		t.Fatalf("the cache holds %q, want %q", got, sources)
	}
}

func TestCacheAnswersOnlyForTheSameSourceAndSettings(t *testing.T) {
	file := largeDump(t, "one")
	folder, opts := filepath.Dir(file), cacheOptions(t, tempPath(t, "cache"), "key")
	wantOpen(t, folder, opts, "one", true)
	wantOpen(t, folder, opts, "one", false)
	if info, err := os.Stat(opts.Cache.Dir); err != nil || info.Mode().Perm() != 0o700 {
		t.Errorf("the cache's folder is %v (%v)", info.Mode(), err)
	}

	// An edit that keeps the size and the time of modification.
	before, err := os.Stat(file)
	check(t, err)
	writeLarge(t, file, "two")
	check(t, os.Chtimes(file, before.ModTime(), before.ModTime()))
	wantOpen(t, folder, opts, "two", true)
	wantOpen(t, folder, opts, "two", false)

	wantOpen(t, folder, cacheOptions(t, opts.Cache.Dir, "another key"), "two", true)
	wantEntries(t, opts.Cache, folder)
}

func TestCacheIsSkipped(t *testing.T) {
	file := largeDump(t, "one")
	unredacted := cacheOptions(t, tempPath(t, "cache"), "key")
	unredacted.Redactor = nil
	wantOpen(t, file, unredacted, "one", true)
	wantEntries(t, unredacted.Cache)

	unwritable := cacheOptions(t, filepath.Join(file, "below a file"), "key")
	wantOpen(t, file, unwritable, "one", true)
}

func TestReadOnlyCacheIsUsedAndNotFilled(t *testing.T) {
	file, dir := largeDump(t, "one"), tempPath(t, "cache")
	readOnly := cacheOptions(t, dir, "key")
	readOnly.Cache.ReadOnly = true
	wantOpen(t, file, readOnly, "one", true)
	wantEntries(t, readOnly.Cache)
	wantOpen(t, file, cacheOptions(t, dir, "key"), "one", true)
	wantOpen(t, file, readOnly, "one", false)
}

func TestDamagedCacheEntryIsReplaced(t *testing.T) {
	file, opts := largeDump(t, "one"), cacheOptions(t, tempPath(t, "cache"), "key")
	wantOpen(t, file, opts, "one", true)
	files, err := opts.Cache.files()
	check(t, err)
	check(t, os.Truncate(filepath.Join(opts.Cache.Dir, files[0].Name()), 5000))
	wantOpen(t, file, opts, "one", true)
	wantOpen(t, file, opts, "one", false)
}

func TestCacheDropsWhatWasUsedLongestAgo(t *testing.T) {
	a, b, c := largeDump(t, "a"), largeDump(t, "b"), largeDump(t, "c")
	opts := cacheOptions(t, tempPath(t, "cache"), "key")
	wantOpen(t, a, opts, "a", true)
	files, err := opts.Cache.files()
	check(t, err)
	opts.Cache.MaxBytes = 2 * files[0].Size()
	wantOpen(t, b, opts, "b", true)
	wantOpen(t, a, opts, "a", false)
	wantOpen(t, c, opts, "c", true)
	wantEntries(t, opts.Cache, c, a)
	check(t, opts.Cache.Clear())
	wantEntries(t, opts.Cache)
}

func TestDamageDeepInACacheEntryCostsOneCommand(t *testing.T) {
	file, opts := largeDump(t, "one"), cacheOptions(t, tempPath(t, "cache"), "key")
	wantOpen(t, file, opts, "one", true)
	files, err := opts.Cache.files()
	check(t, err)
	tamper(t, filepath.Join(opts.Cache.Dir, files[0].Name()), "UPDATE block_entries SET checksum = 0")
	s, err := Open(t.Context(), file, opts)
	check(t, err)
	defer s.Close()
	_, err = readAll(t.Context(), s)
	wantError(t, err, file, "cache", "again")
	wantOpen(t, file, opts, "one", true)
}

func TestTwoImportsAtOnceShareOneCacheEntry(t *testing.T) {
	file, opts := largeDump(t, "one"), cacheOptions(t, tempPath(t, "cache"), "key")
	// The blocks of two imports need not be the same.
	contents := []content{sample(), smallSample()}
	var opened []*Snapshot
	for _, c := range contents {
		s, err := opts.Cache.slotFor(file, opts).fill(t.Context(), "kubectl", c.source(snapshot.Manifest{}))
		check(t, err)
		defer s.Close()
		opened = append(opened, s)
	}
	for _, s := range opened {
		wantContent(t, s, contents[0])
	}
}

func TestAReaderOutlivesItsCacheEntry(t *testing.T) {
	file, opts := largeDump(t, "one"), cacheOptions(t, tempPath(t, "cache"), "key")
	s, err := opts.Cache.slotFor(file, opts).fill(t.Context(), "kubectl", smallSample().source(snapshot.Manifest{}))
	check(t, err)
	defer s.Close()
	wantContent(t, s, smallSample())
	check(t, opts.Cache.Clear())
	wantOpen(t, file, opts, "one", true)
	wantContent(t, s, smallSample())
}
