package redact

import (
	"hash/maphash"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/snapshot/redact/internal/ascii"
	"cmt/snapshot/skim"
)

// A walker visits the values of one JSON text and collects the edits to it.
type walker struct {
	*scrubber
	skim.Tree
	// source is the text that the tree indexes.
	source string
	edits  []ascii.Edit
	// recent holds what became of recent objects and lists. Replicas repeat most of theirs.
	recent [1 << 10]outcome
}

// An outcome is what became of one JSON text in one scope.
type outcome struct {
	hash uint64
	// clean is empty if nothing changed.
	clean   string
	markers counts
}

var walkers = sync.Pool{New: func() any { return new(walker) }}

// json redacts a valid JSON text.
func (s *scrubber) json(text string, in scope) string {
	w := walkers.Get().(*walker)
	defer walkers.Put(w)
	w.scrubber, w.source, w.edits = s, text, w.edits[:0]
	if !w.Parse(text) {
		s.unsettled = true
		return s.text(text, in.setting)
	}
	w.visit(0, in)
	return ascii.Splice(text, w.edits)
}

func (w *walker) visit(i int, in scope) {
	switch raw := w.Raw(i); raw[0] {
	case '{':
		w.unlessRecent(i, in, (*walker).visitObject)
	case '[':
		w.unlessRecent(i, in, (*walker).visitList)
	case '"':
		w.visitString(i, in)
	case 't', 'f', 'n':
	default:
		w.visitNumber(i, in)
	}
}

// unlessRecent visits a node, unless the same text has just been seen in the same
// scope. The hash's seed is the Redactor's own, and secret.
func (w *walker) unlessRecent(i int, in scope, visit func(*walker, int, scope)) {
	const smallest, largestChanged = 64, 2 << 10
	raw := w.Raw(i)
	if len(raw) < smallest || in.position == atRoot || in.position == inMetadata || len(in.paths)+w.layers > 0 {
		visit(w, i, in)
		return
	}
	hash := maphash.String(w.seed, raw) ^ maphash.Comparable(w.seed, in.traits) + uint64(w.place)
	slot := &w.recent[hash%uint64(len(w.recent))]
	if slot.hash == hash {
		w.markers.add(slot.markers)
		if slot.clean != "" {
			w.put(i, slot.clean)
		}
		return
	}
	first, earlier := len(w.edits), w.markers
	w.markers = counts{}
	visit(w, i, in)
	switch edits := w.edits[first:]; {
	case len(edits) == 0:
		*slot = outcome{hash: hash, markers: w.markers}
	case raw[0] == '[' && len(raw) <= largestChanged && !w.unsettled:
		start, end := w.Bounds(i)
		*slot = outcome{hash, ascii.SpliceWithin(w.source, start, end, edits), w.markers}
	}
	w.markers.add(earlier)
}

func (w *walker) put(i int, raw string) {
	start, end := w.Bounds(i)
	w.edits = append(w.edits, ascii.Edit{Start: start, End: end, With: raw})
}

// replace changes a value that others may be judged by.
func (w *walker) replace(i int, raw string) {
	w.put(i, raw)
	w.unsettled = true
}

func (w *walker) visitString(i int, in scope) {
	value, earlier := skim.Unquote(w.Raw(i)), w.markers
	clean := w.stringValue(value, in)
	if clean == value {
		return
	}
	// Nothing is judged by an env value or a Secret's. If that has settled, so has the object.
	w.markers = earlier
	if in.leaf && w.layers == 0 && w.stringValue(clean, in) == clean {
		w.put(i, skim.Quote(clean))
		return
	}
	w.replace(i, skim.Quote(clean))
}

func (w *walker) visitObject(i int, in scope) {
	facts := w.factsOf(i, in)
	if in.position == atRoot || facts.kind != "" && (facts.objectName != "" || in.position == atEmbeddedRoot) {
		in.paths = appendPathsFor(slices.Clip(in.paths), builtinPaths, facts.apiVersion, facts.kind)
		in.paths = appendPathsFor(in.paths, w.user.paths, facts.apiVersion, facts.kind)
		if w.user.postponed && facts.kind != "" {
			kind := schema.FromAPIVersionAndKind(strings.Clone(facts.apiVersion), strings.Clone(facts.kind))
			w.kinds = append(w.kinds, kind)
		}
		// A copy of an object is judged as the object is.
		if in.position == atEmbeddedRoot && facts.objectName != "" {
			in.configuration = false
		}
	}
	outerPlace := w.place
	for child := range w.Children(i) {
		if w.IsBlank(child) {
			continue
		}
		key := w.Key(child)
		if in.position == inMetadata && key == "resourceVersion" {
			w.resourceVersion = strings.Trim(w.Raw(child), `"`)
		}
		if outerPlace == inFields {
			w.place = placeOf(key, &facts)
		}
		w.visit(child, w.fieldScope(key, in, &facts))
	}
	w.place = outerPlace
}

func (w *walker) visitList(i int, in scope) {
	in.position, in.leaf = elsewhere, false
	if in.order == noOrder && !in.identifiers && !w.IsBlank(i) && w.Raw(i + 1)[0] == '"' {
		w.visitArguments(i, in)
		return
	}
	for child := range w.Children(i) {
		w.visit(child, in)
	}
}

func (w *walker) visitNumber(i int, in scope) {
	switch number := w.Raw(i); {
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
			s.learn(value, named)
		} else if in.configuration && !in.secretData && !in.described {
			s.learnWithin(value, in)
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
	s.learnNamed(secret, level)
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
	if in.appliedSecret && ascii.HasPrefix(text, "{", gzipInBase64, jsonInBase64) {
		return s.remove(text) // a damaged or encoded copy of the Secret
	}
	if in.level != innocent {
		f := finder{scrubber: s, setting: in.setting, text: text}
		f.findLoginLines(in.level, in.file, 0, len(text))
		text, in.hinted = s.apply(text, f.edits), true
	}
	return s.text(text, in.setting)
}
