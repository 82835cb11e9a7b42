package ingest

import (
	"slices"

	"github.com/tidwall/gjson"
	apidiscoveryv2 "k8s.io/api/apidiscovery/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/snapshot"
)

// DiscoveryGroup has documents whose items look like objects and are none.
const DiscoveryGroup = "apidiscovery.k8s.io/"

// DecodeAs is [snapshot.Decode] for a document that is no object.
func DecodeAs[T any](doc gjson.Result) *T {
	return snapshot.Decode[T](snapshot.Object{JSON: []byte(doc.Raw)})
}

// AddAggregatedDiscovery takes in what /api or /apis returned.
func AddAggregatedDiscovery(r *Reading, doc gjson.Result) {
	for _, item := range DecodeAs[apidiscoveryv2.APIGroupDiscoveryList](doc).Items {
		known := slices.ContainsFunc(r.Discovery.Groups, func(g *metav1.APIGroup) bool {
			return g != nil && g.Name == item.Name
		})
		if known || len(item.Versions) == 0 {
			continue
		}
		group := &metav1.APIGroup{Name: item.Name}
		for _, v := range item.Versions {
			groupVersion := schema.GroupVersion{Group: item.Name, Version: v.Version}.String()
			version := metav1.GroupVersionForDiscovery{GroupVersion: groupVersion, Version: v.Version}
			group.Versions = append(group.Versions, version)
			resources := &metav1.APIResourceList{GroupVersion: groupVersion, APIResources: apiResources(v)}
			r.Discovery.Resources = append(r.Discovery.Resources, resources)
		}
		group.PreferredVersion = group.Versions[0]
		at := len(r.Discovery.Groups)
		if group.Name == "" {
			at = 0
		}
		r.Discovery.Groups = slices.Insert(r.Discovery.Groups, at, group)
	}
}

func apiResources(v apidiscoveryv2.APIVersionDiscovery) []metav1.APIResource {
	var resources []metav1.APIResource
	for _, res := range v.Resources {
		namespaced := res.Scope == apidiscoveryv2.ScopeNamespace
		if res.ResponseKind != nil {
			resources = append(resources, metav1.APIResource{
				Name: res.Resource, SingularName: res.SingularResource, Namespaced: namespaced,
				Kind:  res.ResponseKind.Kind,
				Verbs: res.Verbs, ShortNames: res.ShortNames, Categories: res.Categories,
			})
		}
		for _, sub := range res.Subresources {
			if sub.ResponseKind != nil {
				resources = append(resources, metav1.APIResource{
					Name: res.Resource + "/" + sub.Subresource, Namespaced: namespaced, Kind: sub.ResponseKind.Kind,
					Verbs: sub.Verbs,
				})
			}
		}
	}
	return resources
}

// addDiscovery queues the discovery file. Half of it would pass for a cluster
// that serves nothing, and is left out.
func (r *Reading) addDiscovery() error {
	if len(r.Discovery.Groups) == 0 || len(r.Discovery.Resources) == 0 {
		return nil
	}
	file, err := r.Discovery.File()
	if err == nil {
		r.addFile(file)
	}
	return err
}
