package redact

import (
	"iter"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/snapshot"
	"cmt/snapshot/catalog"
	"cmt/snapshot/redact/internal/ascii"
)

// An inventory gathers what only a whole snapshot tells: its credentials, its names
// and its types.
type inventory struct {
	mu sync.Mutex
	// values are the credentials that were removed, and hidden the markers of those
	// that were gone already.
	values, hidden map[string]certainty
	names          map[string]bool

	// These are gathered only for a user's rules that name a type.
	served, defined catalog.Catalog
	kinds           map[schema.GroupVersionKind]bool
}

func newInventory() *inventory {
	return &inventory{
		values: map[string]certainty{}, hidden: map[string]certainty{}, names: map[string]bool{},
		kinds: map[schema.GroupVersionKind]bool{},
	}
}

func (inv *inventory) add(n notes) {
	if len(n.credentials)+len(n.kinds) == 0 {
		return
	}
	inv.mu.Lock()
	defer inv.mu.Unlock()
	for _, seen := range n.credentials {
		set := inv.values
		if isMarker(seen.value) {
			set = inv.hidden
		}
		set[seen.value] = max(set[seen.value], seen.certainty)
	}
	for _, kind := range n.kinds {
		inv.kinds[kind] = true
	}
}

func (inv *inventory) addName(ref snapshot.Ref) {
	if ref.Kind == "Event" {
		return // named after others, and there are many
	}
	name := ref.Name
	if i := strings.LastIndexByte(name, '-'); i >= 0 && ref.Kind == "Pod" {
		name = name[:i] // less its random end
	}
	inv.mu.Lock()
	defer inv.mu.Unlock()
	for _, name := range []string{ref.Namespace, name} {
		for word := range nameWords(name) {
			if !inv.names[word] {
				inv.names[strings.Clone(word)] = true
			}
		}
	}
}

func nameWords(name string) iter.Seq[string] {
	return strings.FieldsFuncSeq(name, func(c rune) bool { return c > 'z' || !ascii.Alnums[c] })
}

func (inv *inventory) addCRD(o snapshot.Object) {
	if t, ok := catalog.FromCRD(o); ok {
		inv.mu.Lock()
		defer inv.mu.Unlock()
		inv.defined = append(inv.defined, t)
	}
}

func (inv *inventory) addDiscovery(data []byte) {
	if discovery, err := catalog.ParseDiscovery(data); err == nil {
		inv.mu.Lock()
		defer inv.mu.Unlock()
		inv.served = discovery.Types()
	}
}

func (inv *inventory) types() catalog.Catalog {
	var seen catalog.Catalog
	for kind := range inv.kinds {
		seen = append(seen, catalog.Guess(kind, false))
	}
	return inv.served.With(catalog.Builtin()...).With(inv.defined...).With(seen...)
}
