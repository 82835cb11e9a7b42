package redact

import (
	"cmp"
	"strings"

	"cmt/snapshot/redact/internal/ascii"
)

// A scope is what the way down to a value says about it.
type scope struct {
	// paths are the rules that name fields further down.
	paths []pathRule
	traits
}

// traits are the parts of a scope that can be compared.
type traits struct {
	// level is how much the value's name suggests a credential.
	level    level
	order    order
	position position
	// identifier is set for a name or an image, and identifiers throughout labels
	// and selectors. They tie objects together, and so must stay as they are.
	identifier, identifiers bool
	// encoded is set for a []byte field, which must remain base64.
	encoded bool
	// secretData is set for the values of a Secret.
	secretData bool
	// release is set for a Helm release, and the map that holds it.
	release bool
	// namedByToken is set on the way to a name that is a credential.
	namedByToken bool
	// ofSecret is set at a Secret that may not give its kind.
	ofSecret bool
	// appliedSecret is set for a string that may be a copy of a Secret.
	appliedSecret bool
	// plural is set in a map that holds one credential for each of its keys.
	plural bool
	// leaf is set for a value that says nothing of any other.
	leaf bool
	// arguments is set for a container's or a probe's command and args.
	arguments bool
	// command is the JSON of the command that a list of arguments is for.
	command string
	// file is the key of a ConfigMap's value, if that may be a list of users.
	file string
	setting
}

// A position is a part of an object that has rules of its own.
type position uint8

const (
	elsewhere      position = iota
	atRoot                  // of the snapshot's object
	inMetadata              // of that object
	atEmbeddedRoot          // of a document in a string
	inAnnotationMap
	inReference    // to a Secret, going by its name
	inFileContents // of a file that Ignition writes
	inDataMap      // of a ConfigMap or Secret, where keys are the user's own
)

// fieldScope gives the scope of one field of an object.
func (w *walker) fieldScope(key string, in scope, parent *facts) scope {
	out := scope{traits: traits{order: in.order, identifiers: in.identifiers, secretData: in.secretData}}
	out.configuration = in.configuration
	out.leaf = key == "value" || in.position == inAnnotationMap || in.position == inDataMap && key != "release"
	switch in.position {
	case inDataMap:
		w.dataScope(key, in, &out)
	case inAnnotationMap:
		w.annotationScope(key, in, &out)
	default:
		out.addRole(key, in, parent)
		if !out.identifiers {
			out.level = w.fieldLevel(key, in, parent)
			out.plural = out.level != innocent && holdsMany(key)
		}
		if out.configuration {
			out.addNames(key, in, parent)
		}
	}
	if w.user.keeps(key) || isValueKey(key) && w.user.keeps(parent.name) {
		out.hinted, out.described = false, true
	}
	if len(in.paths) > 0 {
		var order order
		if out.paths, order = follow(in.paths, key); order != noOrder {
			out.order, out.secretData = order, false
		}
	}
	if out.order == removeAll && (key == "request" || key == "certificate") && !out.secretData {
		out.encoded = true // as in a CertificateSigningRequest
	}
	if isIdentity(key, in.position) {
		out.order = keepAll
	}
	out.namedByToken = in.namedByToken && (key == "metadata" || key == "name")
	if out.namedByToken && in.position == inMetadata {
		out.order = removeAll
	}
	return out
}

func (w *walker) dataScope(key string, in scope, out *scope) {
	out.encoded, out.level = in.encoded, w.user.levelOf(key)
	out.hinted, out.described = hintsAtLogin(key), describes(key)
	out.release = in.release && key == "release"
	if out.level != innocent {
		out.file = key
	}
	if in.secretData && w.user.keeps(key) {
		out.order = keepAll
	}
}

