package cli

import (
	"context"

	"github.com/spf13/cobra"

	"cmt/analyze/ask"
	"cmt/analyze/cluster"
	"cmt/analyze/graph/excerpt"
	"cmt/report/view"
)

type treeOptions struct {
	*app
	selection ask.Selection
	reach     excerpt.TreeOptions
	format    string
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
		RunE: a.asking(o.run),
	}
	bindNamespaces(cmd, &o.selection.Namespaces)
	cmd.Flags().BoolVar(&o.reach.Down, "down", false, "only what it depends on")
	cmd.Flags().BoolVar(&o.reach.Up, "up", false, "only what depends on it")
	bindDepth(cmd, &o.reach.Depth)
	bindOutput(cmd.Flags(), &o.format)
	return cmd
}

func (o *treeOptions) run(ctx context.Context, c *cluster.Cluster, args []string) error {
	o.selection.Args = args
	answer, err := ask.Tree(ctx, c, o.selection, o.reach)
	return show(o.app, answer, err, o.format, view.Tree)
}
