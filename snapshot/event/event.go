// Package event derives the facts of a single Event, whichever generation of
// the API recorded it.
package event

import (
	"cmp"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"cmt/snapshot"
)

// Facts are what an Event says.
type Facts struct {
	About snapshot.Ref
	// Container is the one of a pod that is meant, if the Event says. Most descriptions don't.
	Container string
	// Type is Normal or Warning.
	Type, Reason, Message string
	Source                string
	// Count is at least 1.
	Count               int
	FirstSeen, LastSeen time.Time
}

// Read derives the facts of an Event in the core group's form.
func Read(o snapshot.Object) Facts {
	e := snapshot.Decode[corev1.Event](o)
	series := cmp.Or(e.Series, &corev1.EventSeries{})
	about := e.InvolvedObject
	ref := snapshot.Ref{APIVersion: about.APIVersion, Kind: about.Kind, Namespace: about.Namespace, Name: about.Name}
	first := firstSet(e.FirstTimestamp.Time, e.EventTime.Time, e.LastTimestamp.Time, e.CreationTimestamp.Time)
	return Facts{
		About:     ref,
		Container: containerIn(about.FieldPath),
		Type:      e.Type,
		Reason:    e.Reason,
		Message:   strings.TrimSpace(e.Message),
		Source:    cmp.Or(e.Source.Component, e.ReportingController),
		Count:     int(max(series.Count, e.Count, 1)),
		FirstSeen: first,
		LastSeen:  firstSet(series.LastObservedTime.Time, e.LastTimestamp.Time, e.EventTime.Time, first),
	}
}

// containerIn reads a field path such as "spec.containers{app}".
func containerIn(fieldPath string) string {
	_, name, _ := strings.Cut(fieldPath, "ontainers{")
	return strings.TrimSuffix(name, "}")
}

// firstSet returns the first of its arguments that is not zero.
func firstSet(times ...time.Time) time.Time {
	for _, t := range times {
		if !t.IsZero() {
			return t.UTC()
		}
	}
	return time.Time{}
}
