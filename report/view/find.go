package view

import (
	"fmt"

	"cmt/analyze/find"
	"cmt/report/term"
	"cmt/snapshot/words"
)

// Hits prints where some text was found, in one section per kind of place. Each
// shows at most limit hits, or all if that is 0.
func Hits(s term.Screen, hits []find.Hit, limit int) {
	titles := map[string]string{find.AsOwner: "Belongs to", find.InObject: "In objects", find.InEvent: "In events", find.InLog: "In logs"}
	for len(hits) > 0 {
		where, n := hits[0].Where, 0
		table := term.Table{Header: []string{"NAMESPACE", "OBJECT", "AT", "VALUE"}, Wrap: true}
		for ; n < len(hits) && hits[n].Where == where; n++ {
			if hit := hits[n]; limit == 0 || n < limit {
				table.Add(hit.Object.Namespace, typeAndName(hit.Object), place(hit), hit.Value)
			}
		}
		s.Paragraph(term.Bold, titles[where])
		table.Print(s)
		if n > table.Len() {
			s.Paragraph(term.Dim, fmt.Sprintf("and %s more", words.Number(n-table.Len())))
		}
		if hits = hits[n:]; len(hits) > 0 {
			fmt.Fprintln(s)
		}
	}
}

func place(hit find.Hit) string {
	switch {
	case hit.Where != find.InLog:
		return hit.Field
	case hit.Previous:
		return fmt.Sprintf("%s (previous), line %d", hit.Container, hit.Line)
	}
	return fmt.Sprintf("%s, line %d", hit.Container, hit.Line)
}
