package cli

import (
	"context"

	"github.com/spf13/cobra"

	"cmt/analyze/ask"
	"cmt/analyze/cluster"
	"cmt/analyze/installed"
	"cmt/report/term"
	"cmt/report/view"
)

type installedOptions struct {
	*app
	namespaces []string
	format     string
}

func (a *app) installedCommand() *cobra.Command {
	o := installedOptions{app: a}
	cmd := &cobra.Command{
		Use:        "installed SOURCE",
		Short:      "List Helm releases, operators and add-ons, with version and health",
		SuggestFor: []string{"helm", "releases", "operators", "addons"},
		Long: `List Helm releases, OLM's and OpenShift's operators, and the well-known add-ons
that images give away, each with its version and health.

Where Helm's Secrets were not captured, a release is known by the objects that
it installed. A dash is what the snapshot does not show.`,
		Example: `  cmt installed snapshot.db
  cmt installed snapshot.db -n shop -o json`,
		Args: arguments(0, "SOURCE"),
		RunE: a.asking(o.run),
	}
	bindNamespaces(cmd, &o.namespaces)
	bindOutput(cmd.Flags(), &o.format)
	return cmd
}

func (o *installedOptions) run(ctx context.Context, c *cluster.Cluster, _ []string) error {
	answer, err := ask.Installed(ctx, c, o.namespaces)
	return show(o.app, answer, err, o.format, func(s term.Screen, found ask.Items[installed.Item]) {
		if len(found.Items) == 0 {
			o.note("No Helm release, operator or known add-on found")
		}
		view.Installed(s, found.Items)
	})
}
