package ingest

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"cmt/snapshot"
)

// coreEventFields maps the fields of an events.k8s.io Event to their core names.
var coreEventFields = map[string]string{
	"deprecatedCount":          "count",
	"deprecatedFirstTimestamp": "firstTimestamp",
	"deprecatedLastTimestamp":  "lastTimestamp",
	"deprecatedSource":         "source",
	"note":                     "message",
	"regarding":                "involvedObject",
	"reportingController":      "reportingComponent",
}

// asCoreEvent converts an events.k8s.io Event as the API server would, so that
// readers need know only one shape.
func asCoreEvent(o snapshot.Object) snapshot.Object {
	fields := *snapshot.Decode[map[string]jsontext.Value](o)
	for from, to := range coreEventFields {
		if value, found := fields[from]; found {
			fields[to] = value
			delete(fields, from)
		}
	}
	for _, always := range []string{"reportingComponent", "reportingInstance"} {
		if fields[always] == nil {
			fields[always] = jsontext.Value(`""`)
		}
	}
	fields["apiVersion"] = jsontext.Value(`"v1"`)
	if data, err := json.Marshal(fields, snapshot.Tolerant, json.Deterministic(true)); err == nil {
		o.APIVersion, o.JSON = "v1", data
	}
	return o
}
