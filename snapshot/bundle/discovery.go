package bundle

import (
	"slices"

	"github.com/tidwall/gjson"
	apidiscoveryv2 "k8s.io/api/apidiscovery/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/snapshot"
)

// discoveryGroup has documents whose items look like objects and are none.
const discoveryGroup = "apidiscovery.k8s.io/"

func decodeAs[T any](doc gjson.Result) *T {
	return snapshot.Decode[T](snapshot.Object{JSON: []byte(doc.Raw)})
}

// addAggregatedDiscovery takes in what /api or /apis returned.
func addAggregatedDiscovery(r *reading, doc gjson.Result) {
	for _, item := range decodeAs[apidiscoveryv2.APIGroupDiscoveryList](doc).Items {
		known := slices.ContainsFunc(r.discovery.Groups, func(g *metav1.APIGroup) bool { return g != nil && g.Name == item.Name })
		if known || len(item.Versions) == 0 {
			continue
		}
		group := &metav1.APIGroup{Name: item.Name}
		for _, v := range item.Versions {
			groupVersion := schema.GroupVersion{Group: item.Name, Version: v.Version}.String()
			group.Versions = append(group.Versions, metav1.GroupVersionForDiscovery{GroupVersion: groupVersion, Version: v.Version})
			r.discovery.Resources = append(r.discovery.Resources, &metav1.APIResourceList{GroupVersion: groupVersion, APIResources: apiResources(v)})
		}
		group.PreferredVersion = group.Versions[0]
		at := len(r.discovery.Groups)
		if group.Name == "" {
			at = 0
		}
		r.discovery.Groups = slices.Insert(r.discovery.Groups, at, group)
	}
}

func apiResources(v apidiscoveryv2.APIVersionDiscovery) []metav1.APIResource {
	var resources []metav1.APIResource
	for _, res := range v.Resources {
		namespaced := res.Scope == apidiscoveryv2.ScopeNamespace
		if res.ResponseKind != nil {
			resources = append(resources, metav1.APIResource{
				Name: res.Resource, SingularName: res.SingularResource, Namespaced: namespaced, Kind: res.ResponseKind.Kind,
				Verbs: res.Verbs, ShortNames: res.ShortNames, Categories: res.Categories,
			})
		}
		for _, sub := range res.Subresources {
			if sub.ResponseKind != nil {
				resources = append(resources, metav1.APIResource{
					Name: res.Resource + "/" + sub.Subresource, Namespaced: namespaced, Kind: sub.ResponseKind.Kind, Verbs: sub.Verbs,
				})
			}
		}
	}
	return resources
}

// addDiscovery queues the discovery file. Half of it would pass for a cluster
// that serves nothing, and is left out.
func (r *reading) addDiscovery() error {
	if len(r.discovery.Groups) == 0 || len(r.discovery.Resources) == 0 {
		return nil
	}
	file, err := r.discovery.File()
	if err == nil {
		r.addFile(file)
	}
	return err
}
