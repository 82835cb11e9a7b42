package cli

import (
	"context"

	"github.com/spf13/cobra"

	"cmt/analyze/inspect"
	"cmt/report/term"
	"cmt/report/view"
	"cmt/store"
)

type inspectOptions struct {
	*app
	namespaces []string
	format     string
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
		RunE: a.reading(o.run),
	}
	bindNamespaces(cmd, &o.namespaces)
	bindOutput(cmd.Flags(), &o.format)
	return cmd
}

func (o *inspectOptions) run(ctx context.Context, s *store.Snapshot, args []string) error {
	target, err := o.findTarget(ctx, s, args, o.namespaces)
	if err != nil {
		return err
	}
	inspection, err := inspect.Object(ctx, s, target)
	if err != nil {
		return err
	}
	if o.format == formatJSON {
		return term.JSON(o.out, inspection)
	}
	return view.Inspection(o.out, inspection)
}
