package slice

import (
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	"cmt/snapshot"
	"cmt/snapshot/catalog"
)

// fixedFields hold Kubernetes' own words, or identifiers that name nothing.
var fixedFields = sets.New("$ref", "accessModes", "apiVersion", "caBundle", "effect", "failurePolicy", "kind",
	"matchPolicy", "operations", "operator", "persistentVolumeReclaimPolicy", "phase", "reclaimPolicy", "required",
	"resourceVersion", "scope", "sideEffects", "status", "uid", "verbs", "volumeBindingMode", "volumeMode")

// freeMaps are the fields of built-in kinds whose keys people choose.
var freeMaps = sets.New("annotations", "labels", "matchLabels", "nodeSelector", "parameters", "volumeAttributes")

// A place says where in an object a value is. An array's elements share its place.
type place struct {
	kind  schema.GroupKind
	path  string // of field names, each after a dot
	field string
	// aggregated marks a ClusterRole that collects the rules of others.
	aggregated bool
}

func (p place) at(field string) place {
	p.path += "." + field
	p.field = field
	return p
}

// thin returns o without what it says of other namespaces. An entry of a list that
// is theirs goes; any other text that names them becomes a placeholder.
func (c *choice) thin(o snapshot.Object) (snapshot.Object, error) {
	root := place{kind: o.GroupKind(), aggregated: o.Get("aggregationRule").Exists()}
	thinned, err := snapshot.NewObject(c.appendValue(nil, root, o.Value()), schema.GroupVersionKind{})
	if err != nil {
		return snapshot.Object{}, fmt.Errorf("taking other namespaces out of %s: %w", o.Ref, err)
	}
	return thinned, nil
}

func (c *choice) appendValue(out []byte, p place, v gjson.Result) []byte {
	switch {
	case v.IsObject():
		return c.appendObject(out, p, v)
	case v.IsArray():
		out = append(out, '[')
		for _, element := range v.ForEach {
			if c.keepsElement(p, element) {
				out = c.appendValue(separate(out), p, element)
			}
		}
		return append(out, ']')
	case v.Type == gjson.String:
		return appendText(out, v, c.text(p, v.Str))
	}
	return append(out, v.Raw...)
}

func (c *choice) appendObject(out []byte, p place, object gjson.Result) []byte {
	identifying := c.identifyingFields(object)
	out = append(out, '{')
	for field, v := range object.ForEach {
		at := p.at(field.Str)
		if c.dropsField(at, object) {
			continue
		}
		name := field.Str
		if isFreeKey(p, name) {
			name = c.names.hide(name)
		}
		if name != field.Str && p.field == "annotations" {
			continue
		}
		out = append(appendText(separate(out), field, name), ':')
		// What lies under another namespace's name is that namespace's.
		if v.Str != "" && slices.Contains(identifying, field.Str) || name != field.Str && v.Type == gjson.JSON {
			out = appendText(out, gjson.Result{}, c.names.placeholder(v.String()))
		} else {
			out = c.appendValue(out, at, v)
		}
	}
	return append(out, '}')
}

func separate(out []byte) []byte {
	if last := out[len(out)-1]; last == '[' || last == '{' {
		return out
	}
	return append(out, ',')
}

// appendText keeps the spelling of a string that has not changed.
func appendText(out []byte, original gjson.Result, text string) []byte {
	if text == original.Str && original.Raw != "" {
		return append(out, original.Raw...)
	}
	out, _ = jsontext.AppendQuote(out, text) // It replaces invalid UTF-8, and then reports it.
	return out
}

// identifyingFields returns those of an object's fields that together name
// something in another namespace, as a volume's claimRef does.
func (c *choice) identifyingFields(object gjson.Result) (fields []string) {
	for field, v := range object.ForEach {
		if hasSuffixFold(field.Str, "namespace") && c.names.isOther(v.Str) {
			fields = append(fields, nameFieldOf(field.Str))
			if field.Str == "namespace" {
				fields = append(fields, "uid", "path")
			}
		}
	}
	return fields
}

// isFreeKey tells the keys that people choose from the fields of a type.
func isFreeKey(p place, key string) bool {
	inCustomSpec := catalog.IsCustomGroup(p.kind.Group) && p.path != "" && !strings.HasPrefix(p.path, ".metadata")
	return inCustomSpec || freeMaps.Has(p.field) || strings.Contains(key, "/")
}

// dropsField is for copies of what is thinned, and for what is encoded.
func (c *choice) dropsField(p place, holder gjson.Result) bool {
	switch {
	case p.path == ".metadata.managedFields", p.path == ".metadata.selfLink":
		return true
	case strings.HasPrefix(p.path, ".metadata.annotations."):
		return containsAny(p.field, "last-applied", "/applied", "/original")
	case p.field == "caBundle": // Its certificates are made out to the server's name.
		return c.isOthers(holder.Get("service")) || c.names.mentions(holder.Get("url").Str)
	}
	return false
}

