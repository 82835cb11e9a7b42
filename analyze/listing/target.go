package listing

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"cmt/snapshot"
	"cmt/snapshot/catalog"
)

// A target is a type, and perhaps a name, from the command line.
type target struct {
	catalog.Type
	name       string
	inCategory bool
}

// named reports whether the object has to exist. "all web" only narrows lists.
func (t target) named() bool { return t.name != "" && !t.inCategory }

func (t target) coverage(r snapshot.Reader, q Query) snapshot.Listing {
	return r.Manifest().Coverage.Of(t.GroupKind(), q.namespacesFor(t.Type)...)
}

// parseTargets returns what args name, each once.
func parseTargets(types catalog.Catalog, args []string) ([]target, error) {
	wanted, err := splitArgs(args)
	if err != nil {
		return nil, err
	}
	var targets []target
	for _, w := range wanted {
		resolved, err := types.Resolve(w.typeName)
		if err != nil {
			return nil, err
		}
		for _, t := range resolved {
			same := func(other target) bool { return other.name == w.name && other.GroupKind() == t.GroupKind() }
			if !slices.ContainsFunc(targets, same) {
				targets = append(targets, target{Type: t, name: w.name, inCategory: len(resolved) > 1})
			}
		}
	}
	return targets, nil
}

type typeAndName struct{ typeName, name string }

func splitArgs(args []string) ([]typeAndName, error) {
	if len(args) == 0 {
		return nil, errors.New("missing TYPE")
	}
	var wanted []typeAndName
	if slices.ContainsFunc(args, func(arg string) bool { return strings.Contains(arg, "/") }) {
		for _, arg := range args {
			typeName, name, _ := strings.Cut(arg, "/")
			if typeName == "" || name == "" || strings.Contains(name, "/") {
				return nil, fmt.Errorf("%q is not TYPE/NAME: write all arguments that way, or TYPE NAME..., and a namespace with -n", arg)
			}
			wanted = append(wanted, typeAndName{typeName, name})
		}
		return wanted, nil
	}
	names := args[1:]
	if slices.Contains(names, "") {
		return nil, errors.New("a name is empty")
	}
	if len(names) == 0 {
		names = []string{""}
	}
	for typeName := range strings.SplitSeq(strings.TrimSuffix(args[0], ","), ",") {
		for _, name := range names {
			wanted = append(wanted, typeAndName{typeName, name})
		}
	}
	return wanted, nil
}
