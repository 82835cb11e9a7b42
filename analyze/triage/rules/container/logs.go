package container

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"cmt/analyze/logs"
	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/snapshot"
)

// logTail returns the end of a container's log as evidence, and the line in
// it that best says why the container ended, if one does.
func logTail(p *triage.Pass, pod snapshot.Ref, container string, previous bool) (evidence []string, telling string) {
	const searched, shown = 50, 5
	for _, run := range []bool{previous, !previous} {
		log := snapshot.Log{Namespace: pod.Namespace, Pod: pod.Name, Container: container, Previous: run}
		lines, _ := p.Log(log, searched)
		lines = slices.DeleteFunc(lines, func(l logs.Line) bool { return strings.TrimSpace(l.Text) == "" })
		if len(lines) == 0 {
			continue
		}
		for _, line := range lines[max(0, len(lines)-shown):] {
			evidence = append(evidence, "log: "+phrase.Brief(line.Text))
		}
		return evidence, errorLine(lines)
	}
	return nil, ""
}

// errorPatterns come in the order of how surely they mark a program's reason to stop.
var errorPatterns = sync.OnceValue(func() []*regexp.Regexp {
	return []*regexp.Regexp{
		regexp.MustCompile(`(?i)\b(fatal|panic|emerg|critical)\b|^F\d{4} `),
		regexp.MustCompile(`(?i)\berror\b|\w(Error|Exception)\b|^E\d{4} `),
		regexp.MustCompile(`(?i)\b(fail(ed|ure)?|cannot|can't|could not|unable|` +
			`refused|denied|not found|no such|invalid)\b`),
	}
})

func errorLine(lines []logs.Line) string {
	for _, pattern := range errorPatterns() {
		for _, line := range slices.Backward(lines) {
			// An indented line is part of a stack trace.
			if strings.TrimLeft(line.Text, " \t") == line.Text && pattern.MatchString(line.Text) {
				return phrase.Brief(line.Text)
			}
		}
	}
	return ""
}
