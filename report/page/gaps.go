package page

import (
	"slices"
	"strings"

	"cmt/analyze/triage"
	"cmt/report/summary"
	"cmt/snapshot"
	"cmt/snapshot/words"
)

// gaps are what the snapshot can't tell.
type gaps struct {
	// Brief is for the first screen, and empty if nothing is lacking.
	Brief    []string
	Complete int
	Lists    part[summary.Gap]
	Skipped  part[triage.Skipped]
	Problems part[snapshot.Problem]
}

func newGaps(s Subject, room room) gaps {
	const mostInBrief = 2
	m := s.Reader.Manifest()
	relevant := func(l snapshot.Listing) bool {
		return len(s.Namespaces) == 0 || l.Namespace == "" || slices.Contains(s.Namespaces, l.Namespace)
	}
	lists := summary.Gaps(m.Coverage, func(l snapshot.Listing) bool { return l.State != snapshot.Complete && relevant(l) })
	g := gaps{Lists: first(lists, room.notes()), Skipped: first(s.Report.Skipped, room.notes()), Problems: first(m.Problems, room.notes())}
	for _, l := range m.Coverage {
		if l.State == snapshot.Complete && relevant(l) {
			g.Complete++
		}
	}

	named, more := cut(lists, mostInBrief)
	for _, gap := range named {
		g.Brief = append(g.Brief, shorten(gap.String(), 200))
	}
	if more > 0 {
		g.Brief = append(g.Brief, words.Count(more, "further gap"))
	}
	if len(m.Coverage) == 0 {
		g.Brief = append(g.Brief, "the source holds no lists: these objects exist, and others may")
	}
	if lacking := lacks(s.Report.Skipped); len(lacking) > 0 {
		g.Brief = append(g.Brief, words.Count(len(s.Report.Skipped), "rule")+" skipped for lack of "+words.Some(lacking, 3))
	}
	if lost := lostFiles(m.Problems); lost != "" {
		g.Brief = append(g.Brief, lost)
	}
	if m.Logs.Pods == "none" {
		g.Brief = append(g.Brief, "no logs were taken")
	}
	return g
}

func lacks(skipped []triage.Skipped) (resources []string) {
	for _, rule := range skipped {
		if !slices.Contains(resources, rule.Lacks) {
			resources = append(resources, rule.Lacks)
		}
	}
	return resources
}

func lostFiles(problems []snapshot.Problem) string {
	noun, files := "log", map[string]bool{}
	for _, p := range problems {
		if files[p.File] = true; !strings.HasPrefix(p.File, snapshot.LogDir) {
			noun = "file"
		}
	}
	if len(files) == 0 {
		return ""
	}
	return words.Count(len(files), noun) + " could not be read"
}
