package redact

import (
	"slices"
	"strings"
)

// Incomparable reports whether two values that read differently could still be
// equal: they differ only in what another tool has masked, what was removed
// from just one of them, or what was removed under different keys.
func Incomparable(a, b string) bool {
	if !Hidden(a) && !Hidden(b) {
		return false
	}
	a, b = unwrapped(a), unwrapped(b)
	keyA, keyB := keyIDIn(a), keyIDIn(b)
	if keyA != "" && keyA == keyB && !foreignMask().MatchString(a+b) || isNumberMarker(a) && isNumberMarker(b) {
		return false
	}
	return couldBe(a, b) || couldBe(b, a)
}

func unwrapped(value string) string {
	if decoded, ok := decodeBase64(value); ok && Hidden(decoded) {
		return decoded
	}
	return value
}

func keyIDIn(value string) string {
	for at := range markersIn(value) {
		return value[at+len(markerPrefix):][:keyIDLen]
	}
	return ""
}

var foreignMask = lazyRegexp(`\*\*\*(HIDDEN|TOKEN_\w+)\*\*\*`)

// couldBe reports whether other holds all that is left of hidden, in its order.
func couldBe(hidden, other string) bool {
	if !Hidden(hidden) {
		return false
	}
	const anyMarker = markerPrefix + "00000000-0000000000000000"
	parts := Visible(foreignMask().ReplaceAllLiteralString(hidden, anyMarker))
	if len(parts) < 2 {
		return true
	}
	rest, begins := strings.CutPrefix(other, parts[0])
	rest, ends := strings.CutSuffix(rest, parts[len(parts)-1])
	return begins && ends && !slices.ContainsFunc(parts[1:len(parts)-1], func(part string) (missing bool) {
		_, after, found := strings.Cut(rest, part)
		rest = after
		return !found
	})
}
