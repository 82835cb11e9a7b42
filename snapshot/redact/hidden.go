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
