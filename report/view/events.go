package view

import (
	"cmp"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/duration"

	"cmt/analyze/events"
	"cmt/report/printer"
	"cmt/report/term"
)

// Events prints the columns of "kubectl events", with ages counted from now.
func Events(s term.Screen, list []events.Event, now time.Time, o printer.Options) {
	from := 0
	if o.OneNamespace {
		from = 1
	}
	table := term.Table{Header: []string{"NAMESPACE", "LAST SEEN", "TYPE", "REASON", "OBJECT", "MESSAGE"}[from:], Wrap: true}
	if o.NoHeaders {
		table.Header = nil
	}
	for _, e := range list {
		seen := age(e.LastSeen, now)
		if e.Count > 1 {
			seen += fmt.Sprintf(" (x%d over %s)", e.Count, age(e.FirstSeen, now))
		}
		eventType := term.Cell{Text: e.Type}
		if e.Type == corev1.EventTypeWarning {
			eventType.Color = term.Yellow
		}
		table.AddCells([]term.Cell{
			{Text: e.Namespace}, {Text: seen}, eventType, {Text: e.Reason},
			{Text: e.About.Kind + "/" + e.About.Name}, {Text: e.Message},
		}[from:]...)
	}
	table.Print(s)
}

// Age is empty if either time is unknown.
func Age(since, now time.Time) string {
	if since.IsZero() || now.IsZero() {
		return ""
	}
	return duration.HumanDuration(max(0, now.Sub(since)))
}

func age(since, now time.Time) string { return cmp.Or(Age(since, now), "<unknown>") }
