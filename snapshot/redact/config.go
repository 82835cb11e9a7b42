package redact

import (
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"

	"cmt/snapshot/yamlfile"
)

// Config holds a user's additions to the built-in rules. The zero value adds none.
type Config struct {
	Remove struct {
		// Paths are fields to remove, with all that lies below them.
		Paths []Path
		// Patterns are regular expressions. What a pattern's groups match is
		// removed, or the whole match if it has none.
		Patterns []string
	}
	Keep struct {
		// Names are fields, variables, flags and Secret keys that hold no
		// credential, in any letter case.
		Names []string
		// Paths are fields to leave as they are, with all that lies below them.
		Paths []Path
	}

	// file is where the rules are from, for errors that show only with a source.
	file string
}

// A Path selects fields of objects.
type Path struct {
	// Kind is a type as kubectl takes it, or as in "apps/v1/Deployment", or
	// empty for every kind.
	Kind string
	// Path is a JSONPath of keys and wildcards, such as "spec.users[*].pin".
	Path string
}

// LoadConfig reads a Config from a YAML file, and checks it.
func LoadConfig(path string) (Config, error) {
	file, err := os.Open(path)
	if err != nil {
		return Config{}, fmt.Errorf("redaction rules: %w", err)
	}
	defer file.Close()
	config, err := readConfig(file)
	if err != nil {
		return Config{}, fmt.Errorf("redaction rules in %s: %w", path, err)
	}
	config.file = path
	return config, nil
}

func readConfig(r io.Reader) (Config, error) {
	documents, err := yamlfile.Read(r)
	if err != nil {
		return Config{}, err
	}
	var c Config
	remove := yamlfile.Fields{"paths": pathsField(&c.Remove.Paths), "patterns": patternsField(&c.Remove.Patterns)}
	keep := yamlfile.Fields{"paths": pathsField(&c.Keep.Paths), "names": yamlfile.Texts(&c.Keep.Names)}
	for _, document := range documents {
		if err := document.Read(yamlfile.Fields{"remove": remove.Read, "keep": keep.Read}); err != nil {
			return Config{}, err
		}
	}
	_, err = c.compile()
	return c, err
}

// pathsField also accepts a bare string, as a path for every kind.
func pathsField(into *[]Path) func(yamlfile.Node) error {
	return yamlfile.Each(func(n yamlfile.Node) error {
		var p Path
		read := yamlfile.Text(&p.Path)
		if n.IsMapping() {
			read = yamlfile.Fields{"kind": yamlfile.Text(&p.Kind), "path": read}.Read
		}
		err := read(n)
		*into = append(*into, p)
		return err
	})
}

// patternsField keeps the spaces at a pattern's ends, which are part of it.
func patternsField(into *[]string) func(yamlfile.Node) error {
	return yamlfile.Each(func(n yamlfile.Node) error {
		pattern, err := n.Text()
		*into = append(*into, pattern)
		return err
	})
}

// userRules is a Config made ready for use.
type userRules struct {
	paths     []pathRule
	patterns  []*regexp.Regexp
	keptNames map[string]bool
	// postponed is set if a path holds for some types only. What a name such as
	// "vs" stands for is known once the whole source has been read.
	postponed bool
}

func (c Config) compile() (*userRules, error) {
	rules := &userRules{keptNames: map[string]bool{}}
	for _, pattern := range c.Remove.Patterns {
		re, err := regexp.Compile(pattern)
		if err != nil {
			return nil, fmt.Errorf("remove.patterns: %w", err)
		}
		rules.patterns = append(rules.patterns, re)
	}
	for _, name := range c.Keep.Names {
		rules.keptNames[strings.ToLower(strings.TrimLeft(name, "-"))] = true
	}
	if err := rules.addPaths(c.Keep.Paths, keepAll); err != nil {
		return nil, fmt.Errorf("keep.paths: %w", err)
	}
	if err := rules.addPaths(c.Remove.Paths, removeAll); err != nil {
		return nil, fmt.Errorf("remove.paths: %w", err)
	}
	return rules, nil
}

func (u *userRules) addPaths(paths []Path, order order) error {
	for _, p := range paths {
		steps, err := pathKeys(p.Path)
		if err != nil {
			return fmt.Errorf("%q: %w", p.Path, err)
		}
		u.paths = append(u.paths, pathRule{kind: p.Kind, steps: steps, order: order})
		u.postponed = u.postponed || p.Kind != ""
	}
	return nil
}

func (u *userRules) keeps(name string) bool {
	return len(u.keptNames) > 0 && u.keptNames[strings.ToLower(strings.TrimLeft(name, "-"))]
}
