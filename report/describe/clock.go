package describe

import (
	"slices"
	"strconv"
	"time"

	"github.com/tidwall/gjson"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// agedFields lists, by the kind of a response, the times that describers print
// as ages. They print none of these as a date, so moving them changes no date.
var agedFields = map[string][]string{
	"EventList":             {"eventTime", "firstTimestamp", "lastTimestamp", "series.lastObservedTime"},
	"PodList":               {"metadata.creationTimestamp"},
	"Pod":                   {"metadata.deletionTimestamp"},
	"PersistentVolume":      {"metadata.deletionTimestamp"},
	"PersistentVolumeClaim": {"metadata.deletionTimestamp"},
}

// A clock makes up for describers that read the wall clock: it moves each time
// to where it is as old now as it was at the capture.
type clock struct{ captured, now time.Time }

// exact reports whether the ages that were printed until now are right.
func (c clock) exact() bool { return time.Since(c.now) < time.Second }

// shift returns a response with its aged fields moved; with onlyLists, only
// those of a list's items.
func (c clock) shift(response []byte, onlyLists bool) []byte {
	root := gjson.ParseBytes(response)
	fields := agedFields[root.Get("kind").Str]
	objects := []gjson.Result{root}
	if items := root.Get("items"); items.IsArray() {
		objects = items.Array()
	} else if onlyLists {
		return response
	}
	var times []gjson.Result
	for _, object := range objects {
		for _, field := range fields {
			if value := object.Get(field); value.Type == gjson.String {
				times = append(times, value)
			}
		}
	}
	slices.SortFunc(times, func(a, b gjson.Result) int { return a.Index - b.Index })
	var shifted []byte
	next := 0
	for _, value := range times {
		shifted = append(shifted, response[next:value.Index]...)
		shifted = strconv.AppendQuote(shifted, c.move(value.Time()).UTC().Format(metav1.RFC3339Micro))
		next = value.Index + len(value.Raw)
	}
	return append(shifted, response[next:]...)
}

// move gives the zero time, whose age is "<unknown>", where it can't tell.
// Ages are cut to whole seconds, so that they hold for a second from now.
func (c clock) move(t time.Time) time.Time {
	if c.captured.IsZero() || t.IsZero() {
		return time.Time{}
	}
	return c.now.Add(-c.captured.Sub(t).Truncate(time.Second))
}
