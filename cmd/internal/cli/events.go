package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"cmt/analyze/ask"
	"cmt/analyze/cluster"
	"cmt/analyze/events"
	"cmt/report/printer"
	"cmt/report/view"
)

type eventsOptions struct {
	*app
	query ask.EventsOptions
	print printFlags
}

func (a *app) eventsCommand() *cobra.Command {
	o := eventsOptions{app: a}
	cmd := &cobra.Command{
		Use:   "events SOURCE",
		Short: "List events, oldest first",
		Long: `List events in the order in which they were last seen, oldest first. With --for,
those of one object and of all that it owns: a Deployment's ReplicaSets and pods.`,
		Example: `  cmt events snapshot.db --types Warning
  cmt events snapshot.db --for deploy/web -n shop
  cmt events snapshot.db --since 10m --field-selector reason=BackOff`,
		Args: cobra.MatchAll(o.parse, arguments(0, "SOURCE"), o.print.parse),
		RunE: a.asking(o.run),
	}
	bindNamespaces(cmd, &o.query.Namespaces)
	cmd.Flags().StringVar(&o.query.About, "for", "", "only events of this `TYPE/NAME` and of what it owns")
	cmd.Flags().StringSliceVar(&o.query.Types, "types", nil, "only events of these `types`: Normal, Warning")
	cmd.Flags().DurationVar(&o.query.Within, "since", 0, "only events seen this long before the capture, as in 10m")
	bindFieldSelector(cmd.Flags(), &o.query.Fields)
	o.print.bindFormat(cmd.Flags())
	return cmd
}

func (o *eventsOptions) parse(_ *cobra.Command, args []string) error {
	if len(args) > 1 && strings.Contains(args[1], "/") {
		return usage("unexpected argument %q; name an object with --for", args[1])
	}
	return o.query.Check()
}

func (o *eventsOptions) run(ctx context.Context, c *cluster.Cluster, _ []string) error {
	o.print.OneNamespace = len(o.query.Namespaces) == 1
	answer, err := ask.Events(ctx, c, o.query)
	return deliver(o.app, answer, err, func(list []events.Event) error {
		switch format := o.print.Format.String(); {
		case len(list) == 0 && !o.print.Format.ShowsEmptiness():
			o.note("No events found")
		case format == "" || format == formatText:
			view.Events(o.out, list, c.Clock.Now, o.print.Options)
		default:
			return printer.Print(ctx, o.out, events.Listing(c, list), o.print.Options)
		}
		return nil
	})
}
