package kinds

import (
	"regexp"
	"slices"
	"strings"

	"cmt/snapshot"
	"cmt/snapshot/bundle/internal/kubetext/draft"
	"cmt/snapshot/bundle/internal/kubetext/outline"
)

// The fields of an Event that those who put drafts together need.
const (
	// AboutKind is in lower case if a table gave it.
	AboutKind = "involvedObject.kind"
	AboutName = "involvedObject.name"
	FirstSeen = "firstTimestamp"
	LastSeen  = "lastTimestamp"
)

var event = mapping{
	kind:     "Event",
	headings: "LAST SEEN,TYPE,REASON,OBJECT,MESSAGE",
	row: []rule{
		eventRow,
		field("TYPE", "type", text),
		field("REASON", "reason", text),
		field("SUBOBJECT", "involvedObject.fieldPath", text),
		field("FIRST SEEN", FirstSeen, age),
		field("COUNT", "count", integer),
	},
}

const seenCell = `((?:\d\w*|<\w+>)(?: \(x\d+ over \S+\))?)`

var (
	seenPattern = regexp.MustCompile(`^(\S+)(?: \(x(\d+) over (\S+)\))?$`)
	// Recent releases put the field of the object before the message.
	fieldPathPrefix = regexp.MustCompile(`^(spec\.\w+\{[^}]*\}): `)
	// The columns of Events shift after a message of several lines, and may be empty.
	describedEvent = regexp.MustCompile(
		`^ {1,4}([A-Z]\w*) {2,}(?:(\S.*?) {2,})??` + seenCell + `(?: {2,}(.*))?$`)
	listedEvent = regexp.MustCompile(
		`^(?:(\S+) {2,})??` + seenCell + ` +(Normal|Warning) +(\S+) +(\w[\w.]*(?:/\S+)?)(?: +(.*))?$`)
)

// events reads those that end a description.
func (r *reader) events(lines []string) {
	headings := []string{"Type", "Reason", "Age", "From", "Message"}
	table := outline.NewTable("  " + strings.Join(headings, "  "))
	if len(lines) > 0 && slices.Equal(outline.Cells(lines[0]), headings) {
		table = outline.NewTable(lines[0])
	}
	for i := 0; i < len(lines); i++ {
		m := describedEvent.FindStringSubmatch(lines[i])
		if m == nil {
			continue
		}
		from, said, found := strings.Cut(m[4], "  ")
		if row := table.Row(lines[i]); row.Get("Age").Text() == m[3] {
			from, said = row.Get("From").Text(), row.Get("Message").Message()
		} else if !found {
			from, said = "", from
		}
		more := restOfMessage(lines[i+1:])
		said = strings.TrimSpace(strings.Join(slices.Concat([]string{said}, more), "\n"))
		i += len(more)

		e := &reader{Draft: r.mention("Event", r.Namespace, "")}
		e.Rank = draft.Described
		e.Set(AboutKind, ifSet(r.Kind))
		e.Set(AboutName, r.Name)
		e.Set("type", m[1])
		e.Set("reason", ifSet(m[2]))
		if prefix := fieldPathPrefix.FindStringSubmatch(said); prefix != nil {
			e.Set("involvedObject.fieldPath", prefix[1])
			said = said[len(prefix[0]):]
		}
		e.Set("message", ifSet(said))
		e.eventSource(from)
		if !e.seen(m[3]) {
			e.Set("count", int64(1))
			e.Put(FirstSeen, e.Field(LastSeen))
		}
	}
}

// restOfMessage returns the lines before the next Event, or after the last, before an empty line.
func restOfMessage(lines []string) []string {
	end := slices.IndexFunc(lines, describedEvent.MatchString)
	if end < 0 {
		end = slices.Index(lines, "")
	}
	if end < 0 {
		return lines
	}
	return lines[:end]
}

// seen reads "2m" or "2m (x5 over 1h)", and reports whether it was the latter.
func (r *reader) seen(s string) (repeated bool) {
	m := seenPattern.FindStringSubmatch(s)
	if m == nil {
		return false
	}
	r.Estimate(LastSeen, nil)
	if last, ok := draft.ParseAge(m[1]); ok || m[1] == "<invalid>" { // The node's clock was ahead.
		r.Set(LastSeen, last)
	}
	if m[2] == "" {
		return false
	}
	r.Set("count", int64(toInt32(m[2])))
	if first, ok := draft.ParseAge(m[3]); ok {
		r.Set(FirstSeen, first)
	}
	return true
}

// eventSource reads "kubelet" or "kubelet, worker-1", which may have come from either of two pairs of fields.
func (r *reader) eventSource(s string) {
	component, host, _ := strings.Cut(s, ", ")
	if component != "" {
		r.Estimate("source.component", component)
	}
	if host != "" {
		r.Estimate("source.host", host)
	}
}

func eventRow(r *reader, row *outline.Node) {
	kind, name, _ := strings.Cut(row.Get("OBJECT").Text(), "/")
	r.Set(AboutKind, kind)
	r.Set(AboutName, name)
	r.seen(row.Get("LAST SEEN").Text())
	r.eventSource(row.Get("SOURCE").Text())
	said := row.Get("MESSAGE").Message()
	if r.Set("message", ifSet(said)); strings.HasSuffix(said, "...") { // in place of further lines
		r.Doubt("message")
	}
}

// headlessEvent reads a row of an events table whose headings were cut off.
func headlessEvent(line string, wide bool) *outline.Node {
	m := listedEvent.FindStringSubmatch(line)
	if m == nil {
		return nil
	}
	headings := []string{"NAMESPACE", "LAST SEEN", "TYPE", "REASON", "OBJECT", "MESSAGE", "FIRST SEEN", "COUNT", "NAME"}
	cells := m[1:]
	if rest := outline.Cells(m[6]); wide && len(rest) >= 4 {
		cells = slices.Concat(m[1:6], rest[len(rest)-4:])
	}
	return outline.NewRow(headings, cells)
}

// IsEvent tells the drafts of Events, which may have no name yet.
func IsEvent(d *draft.Draft) bool { return d.GroupKind() == snapshot.EventKind && d.Has(AboutName) }
