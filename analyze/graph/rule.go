package graph

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"k8s.io/apimachinery/pkg/types"

	"cmt/snapshot"
)

// A rule declares that a field refers to another object. The field holds a
// name, or an object with a name and perhaps a namespace, kind, group, key,
// items, port and optional, as Kubernetes' own references have.
type rule struct {
	// path leads through lists as if they were not there. A dot within a key is "\.".
	path string
	// as is empty for a field that must not be taken for a reference.
	as Type
	// to is the kind meant where the field gives none. Where it gives a kind and
	// no group, the group is that of to.
	to kind
	// name and port replace the usual keys for these.
	name, port string

	optional, loose, reversed bool
	// ifPresent is for a name that need not be an object's at all.
	ifPresent bool
	// deprecated is for a field that counts only if no other gives such an edge.
	deprecated bool
	// byUID tells the object meant from a later one of the same name.
	byUID bool
	// refine completes or corrects a reference. Clearing its name drops it.
	refine func(ref *reference, field gjson.Result, o snapshot.Borrowed)
}

// A reference is an edge whose other node has not been looked up yet.
type reference struct {
	Link
	kind            kind
	namespace, name string
	// apiVersion is set if the field gives one.
	apiVersion string
	uid        types.UID
	ifPresent  bool
	deprecated bool
}

// A step is a node in the tree of all paths of one kind's rules, by which an
// object is read in one pass.
type step struct {
	key   string
	next  map[string]*step
	rules []rule
}

func (s *step) add(rules []rule) *step {
	for _, r := range rules {
		at := s
		for key := range strings.SplitSeq(strings.ReplaceAll(r.path, `\.`, "\x00"), ".") {
			key = strings.ReplaceAll(key, "\x00", ".")
			if at.next == nil {
				at.next = map[string]*step{}
			}
			if at.next[key] == nil {
				at.next[key] = &step{key: key}
			}
			at = at.next[key]
		}
		at.rules = append(at.rules, r)
	}
	return s
}

// A scanner finds the references in objects.
type scanner struct {
	kinds   *kinds
	table   map[kind][]rule
	steps   map[kind]*step
	podSpec *step

	object snapshot.Borrowed
	path   []byte
	found  []reference
	// refined is what refine gets, which would otherwise be allocated each time.
	refined reference
}

func newScanner(ks *kinds) *scanner {
	return &scanner{kinds: ks, table: table(), steps: map[kind]*step{}, podSpec: new(step).add(podSpecRules())}
}

// fork returns a scanner for another goroutine.
func (s *scanner) fork() *scanner {
	return &scanner{kinds: s.kinds, table: s.table, steps: map[kind]*step{}, podSpec: s.podSpec}
}

// reads reports whether objects of kind k can hold references.
func (s *scanner) reads(k kind) bool { return !s.kinds.builtin[k] || s.table[k] != nil }

func (s *scanner) stepsFor(k kind) *step {
	if s.steps[k] == nil {
		s.steps[k] = new(step).add(s.table[k])
		if !s.kinds.builtin[k] {
			s.steps[k].add(s.table[kind{Group: k.Group}]).add(customRules())
		}
	}
	return s.steps[k]
}

// scan returns o's references, which are valid until the next call.
func (s *scanner) scan(o snapshot.Borrowed) []reference {
	s.object, s.path, s.found = o, s.path[:0], s.found[:0]
	k := o.GroupKind()
	root := s.stepsFor(k)
	c, unread := o.Skim(), len(root.next)
	for key := range c.Members {
		if next := snapshot.Lookup(root.next, key); next != nil {
			s.enter(next.key, &c, next, next.key == "spec" && !s.kinds.builtin[k])
			unread--
		}
		if unread == 0 {
			break
		}
	}
	if i := slices.IndexFunc(s.found, func(ref reference) bool { return ref.deprecated }); i >= 0 {
		old := s.found[i]
		if slices.ContainsFunc(s.found, func(ref reference) bool { return ref.Type == old.Type && !ref.deprecated }) {
			s.found = slices.Delete(s.found, i, i+1)
		}
	}
	return s.found
}

// maxPath bounds the work on an object that is nested absurdly deep.
const maxPath = 512

