package redact

import (
	"hash/maphash"
	"slices"
	"strings"
	"sync"
)

// A walker visits the values of one JSON text and collects the edits to it.
type walker struct {
	*scrubber
	tree
	edits []edit
	// harmless holds hashes of recent objects and lists that had nothing in them
	// to remove or count. Replicas repeat most of theirs.
	harmless [1 << 10]uint64
}

var walkers = sync.Pool{New: func() any { return new(walker) }}

// json redacts a valid JSON text.
func (s *scrubber) json(text string, in scope) string {
	w := walkers.Get().(*walker)
	defer walkers.Put(w)
	w.scrubber, w.edits = s, w.edits[:0]
	if !w.parse(text) {
		return s.text(text)
	}
	w.visit(0, in)
	return s.apply(text, w.edits)
}

func (w *walker) visit(i int, in scope) {
	switch raw := w.raw(i); raw[0] {
	case '{':
		w.unlessHarmless(i, in, (*walker).visitObject)
	case '[':
		w.unlessHarmless(i, in, (*walker).visitList)
	case '"':
		value := unquote(raw)
		if clean := w.stringValue(value, in); clean != value {
			w.replace(i, quote(clean))
		}
	case 't', 'f', 'n':
	default:
		w.visitNumber(i, in)
	}
}

// unlessHarmless visits a node, unless the same text in the same scope has just
// proved harmless. The hash's seed is the Redactor's own, and secret.
func (w *walker) unlessHarmless(i int, in scope, visit func(*walker, int, scope)) {
	const smallest = 64
	raw := w.raw(i)
	if len(raw) < smallest || in.position != elsewhere || len(in.paths)+len(w.copies)+w.layers > 0 {
		visit(w, i, in)
		return
	}
	hash := maphash.String(w.seed, raw) ^ maphash.Comparable(w.seed, in.traits)
	slot := &w.harmless[hash%uint64(len(w.harmless))]
	if *slot == hash {
		return
	}
	edits, markers := len(w.edits), w.markers
	if visit(w, i, in); len(w.edits) == edits && w.markers == markers {
		*slot = hash
	}
}

func (w *walker) replace(i int, raw string) {
	w.edits = append(w.edits, edit{w.nodes[i].start, w.nodes[i].end, raw})
}

func (w *walker) visitObject(i int, in scope) {
	facts := w.factsOf(i, in)
	if in.position == atRoot || facts.kind != "" && (facts.objectName != "" || in.position == atEmbeddedRoot) {
		in.paths = appendPathsFor(slices.Clip(in.paths), builtinPaths, facts.apiVersion, facts.kind)
		in.paths = appendPathsFor(in.paths, w.user.paths, facts.apiVersion, facts.kind)
	}
	outerPlace, outerCopies := w.place, w.copies
	if facts.isSecret {
		w.copies = w.secretValues(i)
	}
	for child := range w.children(i) {
		if w.isBlank(child) {
			continue
		}
		key := w.nodes[child].key
		if in.position == inMetadata && key == "resourceVersion" {
			w.resourceVersion = strings.Trim(w.raw(child), `"`)
		}
		if outerPlace == inFields {
			w.place = placeOf(key, &facts)
		}
		w.visit(child, w.fieldScope(key, in, &facts))
	}
	w.place, w.copies = outerPlace, outerCopies
}

// visitList treats every list of strings as a possible command line, in which
// a flag names the item after it.
func (w *walker) visitList(i int, in scope) {
	in.position = elsewhere
	line := commandLine{program: in.program}
	for child := range w.children(i) {
		item, arg := in, w.str(child)
		if in.order == noOrder && !in.identifiers {
			level, offset := line.next(arg, w.user)
			if offset > 0 && level.removes(arg[offset:]) {
				w.replace(child, quote(arg[:offset]+w.remove(arg[offset:])))
				continue
			}
			if offset == 0 {
				item.level = max(item.level, level)
			}
		}
		w.visit(child, item)
	}
}

func (w *walker) visitNumber(i int, in scope) {
	switch number := w.raw(i); {
	case in.order != removeAll && (in.order == keepAll || in.level < password || !in.level.removes(number)):
	case isNumberMarker(number):
		w.markers[w.place]++
	default:
		w.replace(i, w.key().numberMarker(number))
	}
}

// stringValue redacts the string in one field.
func (s *scrubber) stringValue(value string, in scope) string {
	switch {
	case in.order == keepAll:
		s.count(value)
		return value
	case in.encoded:
		return s.bytesValue(value, in)
	case in.order == removeAll:
		return s.removeValue(value, in)
	case (in.identifier || in.identifiers) && isIdentifier(value):
		s.count(value)
		return s.apply(value, s.findPatterns(value, nil))
	case in.level != innocent:
		if n := in.level.schemeLen(value); in.level.removes(value[n:]) {
			return value[:n] + s.remove(value[n:])
		}
	}
	return s.document(value, in)
}

// document redacts a string that may hold a whole file: by structure if that
// is JSON, and otherwise as text.
func (s *scrubber) document(text string, in scope) string {
	if s.layers < maxLayers && isJSONDocument(text) {
		s.layers++
		defer func() { s.layers-- }()
		return s.json(text, scope{in.paths, traits{position: atEmbeddedRoot, ofSecret: in.appliedSecret}})
	}
	if in.appliedSecret && hasAnyPrefix(text, "{", gzipInBase64, jsonInBase64) {
		return s.remove(text) // a damaged or encoded copy of the Secret
	}
	if in.annotation {
		text = s.removeCopies(text)
	}
	return s.text(text)
}
