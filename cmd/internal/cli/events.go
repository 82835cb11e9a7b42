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
	query  events.Query
	about  string
	output string
	print  printer.Options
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
		Args: cobra.MatchAll(arguments(0, "SOURCE"), o.parse),
		RunE: a.reading(o.run),
	}
	bindNamespaces(cmd, &o.query.Namespaces)
	cmd.Flags().StringVar(&o.about, "for", "", "only events of this `TYPE/NAME` and of what it owns")
	cmd.Flags().StringSliceVar(&o.query.Types, "types", nil, "only events of these `types`: Normal, Warning")
	cmd.Flags().StringVarP(&o.output, "output", "o", "", "output `format`: "+printer.Formats)
	cmd.Flags().BoolVar(&o.print.NoHeaders, "no-headers", false, "print no headings")
	return cmd
}

func (o *eventsOptions) parse(*cobra.Command, []string) (err error) {
	for _, t := range o.query.Types {
		if !slices.Contains([]string{"normal", "warning"}, strings.ToLower(t)) {
			return usage("--types: choose from Normal, Warning")
		}
	}
	if o.about != "" && !strings.Contains(o.about, "/") {
		return usage("--for: name one object, as in deploy/web")
	}
	if o.print.Format, err = printer.ParseFormat(o.output); err != nil {
		return usage("--output: %w", err)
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
	if o.output == "" || o.output == formatText {
		view.Events(o.out, list, s.Manifest().CapturedAt, o.print)
		return nil
	}
	return printer.Print(ctx, o.out, events.Listing(s, list), o.print)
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
