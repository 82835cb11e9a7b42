package listing

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"cmt/snapshot"
	"cmt/snapshot/catalog"
	"cmt/snapshot/jsonpath"
)

// A field is a path as it applies to the objects of one type.
type field struct {
	of   catalog.Type
	path *jsonpath.Path
	// name is the path as plain dotted keys, if it has that form.
	name string
	// fromIndex is set if the value can be had without the body.
	fromIndex func(Item) string
	// sources are the places in the body to look at; the first that is set counts.
	sources []*jsonpath.Path
	// absent is the value of a field that the server leaves out when it is zero.
	absent any
	// exists says that Kubernetes defines the field, or that an object had it.
	exists bool
}

func fieldOf(t catalog.Type, path *jsonpath.Path) *field {
	f := &field{of: t, path: path, sources: []*jsonpath.Path{path}}
	keys, ok := path.Keys()
	if !ok {
		return f
	}
	f.name = strings.Join(keys, ".")
	sources, renamed := serverFields(t, f.name)
	if len(sources) == 1 {
		f.name, keys = sources[0], strings.Split(sources[0], ".")
	}
	f.absent, f.exists = builtinField(t, keys)
	if renamed {
		f.readFrom(sources...)
	}
	f.fromIndex = indexedField(t, f.name)
	return f
}

// readFrom makes f stand for other fields, given as plain dotted keys.
func (f *field) readFrom(sources ...string) {
	f.exists, f.sources = true, nil
	for _, source := range sources {
		if path, err := jsonpath.Parse(source); err == nil {
			f.sources = append(f.sources, path)
		}
	}
}

// serverFields says where the server finds those of its selectable fields that
// are not simply paths. The names in events.k8s.io stand for those of core Events.
func serverFields(t catalog.Type, name string) (sources []string, ok bool) {
	kind := t.GroupKind()
	if parent, key, _ := strings.Cut(name, "."); kind == snapshot.EventKind && parent == "regarding" && isReferenceKey(key) {
		return []string{"involvedObject." + key}, true
	}
	switch kind.String() + " " + name {
	case "Pod spec.host":
		return []string{"spec.nodeName"}, true
	case "Pod status.podIPs":
		return nil, true // accepted, and always empty
	case "Job.batch status.successful":
		return []string{"status.succeeded"}, true
	case "Event source":
		return []string{"source.component", "reportingComponent"}, true
	case "Event reportingController":
		return []string{"reportingComponent"}, true
	case "Event note":
		return []string{"message"}, true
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

func (f *field) need() need {
	switch {
	case f.fromIndex != nil:
		return indexOnly
	case strings.Contains(f.path.String(), "managedFields"):
		return wholeBody
	}
	return leanBody
}

// read returns what an object has in f, and notes whether it has f at all. A
// list of values counts as several.
func (f *field) read(item Item, body []byte) ([]any, error) {
	if f.fromIndex != nil {
		return []any{f.fromIndex(item)}, nil
	}
	var values []any
	for _, source := range f.sources {
		found := source.Find(body)
		f.exists = f.exists || len(found) > 0
		if values = flatten(found); len(values) > 0 && values[0] != "" {
			break
		}
	}
	if slices.ContainsFunc(values, isObject) {
		return nil, fmt.Errorf("field %q of %s holds an object: name one of its fields", f.path, f.of)
	}
	if len(values) == 0 && f.absent != nil {
		return []any{f.absent}, nil
	}
	return values, nil
}

func flatten(found []any) []any {
	var values []any
	for _, v := range found {
		if list, isList := v.([]any); isList {
			values = append(values, list...)
		} else if v != nil {
			values = append(values, v)
		}
	}
	return values
}

func isObject(value any) bool {
	_, is := value.(map[string]any)
	return is
}

// errFound ends the search for a field.
var errFound = errors.New("found")

// confirm reports whether the type has the field. If the objects read so far
// lack it, it looks in the type's CRD, and then in all the other objects.
func (f *field) confirm(ctx context.Context, r snapshot.Reader) (bool, error) {
	if f.exists {
		return true, nil
	}
	if defined, err := customField(ctx, r, f.of, f.path); defined || err != nil {
		return defined, err
	}
	all, err := fromIndex(ctx, r, f.of, snapshot.Query{Kind: f.of.GroupKind()}, nil)
	if err != nil {
		return false, err
	}
	err = all.each(ctx, f.need(), func(item Item, body []byte) error {
		if _, err := f.read(item, body); err != nil || !f.exists {
			return err
		}
		return errFound
	})
	if errors.Is(err, errFound) {
		return true, nil
	}
	return false, err
}
