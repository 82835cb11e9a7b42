package redact

import (
	"cmp"
	"strings"
)

// facts are what an object's fields say about each other.
type facts struct {
	apiVersion, kind        string
	isSecret, isHelmRelease bool
	// name, key and objectName may each say what the object's "value" is, as
	// in {"name": "DB_PASSWORD", "value": ...}.
	name, key, objectName string
	// selectsKey says that "key" picks a key rather than holds one, and
	// namesSecret that the object points at a Secret.
	selectsKey, namesSecret bool
	// command is the JSON of what runs a container's "args": its command, or its image.
	command string
}

func (w *walker) factsOf(i int, in scope) facts {
	if in.position == inDataMap || in.position == inAnnotationMap {
		return facts{}
	}
	f := facts{isSecret: in.ofSecret}
	metadata := none
	for child := range w.children(i) {
		switch w.nodes[child].key {
		case "apiVersion":
			f.apiVersion = w.str(child)
		case "kind":
			f.kind = w.str(child)
		case "type":
			f.isSecret = f.isSecret || isSecretType(w.str(child))
			f.isHelmRelease = w.str(child) == "helm.sh/release.v1"
			if w.str(child) == "password" { // Keycloak's credentials
				f.key = "password"
			}
		case "name", "Name":
			f.name = w.str(child)
		case "path":
			f.key, f.selectsKey = cmp.Or(f.key, w.str(child)), true
		case "metadata":
			metadata = child
		case "operator", "effect":
			f.selectsKey = true
		case "secretName", "secretRef", "remoteRef":
			f.namesSecret = f.namesSecret || w.raw(child) != `""`
		case "command":
			f.command = w.raw(child)
		case "image":
			f.command = cmp.Or(f.command, w.raw(child))
		default:
			if namesValue(w.nodes[child].key) && w.raw(child)[0] == '"' {
				f.key = w.str(child)
			}
		}
	}
	f.isSecret = f.isSecret || f.kind == "Secret"
	if metadata != none {
		f.objectName = w.str(w.field(metadata, "name"))
		f.isHelmRelease = f.isHelmRelease || f.kind == "ConfigMap" && w.holdsRelease(i, metadata)
	}
	return f
}

// namesValue reports whether a field may say what its sibling "value" is.
func namesValue(key string) bool {
	switch key {
	case "key", "Key", "header", "parameter", "param", "variable", "property", "option", "setting", "field", "id":
		return true
	}
	return hasAnySuffix(key, "erName", "eName", "yName", "erKey", "er_name")
}

// holdsRelease recognises the ConfigMaps in which Helm 2 and Helm 3 keep releases.
func (w *walker) holdsRelease(configMap, metadata int) bool {
	labels := w.field(metadata, "labels")
	return w.field(w.field(configMap, "data"), "release") != none &&
		(w.str(w.field(labels, "owner")) == "helm" || w.str(w.field(labels, "OWNER")) == "TILLER")
}

// isSecretType recognises a Secret that is embedded without its kind.
func isSecretType(t string) bool {
	name, builtin := strings.CutPrefix(t, "kubernetes.io/")
	return t == "Opaque" || builtin && secretTypes[name]
}

var secretTypes = setOf("tls basic-auth ssh-auth dockerconfigjson dockercfg service-account-token")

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
