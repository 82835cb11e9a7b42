package redact

import "strings"

// bytesValue redacts a []byte field, and leaves it in base64.
func (s *scrubber) bytesValue(value string, in scope) string {
	decoded, ok := decodeBase64(value)
	if !ok {
		// A template, a manifest that was never applied, or another tool's mask.
		if value != "" && isReference(value) {
			return s.text(value)
		}
		in.encoded = false
		clean := s.stringValue(value, in)
		if clean != value && isMarker(clean) {
			return encodeBase64(clean)
		}
		return clean
	}
	var clean string
	switch {
	case in.order == removeAll:
		clean = s.removeValue(decoded, in)
	case in.level.removes(decoded):
		clean = s.remove(decoded)
	default:
		clean = s.decoded(decoded, in)
	}
	if clean == decoded {
		return value
	}
	return encodeBase64(clean)
}

// removeValue removes a value whole, but for the certificates in a Secret's
// PEM file: they are public, and their expiry is worth knowing.
func (s *scrubber) removeValue(value string, in scope) string {
	if !in.secretData || !isPEMFile(value) {
		return s.remove(value)
	}
	s.count(value)
	var edits []edit
	for start, end := range outsideCertificates(value) {
		if !isGone(value[start:end]) {
			edits = append(edits, edit{start: start, end: end})
		}
	}
	return s.apply(value, edits)
}

// secretValues returns those of a Secret's values that can be sought in its
// annotations, in plain and in base64. One that is short or reads as a name,
// such as "postgres", would be found where it is no copy.
func (w *walker) secretValues(secret int) []string {
	const shortest, most = 8, 128
	var values []string
	for data := range w.children(secret) {
		key := w.nodes[data].key
		if !isDataKey(key) {
			continue
		}
		for child := range w.children(data) {
			value := w.str(child)
			if decoded, ok := decodeBase64(value); ok && key == "data" {
				value = decoded
			}
			trimmed := strings.TrimSpace(value)
			named := levelOf(w.nodes[child].key) >= token
			if len(trimmed) < shortest || isGone(value) || isPEMFile(value) || w.user.keeps(w.nodes[child].key) {
				continue
			}
			if len(values) < most && (suspect.removes(trimmed) || named && nameOrValue.removes(trimmed)) {
				values = append(values, trimmed, encodeBase64(value))
			}
		}
	}
	return values
}

func (s *scrubber) removeCopies(text string) string {
	var edits []edit
	for _, value := range s.copies {
		for i := range occurrences(text, value) {
			edits = append(edits, edit{start: i, end: i + len(value)})
		}
	}
	return s.apply(text, edits)
}
