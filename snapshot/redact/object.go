package redact

import (
	"hash/maphash"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"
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
		return s.text(text, in.setting)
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
	if len(raw) < smallest || in.position != elsewhere || len(in.paths)+w.layers > 0 {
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
		if w.user.postponed && facts.kind != "" {
			w.kinds = append(w.kinds, schema.FromAPIVersionAndKind(strings.Clone(facts.apiVersion), strings.Clone(facts.kind)))
		}
		// A copy of an object is judged as the object is.
		in.configuration = in.configuration && !(in.position == atEmbeddedRoot && facts.objectName != "")
	}
	outerPlace := w.place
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
	w.place = outerPlace
}

func (w *walker) visitList(i int, in scope) {
	in.position = elsewhere
	if in.order == noOrder && !in.identifiers && w.nodes[i].next > i+1 && w.raw(i + 1)[0] == '"' {
		w.visitArguments(i, in)
		return
	}
	for child := range w.children(i) {
		w.visit(child, in)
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
		if in.namedByToken {
			s.learn(value, true)
		}
		return s.removeValue(value, in)
	case (in.identifier || in.identifiers) && isIdentifier(value):
		s.count(value)
		return s.apply(value, s.findPatterns(value, nil))
	}
	if offset, ok := in.level.secretIn(value); ok {
		return s.removeFrom(value, offset, len(value), in.level)
	}
	return s.document(value, in)
}

// removeFrom removes the part of a value that its name gives away.
func (s *scrubber) removeFrom(value string, start, end int, level level) string {
	secret := value[start:end]
	s.learn(secret, level == password && !spaces.some(secret))
	return value[:start] + s.remove(secret) + value[end:]
}

// document redacts a string that may hold a whole file: by structure if that
// is JSON, and otherwise as text.
func (s *scrubber) document(text string, in scope) string {
	if s.layers < maxLayers && isJSONDocument(text) {
		s.layers++
		defer func() { s.layers-- }()
		root := traits{position: atEmbeddedRoot, ofSecret: in.appliedSecret, command: in.command, setting: in.setting}
		root.level = min(in.level, suspect)
		return s.json(text, scope{in.paths, root})
	}
	if in.appliedSecret && hasAnyPrefix(text, "{", gzipInBase64, jsonInBase64) {
		return s.remove(text) // a damaged or encoded copy of the Secret
	}
	if in.level != innocent {
		f := finder{scrubber: s, setting: in.setting, text: text}
		f.findLoginLines(in.level, in.file, 0, len(text))
		text, in.hinted = s.apply(text, f.edits), true
	}
	return s.text(text, in.setting)
}
