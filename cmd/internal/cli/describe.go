package cli

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"cmt/analyze/ask"
	"cmt/analyze/cluster"
	"cmt/analyze/listing"
	"cmt/report/describe"
	"cmt/report/term"
)

type describeOptions struct {
	*app
	selection  ask.Selection
	showEvents bool
	format     string
}

func (a *app) describeCommand() *cobra.Command {
	o := describeOptions{app: a}
	cmd := &cobra.Command{
		Use:   "describe SOURCE (TYPE [NAME...] | TYPE/NAME...)",
		Short: "Show objects in detail, as kubectl describe does",
		Long: `Show objects in detail, with kubectl's own describers. Ages count from the
capture, and dates are in UTC. In "TYPE NAME", the beginning of a name will do.`,
		Example: `  cmt describe snapshot.db node/worker-3
  cmt describe snapshot.db pods gateway -n payments
  cmt describe snapshot.db pods -l app=web`,
		Args: arguments(unlimited, "SOURCE", "TYPE"),
		RunE: func(cmd *cobra.Command, args []string) error {
			silenceClientLogs()
			time.Local = time.UTC // Describers know no other zone.
			return a.asking(o.run)(cmd, args)
		},
	}
	bindNamespaces(cmd, &o.selection.Namespaces)
	bindSelector(cmd.Flags(), &o.selection.Labels)
	cmd.Flags().BoolVar(&o.showEvents, "show-events", true, "show each object's events")
	bindOutput(cmd.Flags(), &o.format)
	return cmd
}

func (o *describeOptions) run(ctx context.Context, c *cluster.Cluster, args []string) error {
	o.selection.Args = args
	answer, err := ask.Describe(ctx, c, o.selection)
	return deliver(o.app, answer, err, func(found *listing.Result) error {
		all, err := o.describe(ctx, c, found)
		if err != nil {
			return err
		}
		if o.format == formatJSON {
			err = term.JSON(o.out, ask.Answer[ask.Items[describe.Description]]{Result: all, Caveats: answer.Caveats})
		} else if len(all.Items) == 0 {
			o.note("No resources found")
		}
		var warnings []string
		for _, d := range all.Items {
			warnings = append(warnings, d.Warnings...)
		}
		slices.Sort(warnings)
		for _, warning := range slices.Compact(warnings) {
			o.warn("%s", warning)
		}
		return err
	})
}

// describe prints text as it goes, and then keeps only the warnings.
func (o *describeOptions) describe(
	ctx context.Context, c *cluster.Cluster, found *listing.Result,
) (all ask.Items[describe.Description], _ error) {
	describer, err := describe.New(ctx, c)
	if err != nil {
		return all, err
	}
	separator := ""
	for _, item := range found.Items {
		t, _ := found.Types.ByKind(item.GroupKind())
		d, err := describer.Describe(ctx, t, item.Ref, o.showEvents)
		if err != nil {
			return all, err
		}
		if o.format != formatJSON {
			fmt.Fprint(o.out, separator, term.SafeLines(d.Text))
			separator, d.Text = "\n\n", ""
		}
		all.Items = append(all.Items, d)
	}
	return all, nil
}
