package validate

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"sync"

	"github.com/tidwall/gjson"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/kube-openapi/pkg/validation/spec"

	"cmt/analyze/internal/crd"
	"cmt/snapshot"
)

// A document holds the schemas of one API version.
type document struct {
	byName map[string]*spec.Schema
	byKind map[schema.GroupVersionKind]*spec.Schema
}

// walkerFor returns nil if the source has no schema for a kind. A CRD goes
// before the OpenAPI, since it may be one that is about to be applied.
func (c *api) walkerFor(ctx context.Context, kind schema.GroupVersionKind, d crd.Definition) (*walker, error) {
	if root := parseSchema(d.Schema(kind.Version)); root != nil {
		return &walker{root: root, custom: true, keepsUnknown: d.KeepsUnknown(), dropsStatus: d.HasSubresource(kind.Version, "status")}, nil
	}
	doc, err := c.documentOf(ctx, kind.GroupVersion())
	if err != nil || doc.byKind[kind] == nil {
		return nil, err
	}
	builtin := scheme.Scheme.IsGroupRegistered(kind.Group) || kind.Group == snapshot.CRDKind.Group || kind.Group == snapshot.APIServiceKind.Group
	return &walker{root: doc.byKind[kind], named: doc.byName, custom: !builtin, dropsStatus: true}, nil
}

// parseSchema returns nil for a CRD's schema that is absent or can't be read.
func parseSchema(text gjson.Result) *spec.Schema {
	root := &spec.Schema{}
	if !text.IsObject() || root.UnmarshalJSON([]byte(text.Raw)) != nil {
		return nil
	}
	return root
}

// documentOf returns an empty document for a version that has none.
func (c *api) documentOf(ctx context.Context, version schema.GroupVersion) (*document, error) {
	if doc := c.documents[version]; doc != nil {
		return doc, nil
	}
	name := snapshot.OpenAPIDir + "apis/" + version.String() + ".json"
	if version.Group == "" {
		name = snapshot.OpenAPIDir + "api/" + version.Version + ".json"
	}
	data, err := c.reader.ReadFile(ctx, name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	doc := &document{byName: map[string]*spec.Schema{}, byKind: map[schema.GroupVersionKind]*spec.Schema{}}
	for key, text := range gjson.GetBytes(data, "components.schemas").ForEach {
		s := &spec.Schema{}
		if err := s.UnmarshalJSON([]byte(text.Raw)); err != nil {
			return nil, fmt.Errorf("%s: %s: %w", name, key.Str, err)
		}
		doc.byName[key.Str] = s
		for _, kind := range text.Get("x-kubernetes-group-version-kind").Array() {
			doc.byKind[schema.GroupVersionKind{Group: kind.Get("group").Str, Version: kind.Get("version").Str, Kind: kind.Get("kind").Str}] = spec.RefSchema("#/components/schemas/" + key.Str)
		}
	}
	c.documents[version] = doc
	return doc, nil
}

// resolve follows a reference, and returns the last part of the name behind it.
// One that leads nowhere allows anything.
func (w *walker) resolve(s *spec.Schema) (target *spec.Schema, goType string) {
	// A field that has a description wraps its reference in allOf.
	if len(s.AllOf) == 1 && s.AllOf[0].Ref.String() != "" {
		s = &s.AllOf[0]
	}
	if s.Ref.String() == "" {
		return s, ""
	}
	name := path.Base(s.Ref.String())
	if target = w.named[name]; target == nil {
		target = &spec.Schema{}
	}
	return target, path.Ext("." + name)[1:]
}

func extension(s *spec.Schema, name string) bool {
	set, _ := s.Extensions.GetBool("x-kubernetes-" + name)
	return set
}

//go:embed resource.json
var resourceJSON []byte

// resourceFields returns the fields that a custom resource has whatever its CRD says.
var resourceFields = sync.OnceValue(func() (fields map[string]spec.Schema) {
	if err := json.Unmarshal(resourceJSON, &fields); err != nil {
		panic(err)
	}
	return fields
})
