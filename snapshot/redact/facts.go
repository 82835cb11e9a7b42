package redact

import (
	"cmp"
	"path"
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
	// program is what the object's "command" runs, if that is a known one.
	program *program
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
		case "name", "Name":
			f.name = w.str(child)
		case "key", "Key", "header", "parameter":
			f.key = w.str(child)
		case "path":
			f.key, f.selectsKey = cmp.Or(f.key, w.str(child)), true
		case "metadata":
			metadata = child
		case "operator", "effect":
			f.selectsKey = true
		case "secretName", "secretRef", "remoteRef":
			f.namesSecret = f.namesSecret || w.raw(child) != `""`
		case "command":
			if w.nodes[child].next > child+1 {
				f.program = programs[path.Base(w.str(child+1))]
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