func (c *choice) keepsElement(p place, v gjson.Result) bool {
	switch {
	case p.kind == snapshot.NodeKind && p.path == ".status.images":
		return slices.ContainsFunc(v.Get("names").Array(), c.runsImage)
	case p.kind == snapshot.NodeKind && p.path == ".status.images.names":
		return c.runsImage(v)
	case p.kind == snapshot.NodeKind && p.path == ".status.volumesInUse":
		return c.hasVolume(v.Str)
	case p.kind == snapshot.NodeKind && p.path == ".status.volumesAttached":
		return c.hasVolume(v.Get("name").Str)
	case p.kind.Group == snapshot.AdmissionGroup && p.path == ".webhooks":
		return c.usesWebhook(v)
	case p.field == "rules" && v.Get("apiGroups.#").Int() > 0:
		return slices.ContainsFunc(v.Get("apiGroups").Array(), func(group gjson.Result) bool {
			unused := catalog.IsCustomGroup(group.Str) && !c.usesGroup(group.Str)
			return !unused || !p.aggregated && !c.names.mentions(group.Str)
		})
	case p.field == "subjects":
		return c.hasSubject(v)
	case v.Type == gjson.String && (p.field == "users" || p.field == "groups"):
		return c.hasUser(v.Str)
	case v.IsObject():
		return !c.isOthers(v) && !c.isOthers(v.Get("metadata")) && !c.isOtherNamespace(p, v)
	}
	return true
}

// isOtherNamespace recognises an entry that is about a namespace itself.
func (c *choice) isOtherNamespace(p place, v gjson.Result) bool {
	name := v.Get("name").Str
	isNamespace := v.Get("kind").Str == snapshot.NamespaceKind.Kind || v.Get("resource").Str == "namespaces"
	if holdsNamespace(p.field) || isNamespace {
		return c.names.isOther(name)
	}
	return catalog.IsCustomGroup(p.kind.Group) && c.names.others.Has(name) && c.names.mentions(name)
}

// runsImage allows for the registry that a runtime adds to a short name.
func (c *choice) runsImage(name gjson.Result) bool {
	short := strings.TrimPrefix(strings.TrimPrefix(name.Str, "docker.io/"), "library/")
	spellings := []string{name.Str, "docker-pullable://" + name.Str, short, strings.TrimSuffix(short, ":latest")}
	return slices.ContainsFunc(spellings, c.names.isKnown)
}

// hasVolume takes a node's name for a volume: "kubernetes.io/csi/DRIVER^HANDLE",
// or "kubernetes.io/PLUGIN/ID".
func (c *choice) hasVolume(unique string) bool {
	_, id, isCSI := strings.Cut(unique, "^")
	if !isCSI {
		_, id, _ = strings.Cut(strings.TrimPrefix(unique, "kubernetes.io/"), "/")
	}
	return c.volumeIDs.Has(id) || c.names.isKnown(id)
}

// hasSubject takes the subject of a binding, or of a FlowSchema.
func (c *choice) hasSubject(subject gjson.Result) bool {
	holders := []gjson.Result{subject, subject.Get("serviceAccount"), subject.Get("user"), subject.Get("group")}
	for _, holder := range holders {
		if namespace := holder.Get("namespace").Str; namespace != "" {
			return c.names.own.Has(namespace)
		}
		if name := holder.Get("name").Str; name != "" {
			return c.hasUser(name)
		}
	}
	return !subject.IsObject()
}

// hasUser reports whether a user or group is the slice's, or Kubernetes' own.
func (c *choice) hasUser(name string) bool {
	if namespace := accountNamespace(name); namespace != "" {
		return c.names.own.Has(namespace)
	}
	return c.names.isKnown(name) || strings.HasPrefix(name, "system:") && !c.names.mentions(name)
}

// text returns what stands for a string.
func (c *choice) text(p place, text string) string {
	var withheld bool
	switch {
	case text == "" || text == "*" || fixedFields.Has(p.field) && !strings.HasPrefix(p.path, ".metadata.labels"):
		return text
	case p.kind == snapshot.CRDKind && strings.Contains(p.path, ".acceptedNames."),
		p.kind == snapshot.CRDKind && strings.HasPrefix(p.path, ".spec.names."):
		return text
	case p.field == "description" && strings.Contains(p.path, "Schema."):
		return c.names.hideWords(text)
	case holdsNamespace(p.field):
		withheld = c.names.isOther(text) || c.names.matchesOnlyOthers(text)
	case strings.Contains(p.path, ".namespaceSelector.") && p.field != "key":
		withheld = !c.labelsSlice(text)
	case p.field == "resourceNames":
		withheld = !c.names.isKnown(text)
	}
	if withheld {
		return c.names.placeholder(text)
	}
	return c.names.hide(text)
}

// labelsSlice reports whether any of the slice's namespaces has a label with this
// value. Which other values a selector lists makes no difference to them.
func (c *choice) labelsSlice(value string) bool {
	for _, set := range c.namespaceLabels {
		for _, own := range set {
			if own == value {
				return true
			}
		}
	}
	return false
}
