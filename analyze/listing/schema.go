package listing

import (
	"context"
	"encoding/json"
	"reflect"
	"strings"

	"github.com/tidwall/gjson"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes/scheme"

	"cmt/analyze/internal/crd"
	"cmt/snapshot"
	"cmt/snapshot/catalog"
	"cmt/snapshot/jsonpath"
)

// builtinField looks keys up in Kubernetes' Go type for t, or for any other
// type, in the metadata that all objects share. A known field is one that holds
// values, not objects; absent is what it means for it to be left out.
func builtinField(t catalog.Type, keys []string) (absent any, known bool) {
	goType, ok := scheme.Scheme.AllKnownTypes()[t.GroupVersionKind()]
	if !ok {
		goType = reflect.TypeFor[metav1.PartialObjectMetadata]()
	}
	single := true
	for _, key := range keys {
		if goType = member(goType, key); goType == nil {
			return nil, false
		}
		single = single && key != jsonpath.Element
	}
	switch kind := goType.Kind(); {
	case single && kind == reflect.Bool:
		return false, true
	case single && (kind == reflect.Int32 || kind == reflect.Int64):
		return int64(0), true
	}
	for goType.Kind() == reflect.Pointer || goType.Kind() == reflect.Slice {
		goType = goType.Elem()
	}
	return nil, encodesItself(goType) || goType.Kind() != reflect.Struct && goType.Kind() != reflect.Map
}

// encodesItself holds for times and quantities, which are structs only in Go.
func encodesItself(t reflect.Type) bool { return t.Implements(reflect.TypeFor[json.Marshaler]()) }

// member returns the type under a JSON key of t, or nil.
func member(t reflect.Type, key string) reflect.Type {
	switch t.Kind() {
	case reflect.Pointer:
		return member(t.Elem(), key)
	case reflect.Map:
		return t.Elem()
	case reflect.Slice:
		if key == jsonpath.Element {
			return t.Elem()
		}
	case reflect.Struct:
		for f := range t.Fields() {
			name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
			if name == key {
				return f.Type
			}
			if name == "" && f.Anonymous {
				if inlined := member(f.Type, key); inlined != nil {
					return inlined
				}
			}
		}
	}
	return nil
}

// customField reports whether the schema in t's CRD has a value at path.
func customField(ctx context.Context, r snapshot.Reader, t catalog.Type, path *jsonpath.Path) (bool, error) {
	keys, ok := path.Keys()
	if !ok {
		return false, nil
	}
	definition, err := crd.Load(ctx, r, t)
	schema := definition.Schema(t.Version)
	for _, key := range keys {
		switch property := schema.Get("properties." + gjson.Escape(key)); {
		case property.Exists():
			schema = property
		case key == jsonpath.Element && schema.Get("items").Exists():
			schema = schema.Get("items")
		default:
			schema = schema.Get("additionalProperties")
		}
	}
	return schema.IsObject() && schema.Get("type").Str != "object" && schema.Get("items.type").Str != "object", err
}
