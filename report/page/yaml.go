package page

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"cmt/report/term"
	"cmt/snapshot"
	"cmt/snapshot/jsonpath"
	"cmt/snapshot/words"
)

// An excerpt is as much of an object's YAML as the page keeps.
type excerpt struct {
	Lines []string `json:"lines"`
	Cut   bool     `json:"cut"`
}

// The most that is kept of one object, and of one line of it.
const (
	mostYAMLBytes = 128 << 10
	longestLine   = 8 << 10
)

// excerptOf converts no more of a large object than it keeps.
func excerptOf(body snapshot.Object) (excerpt, error) {
	e, room := excerpt{Cut: len(body.JSON) > mostYAMLBytes}, mostYAMLBytes
	if e.Cut {
		room = room * 3 / 4 // The rest is for indentation.
	}
	data, err := term.YAML(abridge(body.Value(), room))
	size := 0
	for line := range strings.SplitSeq(strings.TrimSuffix(string(data), "\n"), "\n") {
		short := words.Shorten(line, longestLine)
		if size += len(short) + 1; size > mostYAMLBytes {
			e.Cut = true
			break
		}
		e.Lines, e.Cut = append(e.Lines, short), e.Cut || short != line
	}
	return e, err
}

// abridge decodes about room bytes of a value: the start of a string or a list, and some of each member.
func abridge(v gjson.Result, room int) any {
	switch {
	case v.Type == gjson.String && len(v.Raw) > room:
		if !strings.Contains(v.Str, "\n") {
			room = min(room, longestLine/2)
		}
		return strings.ToValidUTF8(v.Str[:min(room, len(v.Str))], "") + "…"
	case v.Type != gjson.JSON || len(v.Raw) <= room:
		return jsonpath.Decode([]byte(v.Raw))
	case v.IsObject():
		return abridgeMembers(v, room)
	}
	var elements []any
	for _, element := range v.ForEach {
		if room <= 0 {
			return append(elements, "…")
		}
		elements = append(elements, abridge(element, room))
		room -= len(element.Raw) + 1
	}
	return elements
}

// abridgeMembers keeps the small members whole, such as metadata and status, and lets the large ones share the rest.
func abridgeMembers(object gjson.Result, room int) map[string]any {
	const leastShare = 1 << 10
	type member struct{ key, raw string }
	var members []member
	for key, value := range object.ForEach {
		members = append(members, member{key.Str, value.Raw})
	}
	slices.SortStableFunc(members, func(a, b member) int { return cmp.Compare(len(a.raw), len(b.raw)) })
	kept := map[string]any{}
	for i, m := range members {
		if room -= len(m.key) + len(`"":,`); room <= 0 {
			break
		}
		share := min(room, max(room/(len(members)-i), leastShare))
		kept[m.key] = abridge(gjson.Parse(m.raw), share)
		room -= min(len(m.raw), share)
	}
	return kept
}
