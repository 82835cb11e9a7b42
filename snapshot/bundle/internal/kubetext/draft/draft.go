// Package draft holds what text has shown of an object, until all text has been
// read and the object can be written.
package draft

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"

	"cmt/snapshot"
)

// A Rank says how much a sighting of an object is to be trusted over another.
type Rank int

// The ranks, from the lowest.
const (
	// Mentioned is in the description of another object.
	Mentioned Rank = iota
	Listed
	Described
)

// A Draft is some fields of one object.
type Draft struct {
	// Ref has no Kind if only Resource is known, and no Namespace if the text gave none.
	snapshot.Ref
	// Resource is the user's word for a type that is not built in.
	Resource string
	Rank     Rank
	// Columns is [snapshot.Mark.Columns].
	Columns map[string]string

	// fields are in the order of their paths, of which none lies below another or within
	// a list. All drafts are held at once, and a map would take more than twice the room.
	fields []entry
}

// LastRestart is the path of [snapshot.Mark.LastRestart].
const LastRestart = snapshot.PartialKey + ".lastRestart"

// A Field is a value with how much of it is certain.
type Field struct {
	// Value is nil for a field that is not set. An [Age] stands for a time.
	Value any
	// Parts, unless nil, lists the only paths below the field that are shown.
	Parts []string
	// Estimate says that none of it is.
	Estimate bool
}

type entry struct {
	path     string
	value    any
	parts    *[]string // which few fields have
	estimate bool
}

func (e entry) field() Field {
	f := Field{Value: e.value, Estimate: e.estimate}
	if e.parts != nil {
		f.Parts = *e.parts
	}
	return f
}

// New returns a draft with no fields.
func New(ref snapshot.Ref, rank Rank) *Draft { return &Draft{Ref: ref, Rank: rank} }

// Clone returns a draft whose fields can be set apart from d's.
func (d *Draft) Clone() *Draft {
	clone := *d
	clone.fields = slices.Clone(d.fields)
	return &clone
}

func (d *Draft) find(path string) (at int, found bool) {
	return slices.BinarySearchFunc(d.fields, path, func(e entry, path string) int {
		return strings.Compare(e.path, path)
	})
}

// Field returns what is recorded at a path, if anything.
func (d *Draft) Field(path string) Field {
	if at, found := d.find(path); found {
		return d.fields[at].field()
	}
	return Field{}
}

// Fields yields the fields by path. Meanwhile they may be replaced, but not added or deleted.
func (d *Draft) Fields(yield func(string, Field) bool) {
	for _, e := range d.fields {
		if !yield(e.path, e.field()) {
			return
		}
	}
}

// Put records a field.
func (d *Draft) Put(path string, f Field) {
	e := entry{path: path, value: f.Value, estimate: f.Estimate}
	if f.Parts != nil {
		e.parts = new(f.Parts)
	}
	at, found := d.find(path)
	if found {
		d.fields[at] = e
		return
	}
	// Doubling would leave a third of the room unused.
	if n := len(d.fields); n == cap(d.fields) {
		d.fields = append(make([]entry, 0, n+max(6, n/8)), d.fields...)
	}
	d.fields = slices.Insert(d.fields, at, e)
}

// Delete forgets a field.
func (d *Draft) Delete(path string) {
	if at, found := d.find(path); found {
		d.fields = slices.Delete(d.fields, at, at+1)
	}
}

// Set records a field that the text shows: whole, or only the given parts of it.
func (d *Draft) Set(path string, value any, parts ...string) {
	d.Put(path, Field{Value: value, Parts: parts})
}

// Estimate records a value that the text suggests, unless the field has one.
func (d *Draft) Estimate(path string, value any) {
	if !d.Has(path) {
		d.Put(path, Field{Value: value, Estimate: true})
	}
}

// Doubt makes an estimate of a field that was set.
func (d *Draft) Doubt(path string) {
	if at, found := d.find(path); found {
		d.fields[at].parts, d.fields[at].estimate = nil, true
	}
}

// Has reports whether anything is recorded of the field.
func (d *Draft) Has(path string) bool {
	_, found := d.find(path)
	return found
}

// Get returns a field's value, or the zero T. Of a field that is packed it returns a copy.
func Get[T any](d *Draft, path string) (value T) {
	stored := d.Field(path).Value
	if packed, isPacked := stored.(jsontext.Value); isPacked {
		_ = json.Unmarshal(packed, &value, encoding) // Another type gives the zero T.
		return value
	}
	value, _ = stored.(T)
	return value
}

// Pack keeps the bulk of a pod's spec as JSON, which takes a tenth of the room.
func (d *Draft) Pack() {
	for i, e := range d.fields {
		switch e.path[strings.LastIndexByte(e.path, '.')+1:] {
		case "containers", "initContainers", "volumes", "tolerations":
			if packed, err := json.Marshal(e.value, encoding); err == nil && e.value != nil {
				d.fields[i].value = jsontext.Value(packed)
			}
		}
	}
}

// Merge adds a sighting of the same object whose rank is no lower. Its fields
// win, except that an estimate does not replace what was shown.
func (d *Draft) Merge(later *Draft) {
	for path, f := range later.Fields {
		if !f.Estimate || !d.Has(path) || d.Field(path).Estimate || d.Rank == Mentioned {
			d.Put(path, f)
		}
	}
	if d.Columns == nil {
		d.Columns = maps.Clone(later.Columns)
	} else {
		maps.Copy(d.Columns, later.Columns)
	}
	d.APIVersion, d.Rank = later.APIVersion, later.Rank
}

// encoding writes Kubernetes' types as the API server does.
var encoding = json.JoinOptions(jsonv1.OmitEmptyWithLegacySemantics(true), json.Deterministic(true), snapshot.Tolerant)

// Object returns the partial object. No field may still be an [Age].
func (d *Draft) Object() (snapshot.Object, error) {
	shown := snapshot.ParseFields("apiVersion,kind")
	body := map[string]any{"apiVersion": d.APIVersion, "kind": d.Kind}
	for path, f := range d.Fields {
		if f.Value != nil {
			put(body, path, f.Value)
		}
		switch {
		case f.Estimate:
		case f.Parts == nil:
			shown.Add(path)
		default:
			for _, part := range f.Parts {
				shown.Add(path + "." + part)
			}
		}
	}
	body[snapshot.PartialKey] = snapshot.Mark{
		Shows: shown.String(), Columns: d.Columns, LastRestart: Get[time.Time](d, LastRestart),
	}
	data, err := json.Marshal(body, encoding)
	return snapshot.Object{Ref: d.Ref, JSON: data}, err
}

func put(into map[string]any, path string, value any) {
	key, rest, nested := strings.Cut(path, ".")
	if !nested {
		into[key] = value
		return
	}
	inner, isMap := into[key].(map[string]any)
	if !isMap {
		inner = map[string]any{}
		into[key] = inner
	}
	put(inner, rest, value)
}
