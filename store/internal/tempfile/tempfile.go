// Package tempfile builds a file beside its destination and moves it there
// only when it is whole, so that a failure or a kill leaves no half of it.
package tempfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// abandonedAfter is how long a temporary file must have lain untouched to be
// taken for that of a killed process, where no lock can tell.
const abandonedAfter = 24 * time.Hour

const infix = ".cmt-tmp-"

// A File is a private (0600) file on its way to a destination.
type File struct {
	*os.File
	dest string
	// release ends the claim on the folder that keeps others from removing the file.
	release func()
}

// Beside creates an empty File for dest. The caller must Discard it.
func Beside(dest string) (*File, error) {
	dir, prefix := filepath.Dir(dest), "."+filepath.Base(dest)+infix
	release := claim(dir, func(alone bool) { removeAbandoned(dir, prefix, alone) })
	f, err := os.CreateTemp(dir, prefix)
	if err != nil {
		release()
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		// The temporary name would mean nothing to the user.
		return nil, &fs.PathError{Op: "cannot write to", Path: dir, Err: pathErr.Err}
	}
	return &File{File: f, dest: dest, release: release}, err
}

// removeAbandoned removes old temporary files and, if nobody else is writing to
// dir, all with prefix. Only those, since a lock may not reach other machines.
func removeAbandoned(dir, prefix string, alone bool) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), ".") || !strings.Contains(entry.Name(), infix) {
			continue
		}
		info, err := entry.Info()
		if alone && strings.HasPrefix(entry.Name(), prefix) ||
			err == nil && time.Since(info.ModTime()) > abandonedAfter {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}

// Replace moves f to its destination, over any file that is there.
func (f *File) Replace() error { return f.publish(os.Rename) }

// Create moves f to its destination, or returns fs.ErrExist and keeps f.
func (f *File) Create() error {
	return f.publish(func(from, to string) error {
		err := os.Link(from, to)
		if err == nil || errors.Is(err, fs.ErrExist) {
			return err
		}
		// This file system has no hard links, and so no atomic way.
		if _, err := os.Lstat(to); err == nil {
			return fs.ErrExist
		}
		return os.Rename(from, to)
	})
}

func (f *File) publish(move func(from, to string) error) error {
	if err := errors.Join(f.Sync(), f.Close()); err != nil {
		return err
	}
	if err := move(f.Name(), f.dest); err != nil {
		return err
	}
	// Not every system can sync a folder, and the file is in place either way.
	if dir, err := os.Open(filepath.Dir(f.dest)); err == nil {
		defer dir.Close()
		_ = dir.Sync()
	}
	return nil
}

// Discard removes whatever is left under f's temporary name.
func (f *File) Discard() {
	_ = f.Close()
	_ = os.Remove(f.Name())
	f.release()
}
