package apiserver

import (
	"cmp"
	"slices"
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
	return held && (kind == snapshot.HPAKind || kind == snapshot.IngressKind)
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
	if t.Kind == snapshot.EndpointSliceKind.Kind {
		o.JSON = withPortNames(o)
	}
	wanted := t.GroupVersionKind().GroupVersion().String()
	if o.APIVersion == wanted {
		return o.JSON
	}
	converted := []byte(`{"apiVersion":` + strconv.Quote(wanted))
	for key, value := range gjson.ParseBytes(o.JSON).ForEach {
		name, dropped := key.Raw, key.Str == "apiVersion"
		if t.Group == "events.k8s.io" {
			name, dropped = strconv.Quote(cmp.Or(eventFields[key.Str], key.Str)), dropped || value.Raw == `""`
		}
		if !dropped {
			converted = append(converted, ","+name+":"+value.Raw...)
		}
	}
	return append(converted, '}')
}

// withPortNames puts back the empty names that some collectors drop. A server
// always sends them, and kubectl describe crashes on a Service without.
func withPortNames(slice snapshot.Object) []byte {
	data := slice.JSON
	for _, port := range slices.Backward(slice.Get("ports").Array()) {
		if port.Get("port").Exists() && !port.Get("name").Exists() {
			data = slices.Concat(data[:port.Index+1], []byte(`"name":"",`), data[port.Index+1:])
		}
	}
	return data
}
