package redact

import "strings"

// Hidden reports whether all or part of a value was removed, by cmt or by the
// tool that collected it, so that nothing can be concluded from comparing it.
func Hidden(value string) bool {
	for range markersIn(value) {
		return true
	}
	// Masks that are also ordinary values, such as "*" and "REMOVED", don't count.
	masked := isMask(value) && len(value) > len("**") && (strings.ContainsAny(value, "*<[ ") || value == "REDACTED")
	if masked || isNumberMarker(value) || strings.Contains(value, "***HIDDEN***") {
		return true
	}
	decoded, ok := decodeBase64(value)
	return ok && len(decoded) < len(value) && Hidden(decoded)
}

// Visible returns the parts of a value that lie around cmt's markers. Of a
// value that is hidden in any other way it returns none.
func Visible(value string) []string {
	var parts []string
	next := 0
	for at := range markersIn(value) {
		parts, next = append(parts, value[next:max(next, at)]), at+markerLen
	}
	if rest := value[next:]; !Hidden(rest) {
		parts = append(parts, rest)
	}
	return parts
}
