package cli

import (
	"context"

	"github.com/spf13/cobra"

	"cmt/analyze/ask"
	"cmt/analyze/cluster"
	"cmt/analyze/inspect"
	"cmt/report/term"
	"cmt/report/view"
)

type inspectOptions struct {
	*app
	selection ask.Selection
	format    string
}

func (a *app) inspectCommand() *cobra.Command {
	o := inspectOptions{app: a}
	cmd := &cobra.Command{
		Use:   "inspect SOURCE TYPE/NAME",
		Short: "Show an object's selector, ports and pod template",
		Long: `Show an object's labels, selector, ports and pod template, the pod that kubectl
attach would pick, and whether it can be exposed or autoscaled. For a Service,
the template is that of the workload behind it.`,
		Example: `  cmt inspect snapshot.db svc/web -n shop
  cmt inspect snapshot.db deploy/web -o json | jq -r .selector`,
		Args: arguments(1, "SOURCE", "TYPE/NAME"),
		RunE: a.asking(o.run),
	}
	bindNamespaces(cmd, &o.selection.Namespaces)
	bindOutput(cmd.Flags(), &o.format)
	return cmd
}

func (o *inspectOptions) run(ctx context.Context, c *cluster.Cluster, args []string) error {
	o.selection.Args = args
	answer, err := ask.Inspect(ctx, c, o.selection)
	return deliver(o.app, answer, err, func(inspection *inspect.Inspection) error {
		if o.format == formatJSON {
			return term.JSON(o.out, answer)
		}
		return view.Inspection(o.out, inspection)
	})
}
