package columns

import (
	"cmp"
	"strings"
)

// LastSeenFields returns the fields of which the first that is set says when an
// Event last happened.
func LastSeenFields() []string {
	return []string{"series.lastObservedTime", "lastTimestamp", "firstTimestamp", "eventTime"}
}

// event reads Events in the core form, which is the only one that a snapshot holds.
var event = []Column{
	computed("Last Seen", func(r Row) measure { return r.since(r.time(LastSeenFields()...)) }),
	text("Type", "type"),
	text("Reason", "reason"),
	computed("Object", eventObject),
	computed("Subobject", func(r Row) string { return r.text("involvedObject.fieldPath") }).wide(),
	computed("Source", eventSource).wide(),
	computed("Message", func(r Row) string { return strings.TrimSpace(r.text("message")) }),
	computed("First Seen", func(r Row) measure { return r.since(r.time("firstTimestamp", "eventTime")) }).wide(),
	computed("Count", func(r Row) int64 { return cmp.Or(r.get("series.count", "count").Int(), 1) }).wide(),
	name().wide(),
}

func eventObject(r Row) string {
	object := r.get("involvedObject")
	kind := strings.ToLower(object.Get("kind").Str)
	if name := object.Get("name").String(); name != "" {
		return kind + "/" + name
	}
	return kind
}

func eventSource(r Row) string {
	source := r.get("source")
	component := cmp.Or(source.Get("component").Str, r.text("reportingComponent"))
	if instance := cmp.Or(source.Get("host").Str, r.text("reportingInstance")); instance != "" {
		return component + ", " + instance
	}
	return component
}
