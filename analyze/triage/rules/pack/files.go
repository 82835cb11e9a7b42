package pack

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// The folders beside a pack that hold its samples, in a folder for each rule.
const samplesFolder, lookAlikesFolder = "samples", "look_alikes"

// A Loader reads the packs in files and folders, each once however it is reached.
type Loader struct {
	Rules []*Rule
	seen  []fs.FileInfo
}

// Load reads a pack, or all packs in a folder and below it, and reports whether there was any.
func (l *Loader) Load(path string) (found bool, _ error) {
	info, err := os.Stat(path)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return false, fmt.Errorf("%s: %w", path, pathErr.Err)
	}
	if slices.ContainsFunc(l.seen, func(other fs.FileInfo) bool { return os.SameFile(info, other) }) {
		return true, nil
	}
	if l.seen = append(l.seen, info); info.IsDir() {
		return l.loadFolder(path)
	}
	file, err := os.Open(path)
	if err != nil {
		return false, err
	}
	defer file.Close()
	rules, err := Read(path, file)
	l.Rules = append(l.Rules, rules...)
	return true, err
}

func (l *Loader) loadFolder(folder string) (found bool, _ error) {
	paths, err := visibleIn(folder)
	if err != nil {
		return false, err
	}
	for _, path := range paths {
		name := filepath.Base(path)
		info, err := os.Stat(path)
		isFolder := err == nil && info.IsDir()
		isPack := slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(name)))
		if name == samplesFolder || name == lookAlikesFolder || !isFolder && !isPack {
			continue
		}
		some, err := l.Load(path)
		if err != nil {
			return false, err
		}
		found = found || some
	}
	return found, nil
}

func visibleIn(folder string) (paths []string, _ error) {
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), ".") {
			paths = append(paths, filepath.Join(folder, entry.Name()))
		}
	}
	return paths, err
}

// FileTrials returns a trial, yet without its message, for each sample that is kept beside the rule's pack.
func (r *Rule) FileTrials() (trials []Trial, _ error) {
	for _, folder := range []string{samplesFolder, lookAlikesFolder} {
		paths, err := visibleIn(filepath.Join(filepath.Dir(r.File), folder, r.Name))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		for _, path := range paths {
			trials = append(trials, Trial{Rule: r.Name, Sample: path, LookAlike: folder == lookAlikesFolder})
		}
	}
	return trials, nil
}
