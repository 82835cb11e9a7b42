package mcpserver

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"cmt/analyze/cluster"
)

// A Source is something that the user has let the server read.
type Source struct {
	// Path is as the user gave it.
	Path string
	// Open returns the redacted snapshot that a selector such as "3" or "-1" picks,
	// or with none, the latest.
	Open func(ctx context.Context, selector string) (*cluster.Cluster, error)
}

// sources looks up what a call names. That is never taken for a path.
type sources struct {
	all   []Source
	names []string

	mu sync.Mutex
	// recent keeps the models that were last used, with all that they have worked out.
	recent []model
}

// A model is that of one snapshot of a source.
type model struct {
	*cluster.Cluster
	source, selector string
}

func (m model) String() string { return strings.TrimSuffix(m.source+"@"+m.selector, "@") }

// newSources names each by the last part of its path, unless that is another's too.
func newSources(all []Source) *sources {
	uses := map[string]int{}
	for _, source := range all {
		uses[filepath.Base(source.Path)]++
	}
	s := &sources{all: all}
	for _, source := range all {
		name := filepath.Base(source.Path)
		if uses[name] > 1 {
			name = source.Path
		}
		s.names = append(s.names, name)
	}
	return s
}

func (s *sources) String() string {
	return strings.Join(slices.Concat([]string{s.names[0] + " (the default)"}, s.names[1:]), ", ")
}

// find takes "[NAME][@SELECTOR]" apart. Names may hold an @ too, so the longest wins.
func (s *sources) find(text string) (index int, selector string, _ error) {
	for end := len(text); end >= 0; end = strings.LastIndex(text[:end], "@") {
		for i, source := range s.all {
			if name := text[:end]; name == "" || name == s.names[i] || name == source.Path {
				return i, strings.TrimPrefix(text[end:], "@"), nil
			}
		}
	}
	return 0, "", hintedError{fmt.Errorf("there is no source %q", text), "one of these: " + s.String()}
}

func (s *sources) open(ctx context.Context, text string) (model, error) {
	const mostKept = 3
	index, selector, err := s.find(text)
	if err != nil {
		return model{}, err
	}
	m := model{source: s.names[index], selector: selector}
	same := func(other model) bool { return other.source == m.source && other.selector == selector }

	s.mu.Lock()
	defer s.mu.Unlock()
	if at := slices.IndexFunc(s.recent, same); at >= 0 {
		m = s.recent[at]
	} else if m.Cluster, err = s.all[index].Open(ctx, selector); err != nil {
		return model{}, hintedError{err, "another source: " + s.String()}
	}
	s.recent = slices.Insert(slices.DeleteFunc(s.recent, same), 0, m)
	s.recent = slices.Delete(s.recent, min(len(s.recent), mostKept), len(s.recent))
	return m, nil
}
