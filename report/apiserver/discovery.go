package apiserver

import (
	"context"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes/scheme"

	"cmt/snapshot"
	"cmt/snapshot/catalog"
)

var readVerbs = []string{"get", "list", "watch"}

// An api is the groups and resources that a Server offers.
type api struct {
	groups    []metav1.APIGroup
	resources map[schema.GroupVersion][]metav1.APIResource
	types     catalog.Catalog
	// saved gives the version in which the objects of each kind were saved.
	saved map[schema.GroupKind]schema.GroupVersion
	// unserved holds the built-in kinds that the cluster is known not to have had.
	unserved map[schema.GroupKind]bool
}

// loadAPI takes the snapshot's discovery, and adds the types that it lacks.
func loadAPI(ctx context.Context, r snapshot.Reader) (*api, error) {
	captured, err := catalog.ReadDiscovery(ctx, r)
	if err != nil {
		return nil, err
	}
	a := &api{
		resources: map[schema.GroupVersion][]metav1.APIResource{},
		saved:     map[schema.GroupKind]schema.GroupVersion{}, unserved: map[schema.GroupKind]bool{},
	}
	if a.types, err = catalog.Load(ctx, r); err != nil {
		return nil, err
	}
	m := r.Manifest()
	for _, k := range m.Kinds {
		a.saved[k.GroupKind()] = schema.GroupVersion{Group: k.Group, Version: k.Version}
	}
	a.addCaptured(captured)
	undiscovered, discovered := len(a.groups) == 0, captured.Types()
	for _, t := range a.types {
		version, held := a.saved[t.GroupKind()]
		if !held {
			version = t.GroupVersionKind().GroupVersion()
		}
		_, served := discovered.ByKind(t.GroupKind())
		a.unserved[t.GroupKind()] = !undiscovered && !served && !held && m.Coverage.Of(t.GroupKind()).State == snapshot.NotTaken
		// Clients that see the metrics API poll it, so it is offered only with data.
		plausible := undiscovered && t.Group != "metrics.k8s.io" && t.Version != ""
		if (held || plausible) && !a.has(t.GroupVersionKind().GroupVersion().WithResource(t.Plural)) {
			a.add(version, metav1.APIResource{
				Name: t.Plural, SingularName: t.Singular, Kind: t.Kind, Namespaced: t.Namespaced,
				ShortNames: t.ShortNames, Categories: t.Categories, Verbs: readVerbs,
			})
		}
	}
	for _, review := range reviews {
		a.add(review.at.GroupVersion(), metav1.APIResource{Name: review.at.Resource, Kind: review.kind, Verbs: []string{"create"}})
	}
	return a, nil
}

// addCaptured leaves out the versions that were broken or can't be given.
func (a *api) addCaptured(d catalog.Discovery) {
	resources := map[string][]metav1.APIResource{}
	for _, list := range d.Resources {
		if list != nil {
			resources[list.GroupVersion] = list.APIResources
		}
	}
	for _, group := range d.Groups {
		if group == nil {
			continue
		}
		for _, v := range slices.Concat([]metav1.GroupVersionForDiscovery{group.PreferredVersion}, group.Versions) {
			version := schema.GroupVersion{Group: group.Name, Version: v.Version}
			for _, resource := range resources[v.GroupVersion] {
				if a.canGive(version.WithKind(resource.Kind)) {
					a.add(version, resource)
				}
			}
		}
	}
}

// add offers a resource, once. The first version of a group is its preferred one.
func (a *api) add(version schema.GroupVersion, resource metav1.APIResource) {
	if a.has(version.WithResource(resource.Name)) {
		return
	}
	if a.resources[version] == nil {
		named := metav1.GroupVersionForDiscovery{GroupVersion: version.String(), Version: version.Version}
		at := slices.IndexFunc(a.groups, func(g metav1.APIGroup) bool { return g.Name == version.Group })
		if at < 0 {
			at, a.groups = len(a.groups), append(a.groups, metav1.APIGroup{Name: version.Group, PreferredVersion: named})
		}
		a.groups[at].Versions = append(a.groups[at].Versions, named)
	}
	a.resources[version] = append(a.resources[version], resource)
}

