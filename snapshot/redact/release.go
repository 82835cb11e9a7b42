package redact

import (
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
