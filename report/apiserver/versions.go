package apiserver

import (
	"strconv"

	"github.com/tidwall/gjson"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/snapshot"
	"cmt/snapshot/catalog"
)

// A snapshot holds each object in one version. Most kinds have the same fields
// in all of theirs, and need only another apiVersion.

// isStuck reports whether the snapshot holds a kind whose versions differ too
// much for that.
func (a *api) isStuck(kind schema.GroupKind) bool {
	_, held := a.saved[kind]
	switch kind.String() {
	case "HorizontalPodAutoscaler.autoscaling", "Ingress.networking.k8s.io":
		return held
	}
	return false
}

func (a *api) canGive(wanted schema.GroupVersionKind) bool {
	kind := snapshot.Canonical(wanted.GroupKind())
	return !a.isStuck(kind) || a.saved[kind].Version == wanted.Version
}

// warnOfVersion says that objects will be given a version that is not theirs.
func (a *api) warnOfVersion(out *reply, t catalog.Type) {
	if saved, held := a.saved[t.GroupKind()]; held && saved.Version != t.Version {
		out.warn("%s were saved as %s, and their fields are not converted to %s", t, saved.Version, t.Version)
	}
}

// eventFields gives the names that the fields of an Event have in events.k8s.io.
var eventFields = map[string]string{
	"count":              "deprecatedCount",
	"firstTimestamp":     "deprecatedFirstTimestamp",
	"involvedObject":     "regarding",
	"lastTimestamp":      "deprecatedLastTimestamp",
	"message":            "note",
	"reportingComponent": "reportingController",
	"source":             "deprecatedSource",
}

// convert returns o as an object of type t.
func convert(o snapshot.Object, t catalog.Type) []byte {
	wanted := t.GroupVersionKind().GroupVersion().String()
	if o.APIVersion == wanted {
		return o.JSON
	}
	converted := []byte(`{"apiVersion":` + strconv.Quote(wanted))
	for key, value := range gjson.ParseBytes(o.JSON).ForEach {
		name := key.Raw
		if renamed, ok := eventFields[key.Str]; ok && t.Group == "events.k8s.io" {
			name = strconv.Quote(renamed)
		}
		if key.Str != "apiVersion" {
			converted = append(converted, ","+name+":"+value.Raw...)
		}
	}
	return append(converted, '}')
}