func (a *api) has(at schema.GroupVersionResource) bool {
	return slices.ContainsFunc(a.resources[at.GroupVersion()], func(r metav1.APIResource) bool { return r.Name == at.Resource })
}

// typeAt returns the type behind a path. Typed clients skip discovery and know
// only today's versions, so any real version of a built-in type will do.
func (a *api) typeAt(at schema.GroupVersionResource) (catalog.Type, error) {
	i := slices.IndexFunc(a.types, func(t catalog.Type) bool {
		return t.Plural == at.Resource && t.GroupKind() == snapshot.Canonical(schema.GroupKind{Group: at.Group, Kind: t.Kind})
	})
	if i < 0 || a.unserved[a.types[i].GroupKind()] {
		return catalog.Type{}, notFound("this snapshot has no resource %s", at.GroupResource())
	}
	t := a.types[i]
	usual := t.Version == at.Version
	t.Group, t.Version = at.Group, at.Version
	switch kind := t.GroupVersionKind(); {
	case !a.canGive(kind):
		return t, notFound("this snapshot has %s only as %s", t, a.saved[t.GroupKind()])
	case !usual && !a.has(at) && !scheme.Scheme.Recognizes(kind):
		return t, notFound("this snapshot has no version %s of %s", at.Version, t)
	}
	return t, nil
}

func (a *api) serveCoreVersions(out *reply) error {
	return out.json(metav1.APIVersions{TypeMeta: metav1.TypeMeta{Kind: "APIVersions"}, Versions: []string{"v1"}})
}

func (a *api) serveGroups(out *reply) error {
	named := slices.DeleteFunc(slices.Clone(a.groups), func(g metav1.APIGroup) bool { return g.Name == "" })
	return out.json(metav1.APIGroupList{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "APIGroupList"}, Groups: named})
}

func (a *api) serveGroup(out *reply, name string) error {
	for _, group := range a.groups {
		if group.Name == name {
			group.TypeMeta = metav1.TypeMeta{APIVersion: "v1", Kind: "APIGroup"}
			return out.json(group)
		}
	}
	return notFound("this snapshot has no API group %s", name)
}

func (a *api) serveResources(out *reply, version schema.GroupVersion) error {
	if a.resources[version] == nil {
		return notFound("this snapshot has no API version %s", version)
	}
	return out.json(metav1.APIResourceList{
		TypeMeta:     metav1.TypeMeta{APIVersion: "v1", Kind: "APIResourceList"},
		GroupVersion: version.String(), APIResources: a.resources[version],
	})
}

// serveOpenAPI gives the captured documents of OpenAPI v3, and their index.
func (s *Server) serveOpenAPI(ctx context.Context, out *reply, path string) error {
	names, err := s.reader.Files(ctx, snapshot.OpenAPIDir)
	switch {
	case err != nil:
		return err
	case slices.Contains(names, path+".json"):
		document, err := s.reader.ReadFile(ctx, path+".json")
		if err == nil {
			_, err = out.Write(document)
		}
		return err
	case path+"/" != snapshot.OpenAPIDir || len(names) == 0:
		// Clients put their own words in place of this error's.
		out.warn("this snapshot is read-only, and has no schema at /%s", path)
		return notFound("this snapshot has no schema at /%s", path)
	}
	index := map[string]map[string]string{}
	for _, name := range names {
		name = strings.TrimSuffix(name, ".json")
		index[strings.TrimPrefix(name, snapshot.OpenAPIDir)] = map[string]string{"serverRelativeURL": "/" + name}
	}
	return out.json(map[string]any{"paths": index})
}
