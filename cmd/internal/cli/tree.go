package cli

import (
	"context"

	"github.com/spf13/cobra"

	"cmt/analyze/graph"
	"cmt/analyze/graph/excerpt"
	"cmt/report/term"
	"cmt/report/view"
	"cmt/store"
)

type treeOptions struct {
	*app
	namespaces []string
	reach      excerpt.TreeOptions
	format     string
}

func (a *app) treeCommand() *cobra.Command {
	o := treeOptions{app: a}
	cmd := &cobra.Command{
		Use:   "tree SOURCE TYPE/NAME",
		Short: "Show what an object depends on, and what uses it",
		Long: `Show what an object depends on and what depends on it, with the health of each.
An owner depends on what it owns, a Service on its pods, and a pod on its
ConfigMaps, Secrets, claims and node. An object that is only referred to can be
named too, to see who is waiting for it.`,
		Example: `  cmt tree snapshot.db deploy/web -n shop
  cmt tree snapshot.db secret/db --up`,
		Args: arguments(1, "SOURCE", "TYPE/NAME"),
		RunE: a.reading(o.run),
	}
	bindNamespaces(cmd, &o.namespaces)
	cmd.Flags().BoolVar(&o.reach.Down, "down", false, "only what it depends on")
	cmd.Flags().BoolVar(&o.reach.Up, "up", false, "only what depends on it")
	bindDepth(cmd, &o.reach.Depth)
	bindOutput(cmd.Flags(), &o.format)
	return cmd
}

func (o *treeOptions) run(ctx context.Context, s *store.Snapshot, args []string) error {
	if !o.reach.Up && !o.reach.Down {
		o.reach.Up, o.reach.Down = true, true
	}
	source, root, err := o.graphAround(ctx, s, args, graph.Options{Namespaces: o.namespaces})
	if err != nil {
		return err
	}
	tree, err := source.Tree(ctx, root, o.reach)
	if err != nil {
		return err
	}
	defer o.noteGraphGaps(s.Manifest(), namespaceOf(root.Ref))
	if o.format == formatJSON {
		return term.JSON(o.out, tree)
	}
	view.Tree(o.out, tree)
	return nil
}
