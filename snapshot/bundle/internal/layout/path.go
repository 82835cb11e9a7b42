// Package layout finds the files of a source by their paths.
package layout

import (
	"path"
	"slices"
	"strings"
)

// A Path is split at its slashes.
type Path []string

// Is matches p against a pattern for each part: a name, "*", or "*.json".
func (p Path) Is(pattern ...string) bool {
	return len(p) == len(pattern) && p.Under(pattern...)
}

// Under is like Is, but more parts may follow.
func (p Path) Under(pattern ...string) bool {
	if len(p) < len(pattern) {
		return false
	}
	for i, want := range pattern {
		if suffix, wild := strings.CutPrefix(want, "*"); p[i] != want && (!wild || !strings.HasSuffix(p[i], suffix)) {
			return false
		}
	}
	return true
}

// Base is the last part.
func (p Path) Base() string { return p[len(p)-1] }

// Stem is the last part without its extension.
func (p Path) Stem() string { return strings.TrimSuffix(p.Base(), path.Ext(p.Base())) }

// IsDataName reports whether a file is named as JSON or YAML.
func IsDataName(name string) bool {
	return slices.Contains([]string{".json", ".yaml", ".yml"}, strings.ToLower(path.Ext(name)))
}
