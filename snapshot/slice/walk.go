package slice

import (
	"strings"

	"github.com/tidwall/gjson"

	"cmt/snapshot"
)

// walk calls visit for v and all within it but managedFields, and goes no deeper
// where visit returns false. The elements of an array have the array's field name.
func walk(field string, v gjson.Result, visit func(field string, v gjson.Result) bool) {
	switch {
	case field == "managedFields":
	case v.IsArray():
		for _, element := range v.ForEach {
			walk(field, element, visit)
		}
	case visit(field, v) && v.IsObject():
		for name, member := range v.ForEach {
			walk(name.Str, member, visit)
		}
	}
}

func hasSuffixFold(text, suffix string) bool {
	return len(text) >= len(suffix) && strings.EqualFold(text[len(text)-len(suffix):], suffix)
}

// holdsNamespace recognises "namespace", "targetNamespace", "excludedNamespaces"
// and "meta.helm.sh/release-namespace".
func holdsNamespace(field string) bool {
	return hasSuffixFold(strings.TrimSuffix(field, "s"), "namespace")
}

// accountNamespace returns the namespace in the user or group name of a ServiceAccount.
func accountNamespace(user string) string {
	rest, found := strings.CutPrefix(user, "system:serviceaccount")
	if !found {
		return ""
	}
	_, rest, _ = strings.Cut(rest, ":")
	namespace, _, _ := strings.Cut(rest, ":")
	return namespace
}

// eventSubject returns the reference to what an Event is about.
func eventSubject(event snapshot.Object) gjson.Result {
	if about := event.Get("involvedObject"); about.Exists() {
		return about
	}
	return event.Get("regarding")
}

// isAboutOutsider reports whether o is an Event about something that is not in
// its namespace. Those about nodes and volumes are filed in "default".
func isAboutOutsider(o snapshot.Object) bool {
	if o.GroupKind() != snapshot.EventKind {
		return false
	}
	about := eventSubject(o)
	t, builtin := builtinTypes()[strings.ToLower(about.Get("kind").Str)]
	if builtin && !t.Namespaced {
		return true
	}
	if namespace := about.Get("namespace").Str; namespace != "" {
		return namespace != o.Namespace
	}
	return !builtin && o.Namespace == "default"
}
