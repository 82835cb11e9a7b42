package cli

import (
	"context"

	"github.com/spf13/cobra"

	"cmt/analyze/ask"
	"cmt/analyze/cluster"
	"cmt/analyze/health"
	"cmt/report/term"
	"cmt/report/view"
)

type healthOptions struct {
	*app
	selection ask.Selection
	only      []health.Status
	all       bool
	format    string
}

func (a *app) healthCommand() *cobra.Command {
	o := healthOptions{app: a}
	cmd := &cobra.Command{
		Use:   "health SOURCE [TYPE[,TYPE] [NAME...] | TYPE/NAME...]",
		Short: "Give each object a verdict, and the reason for it",
		Long: `Give each object a verdict as of the capture: Healthy, Progressing, Suspended,
Degraded or Unknown. With no TYPE, the text shows the objects that need
attention and counts the others; JSON always holds them all.

The exit status doesn't depend on the verdicts. For a gate, use
'cmt check --for healthy'.`,
		Example: `  cmt health snapshot.db
  cmt health snapshot.db deploy,sts -n shop
  cmt health snapshot.db --health Degraded -o json`,
		Args: arguments(unlimited, "SOURCE"),
		RunE: a.asking(o.run),
	}
	bindNamespaces(cmd, &o.selection.Namespaces)
	bindSelector(cmd.Flags(), &o.selection.Labels)
	bindHealth(cmd, &o.only)
	cmd.Flags().BoolVar(&o.all, "all", false, "with no TYPE, list Healthy and Unknown objects too")
	bindOutput(cmd.Flags(), &o.format)
	return cmd
}

func (o *healthOptions) run(ctx context.Context, c *cluster.Cluster, args []string) error {
	o.selection.Args = args
	list := view.Health
	if len(args) == 0 && !o.all && len(o.only) == 0 {
		list = view.HealthOverview
	}
	answer, err := ask.Health(ctx, c, o.selection, o.only)
	return show(o.app, answer, err, o.format, func(s term.Screen, verdicts ask.Items[health.Item]) {
		if len(verdicts.Items) == 0 {
			o.note("No resources found")
			return
		}
		list(s, verdicts.Items)
	})
}

func bindHealth(cmd *cobra.Command, statuses *[]health.Status) {
	add := func(text string) error {
		more, err := health.ParseStatuses(text)
		*statuses = append(*statuses, more...)
		return err
	}
	cmd.Flags().Var(parsedFlag{typeName: "verdicts", set: add}, "health",
		"only objects of this health, as in 'Degraded,Progressing'")
}
