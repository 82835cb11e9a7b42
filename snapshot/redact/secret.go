package redact

import (
	"strings"

	"cmt/snapshot"
	"cmt/snapshot/redact/internal/ascii"
)

// bytesValue redacts a []byte field, and leaves it in base64.
func (s *scrubber) bytesValue(value string, in scope) string {
	decoded, ok := decodeBase64(value)
	if !ok {
		// A template, a manifest that was never applied, or another tool's mask.
		if value != "" && isReference(value) {
			return s.text(value, setting{})
		}
		in.encoded = false
		clean := s.stringValue(value, in)
		if clean != value && (isMarker(clean) || in.release) {
			return encodeBase64(clean)
		}
		return clean
	}
	var clean string
	switch {
	case in.order == removeAll:
		clean = s.removeValue(decoded, in)
	case in.level.removes(decoded):
		s.learnNamed(decoded, in.level)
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
	if !in.secretData {
		return s.remove(value)
	}
	if in.release {
		return s.removeRelease(value, in)
	}
	if !isPEMFile(value) {
		s.learnSecret(value, in)
		return s.remove(value)
	}
	s.count(value)
	var edits []ascii.Edit
	for start, end := range outsideCertificates(value) {
		if !isGone(value[start:end]) {
			edits = append(edits, ascii.Edit{Start: start, End: end})
		}
	}
	return s.apply(value, edits)
}

// learnSecret notes a Secret's value, and the credentials within it. Secrets also
// hold the names of hosts, users and databases, which are no secret elsewhere.
func (s *scrubber) learnSecret(value string, in scope) {
	const largest = 64 << 10
	switch {
	case in.level >= token:
		s.learn(value, inOwnPlace)
	case in.described:
	case isPassphrase(strings.TrimSpace(value)):
		s.learn(value, named)
	default:
		s.learn(value, likely)
	}
	if len(value) <= largest && strings.ContainsAny(value, ":= ") && s.layers < maxLayers && isText(value) {
		inner := scrubber{Redactor: s.Redactor, layers: s.layers + 1, inflating: s.inflating, notes: s.notes}
		inner.document(value, scope{traits: traits{setting: setting{configuration: true, described: in.described}}})
		s.credentials = inner.credentials
	}
}

// learnWithin notes the credentials in a value that goes whole, so that their copies go too.
func (s *scrubber) learnWithin(value string, in scope) {
	in.order = noOrder
	inner := scrubber{Redactor: s.Redactor, layers: s.layers, inflating: s.inflating, notes: s.notes}
	inner.stringValue(value, scope{traits: in.traits})
	s.credentials = inner.credentials
}

// isNamedByToken recognises OpenShift's tokens from before 4.6. Since then the
// name is a hash of the token.
func isNamedByToken(ref snapshot.Ref) bool {
	return ascii.HasSuffix(ref.Kind, "OAuthAccessToken", "OAuthAuthorizeToken") &&
		!strings.HasPrefix(ref.Name, "sha256~")
}
