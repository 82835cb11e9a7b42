package view

import (
	"strings"

	"cmt/snapshot"
	"cmt/snapshot/catalog"
)

// typeAndName gives "deployment/web".
func typeAndName(r snapshot.Ref) string { return strings.ToLower(r.Kind) + "/" + r.Name }

// shortName gives "deploy/web", as a kubectl user would type it.
func shortName(r snapshot.Ref) string {
	t, _ := catalog.Builtin().ByKind(r.GroupKind())
	if len(t.ShortNames) == 0 || len(t.Singular) <= len("service") && r.GroupKind() != snapshot.ServiceKind {
		return typeAndName(r)
	}
	return t.ShortNames[0] + "/" + r.Name
}

// qualifiedName adds the namespace to an object that is not at home.
func qualifiedName(r snapshot.Ref, home string) string {
	if r.Namespace == "" || r.Namespace == home {
		return shortName(r)
	}
	return shortName(r) + " (" + r.Namespace + ")"
}

// arguments name an object on a command line. A custom resource needs its
// group, or Longhorn's Node would be taken for the cluster's.
func arguments(r snapshot.Ref) []string {
	args := []string{shortName(r)}
	if _, builtin := catalog.Builtin().ByKind(r.GroupKind()); !builtin {
		args[0] = strings.ToLower(r.GroupKind().String()) + "/" + r.Name
	}
	if r.Namespace != "" {
		args = append(args, "-n", r.Namespace)
	}
	return args
}
