package catalog

import (
	"cmp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/snapshot"
)

// Discovery is the content of [snapshot.DiscoveryFile].
type Discovery struct {
	// Groups is in the server's order of priority, the core group first.
	Groups    []*metav1.APIGroup        `json:"groups"`
	Resources []*metav1.APIResourceList `json:"resources"`
}

// File encodes d. Equal discovery gives equal bytes, which are stored once.
func (d Discovery) File() (snapshot.File, error) {
	d.Resources = slices.DeleteFunc(slices.Clone(d.Resources), func(l *metav1.APIResourceList) bool { return l == nil })
	slices.SortStableFunc(d.Resources, func(a, b *metav1.APIResourceList) int {
		return cmp.Compare(a.GroupVersion, b.GroupVersion)
	})
	data, err := json.Marshal(d, snapshot.Tolerant)
	return snapshot.File{Name: snapshot.DiscoveryFile, Data: data}, err
}

// Types returns the types that can be listed, each in the best version that
// serves it. A kind that two groups serve is taken from its canonical group.
func (d Discovery) Types() Catalog {
	byVersion := map[string][]metav1.APIResource{}
	for _, list := range d.Resources {
		if list != nil {
			byVersion[list.GroupVersion] = list.APIResources
		}
	}
	var canonical, twins Catalog
	for _, group := range d.Groups {
		if group == nil {
			continue
		}
		for _, v := range slices.Insert(slices.Clone(group.Versions), 0, group.PreferredVersion) {
			for _, r := range byVersion[v.GroupVersion] {
				if strings.Contains(r.Name, "/") || !slices.Contains(r.Verbs, "list") {
					continue
				}
				t := fromResource(schema.GroupVersion{Group: group.Name, Version: v.Version}, r)
				if t.GroupKind().Group == t.Group {
					canonical = append(canonical, t)
				} else {
					twins = append(twins, t)
				}
			}
		}
	}
	return canonical.With(twins...)
}

func fromResource(gv schema.GroupVersion, r metav1.APIResource) Type {
	return Type{
		Group: gv.Group, Version: gv.Version, Kind: r.Kind,
		Plural: r.Name, Singular: cmp.Or(r.SingularName, strings.ToLower(r.Kind)),
		ShortNames: r.ShortNames, Categories: r.Categories, Namespaced: r.Namespaced,
	}
}
