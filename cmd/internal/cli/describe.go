package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"cmt/analyze/listing"
	"cmt/report/describe"
	"cmt/report/term"
	"cmt/store"
)

type describeOptions struct {
	*app
	query      listing.Query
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
			return a.reading(o.run)(cmd, args)
		},
	}
	bindNamespaces(cmd, &o.query.Namespaces)
	bindSelector(cmd.Flags(), &o.query.Labels)
	cmd.Flags().BoolVar(&o.showEvents, "show-events", true, "show each object's events")
	bindOutput(cmd.Flags(), &o.format)
	return cmd
}

func (o *describeOptions) run(ctx context.Context, s *store.Snapshot, args []string) error {
	found, err := o.find(ctx, s, args)
	if err != nil {
		return err
	}
	if unanswered(found) {
		return o.reportUnfound(found)
	}
	describer, err := describe.New(ctx, s)
	if err != nil {
		return err
	}
	var all []describe.Description
	var warnings []string
	for i, item := range found.Items {
		t, _ := found.Types.ByKind(item.GroupKind())
		d, err := describer.Describe(ctx, t, item.Ref, o.showEvents)
		if err != nil {
			return err
		}
		warnings = append(warnings, d.Warnings...)
		switch {
		case o.format == formatJSON:
			all = append(all, d)
		case i == 0:
			fmt.Fprint(o.out, term.SafeLines(d.Text))
		default:
			fmt.Fprint(o.out, "\n\n", term.SafeLines(d.Text))
		}
	}
	if o.format == formatJSON {
		if err := term.JSON(o.out, map[string][]describe.Description{"items": all}); err != nil {
			return err
		}
	} else if len(found.Items) == 0 {
		o.note("No resources found")
	}
	slices.Sort(warnings)
	for _, warning := range slices.Compact(warnings) {
		o.warn("%s", warning)
	}
	return o.reportUnfound(found)
}

// find takes a name that fits no object for a prefix, as kubectl describe does.
func (o *describeOptions) find(ctx context.Context, s *store.Snapshot, args []string) (*listing.Result, error) {
	found, err := listing.Find(ctx, s, args, o.query)
	if err != nil || len(args) != 2 || strings.Contains(args[0], "/") || len(found.Items) > 0 {
		return found, err
	}
	all, err := listing.Find(ctx, s, args[:1], o.query)
	if err != nil {
		return nil, err
	}
	all.Items = slices.DeleteFunc(all.Items, func(item listing.Item) bool { return !strings.HasPrefix(item.Name, args[1]) })
	if len(all.Items) == 0 {
		return found, nil
	}
	return all, nil
}
