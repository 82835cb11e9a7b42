package store

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"cmt/store/internal/sqlfile"
)

// userCacheBytes is the size to which [UserCache] is held.
const userCacheBytes = 2 << 30

const cacheSuffix = ".db"

// A Cache is a private folder of imported sources, each a database, so that
// only the first question about a large bundle has to read it.
type Cache struct {
	Dir string
	// MaxBytes is kept to by removing the entries that were used longest ago.
	// The newest always stays.
	MaxBytes int64
	// ReadOnly uses the entries that are there, and changes nothing.
	ReadOnly bool
}

// UserCache returns the cache in the user's cache folder, without creating it.
func UserCache() (*Cache, error) {
	dir, err := os.UserCacheDir()
	if err != nil {
		return nil, err
	}
	return &Cache{Dir: filepath.Join(dir, "cmt", "imports"), MaxBytes: userCacheBytes}, nil
}

// A CacheEntry is one imported source.
type CacheEntry struct {
	// Source and Format are empty if the entry can't be read.
	Source   string    `json:"source"`
	Format   string    `json:"format"`
	Bytes    int64     `json:"bytes"`
	LastUsed time.Time `json:"lastUsed"`
}

// Entries lists the cache, most recently used first.
func (c *Cache) Entries(ctx context.Context) ([]CacheEntry, error) {
	files, err := c.files()
	entries := make([]CacheEntry, len(files))
	for i, file := range files {
		entries[i] = CacheEntry{Bytes: file.Size(), LastUsed: file.ModTime().UTC().Truncate(time.Second)}
		if db, err := sqlfile.OpenForReading(ctx, filepath.Join(c.Dir, file.Name())); err == nil {
			entries[i].Source, entries[i].Format, _ = db.Origin(ctx)
			_ = db.Close()
		}
	}
	return entries, err
}

// Clear removes everything in the cache.
func (c *Cache) Clear() error { return os.RemoveAll(c.Dir) }

// files returns the entries' files, most recently used first.
func (c *Cache) files() ([]fs.FileInfo, error) {
	listed, err := os.ReadDir(c.Dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var files []fs.FileInfo
	for _, entry := range listed {
		// Another cmt may be removing entries at the same time.
		if info, err := entry.Info(); err == nil && strings.HasSuffix(entry.Name(), cacheSuffix) {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	return files, err
}

// find returns the name of an entry that begins with prefix, or "".
func (c *Cache) find(prefix string) string {
	files, _ := c.files()
	for _, file := range files {
		if strings.HasPrefix(file.Name(), prefix) {
			return file.Name()
		}
	}
	return ""
}

// evict removes the entries that those with keptPrefix replace, and the oldest beyond MaxBytes.
func (c *Cache) evict(keptPrefix, replacedPrefix string) {
	files, _ := c.files()
	var total int64
	for _, file := range files {
		replaced := strings.HasPrefix(file.Name(), replacedPrefix)
		if strings.HasPrefix(file.Name(), keptPrefix) || !replaced && total+file.Size() <= c.MaxBytes {
			total += file.Size()
			continue
		}
		_ = os.Remove(filepath.Join(c.Dir, file.Name()))
	}
}
