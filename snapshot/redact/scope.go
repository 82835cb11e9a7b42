package redact

import (
	"cmp"
	"path"
	"strings"
)

// A scope is what the way down to a value says about it.
type scope struct {
	// level is how much the value's name suggests a credential.
	level level
	order order
	// paths are the rules that name fields further down.
	paths    []pathRule
	position position
	// identifiers is set among names, labels and selectors, which tie objects together.
	identifiers bool
	// encoded is set for a []byte field, which must remain base64.
	encoded bool
	// secretData is set for the values of a Secret.
	secretData bool
	// annotation is set for an annotation's value.
	annotation bool
	// ofSecret is set at a Secret that may not give its kind.
	ofSecret bool
	// appliedSecret is set for a string that may be a copy of a Secret.
	appliedSecret bool
	// plural is set in a map that holds one credential for each of its keys.
	plural bool
	// program is the command that a list of arguments is for.
	program *program
}

// A position is a part of an object that has rules of its own.
type position uint8

const (
	elsewhere      position = iota
	atRoot                  // of the snapshot's object
	inMetadata              // of that object
	atEmbeddedRoot          // of a document in a string
	inAnnotationMap
	inDataMap // of a ConfigMap or Secret, where keys are the user's own
)

// facts are what an object's fields say about each other.
type facts struct {
	apiVersion, kind string
	isSecret         bool
	isHelmRelease    bool
	// valueName is what the object's "value" is called: {"name": "DB_PASSWORD", "value": ...}.
	valueName string
	// namesKeys says that "key" and "secretKey" name a key rather than hold one.
	namesKeys bool
	program   *program
}

func (w *walker) factsOf(i int, in scope) facts {
	f := facts{isSecret: in.ofSecret}
	if in.position == inDataMap || in.position == inAnnotationMap {
		return facts{}
	}
	var name, otherName, objectName string
	for child := range w.children(i) {
		switch w.nodes[child].key {
		case "apiVersion":
			f.apiVersion = w.str(child)
		case "kind":
			f.kind = w.str(child)
		case "type":
			f.addType(w.str(child))
		case "name", "Name":
			name = w.str(child)
		case "key", "Key", "header", "parameter":
			otherName = w.str(child)
		case "path":
			otherName, f.namesKeys = w.str(child), true
		case "metadata":
			objectName = w.field(child, "name")
		case "operator", "effect", "remoteRef", "secretRef", "secretName", "existingSecret":
			f.namesKeys = f.namesKeys || w.raw(child) != `""`
		case "command":
			for arg := range w.children(child) {
				f.program = programs[path.Base(w.str(arg))]
				break
			}
		}
	}
	f.isSecret = f.isSecret || f.kind == "Secret"
	f.valueName = cmp.Or(name, otherName, objectName)
	return f
}

// addType recognises a Secret by its type, for where it is embedded without a kind.
func (f *facts) addType(t string) {
	switch t {
	case "helm.sh/release.v1":
		f.isSecret, f.isHelmRelease = true, true
	case "Opaque", "kubernetes.io/tls", "kubernetes.io/basic-auth", "kubernetes.io/ssh-auth",
		"kubernetes.io/dockerconfigjson", "kubernetes.io/dockercfg", "kubernetes.io/service-account-token":
		f.isSecret = true
	}
}

// placeOf says where a field's markers are counted. The outermost place holds.
func placeOf(key string, parent *facts) place {
	switch key {
	case "annotations":
		return inAnnotations
	case "env":
		return inEnv
	case "command", "args":
		return inArguments
	case "data", "stringData", "binaryData":
		switch {
		case parent.isHelmRelease:
			return inHelmReleases
		case parent.isSecret:
			return inSecrets
		case parent.kind == "ConfigMap":
			return inConfigMaps
		}
	case "message", "note":
		if parent.kind == "Event" {
			return inEvents
		}
	}
	return inFields
}

