package cli

import (
	"context"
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
			prepareDescribers()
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
		warnings, err := o.print(ctx, c, found, answer.Caveats)
		for _, warning := range warnings {
			o.warn("%s", warning)
		}
		return err
	})
}

func (o *describeOptions) print(
	ctx context.Context, c *cluster.Cluster, found *listing.Result, caveats ask.Caveats,
) (warnings []string, _ error) {
	if o.format != formatJSON {
		if len(found.Items) == 0 {
			o.note("No resources found")
		}
		return describe.Print(ctx, o.out, c, found, o.showEvents)
	}
	all := ask.Answer[ask.Items[describe.Description]]{Caveats: caveats}
	warnings, err := describe.Each(ctx, c, found, o.showEvents, func(d describe.Description) error {
		all.Result.Items = append(all.Result.Items, d)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return warnings, term.JSON(o.out, all)
}

// prepareDescribers sets what kubectl's describers take from the process.
func prepareDescribers() {
	silenceClientLogs()
	time.Local = time.UTC // They know no other zone.
}
