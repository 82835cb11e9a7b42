package store

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"cmt/snapshot"
	"cmt/store/internal/sqlfile"
	"cmt/store/internal/stamp"
	"cmt/store/internal/tempfile"
)

// minCachedBytes is the size below which importing is as good as instant.
const minCachedBytes = 2 << 20

// A cacheSlot is the place of one source in a cache. The nil slot holds
// nothing and takes nothing. A cache that fails is done without, silently.
type cacheSlot struct {
	cache  *Cache
	source string // absolute
	opts   Options
}

func (c *Cache) slotFor(path string, opts Options) *cacheSlot {
	if c == nil || opts.Redactor == nil || path == "-" {
		return nil
	}
	// A pipe can't be told from the next one of the same name.
	if info, err := os.Stat(path); err != nil || !info.IsDir() && !info.Mode().IsRegular() {
		return nil
	}
	source, err := filepath.Abs(path)
	if err != nil {
		return nil
	}
	return &cacheSlot{cache: c, source: source, opts: opts}
}

// prefix begins the names of all entries for this source, current or not.
func (s *cacheSlot) prefix() string { return fmt.Sprintf("%.8x-", digestOf([]byte(s.source))) }

// key begins the name of a current entry. It depends on all that could change
// the result of an import: the source's files, the cmt program, and the settings.
func (s *cacheSlot) key() (string, error) {
	program, err := os.Executable()
	if err != nil {
		return "", err
	}
	h := sha256.New()
	fmt.Fprintf(h, "%s %+v\n", s.opts.Redactor.Fingerprint(), s.opts.Bundle.Limits)
	if err := errors.Join(stamp.Tree(h, program), stamp.Tree(h, s.source)); err != nil {
		return "", err
	}
	return fmt.Sprintf("%s%.16x-", s.prefix(), h.Sum(nil)), nil
}

// open returns the source's snapshot, or nil if it is not in the cache.
func (s *cacheSlot) open(ctx context.Context) *Snapshot {
	if s == nil {
		return nil
	}
	// Looking first spares most sources the walk and the loading of the key.
	if s.cache.find(s.prefix()) == "" {
		return nil
	}
	key, err := s.key()
	if err != nil {
		return nil
	}
	if name := s.cache.find(key); name != "" {
		return s.openEntry(ctx, name)
	}
	return nil
}

// openEntry removes an entry that it can't open, to make way for a new one.
func (s *cacheSlot) openEntry(ctx context.Context, name string) *Snapshot {
	path := filepath.Join(s.cache.Dir, name)
	opened, err := openDatabase(ctx, path, "")
	if err == nil {
		if _, opened.Format, err = opened.db.Origin(ctx); err != nil {
			_ = opened.Close()
		}
	}
	if err != nil {
		if ctx.Err() == nil && !errors.Is(err, fs.ErrNotExist) && !s.cache.ReadOnly {
			_ = os.Remove(path)
		}
		return nil
	}
	if !s.cache.ReadOnly {
		opened.db.Cached = true
		_ = os.Chtimes(path, time.Time{}, time.Now())
	}
	return opened
}

// fill imports src into the cache and opens it. It returns neither a snapshot
// nor an error if only the cache is at fault.
func (s *cacheSlot) fill(ctx context.Context, format string, src snapshot.Source) (*Snapshot, error) {
	if s == nil || s.cache.ReadOnly {
		return nil, nil
	}
	// The key is of the source as it was before it was read, so an edit during
	// the import leaves an entry that is never used again.
	key, err := s.key()
	if err != nil {
		return nil, nil //nolint:nilerr // The caller imports into memory instead.
	}
	name, err := s.write(ctx, key, format, src)
	if _, ofSource := errors.AsType[sourceError](err); ofSource || ctx.Err() != nil {
		return nil, err
	}
	if err != nil {
		return nil, nil //nolint:nilerr // As above.
	}
	s.cache.evict(key, s.prefix())
	return s.openEntry(ctx, name), nil
}

// write never uses a name twice: a server may still be reading an entry that
// was dropped, and must not find another in its place.
func (s *cacheSlot) write(ctx context.Context, key, format string, src snapshot.Source) (name string, err error) {
	name = key + rand.Text() + cacheSuffix
	if err := errors.Join(os.MkdirAll(s.cache.Dir, 0o700), os.Chmod(s.cache.Dir, 0o700)); err != nil {
		return "", err
	}
	temp, err := tempfile.Beside(filepath.Join(s.cache.Dir, name))
	if err != nil {
		return "", err
	}
	defer temp.Discard()
	if _, err := spoolFile(ctx, temp.Name(), s.cache.Dir, src); err != nil {
		return "", err
	}
	db, err := sqlfile.Open(temp.Name(), sqlfile.ForSpooling)
	if err != nil {
		return "", err
	}
	if err := errors.Join(db.SetOrigin(ctx, s.source, format), db.Close()); err != nil {
		return "", err
	}
	if quicker := s.cache.find(key); quicker != "" {
		return quicker, nil
	}
	return name, temp.Create()
}
