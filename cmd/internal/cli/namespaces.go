package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"cmt/snapshot"
	"cmt/snapshot/spelling"
)

// namespacesOf returns what a command was given with -n, if it has that flag.
func namespacesOf(cmd *cobra.Command) []string {
	if flag := cmd.Flags().Lookup("namespace"); flag != nil {
		if namespaces, ok := flag.Value.(*namespaceList); ok {
			return *namespaces
		}
	}
	return nil
}

// warnOfAbsentNamespaces keeps a -n that is misspelt, or that a bundle left out,
// from passing for a namespace in which there is nothing, and nothing wrong.
func (a *app) warnOfAbsentNamespaces(cmd *cobra.Command, r snapshot.Reader) error {
	wanted := namespacesOf(cmd)
	if len(wanted) == 0 {
		return nil
	}
	entries, err := r.List(cmd.Context(), snapshot.Query{Kind: snapshot.NamespaceKind})
	if err != nil {
		return err
	}
	var names []string
	for _, e := range entries {
		names = append(names, e.Name)
	}
	for _, name := range wanted {
		if slices.Contains(names, name) {
			continue
		}
		message := fmt.Sprintf("the snapshot has no namespace %q", name)
		if r.Manifest().Coverage.Of(snapshot.NamespaceKind).State != snapshot.Complete {
			if held, err := holdsAnyOf(cmd.Context(), r, name); err != nil {
				return err
			} else if held {
				continue
			}
			message = fmt.Sprintf("no object of namespace %q was captured", name)
		}
		if nearest := spelling.Nearest(name, names); nearest != "" {
			message += fmt.Sprintf("; did you mean %q?", nearest)
		}
		a.warn("%s", message)
	}
	return nil
}

func holdsAnyOf(ctx context.Context, r snapshot.Reader, namespace string) (bool, error) {
	for _, kind := range r.Manifest().Kinds {
		entries, err := r.List(ctx, snapshot.Query{Kind: kind.GroupKind(), Namespaces: []string{namespace}})
		if err != nil || len(entries) > 0 {
			return len(entries) > 0, err
		}
	}
	return false, nil
}
