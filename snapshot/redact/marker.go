package redact

import (
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"iter"
	"strings"

	"cmt/snapshot/redact/internal/ascii"
)

// A marker stands in for a removed value: REDACTED-<key id>-<digest>.
const (
	markerPrefix = "REDACTED-"
	keyIDLen     = 8
	digestLen    = 16
	markerLen    = len(markerPrefix) + keyIDLen + 1 + digestLen
)

func (k Key) marker(value string) string {
	return markerPrefix + k.id() + "-" + hex.EncodeToString(k.Digest("value", value)[:digestLen/2])
}

// A JSON number must stay a number, so its marker is -20 and eight digits of
// the digest. That fits the narrowest integer that Kubernetes uses.
const (
	numberMarkerPrefix = "-20"
	numberMarkerLen    = len(numberMarkerPrefix) + 8
)

func (k Key) numberMarker(number string) string {
	return fmt.Sprintf("%s%08d", numberMarkerPrefix, binary.BigEndian.Uint64(k.Digest("value", number))%1e8)
}

func isNumberMarker(s string) bool {
	return len(s) == numberMarkerLen && strings.HasPrefix(s, numberMarkerPrefix) && ascii.Digits.All(s[1:])
}

func hasMarkerPrefix(s string) bool {
	if len(s) < markerLen || !strings.HasPrefix(s, markerPrefix) {
		return false
	}
	id, digest, _ := strings.Cut(s[len(markerPrefix):markerLen], "-")
	return len(id) == keyIDLen && ascii.Hex.All(id) && ascii.Hex.All(digest)
}

// markersIn yields the index of each marker in a text.
func markersIn(text string) iter.Seq[int] {
	return func(yield func(int) bool) {
		if len(text) < markerLen {
			return
		}
		for i := range ascii.Occurrences(text, markerPrefix) {
			if hasMarkerPrefix(text[i:]) && !yield(i) {
				return
			}
		}
	}
}

func isMarker(s string) bool { return len(s) == markerLen && hasMarkerPrefix(s) }

// isMask reports whether s is what another tool left in place of a value:
// "***HIDDEN***", "****", "<redacted>" or must-gather's "12 bytes long".
func isMask(s string) bool {
	if size, ok := strings.CutSuffix(strings.TrimSuffix(s, " long"), " bytes"); ok {
		return size != "" && ascii.Digits.All(size)
	}
	if strings.HasPrefix(s, "***TOKEN_") && strings.HasSuffix(s, "***") {
		return variableChars.All(strings.Trim(s, "*"))
	}
	switch word := strings.Trim(s, "*<>[]()"); {
	case len(word) > len("data+omitted"):
		return false
	case word == "":
		return strings.Trim(s, "*") == ""
	default: // a bare "hidden" is someone's password
		return s == "xxxxx" || maskWords[strings.ToLower(word)] && (word != s || !ascii.Lowers.Some(s))
	}
}

var maskWords = ascii.Words(`hidden redacted masked filtered removed omitted data+omitted sensitive censored
	scrubbed`)

// isGone reports whether s holds nothing that could still be removed.
func isGone(s string) bool {
	s = strings.TrimSpace(s)
	return s == "" || isMarker(s) || isMask(s)
}

// isGoneEncoded is isGone for a value that may be in base64.
func isGoneEncoded(s string) bool {
	if len(s) <= 2*markerLen {
		if decoded, ok := decodeBase64(s); ok && isGone(decoded) && len(decoded) > len("*") {
			return true
		}
	}
	return isGone(s)
}
