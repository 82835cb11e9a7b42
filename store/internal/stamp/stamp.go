// Package stamp tells whether files have changed, without reading them.
package stamp

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"
)

// Tree writes what would differ after an edit to any file under root. A
// must-gather has thousands of folders, which are read on all cores.
func Tree(w io.Writer, root string) error {
	info, err := os.Stat(root)
	if err != nil {
		return err
	}
	var s stamper
	s.walkers.SetLimit(runtime.GOMAXPROCS(0))
	s.walkers.Go(func() error {
		if info.IsDir() {
			return s.folder(root)
		}
		return s.file(root)
	})
	if err := s.walkers.Wait(); err != nil {
		return err
	}
	slices.Sort(s.stamps)
	_, err = io.WriteString(w, strings.Join(s.stamps, ""))
	return err
}

type stamper struct {
	walkers errgroup.Group
	mu      sync.Mutex
	stamps  []string
}

func (s *stamper) folder(dir string) error {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if !entry.IsDir() {
			err = cmp.Or(err, s.file(path))
		} else if !s.walkers.TryGo(func() error { return s.folder(path) }) {
			err = cmp.Or(err, s.folder(path))
		}
	}
	return err
}

func (s *stamper) file(path string) error {
	stamp, err := fileStamp(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) { // as for a dangling link
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stamps = append(s.stamps, path+"\x00"+stamp+"\n")
	return nil
}