// enter reads the value of a key by the rules at that step, which may be nil.
// With guess set, it also reads the fields that no rule leads to.
func (s *scanner) enter(key string, c *snapshot.Cursor, at *step, guess bool) {
	outer := len(s.path)
	if outer > 0 {
		s.path = append(s.path, '.')
	}
	s.path = append(s.path, key...)
	if c.IsArray() {
		list := len(s.path)
		for i := range c.Elements() {
			s.path = append(strconv.AppendInt(append(s.path[:list], '['), int64(i), 10), ']')
			s.read(key, c, at, guess)
		}
	} else {
		s.read(key, c, at, guess)
	}
	s.path = s.path[:outer]
}

func (s *scanner) read(key string, c *snapshot.Cursor, at *step, guess bool) {
	if at != nil && len(at.rules) == 0 {
		s.readMembers(c, at, guess)
		return
	}
	value := c.Value()
	if at == nil {
		if at = s.guess(key, value); at == s.podSpec {
			guess = false
		}
	}
	for _, r := range at.rules {
		if r.as != "" {
			s.apply(r, value, false)
		}
	}
	within := snapshot.CursorOver(value)
	s.readMembers(&within, at, guess && len(at.rules) == 0)
}

func (s *scanner) readMembers(c *snapshot.Cursor, at *step, guess bool) {
	if len(at.next) == 0 && !guess || len(s.path) > maxPath {
		return
	}
	for key := range c.Members {
		if next := snapshot.Lookup(at.next, key); next != nil {
			s.enter(next.key, c, next, guess)
		} else if guess {
			s.enter(key.String(), c, nil, guess)
		}
	}
}

// apply adds the references that one field makes, one for each key that it names.
func (s *scanner) apply(r rule, field gjson.Result, guessed bool) {
	ref, keys := s.parse(r, field)
	if r.refine != nil {
		s.refined = ref
		r.refine(&s.refined, field, s.object)
		ref = s.refined
	}
	if !s.kinds.namespaced(ref.kind) {
		ref.namespace = ""
	} else if ref.namespace == "" && s.kinds.known[ref.kind].Namespaced && !s.kinds.namespaced(s.object.GroupKind()) {
		return // Only its controller knows where to look.
	}
	if ref.name == "" || ref.kind.Kind == "" {
		return
	}
	ref.Field, ref.Guessed = string(s.path), guessed
	if len(keys) == 0 {
		s.found = append(s.found, ref)
	}
	for _, key := range keys {
		ref.Key = key
		s.found = append(s.found, ref)
	}
}

func (s *scanner) parse(r rule, field gjson.Result) (ref reference, keys []string) {
	ref = reference{
		Link: Link{Type: r.as, Optional: r.optional, Loose: r.loose, Reversed: r.reversed},
		kind: r.to, namespace: s.object.Namespace, name: field.Str, ifPresent: r.ifPresent, deprecated: r.deprecated,
	}
	if !field.IsObject() {
		return ref, nil
	}
	var written kind
	for key, value := range field.ForEach {
		switch key.Str {
		case cmp.Or(r.name, "name"):
			ref.name = value.Str
		case "namespace":
			ref.namespace = cmp.Or(value.Str, ref.namespace)
		case "kind":
			written.Kind = value.Str
		case "apiGroup", "group":
			written.Group = value.Str
		case "apiVersion":
			ref.apiVersion = value.Str
		case "uid":
			if r.byUID {
				ref.uid = types.UID(value.Str)
			}
		case "optional":
			ref.Optional = ref.Optional || value.Bool()
		case "key", "valuesKey":
			keys = append(keys, value.String())
		case "items":
			for _, item := range value.Get("#.key").Array() {
				keys = append(keys, item.String())
			}
		case cmp.Or(r.port, "port"):
			if ref.Port = value.String(); value.IsObject() {
				ref.Port = cmp.Or(value.Get("name").Str, value.Get("number").String())
			}
		}
	}
	if group, _, grouped := strings.Cut(ref.apiVersion, "/"); grouped {
		written.Group = group
	}
	ref.kind = s.kindMeant(written, r.to)
	return ref, keys
}

// kindMeant fills in what a reference leaves out of its kind.
func (s *scanner) kindMeant(written, usual kind) kind {
	switch core := (kind{Kind: written.Kind}); {
	case written.Kind == "":
		return kind{Group: cmp.Or(written.Group, usual.Group), Kind: usual.Kind}
	case written.Group != "" && written.Group != "core":
		return snapshot.Canonical(written)
	case s.kinds.builtin[core]:
		return core
	case usual.Group != "":
		return kind{Group: usual.Group, Kind: written.Kind}
	}
	if k, known := s.kinds.byName(written.Kind, s.object.GroupKind().Group); known {
		return k
	}
	return written
}
