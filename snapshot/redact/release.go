package redact

import (
	"encoding/base64"

	"cmt/snapshot/helm"
	"cmt/snapshot/redact/internal/ascii"
)

var chartChars = ascii.SetOf(ascii.AlnumChars + "._+-")

// removeRelease removes a Helm release, and notes after the marker which chart it
// was of. That comes from Chart.yaml, which no value is rendered into.
func (s *scrubber) removeRelease(value string, in scope) string {
	chart := helm.ReadChart(value)
	if hasMarkerPrefix(value) && value[markerLen:] == chart.Note() {
		value = value[:markerLen]
	}
	const longest = 128
	for _, field := range []*string{&chart.Name, &chart.Version, &chart.AppVersion} {
		if len(*field) > longest || !chartChars.All(*field) || Hidden(*field) || s.text(*field, setting{}) != *field {
			*field = ""
		}
	}
	s.learnSecret(value, in)
	return s.remove(value) + chart.Note()
}

// SameRelease reports whether two values stand for one Helm release, of which only one
// notes the chart. Snapshots that earlier versions stored have just the marker.
func SameRelease(a, b string) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	if len(a) != base64.StdEncoding.EncodedLen(markerLen) {
		return false
	}
	marker, _ := decodeBase64(a)
	return isMarker(marker) && b == encodeBase64(marker+helm.ReadChart(b).Note())
}
