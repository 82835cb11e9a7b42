package archive

import (
	"bytes"
	"context"
	"errors"
	"io"
	"time"
)

// mostCached is how much of its archives a tree keeps from the pass that lists
// them. Most bundles fit, and are then decompressed only once.
var mostCached int64 = 96 << 20

// A stream is an archive that can only be read from start to end. Read gives
// the content of the entry that next last returned.
type stream interface {
	io.ReadCloser
	// next returns io.EOF at the archive's proper end.
	next() (entry, error)
}

type entry struct {
	name    string
	regular bool
	folder  bool
	link    *link
	size    int64 // as declared, or zero
	modTime time.Time
}

// scan lists a stream. It returns the files that come before any gap, the last
// of which may then end in the same error.
func (t *Tree) scan(ctx context.Context, open func() (stream, error)) (files []*File, gap, err error) {
	s, gap := open()
	if gap != nil {
		return nil, gap, nil
	}
	defer s.Close()
	sc := scanner{tree: t, stream: s, cursor: &cursor{open: open}}
	t.closers = append(t.closers, sc.cursor)
	for index := 0; sc.gap == nil; index++ {
		var e entry
		if e, sc.gap = s.next(); sc.gap != nil {
			break
		}
		if err := sc.add(ctx, index, e); err != nil {
			return nil, nil, err
		}
	}
	for _, f := range sc.files {
		f.Repacked = sc.sawFolder
	}
	if errors.Is(sc.gap, io.EOF) {
		sc.gap = nil
	}
	return sc.list(sc.tooLarge), sc.gap, nil
}

type scanner struct {
	members
	tree      *Tree
	stream    stream
	cursor    *cursor
	cache     []*cachedFile
	buffer    [32 << 10]byte
	tooLarge  bool
	sawFolder bool
	gap       error
}

// A cachedFile is kept in chunks, since its size may not be known in advance.
type cachedFile struct {
	chunks [][]byte
	size   int64
	end    error
}

func (c *cachedFile) reader() io.Reader {
	var readers []io.Reader
	for _, chunk := range c.chunks {
		readers = append(readers, bytes.NewReader(chunk))
	}
	return io.MultiReader(append(readers, failingReader{c.end})...)
}

func (sc *scanner) add(ctx context.Context, index int, e entry) error {
	if err := errors.Join(ctx.Err(), sc.tree.count(e.size)); err != nil {
		return err
	}
	sc.sawFolder = sc.sawFolder || e.folder
	if e.link != nil {
		sc.links = append(sc.links, *e.link)
	}
	if !e.regular {
		return nil
	}
	cached, cursor := &cachedFile{}, sc.cursor
	f := &File{Name: e.name, Packed: e.modTime, open: func(ctx context.Context) (io.ReadCloser, error) {
		if cached.end == nil {
			return cursor.seek(ctx, index)
		}
		return io.NopCloser(cached.reader()), nil
	}}
	sc.files = append(sc.files, f)
	if sc.fits(e.size) {
		sc.cache = append(sc.cache, cached)
	}
	return sc.measure(ctx, f, e.size, cached)
}

// measure reads the current entry to its end.
func (sc *scanner) measure(ctx context.Context, f *File, declared int64, cached *cachedFile) error {
	for {
		n, end := sc.stream.Read(sc.buffer[:])
		f.Size += int64(n)
		if err := errors.Join(ctx.Err(), sc.tree.grow(max(0, min(int64(n), f.Size-declared)))); err != nil {
			return err
		}
		if n > 0 && sc.fits(int64(n)) {
			cached.chunks = append(cached.chunks, bytes.Clone(sc.buffer[:n]))
			cached.size += int64(n)
			sc.tree.cached += int64(n)
		}
		if end == nil {
			continue
		}
		if !sc.tooLarge {
			cached.end = end
		}
		if !errors.Is(end, io.EOF) {
			sc.gap = end
		}
		return nil
	}
}

// fits reports whether the cache has room. If not, all of this archive leaves it.
func (sc *scanner) fits(size int64) bool {
	if !sc.tooLarge && size > mostCached-sc.tree.cached {
		for _, cached := range sc.cache {
			sc.tree.cached -= cached.size
			*cached = cachedFile{}
		}
		sc.tooLarge, sc.cache = true, nil
	}
	return !sc.tooLarge
}

type failingReader struct{ err error }

func (r failingReader) Read([]byte) (int, error) { return 0, r.err }

// A cursor gives random access to a stream, by starting over to go back.
type cursor struct {
	open   func() (stream, error)
	stream stream
	passed int
}

func (c *cursor) seek(ctx context.Context, index int) (io.ReadCloser, error) {
	if c.stream == nil || index < c.passed {
		if err := c.Close(); err != nil {
			return nil, err
		}
		s, err := c.open()
		if err != nil {
			return nil, err
		}
		c.stream, c.passed = s, 0
	}
	for ; c.passed <= index; c.passed++ {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if _, err := c.stream.next(); err != nil {
			return nil, err
		}
	}
	return io.NopCloser(c.stream), nil
}

func (c *cursor) Close() error {
	if c.stream != nil {
		// A decompressor's Close only repeats the error that Read has given.
		_ = c.stream.Close()
		c.stream = nil
	}
	return nil
}

// A loneStream is one compressed file.
type loneStream struct {
	*decompressed
	name  string
	begun bool
}

func (s *loneStream) next() (entry, error) {
	if s.begun {
		return entry{}, io.EOF
	}
	s.begun = true
	return entry{name: s.name, regular: true}, nil
}