// addNames adds what a field's name, or that of its sibling, says of a value in configuration.
func (s *scope) addNames(key string, in scope, parent *facts) {
	name := key
	if isValueKey(key) || key == "source" && in.position == inFileContents || key == "contents" {
		name = cmp.Or(parent.name, parent.key)
		s.hinted, s.described = in.hinted, in.described
	}
	s.hinted = s.hinted || hintsAtLogin(name)
	picksKey := key == "key" && (parent.selectsKey || parent.name != "")
	s.described = s.described && name == "" || describes(name) || picksKey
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
		s.configuration = false
		if s.appliedSecret = parent.isSecret; in.position == atRoot {
			s.position = inMetadata
		}
	case "annotations":
		s.position, s.appliedSecret = inAnnotationMap, in.appliedSecret
	case "spec":
		s.configuration = s.configuration || isCustom(parent.apiVersion)
	case "status":
		s.configuration = s.configuration && parent.kind == ""
	case "command":
		s.arguments, s.configuration = true, true
	case "env", "httpHeaders", "parameters", "mountOptions":
		s.configuration = true
	case "items":
		s.ofSecret = parent.kind == "SecretList"
	case "data":
		if parent.isSecret || parent.isHelmRelease {
			s.holdSecretData()
			s.encoded, s.release = true, parent.isHelmRelease
		} else if parent.kind == "ConfigMap" {
			s.position, s.configuration = inDataMap, true
		}
	case "stringData", "secureJsonData":
		s.holdSecretData()
		s.release = parent.isHelmRelease
	case "binaryData":
		s.position, s.encoded, s.configuration = inDataMap, true, true
	case "caBundle":
		s.encoded = true
	case "contents":
		s.position = inFileContents
	case "args":
		s.command, s.arguments, s.configuration = parent.command, true, true
	case "name", "generateName", "namespace", "uid", "image", "imageID", "containerID", "names", "resourceNames":
		s.identifier = true
	case "labels", "matchLabels", "matchExpressions", "selector", "nodeSelector", "tolerations", "taints",
		"ownerReferences", "finalizers", "secretKeyRef", "configMapKeyRef", "remoteRef":
		s.identifiers = true
	default:
		if ascii.HasSuffix(key, "Secret", "Ref") {
			s.position = inReference
		}
		s.identifier = strings.HasSuffix(key, "Name") && key != "userName"
	}
}

// isCustom reports whether a type is none of Kubernetes' own.
func isCustom(apiVersion string) bool {
	group, _, _ := strings.Cut(apiVersion, "/")
	return strings.Contains(group, ".") && !strings.HasSuffix(group, ".k8s.io")
}

func (s *scope) holdSecretData() {
	s.position, s.secretData = inDataMap, true
	if s.order == noOrder {
		s.order = removeAll
	}
}

func (w *walker) annotationScope(key string, in scope, out *scope) {
	out.appliedSecret, out.level = in.appliedSecret, w.user.levelOf(key)
	// Controllers keep hashes and ids in annotations of any name.
	out.setting = setting{configuration: true, described: out.level == innocent}
	if strings.HasSuffix(key, ".io/node-args") {
		out.command = `"k3s"`
	}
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
		"inline", "content", "contents", "val", "exact", "inline_string", "inlineString", "defaultValue",
		"stringValue", "ParameterValue", "headerValue", "header_value":
		return true
	}
	return false
}

func (w *walker) fieldLevel(key string, in scope, parent *facts) level {
	if isValueKey(key) || key == "source" && in.position == inFileContents {
		return max(in.level, w.user.levelOf(parent.name), w.user.levelOf(parent.key), w.user.levelOf(parent.objectName))
	}
	level := w.user.levelOf(key)
	switch {
	case level == innocent:
		if w.user.keeps(key) {
			return innocent
		}
		return in.level.below(in.plural, key)
	case key == "key" && parent.selectsKey:
		return innocent
	case parent.namesSecret && (key == "secretKey" || in.position == inReference):
		return suspect // passwordSecret: {secretName: db, password: the-key}
	}
	return level
}
