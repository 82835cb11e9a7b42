package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"cmt/analyze/events"
	"cmt/analyze/listing"
	"cmt/report/printer"
	"cmt/report/view"
	"cmt/snapshot"
	"cmt/store"
)

type eventsOptions struct {
	*app
	query events.Query
	about string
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
  cmt events snapshot.db --for deploy/web -n shop`,
		Args: cobra.MatchAll(o.parse, arguments(0, "SOURCE"), o.print.parse),
		RunE: a.reading(o.run),
	}
	bindNamespaces(cmd, &o.query.Namespaces)
	cmd.Flags().StringVar(&o.about, "for", "", "only events of this `TYPE/NAME` and of what it owns")
	cmd.Flags().StringSliceVar(&o.query.Types, "types", nil, "only events of these `types`: Normal, Warning")
	o.print.bindFormat(cmd.Flags())
	return cmd
}

func (o *eventsOptions) parse(_ *cobra.Command, args []string) error {
	if len(args) > 1 && strings.Contains(args[1], "/") {
		return usage("unexpected argument %q; name an object with --for", args[1])
	}
	for _, t := range o.query.Types {
		if !slices.Contains([]string{"normal", "warning"}, strings.ToLower(t)) {
			return usage("--types: choose from Normal, Warning")
		}
	}
	if o.about != "" && !strings.Contains(o.about, "/") {
		return usage("--for: name one object, as in deploy/web")
	}
	return nil
}

func (o *eventsOptions) run(ctx context.Context, s *store.Snapshot, _ []string) error {
	o.print.OneNamespace = len(o.query.Namespaces) == 1
	list, err := o.find(ctx, s)
	if err != nil {
		return err
	}
	covered := snapshot.Query{Kind: snapshot.EventKind, Namespaces: o.query.Namespaces}
	if err := o.checkCoverage(ctx, s, "events", covered, len(list) == 0); err != nil {
		return err
	}
	if len(list) == 0 && !o.print.Format.ShowsEmptiness() {
		o.note("No events found")
		return nil
	}
	if format := o.print.Format.String(); format == "" || format == formatText {
		view.Events(o.out, list, s.Manifest().CapturedAt, o.print.Options)
		return nil
	}
	return printer.Print(ctx, o.out, events.Listing(s, list), o.print.Options)
}

// find also serves an object that is gone, as long as its events are not.
func (o *eventsOptions) find(ctx context.Context, r snapshot.Reader) ([]events.Event, error) {
	if o.about == "" {
		return events.List(ctx, r, o.query)
	}
	found, err := listing.Find(ctx, r, []string{o.about}, listing.Query{Namespaces: o.query.Namespaces})
	if err != nil {
		return nil, err
	}
	list, err := events.For(ctx, r, found, o.query)
	if err == nil && len(list) == 0 {
		err = o.reportUnfound(found)
	}
	return list, err
}
