package redact

import (
	"hash/maphash"
	"strconv"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/snapshot"
)

// A place is where a value was found, as the manifest counts it.
type place uint8

const (
	inFields place = iota
	inSecrets
	inHelmReleases
	inAnnotations
	inEnv
	inArguments
	inConfigMaps
	inEvents
	inLogs
	inManifest
)

var placeNames = [...]string{
	inFields:       "other fields",
	inSecrets:      "Secret values",
	inHelmReleases: "Helm releases",
	inAnnotations:  "annotations",
	inEnv:          "env values",
	inArguments:    "arguments",
	inConfigMaps:   "ConfigMaps",
	inEvents:       "events",
	inLogs:         "logs",
	inManifest:     "manifest",
}

// counts holds a number of markers for each place.
type counts [len(placeNames)]int32

func (c *counts) add(other counts) {
	for place, n := range other {
		c[place] += n
	}
}

func (c *counts) byName() map[string]int {
	named := map[string]int{}
	for place, n := range c {
		if n > 0 {
			named[placeNames[place]] = int(n)
		}
	}
	return named
}

// A result is a redacted object or text.
type result struct {
	data    []byte
	changed bool
	// markers counts all that data holds, whichever run put them there.
	markers         counts
	resourceVersion string
	notes           notes
}

// A tally counts the markers in a snapshot. Of an object or file that is
// written twice, it counts the copy that a [snapshot.Writer] keeps.
type tally struct {
	seed maphash.Seed

	mu sync.Mutex
	// Objects and files are known by a hash of their name, which keeps a large
	// cluster's tally to a few megabytes.
	versions map[uint64]uint64
	markers  map[uint64]counts
	changed  bool
}

func newTally() *tally {
	return &tally{seed: maphash.MakeSeed(), versions: map[uint64]uint64{}, markers: map[uint64]counts{}}
}

func (t *tally) addObject(ref snapshot.Ref, r result) {
	type identity struct {
		kind            schema.GroupKind
		namespace, name string
	}
	id := maphash.Comparable(t.seed, identity{ref.GroupKind(), ref.Namespace, ref.Name})
	version, _ := strconv.ParseUint(r.resourceVersion, 10, 64) // zero if there is none

	t.mu.Lock()
	defer t.mu.Unlock()
	if version >= t.versions[id] {
		t.versions[id] = version
		t.set(id, r)
	}
}

func (t *tally) addText(name string, r result) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.set(maphash.String(t.seed, name), r)
}

func (t *tally) set(id uint64, r result) {
	t.changed = t.changed || r.changed
	if r.markers == (counts{}) {
		delete(t.markers, id)
	} else {
		t.markers[id] = r.markers
	}
}

// total returns the sum of all counts, and whether any marker is new.
func (t *tally) total() (sum counts, changed bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, c := range t.markers {
		sum.add(c)
	}
	return sum, t.changed
}
