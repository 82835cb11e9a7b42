package rules_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"cmt/analyze/triage"
	"cmt/fixtures/build"
	"cmt/snapshot"
)

// A testCase is a YAML file in a topic's testdata. docs/writing-rules.md says how it is written.
type testCase struct {
	path, text string
}

func readCase(t *testing.T, path string) testCase {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return testCase{path, string(data)}
}

func readCases(t *testing.T) []testCase {
	t.Helper()
	paths, err := filepath.Glob("*/testdata/*.yaml")
	if err != nil || len(paths) == 0 {
		t.Fatalf("found %d cases: %v", len(paths), err)
	}
	var cases []testCase
	for _, path := range paths {
		cases = append(cases, readCase(t, path))
	}
	return cases
}

// comments returns the rest of each comment that begins with a word.
func (c testCase) comments(word string) []string {
	var all []string
	for line := range strings.Lines(c.text) {
		if rest, found := strings.CutPrefix(strings.TrimSpace(line), "# "+word+" "); found {
			all = append(all, rest)
		}
	}
	return all
}

func (c testCase) open(t *testing.T) snapshot.Reader {
	t.Helper()
	logs := map[string]string{}
	for word, dir := range map[string]string{"log": snapshot.LogDir, "file": snapshot.KeptDir} {
		for _, comment := range c.comments(word) {
			name, line, _ := strings.Cut(comment, " ")
			logs[dir+name] += line + "\n"
		}
	}
	r := build.FromYAML(t, c.text)
	if len(logs) == 0 {
		return r
	}
	var files []snapshot.File
	for name, text := range logs {
		files = append(files, snapshot.File{Name: name, Data: []byte(text)})
	}
	return build.Edit(t, r, nil, files...)
}

// check wants one finding for each "# want", and no other.
func (c testCase) check(t *testing.T, findings []triage.Finding) {
	t.Helper()
	findings = slices.Clone(findings)
	for _, want := range c.comments("want") {
		pattern, err := regexp.Compile("^" + want)
		if err != nil {
			t.Fatalf("%s: %v", c.path, err)
		}
		at := slices.IndexFunc(findings, func(f triage.Finding) bool { return pattern.MatchString(summarize(f)) })
		if at < 0 {
			t.Errorf("%s: no finding matches the regular expression %s", c.path, want)
			continue
		}
		findings = slices.Delete(findings, at, at+1)
	}
	for _, f := range findings {
		t.Errorf("%s: unwanted: %s", c.path, summarize(f))
	}
}

func TestCases(t *testing.T) {
	for _, c := range readCases(t) {
		t.Run(strings.TrimSuffix(filepath.Base(c.path), ".yaml"), func(t *testing.T) {
			t.Parallel()
			findings := analyze(t, c.open(t), triage.Options{}).Findings
			for _, f := range findings {
				for _, text := range append([]string{f.Message, f.Fix}, f.Evidence...) {
					if misprinted.MatchString(text) {
						t.Errorf("%s prints a Go value: %q", f.Rule, text)
					}
				}
			}
			c.check(t, findings)
		})
	}
}

// misprinted matches what fmt makes of a wrong verb, a map, a pointer or packed bytes.
var misprinted = regexp.MustCompile(`%!|\bmap\[|<nil>|&\{|\b0xc000|[\x00-\x08]`)
