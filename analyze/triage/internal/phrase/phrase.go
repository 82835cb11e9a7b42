// Package phrase words the parts of findings.
package phrase

import (
	"fmt"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/duration"

	"cmt/snapshot"
	"cmt/snapshot/event"
	"cmt/snapshot/spelling"
	"cmt/snapshot/words"
)

// Named gives "ConfigMap settings".
func Named(r snapshot.Ref) string { return r.Kind + " " + r.Name }

// Some joins the first few items, and counts the rest.
func Some(items []string) string { return words.Some(items, 3) }

// Brief puts a controller's or a program's words on one line, for a part of a
// message. It cuts nothing: JSON has all, and the views of text shorten it.
func Brief(text string) string {
	return strings.TrimSuffix(strings.Join(strings.Fields(text), " "), ".")
}

// Alternatives gives " (there is: a, b)" for the near miss, or else for all, if they are few.
func Alternatives(wanted string, existing []string) string {
	const few = 4
	if nearest := spelling.Nearest(wanted, existing); nearest != "" {
		return " (there is: " + nearest + ")"
	}
	if len(existing) == 0 || len(existing) > few {
		return ""
	}
	return " (there is: " + strings.Join(existing, ", ") + ")"
}

// Ago gives "5m ago", or the time itself if that of the capture is unknown.
func Ago(clock snapshot.Clock, t time.Time) string {
	switch {
	case t.IsZero():
		return "at an unknown time"
	case clock.Now.IsZero():
		return "at " + t.UTC().Format(time.RFC3339)
	}
	return Age(clock, t) + " ago"
}

// Age gives "5m" for the time from t to the capture, both of which must be known.
func Age(clock snapshot.Clock, t time.Time) string {
	return duration.HumanDuration(max(0, clock.Now.Sub(t)))
}

// Warnings gives the first few of an object's warnings as evidence.
func Warnings(clock snapshot.Clock, warnings []event.Facts) []string {
	const few = 2
	var lines []string
	for _, w := range warnings[:min(few, len(warnings))] {
		when := Ago(clock, w.LastSeen)
		if w.Count > 1 {
			when = fmt.Sprintf("%d times, last %s", w.Count, when)
		}
		text := words.Joined(w.Reason, Brief(w.Message))
		lines = append(lines, fmt.Sprintf("event on %s (%s): %s", Named(w.About), when, text))
	}
	return lines
}

// Logged gives a line of a pod's log as evidence.
func Logged(pod, line string) string { return "pod " + pod + " logs: " + Brief(line) }