// fieldScope gives the scope of one field of an object.
func (w *walker) fieldScope(key string, in scope, parent *facts) scope {
	out := scope{order: in.order, identifiers: in.identifiers, secretData: in.secretData}
	switch in.position {
	case inDataMap:
		out.encoded = in.encoded
		out.level = w.user.levelOf(key)
	case inAnnotationMap:
		w.annotationScope(key, in, &out)
	default:
		out.addRole(key, in, parent)
		if !out.identifiers {
			out.level = w.fieldLevel(key, in, parent)
			out.plural = out.level >= token && hasAnySuffix(key, "swords", "okens", "Keys", "_keys")
		}
	}
	if w.user.keeps(key) || isValueKey(key) && w.user.keeps(parent.valueName) {
		if out.level = innocent; in.secretData {
			out.order = keepAll
		}
	}
	if len(in.paths) > 0 {
		var order order
		if out.paths, order = follow(in.paths, key); order != noOrder {
			out.order, out.secretData = order, false
		} else if in.order == keepAll {
			out.order = keepAll
		}
	}
	if isIdentity(key, in.position) {
		out.order = keepAll
	}
	return out
}

// isIdentity reports whether a field is one by which the snapshot knows its
// object, and which not even a user's rule may change.
func isIdentity(key string, at position) bool {
	switch at {
	case atRoot:
		return key == "apiVersion" || key == "kind"
	case inMetadata:
		return key == "name" || key == "namespace" || key == "uid" || key == "resourceVersion"
	}
	return false
}

// addRole adds what Kubernetes' conventions say of a field.
func (s *scope) addRole(key string, in scope, parent *facts) {
	switch key {
	case "metadata":
		if s.appliedSecret = parent.isSecret; in.position == atRoot {
			s.position = inMetadata
		}
	case "annotations":
		s.position, s.appliedSecret = inAnnotationMap, in.appliedSecret
	case "items":
		s.ofSecret = parent.kind == "SecretList"
	case "data":
		if parent.isSecret {
			s.holdSecretData()
			s.encoded = true
		} else if parent.kind == "ConfigMap" {
			s.position = inDataMap
		}
	case "stringData", "secureJsonData":
		s.holdSecretData()
	case "binaryData":
		s.position, s.encoded = inDataMap, true
	case "caBundle", "request", "certificate":
		s.encoded = key == "caBundle" || parent.kind == "" && in.order == removeAll
	case "args":
		s.program = parent.program
	case "name", "generateName", "namespace", "uid", "image", "imageID", "containerID", "names", "resourceNames",
		"labels", "matchLabels", "matchExpressions", "selector", "nodeSelector", "tolerations", "taints",
		"ownerReferences", "finalizers", "secretKeyRef", "configMapKeyRef", "remoteRef":
		s.identifiers = true
	}
}

func (s *scope) holdSecretData() {
	s.position, s.secretData = inDataMap, true
	if s.order == noOrder {
		s.order = removeAll
	}
}

func (w *walker) annotationScope(key string, in scope, out *scope) {
	out.annotation, out.appliedSecret = true, in.appliedSecret
	out.level = w.user.levelOf(key)
	switch key {
	// Compressed or piecemeal copies of the object, of use only to their writers.
	case "objectset.rio.cattle.io/applied", "banzaicloud.com/last-applied", "kapp.k14s.io/original-diff",
		"openshift.io/token-secret.value":
		if out.order == noOrder {
			out.order = removeAll
		}
	}
}

// isValueKey reports whether a field holds the value of something that its
// parent or a sibling names.
func isValueKey(key string) bool {
	switch key {
	case "value", "Value", "values", "default", "stringVal", "string", "plain", "plaintext", "literal",
		"inline", "content", "contents":
		return true
	}
	return false
}

func (w *walker) fieldLevel(key string, in scope, parent *facts) level {
	if isValueKey(key) {
		return max(in.level, w.user.levelOf(parent.valueName))
	}
	if parent.namesKeys && hasAnySuffix(key, "key", "Key") {
		return innocent
	}
	level := w.user.levelOf(key)
	if parent.namesKeys && in.level != innocent {
		return min(level, nameOrValue) // passwordSecret: {secretName: db, password: its-key}
	}
	if in.level > suspect && level == innocent && !isDescriptive(key) {
		if in.plural {
			return in.level
		}
		return suspect
	}
	if strings.HasSuffix(key, "ecrets") { // a list of references, as a rule
		return min(level, nameOrValue)
	}
	return level
}
