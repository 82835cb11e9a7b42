package catalog

import (
	"cmp"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/version"

	"cmt/snapshot"
)

// definition is the naming part of a CustomResourceDefinition, v1 or v1beta1.
type definition struct {
	Spec struct {
		Group    string                                        `json:"group"`
		Scope    string                                        `json:"scope"`
		Names    apiextensionsv1.CustomResourceDefinitionNames `json:"names"`
		Version  string                                        `json:"version"`
		Versions []struct {
			Name   string `json:"name"`
			Served bool   `json:"served"`
		} `json:"versions"`
	} `json:"spec"`
}

// FromCRD returns the type that a CustomResourceDefinition defines.
func FromCRD(crd snapshot.Object) (Type, bool) {
	spec := snapshot.Decode[definition](crd).Spec
	preferred := spec.Version
	for _, v := range spec.Versions {
		if v.Served && (preferred == "" || version.CompareKubeAwareVersionStrings(v.Name, preferred) > 0) {
			preferred = v.Name
		}
	}
	return Type{
		Group: spec.Group, Version: preferred, Kind: spec.Names.Kind,
		Plural: spec.Names.Plural, Singular: cmp.Or(spec.Names.Singular, strings.ToLower(spec.Names.Kind)),
		ShortNames: spec.Names.ShortNames, Categories: spec.Names.Categories,
		Namespaced: spec.Scope != "Cluster",
	}, spec.Names.Kind != "" && spec.Names.Plural != ""
}
