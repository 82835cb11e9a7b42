package redact

import (
	"cmp"
	"strings"

	"cmt/snapshot/redact/internal/ascii"
	"cmt/snapshot/skim"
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
	metadata := skim.None
	for child := range w.Children(i) {
		switch w.Key(child) {
		case "apiVersion":
			f.apiVersion = w.Str(child)
		case "kind":
			f.kind = w.Str(child)
		case "type":
			f.isSecret = f.isSecret || isSecretType(w.Str(child))
			f.isHelmRelease = w.Str(child) == "helm.sh/release.v1"
			if w.Str(child) == "password" { // Keycloak's credentials
				f.key = "password"
			}
		case "name", "Name":
			f.name = w.Str(child)
		case "path":
			f.key, f.selectsKey = cmp.Or(f.key, w.Str(child)), true
		case "metadata":
			metadata = child
		case "operator", "effect":
			f.selectsKey = true
		case "secretName", "secretRef", "remoteRef":
			f.namesSecret = f.namesSecret || w.Raw(child) != `""`
		case "command":
			f.command = w.Raw(child)
		case "image":
			f.command = cmp.Or(f.command, w.Raw(child))
		default:
			if namesValue(w.Key(child)) && w.Raw(child)[0] == '"' {
				f.key = w.Str(child)
			}
		}
	}
	f.isSecret = f.isSecret || f.kind == "Secret"
	if metadata != skim.None {
		f.objectName = w.Str(w.Field(metadata, "name"))
		f.isHelmRelease = f.isHelmRelease || (f.kind == "ConfigMap" || f.isSecret) && w.holdsRelease(i, metadata)
	}
	return f
}

// namesValue reports whether a field may say what its sibling "value" is.
func namesValue(key string) bool {
	switch key {
	case "key", "Key", "header", "parameter", "param", "variable", "property", "option", "setting", "field", "id":
		return true
	}
	return ascii.HasSuffix(key, "erName", "eName", "yName", "erKey", "er_name")
}

// holdsRelease recognises, by their labels, the objects in which Helm 2 and Helm 3 keep releases.
func (w *walker) holdsRelease(object, metadata int) bool {
	labels := w.Field(metadata, "labels")
	return w.Field(w.Field(object, "data"), "release") != skim.None &&
		(w.Str(w.Field(labels, "owner")) == "helm" || w.Str(w.Field(labels, "OWNER")) == "TILLER")
}

// isSecretType recognises a Secret that is embedded without its kind.
func isSecretType(t string) bool {
	name, builtin := strings.CutPrefix(t, "kubernetes.io/")
	return t == "Opaque" || builtin && secretTypes[name]
}

var secretTypes = ascii.Words("tls basic-auth ssh-auth dockerconfigjson dockercfg service-account-token")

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
