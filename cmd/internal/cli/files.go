package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
)

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// pathOf returns a SOURCE without its "@SNAPSHOT", unless that is part of a file's name.
func pathOf(source string) string {
	if at := strings.LastIndexByte(source, '@'); at > 0 && !exists(source) {
		return source[:at]
	}
	return source
}

// isSource reports whether an argument names something that could be read.
func isSource(arg string) bool { return arg == "-" || exists(pathOf(arg)) }

// openFile opens a file that a flag names, and fails in the words that a SOURCE would.
func openFile(path string) (io.ReadCloser, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, errors.Unwrap(err))
	}
	return file, nil
}

// openInput is openFile, with "-" for standard input.
func (a *app) openInput(path string) (io.ReadCloser, error) {
	if path == "-" {
		return io.NopCloser(a.stdin), nil
	}
	return openFile(path)
}

// configPath returns the file that a flag gave, or else the user's own of that
// name, if there is one.
func configPath(given, name string) string {
	dir, err := os.UserConfigDir()
	if path := filepath.Join(dir, "cmt", name); given == "" && err == nil && exists(path) {
		return path
	}
	return given
}
