package redact

import (
	"cmp"
	"hash/maphash"
	"slices"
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
	// writes are small, since a large cluster has hundreds of thousands.
	writes []write
	// Few objects have counts that no other has.
	counts  []counts
	indexOf map[counts]uint32
	changed bool
}

// A write is that of one object or file, which is known by a hash of its name.
type write struct {
	id, version  uint64
	turn, counts uint32
}

func newTally() *tally { return &tally{seed: maphash.MakeSeed(), indexOf: map[counts]uint32{}} }

func (t *tally) addObject(ref snapshot.Ref, r result) {
	type identity struct {
		kind            schema.GroupKind
		namespace, name string
	}
	id := maphash.Comparable(t.seed, identity{ref.GroupKind(), ref.Namespace, ref.Name})
	version, _ := strconv.ParseUint(r.resourceVersion, 10, 64) // zero if there is none
	t.add(id, version, r)
}

func (t *tally) addText(name string, r result) { t.add(maphash.String(t.seed, name), 0, r) }

func (t *tally) add(id, version uint64, r result) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.changed = t.changed || r.changed
	index, known := t.indexOf[r.markers]
	if !known {
		index = uint32(len(t.counts))
		t.counts, t.indexOf[r.markers] = append(t.counts, r.markers), index
	}
	t.writes = append(t.writes, write{id, version, uint32(len(t.writes)), index})
}

// total returns the sum of all counts, and whether any marker is new.
func (t *tally) total() (sum counts, changed bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	slices.SortFunc(t.writes, func(a, b write) int {
		return cmp.Or(cmp.Compare(a.id, b.id), cmp.Compare(b.version, a.version), cmp.Compare(b.turn, a.turn))
	})
	for i, w := range t.writes {
		if i == 0 || t.writes[i-1].id != w.id {
			sum.add(t.counts[w.counts])
		}
	}
	return sum, t.changed
}
