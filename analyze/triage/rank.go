package triage

import (
	"cmp"
	"slices"

	"cmt/snapshot"
)

// rank puts the most harmful findings first: by severity, then by how many
// objects are down. The rest only makes the order the same every time.
func rank(findings []Finding) {
	down := map[string]int{}
	for _, f := range findings {
		for _, step := range f.Chain {
			if step.Severity == Critical {
				down[f.ID]++
			}
		}
	}
	slices.SortFunc(findings, func(a, b Finding) int {
		return cmp.Or(
			b.Severity.level()-a.Severity.level(), down[b.ID]-down[a.ID],
			snapshot.CompareRefs(a.Subject, b.Subject), cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.ID, b.ID))
	})
}
