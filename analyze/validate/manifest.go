package validate

import (
	"fmt"
	"io"
	"strings"

	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"

	"cmt/snapshot"
	"cmt/snapshot/yamlfile"
)

// maxFileSize leaves room for an operator's bundle of CRDs.
const maxFileSize = 32 << 20

// A Manifest is one object as a user wrote it.
type Manifest struct {
	file string
	root yamlfile.Node
	ref  snapshot.Ref
}

// Read returns the objects in a YAML or JSON file, those in Lists included.
func Read(file string, r io.Reader) ([]Manifest, error) {
	documents, err := yamlfile.ReadUpTo(r, maxFileSize)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	var manifests []Manifest
	for _, document := range documents {
		manifests = appendManifests(manifests, file, document, snapshot.Ref{})
	}
	return manifests, nil
}

// appendManifests takes itemType for an item of a typed list, which names none.
func appendManifests(manifests []Manifest, file string, n yamlfile.Node, itemType snapshot.Ref) []Manifest {
	m := Manifest{file: file, root: n}
	m.ref = snapshot.Ref{
		APIVersion: m.text("apiVersion"), Kind: m.text("kind"),
		Namespace: m.text("metadata", "namespace"), Name: m.text("metadata", "name"),
	}
	if m.ref.APIVersion == "" && m.ref.Kind == "" && itemType.Kind != "" {
		m.ref.APIVersion, m.ref.Kind = itemType.APIVersion, itemType.Kind
	}
	items, found := m.at("items")
	itemKind, isList := strings.CutSuffix(m.ref.Kind, "List")
	if !isList || !found || !items.IsList() {
		return append(manifests, m)
	}
	for _, item := range items.Elements() {
		manifests = appendManifests(manifests, file, item, snapshot.Ref{APIVersion: m.ref.APIVersion, Kind: itemKind})
	}
	return manifests
}

func (m Manifest) kind() schema.GroupVersionKind {
	return schema.FromAPIVersionAndKind(m.ref.APIVersion, m.ref.Kind)
}

// at returns the node under some keys, or else the deepest on the way to it.
func (m Manifest) at(keys ...string) (n yamlfile.Node, found bool) {
	n = m.root
	for _, key := range keys {
		members, _ := n.Members()
		found = false
		for _, member := range members {
			if member.Key == key {
				n, found = member.Value, true
			}
		}
		if !found {
			break
		}
	}
	return n, found
}

func (m Manifest) text(keys ...string) string {
	n, found := m.at(keys...)
	if !found || n.IsNull() {
		return ""
	}
	text, _ := n.Text()
	return text
}

func (m Manifest) mistake(message string, keys ...string) Mistake {
	n, _ := m.at(keys...)
	return Mistake{Line: n.Line(), Path: strings.Join(keys, "."), Message: message}
}

// typeMistakes says why m can't be taken for an object at all.
func (m Manifest) typeMistakes() (mistakes []Mistake) {
	if !m.root.IsMapping() {
		return []Mistake{m.mistake("not an object: want a mapping with apiVersion and kind")}
	}
	if m.ref.APIVersion == "" {
		mistakes = append(mistakes, m.mistake(missingField, "apiVersion"))
	} else if _, err := schema.ParseGroupVersion(m.ref.APIVersion); err != nil {
		mistakes = append(mistakes, m.mistake("want VERSION or GROUP/VERSION", "apiVersion"))
	}
	if m.ref.Kind == "" {
		mistakes = append(mistakes, m.mistake(missingField, "kind"))
	}
	return mistakes
}

// metadataMistakes applies the rules that all objects share, and that are in no schema.
func (m Manifest) metadataMistakes(custom bool) (mistakes []Mistake) {
	add := func(what string, complaints []string, keys ...string) {
		if len(complaints) > 0 {
			// What follows is an example and a regular expression.
			gist, _, _ := strings.Cut(complaints[0], " (e.g. ")
			mistakes = append(mistakes, m.mistake("bad "+what+": "+gist, append([]string{"metadata"}, keys...)...))
		}
	}
	switch kind := m.kind().GroupKind(); {
	case m.ref.Name == "" && m.text("metadata", "generateName") == "":
		mistakes = append(mistakes, m.mistake(missingField, "metadata", "name"))
	case m.ref.Name == "" || kind == snapshot.EventKind:
	case kind == snapshot.NamespaceKind || kind == snapshot.ServiceKind:
		add("name", apivalidation.NameIsDNSLabel(m.ref.Name, false), "name")
	case custom || kind.Group == "" || kind.Group == "apps" || kind.Group == "batch":
		add("name", apivalidation.NameIsDNSSubdomain(m.ref.Name, false), "name")
	}
	for _, label := range m.members("metadata", "labels") {
		value, _ := label.Value.Scalar().(string)
		add("key", validation.IsQualifiedName(label.Key), "labels", label.Key)
		add("value", validation.IsValidLabelValue(value), "labels", label.Key)
	}
	for _, annotation := range m.members("metadata", "annotations") {
		add("key", validation.IsQualifiedName(strings.ToLower(annotation.Key)), "annotations", annotation.Key)
	}
	return mistakes
}

func (m Manifest) members(keys ...string) []yamlfile.Member {
	n, found := m.at(keys...)
	if !found {
		return nil
	}
	members, _ := n.Members()
	return members
}
