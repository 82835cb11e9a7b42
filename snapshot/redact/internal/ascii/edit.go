package ascii

import "strings"

// An Edit replaces part of a text.
type Edit struct {
	Start, End int
	With       string
}

// Splice makes edits that are in order and apart.
func Splice(text string, edits []Edit) string { return SpliceWithin(text, 0, len(text), edits) }

// SpliceWithin is Splice for text[start:end] alone.
func SpliceWithin(text string, start, end int, edits []Edit) string {
	if len(edits) == 0 {
		return text[start:end]
	}
	size := end - start
	for _, e := range edits {
		size += len(e.With) - (e.End - e.Start)
	}
	var out strings.Builder
	out.Grow(size)
	done := start
	for _, e := range edits {
		out.WriteString(text[done:e.Start])
		out.WriteString(e.With)
		done = e.End
	}
	out.WriteString(text[done:end])
	return out.String()
}
