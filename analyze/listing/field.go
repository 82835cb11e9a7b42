package listing

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"cmt/analyze/jsonpath"
	"cmt/snapshot"
	"cmt/snapshot/catalog"
)

// A field is a path as it applies to the objects of one type.
type field struct {
	path *jsonpath.Path
	// name is the path as plain dotted keys, if it has that form.
	name string
	// fromIndex is set if the value can be had without the body.
	fromIndex func(Item) string
	// sources are the places in the body to look at; the first that is set counts.
	sources []*jsonpath.Path
	// absent is the value of a field that the server leaves out when it is zero.
	absent any
	// known says that Kubernetes defines the field for the type.
	known bool
}

func fieldOf(t catalog.Type, path *jsonpath.Path) field {
	f := field{path: path, sources: []*jsonpath.Path{path}}
	keys, ok := path.Keys()
	if !ok {
		return f
	}
	f.name = strings.Join(keys, ".")
	sources, renamed := serverFields(t, f.name)
	if len(sources) == 1 {
		f.name, keys = sources[0], strings.Split(sources[0], ".")
	}
	f.absent, f.known = builtinField(t, keys)
	if renamed {
		f.readFrom(sources...)
	}
	f.fromIndex = indexedField(t, f.name)
	return f
}

// readFrom makes f stand for other fields, given as plain dotted keys.
func (f *field) readFrom(sources ...string) {
	f.known, f.sources = true, nil
	for _, source := range sources {
		if path, err := jsonpath.Parse(source); err == nil {
			f.sources = append(f.sources, path)
		}
	}
}

// serverFields says where the server finds those of its selectable fields that
// are not simply paths. Events are also found in their events.k8s.io form.
func serverFields(t catalog.Type, name string) (sources []string, ok bool) {
	kind := t.GroupKind()
	if parent, key, _ := strings.Cut(name, "."); kind == snapshot.EventKind && isReferenceKey(key) &&
		(parent == "involvedObject" || parent == "regarding") {
		return []string{"involvedObject." + key, "regarding." + key}, true
	}
	switch kind.String() + " " + name {
	case "Pod spec.host":
		return []string{"spec.nodeName"}, true
	case "Pod status.podIPs":
		return nil, true // accepted, and always empty
	case "Job.batch status.successful":
		return []string{"status.succeeded"}, true
	case "Event source":
		return []string{"source.component", "deprecatedSource.component", "reportingComponent", "reportingController"}, true
	case "Event reportingComponent", "Event reportingController":
		return []string{"reportingComponent", "reportingController"}, true
	case "Event message", "Event note":
		return []string{"message", "note"}, true
	}
	return nil, false
}

func isReferenceKey(key string) bool {
	return slices.Contains([]string{"kind", "namespace", "name", "uid", "apiVersion", "resourceVersion", "fieldPath"}, key)
}

func indexedField(t catalog.Type, name string) func(Item) string {
	switch name {
	case "metadata.name":
		return func(item Item) string { return item.Name }
	case "metadata.namespace":
		return func(item Item) string { return item.Namespace }
	case "metadata.uid":
		return func(item Item) string { return string(item.UID) }
	case "metadata.creationTimestamp":
		return func(item Item) string {
			if item.Created.IsZero() {
				return ""
			}
			return item.Created.UTC().Format(time.RFC3339)
		}
	}
	if t.GroupKind() == snapshot.PodKind && isPodField(name) {
		return func(item Item) string { return snapshot.PodFields(*item.Pod)[name] }
	}
	return nil
}

func isPodField(name string) bool { return snapshot.PodFields(snapshot.PodFacts{}).Has(name) }

func (f field) need() need {
	switch {
	case f.fromIndex != nil:
		return indexOnly
	case strings.Contains(f.path.String(), "managedFields"):
		return wholeBody
	}
	return leanBody
}

// values returns what an object has in f. A list of values counts as several.
// present tells a field that is null or empty from one that is not there.
func (f field) values(item Item, body []byte) (values []any, present bool) {
	if f.fromIndex != nil {
		return []any{f.fromIndex(item)}, true
	}
	for _, source := range f.sources {
		found := source.Find(body)
		present = present || len(found) > 0
		values = nil
		for _, v := range found {
			if list, isList := v.([]any); isList {
				values = append(values, list...)
			} else if v != nil {
				values = append(values, v)
			}
		}
		if len(values) > 0 && values[0] != "" {
			break
		}
	}
	if len(values) == 0 && f.absent != nil {
		values = []any{f.absent}
	}
	return values, present
}

// errFound ends the search for a field.
var errFound = errors.New("found")

// exists reports whether f, which the objects at hand lack, is a field of type
// t all the same: by a schema, or because some other object has it.
func (f field) exists(ctx context.Context, r snapshot.Reader, t catalog.Type) (bool, error) {
	if f.known {
		return true, nil
	}
	if defined, err := customField(ctx, r, t, f.path); defined || err != nil {
		return defined, err
	}
	all, err := fromIndex(ctx, r, t, snapshot.Query{Kind: t.GroupKind()}, nil)
	if err != nil {
		return false, err
	}
	err = all.each(ctx, f.need(), func(item Item, body []byte) error {
		if _, present := f.values(item, body); present {
			return errFound
		}
		return nil
	})
	if errors.Is(err, errFound) {
		return true, nil
	}
	return false, err
}

func errNoField(t catalog.Type, path *jsonpath.Path) error {
	return fmt.Errorf("%s have no field %q: it is not known for the kind, and no object in the snapshot has it", t, path)
}
