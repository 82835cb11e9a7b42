package archive

import (
	"archive/tar"
	"errors"
	"io"
)

// A tarStream reads a tar, including those of crust-gather, whose headers each
// declare one byte more than follows. Mostly that byte is padding, but after a
// file that fills its last block it is the start of the next header.
type tarStream struct {
	source *decompressed
	tar    *tar.Reader
	// size and left describe the current entry.
	size, left int64
}

func newTarStream(source *decompressed) *tarStream { return &tarStream{source: source} }

func (s *tarStream) Close() error { return s.source.Close() }

func (s *tarStream) Read(p []byte) (int, error) {
	if s.size%blockSize == 1 && s.left > 1 {
		p = p[:min(int64(len(p)), s.left-1)]
	} else if s.size%blockSize == 1 && s.left == 1 {
		if block, _ := s.source.Peek(blockSize); isTarHeader(block) {
			s.size, s.left = s.size-1, 0
		}
	}
	if s.left == 0 {
		return 0, io.EOF
	}
	n, err := s.tar.Read(p)
	s.left -= int64(n)
	return n, plainly(err)
}

func (s *tarStream) next() (entry, error) {
	if err := s.skipToHeader(); err != nil {
		return entry{}, err
	}
	// A reader for each entry, so that none holds on to a size that was wrong.
	s.tar = tar.NewReader(s.source)
	h, err := s.tar.Next()
	if err != nil && !errors.Is(err, tar.ErrInsecurePath) {
		return entry{}, plainly(err)
	}
	e := entry{name: cleanName(h.Name), modTime: h.ModTime.UTC()}
	s.size, s.left = 0, 0
	switch h.Typeflag {
	case tar.TypeDir:
		e.folder = true
	case tar.TypeSymlink:
		e.link = new(symlink(e.name, h.Linkname))
	case tar.TypeLink:
		e.link = &link{e.name, cleanName(h.Linkname)}
	case tar.TypeChar, tar.TypeBlock, tar.TypeFifo, tar.TypeXGlobalHeader:
	default:
		e.regular, e.size = true, h.Size
		s.size, s.left = h.Size, h.Size
	}
	return e, nil
}

// skipToHeader passes the rest of the entry and any blocks of zeros. Reading
// on past those takes in tars that were joined, and has the decompressor
// verify its checksum.
func (s *tarStream) skipToHeader() error {
	const mostZeroBlocks = 1 << 15 // more than any record size that tar is used with
	if _, err := io.Copy(io.Discard, s); err != nil {
		return err
	}
	if _, err := s.source.Discard(int(-s.size & (blockSize - 1))); err != nil {
		return cutShort(err)
	}
	s.size = 0
	for zeroBlocks := range mostZeroBlocks {
		block, err := s.source.Peek(blockSize)
		ended := zeroBlocks > 0 || s.source.compressed && len(block) == 0
		switch {
		case errors.Is(err, io.EOF) && ended:
			return io.EOF
		case err != nil:
			return cutShort(err)
		case [blockSize]byte(block) != [blockSize]byte{}:
			if ended && !isTarHeader(block) {
				return io.EOF
			}
			return nil
		}
		_, _ = s.source.Discard(blockSize) // it was just peeked at
	}
	return io.EOF
}

// cutShort is [plainly] for a place where the input may not end.
func cutShort(err error) error {
	if errors.Is(err, io.EOF) {
		return errCut
	}
	return plainly(err)
}
