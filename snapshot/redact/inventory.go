package redact

import (
	"iter"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/snapshot"
	"cmt/snapshot/catalog"
)

// An inventory gathers what only a whole snapshot tells: its credentials, its names
// and its types.
type inventory struct {
	mu sync.Mutex
	// values are the credentials that were removed, and hidden the markers that
	// Secrets held already. Each says whether it is sure.
	values, hidden map[string]bool
	names          map[string]bool

	// These are gathered only for a user's rules that name a type.
	served, defined catalog.Catalog
	kinds           map[schema.GroupVersionKind]bool
}

func newInventory() *inventory {
	return &inventory{
		values: map[string]bool{}, hidden: map[string]bool{}, names: map[string]bool{},
		kinds: map[schema.GroupVersionKind]bool{},
	}
}

func (s *inventory) add(n notes) {
	if len(n.sightings)+len(n.kinds) == 0 {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, seen := range n.sightings {
		set := s.values
		if isMarker(seen.value) {
			set = s.hidden
		}
		set[seen.value] = set[seen.value] || seen.sure
	}
	for _, kind := range n.kinds {
		s.kinds[kind] = true
	}
}

func (s *inventory) addName(ref snapshot.Ref) {
	if ref.Kind == "Event" {
		return // named after others, and there are many
	}
	name := ref.Name
	if i := strings.LastIndexByte(name, '-'); i >= 0 && ref.Kind == "Pod" {
		name = name[:i] // less its random end
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, name := range []string{ref.Namespace, name} {
		for word := range nameWords(name) {
			if !s.names[word] {
				s.names[strings.Clone(word)] = true
			}
		}
	}
}

func nameWords(name string) iter.Seq[string] {
	return strings.FieldsFuncSeq(name, func(c rune) bool { return c > 'z' || !alnums[c] })
}

func (s *inventory) addCRD(o snapshot.Object) {
	if t, ok := catalog.FromCRD(o); ok {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.defined = append(s.defined, t)
	}
}

func (s *inventory) addDiscovery(data []byte) {
	if discovery, err := catalog.ParseDiscovery(data); err == nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.served = discovery.Types()
	}
}

func (s *inventory) types() catalog.Catalog {
	var seen catalog.Catalog
	for kind := range s.kinds {
		seen = append(seen, catalog.Guess(kind, false))
	}
	return s.served.With(catalog.Builtin()...).With(s.defined...).With(seen...)
}
