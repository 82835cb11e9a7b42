package view

import (
	"cmp"
	"fmt"
	"io"
	"iter"
	"strconv"
	"strings"

	"cmt/analyze/ask"
	"cmt/analyze/find"
	"cmt/report/term"
	"cmt/snapshot/words"
)

// Hits prints where some text was found, in one section per kind of place. Each
// shows at most limit hits, or all if that is 0.
func Hits(s term.Screen, hits iter.Seq2[find.Hit, error], limit int) error {
	var section hitSection
	for hit, err := range hits {
		if err != nil {
			return err
		}
		if hit.Where != section.where {
			if section.where != "" {
				section.end(s)
				fmt.Fprintln(s)
			}
			section = beginHits(s, hit.Where)
		}
		if limit > 0 && section.shown == limit {
			section.more++
		} else {
			section.add(s, hit)
		}
	}
	section.end(s)
	return nil
}

type hitSection struct {
	where       string
	table       term.Table
	shown, more int
}

func beginHits(s term.Screen, where string) hitSection {
	titles := map[string]string{
		find.AsOwner: "Belongs to", find.InObject: "In objects", find.InEvent: "In events", find.InLog: "In logs",
		find.InFile: "In other files",
	}
	s.Paragraph(term.Bold, titles[where])
	header := []string{"NAMESPACE", "OBJECT", "AT", "VALUE"}
	if where == find.InFile {
		header = []string{"NODE", "AT", "VALUE"}
	}
	return hitSection{where: where, table: term.Table{Header: header, Wrap: true}}
}

func (h *hitSection) add(s term.Screen, hit find.Hit) {
	// Columns are aligned for so many rows at a time, so that memory stays flat.
	const mostHeld = 2000
	// The value would hold on to its log.
	value := strings.Clone(cmp.Or(hit.Excerpt, hit.Value))
	if hit.Where == find.InFile {
		h.table.Add(hit.Node, place(hit), value)
	} else {
		h.table.Add(hit.Object.Namespace, typeAndName(hit.Object), place(hit), value)
	}
	if h.shown++; h.table.Len() == mostHeld {
		h.table.Print(s)
		h.table = term.Table{Wrap: true}
	}
}

func (h *hitSection) end(s term.Screen) {
	h.table.Print(s)
	if h.more > 0 {
		s.Paragraph(term.Dim, fmt.Sprintf("and %s more; --limit 0 shows all", words.Number(h.more)))
	}
}

func place(hit find.Hit) string {
	line := ", line " + strconv.Itoa(hit.Line)
	switch {
	case hit.Where == find.InFile:
		return hit.File + line
	case hit.Where != find.InLog:
		return hit.Field
	case hit.Previous:
		return hit.Container + " (previous)" + line
	}
	return hit.Container + line
}

// HitsJSON is [Hits] in JSON, with no limit.
func HitsJSON(w io.Writer, hits iter.Seq2[find.Hit, error], caveats ask.Caveats) error {
	return term.JSON(w, struct {
		Hits    term.List[find.Hit] `json:"hits"`
		Caveats ask.Caveats         `json:"caveats,omitempty"`
	}{term.List[find.Hit](hits), caveats})
}
