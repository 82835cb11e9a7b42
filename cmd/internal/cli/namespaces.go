package cli

import (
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

// warnOfAbsentNamespaces keeps a misspelt -n from passing for a namespace in
// which there is nothing, and nothing wrong.
func (a *app) warnOfAbsentNamespaces(cmd *cobra.Command, r snapshot.Reader) error {
	wanted := namespacesOf(cmd)
	if len(wanted) == 0 || r.Manifest().Coverage.Of(snapshot.NamespaceKind).State != snapshot.Complete {
		return nil
	}
	entries, err := r.List(cmd.Context(), snapshot.Query{Kind: snapshot.NamespaceKind})
	if err != nil {
		return err
	}
	names := make([]string, len(entries))
	for i, e := range entries {
		names[i] = e.Name
	}
	for _, name := range wanted {
		if slices.Contains(names, name) {
			continue
		}
		var hint string
		if nearest := spelling.Nearest(name, names); nearest != "" {
			hint = fmt.Sprintf("; did you mean %q?", nearest)
		}
		a.warn("the snapshot has no namespace %q%s", name, hint)
	}
	return nil
}
