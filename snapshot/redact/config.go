package redact

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"

	yamlv3 "go.yaml.in/yaml/v3"
	"sigs.k8s.io/yaml"
)

// Config holds a user's additions to the built-in rules. The zero value adds none.
type Config struct {
	Remove struct {
		// Paths are fields to remove, with all that lies below them.
		Paths []Path `json:"paths"`
		// Patterns are regular expressions. What a pattern's groups match is
		// removed, or the whole match if it has none.
		Patterns []string `json:"patterns"`
	} `json:"remove"`
	Keep struct {
		// Names are fields, variables, flags and Secret keys that hold no
		// credential, in any letter case.
		Names []string `json:"names"`
		// Paths are fields to leave as they are, with all that lies below them.
		Paths []Path `json:"paths"`
	} `json:"keep"`

	// file is where the rules are from, for errors that show only with a source.
	file string
}

// A Path selects fields of objects.
type Path struct {
	// Kind is a type as kubectl takes it, or as in "apps/v1/Deployment", or
	// empty for every kind.
	Kind string `json:"kind"`
	// Path is written as in "spec.users[*].pin" or "data['app.ini']". A "*"
	// stands for any key.
	Path string `json:"path"`
}

// UnmarshalJSON also accepts a bare string, as a path for every kind.
func (p *Path) UnmarshalJSON(data []byte) error {
	if bytes.HasPrefix(data, []byte(`"`)) {
		return json.Unmarshal(data, &p.Path)
	}
	type fields Path
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	return decoder.Decode((*fields)(p))
}

// LoadConfig reads a Config from a YAML file, and checks it.
func LoadConfig(path string) (Config, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return Config{}, fmt.Errorf("redaction rules: %w", err)
	}
	config, err := parseConfig(data)
	if err != nil {
		return Config{}, fmt.Errorf("redaction rules in %s: %w", path, err)
	}
	config.file = path
	return config, nil
}

func parseConfig(data []byte) (Config, error) {
	var config Config
	if err := yaml.UnmarshalStrict(data, &config); err != nil {
		return config, yamlCause(err)
	}
	// Unmarshal reads only the first document, and rules must not go unheeded.
	documents := yamlv3.NewDecoder(bytes.NewReader(data))
	for n := 0; ; n++ {
		var document any
		if err := documents.Decode(&document); errors.Is(err, io.EOF) {
			break
		} else if n > 0 && (err != nil || document != nil) {
			return config, errors.New("the file has more than one document")
		}
	}
	_, err := config.compile()
	return config, err
}

// yamlCause rewords a decoding error, which speaks of JSON and Go types.
func yamlCause(err error) error {
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if mismatch.Field == "" {
			return errors.New(`expected a mapping with the keys "remove" and "keep"`)
		}
		return fmt.Errorf("%s: unexpected %s", mismatch.Field, mismatch.Value)
	}
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return errors.New(strings.TrimPrefix(err.Error(), "json: "))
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
		steps, err := parsePath(p.Path)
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
