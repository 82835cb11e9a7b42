package slice

import (
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	"cmt/snapshot"
	"cmt/snapshot/catalog"
)

// showsKind reports whether the slice may say that the cluster has a type. Which
// custom ones it has tells what the other tenants run.
func (c *choice) showsKind(kind schema.GroupKind) bool {
	return !catalog.IsCustomGroup(kind.Group) || c.usesKind(kind)
}

// writeAPI writes discovery and the schemas, for the types that are shown.
func (c *choice) writeAPI() error {
	hidden := sets.New[schema.GroupResource]()
	if data, found := c.apiFiles[snapshot.DiscoveryFile]; found {
		d, err := catalog.ParseDiscovery(data)
		if err != nil {
			return err
		}
		hidden = c.thinDiscovery(&d)
		file, err := d.File()
		if err != nil {
			return err
		}
		if err := c.next.WriteFile(file); err != nil {
			return err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.apiFiles)) {
		data, group := c.apiFiles[name], schemaGroup(name)
		if catalog.IsCustomGroup(group) {
			data = c.thinSchemas(gjson.ParseBytes(data), group, hidden)
		}
		if name == snapshot.DiscoveryFile || data == nil {
			continue
		}
		if err := c.next.WriteFile(snapshot.File{Name: name, Data: data}); err != nil {
			return err
		}
	}
	return nil
}

// schemaGroup returns the API group that a file has the schemas of, if any.
func schemaGroup(file string) string {
	rest, found := strings.CutPrefix(file, snapshot.OpenAPIDir+"apis/")
	if !found {
		return ""
	}
	group, _, _ := strings.Cut(rest, "/")
	return group
}

// thinDiscovery returns the resources that it took out.
func (c *choice) thinDiscovery(d *catalog.Discovery) sets.Set[schema.GroupResource] {
	hidden, shownGroups := sets.New[schema.GroupResource](), sets.New[string]()
	d.Resources = slices.DeleteFunc(d.Resources, func(list *metav1.APIResourceList) bool {
		if list == nil {
			return true
		}
		group := schema.FromAPIVersionAndKind(list.GroupVersion, "").Group
		for _, r := range list.APIResources {
			if !strings.Contains(r.Name, "/") && !c.showsKind(schema.GroupKind{Group: group, Kind: r.Kind}) {
				hidden.Insert(schema.GroupResource{Group: group, Resource: r.Name})
			}
		}
		list.APIResources = slices.DeleteFunc(list.APIResources, func(r metav1.APIResource) bool {
			plural, _, _ := strings.Cut(r.Name, "/")
			return hidden.Has(schema.GroupResource{Group: group, Resource: plural})
		})
		if len(list.APIResources) == 0 && catalog.IsCustomGroup(group) {
			return true
		}
		shownGroups.Insert(group)
		return false
	})
	groups := len(d.Groups)
	d.Groups = slices.DeleteFunc(d.Groups, func(g *metav1.APIGroup) bool {
		return g != nil && catalog.IsCustomGroup(g.Name) && !shownGroups.Has(g.Name)
	})
	d.Filtered = d.Filtered || len(hidden) > 0 || len(d.Groups) < groups
	return hidden
}

// thinSchemas takes the OpenAPI document of a custom group, and returns nil if
// none of its kinds is shown.
func (c *choice) thinSchemas(document gjson.Result, group string, hidden sets.Set[schema.GroupResource]) []byte {
	var anyShown bool
	schemas := filterMembers(document.Get("components.schemas"), func(_ string, definition gjson.Result) []byte {
		gvk := definition.Get("x-kubernetes-group-version-kind.0")
		kind := schema.GroupKind{Group: gvk.Get("group").Str, Kind: gvk.Get("kind").Str}
		if kind.Group != group {
			return []byte(definition.Raw)
		}
		item := schema.GroupKind{Group: group, Kind: strings.TrimSuffix(kind.Kind, "List")}
		if !c.showsKind(kind) && !c.showsKind(item) {
			return nil
		}
		anyShown = true
		return c.appendValue(nil, place{kind: snapshot.CRDKind}.at("openAPIV3Schema"), definition)
	})
	if !anyShown {
		return nil
	}
	paths := filterMembers(document.Get("paths"), func(path string, operations gjson.Result) []byte {
		for part := range strings.SplitSeq(path, "/") {
			if hidden.Has(schema.GroupResource{Group: group, Resource: part}) {
				return nil
			}
		}
		return []byte(operations.Raw)
	})
	components := replaceMembers(document.Get("components"), map[string][]byte{"schemas": schemas})
	return replaceMembers(document, map[string][]byte{"paths": paths, "components": components})
}

// filterMembers rebuilds an object with the values that edit gives, less the nil ones.
func filterMembers(object gjson.Result, edit func(name string, v gjson.Result) []byte) []byte {
	out := []byte{'{'}
	for name, v := range object.ForEach {
		if value := edit(name.Str, v); value != nil {
			out = append(appendText(separate(out), name, name.Str), ':')
			out = append(out, value...)
		}
	}
	return append(out, '}')
}

func replaceMembers(object gjson.Result, replacements map[string][]byte) []byte {
	return filterMembers(object, func(name string, v gjson.Result) []byte {
		if replacement, found := replacements[name]; found {
			return replacement
		}
		return []byte(v.Raw)
	})
}
