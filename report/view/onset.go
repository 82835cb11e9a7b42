package view

import (
	"fmt"
	"strings"

	"cmt/analyze/triage"
	"cmt/snapshot"
	"cmt/snapshot/words"
)

// snapshotName gives "@3 (2026-12-25 10:45:37 UTC)", with the name if it has one.
func snapshotName(m snapshot.Meta) string {
	text := strings.TrimSpace(fmt.Sprintf("@%d %s", m.Number, m.Name))
	if m.CapturedAt.IsZero() {
		return text
	}
	return text + " (" + words.Time(m.CapturedAt) + ")"
}

// sinceLines says from which snapshot on a finding has held, or nothing if that is unknown.
func sinceLines(f triage.Finding) []string {
	switch {
	case f.Since == nil:
		return nil
	case f.Since.Absent == nil:
		return []string{snapshotName(f.Since.Meta) + " or earlier"}
	}
	return []string{snapshotName(f.Since.Meta) + "; not at " + snapshotName(*f.Since.Absent)}
}

// suspectLines gives the changes next to a finding, as in "its image went from
// 1.4.2 to 1.5.O, by kubectl-set".
func suspectLines(f triage.Finding) []string {
	face := faceOf(f).Object
	lines := make([]string, len(f.Suspects))
	for i, s := range f.Suspects {
		whole, own := strings.HasPrefix(s.Summary, "was "), s.Object == face
		switch name := qualifiedName(s.Object, face.Namespace); {
		case whole: // "X is missing; it was added" would mislead.
			lines[i] = name + " " + s.Summary
		case own:
			lines[i] = "its " + brief(s.Summary)
		default:
			lines[i] = name + ": " + brief(s.Summary)
		}
		if s.By != "" {
			lines[i] += ", by " + s.By
		}
	}
	return lines
}

// onsetNote is the onset and the first suspect, for the end of a finding's one line.
func onsetNote(f triage.Finding) string {
	var parts []string
	if f.Since != nil {
		parts = append(parts, "since "+snapshotName(f.Since.Meta))
	}
	if f.Since != nil && f.Since.Absent == nil {
		parts[0] += " or earlier"
	}
	if len(f.Suspects) > 0 {
		parts = append(parts, suspectLines(f)[0])
	}
	if len(parts) == 0 {
		return ""
	}
	return " [" + strings.Join(parts, ": ") + "]"
}
