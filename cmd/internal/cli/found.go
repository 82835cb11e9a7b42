package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"cmt/analyze/listing"
	"cmt/snapshot/words"
)

// unanswered reports whether found is empty for a reason that reportUnfound
// gives as an error, so that printing an empty result would mislead.
func unanswered(found *listing.Result) bool {
	return len(found.Items) == 0 && (len(found.Misses) > 0 || len(notCaptured(found)) > 0)
}

// notCaptured returns the gaps that make an answer incomplete. Those of a
// category do so only if none of its types was captured.
func notCaptured(found *listing.Result) []listing.Gap {
	gaps := slices.DeleteFunc(slices.Clone(found.Gaps), func(g listing.Gap) bool { return !g.NotCaptured })
	if len(gaps) < len(found.Types) {
		gaps = slices.DeleteFunc(gaps, func(g listing.Gap) bool { return g.InCategory })
	}
	return gaps
}

// reportUnfound says what [listing.Find] could not find, after the results. A
// named object that did not exist is an error, one that may have and a type
// that was not captured are incomplete, and any other gap is a note.
func (a *app) reportUnfound(found *listing.Result) error {
	fatal := notCaptured(found)
	noted := slices.DeleteFunc(slices.Clone(found.Gaps), func(g listing.Gap) bool {
		return slices.ContainsFunc(fatal, func(f listing.Gap) bool { return f.Type.GroupKind() == g.Type.GroupKind() })
	})
	for _, line := range describeGaps(noted) {
		a.note("note: %s", line)
	}
	lines := describeGaps(fatal)
	absent := false
	for _, miss := range found.Misses {
		lines = append(lines, describeMiss(miss))
		absent = absent || miss.Absent()
	}
	switch {
	case absent:
		return errors.New(strings.Join(lines, "\n"))
	case len(lines) > 0:
		return incomplete("%s", strings.Join(lines, "\n"))
	}
	return nil
}

// describeGaps gives one line for the types that are lacking in the same way.
func describeGaps(gaps []listing.Gap) []string {
	var verdicts []string
	types := map[string][]string{}
	for _, g := range gaps {
		verdict := "may be incomplete: " + g.Coverage.Why()
		if g.NotCaptured {
			verdict = "were not captured: " + g.Coverage.Why()
		}
		if types[verdict] == nil {
			verdicts = append(verdicts, verdict)
		}
		types[verdict] = append(types[verdict], g.Type.String())
	}
	for i, verdict := range verdicts {
		verdicts[i] = strings.Join(types[verdict], ", ") + " " + verdict
	}
	return verdicts
}

func describeMiss(m listing.Miss) string {
	const mostNamed = 5
	text := fmt.Sprintf("%s %q not found", m.Type, m.Name)
	if !m.Absent() {
		text = fmt.Sprintf("%s %q was not captured, and may have existed: %s", m.Type, m.Name, m.Coverage.Why())
	}
	if len(m.Elsewhere) > 0 {
		text += "; there is one in " + words.Some(m.Elsewhere, mostNamed)
	}
	return text
}
