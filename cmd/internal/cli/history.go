package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"cmt/analyze/diff"
	"cmt/analyze/history"
	"cmt/report/term"
	"cmt/report/view"
	"cmt/store"
)

type historyOptions struct {
	*app
	diff   diff.Options
	last   uint16
	whole  bool
	format string
}

func (a *app) historyCommand() *cobra.Command {
	o := historyOptions{app: a}
	cmd := &cobra.Command{
		Use:   "history DB [TYPE[,TYPE] | TYPE/NAME]",
		Short: "Show the timeline of an object, or of the cluster",
		Long: `Show what changed with each snapshot of a database, the oldest first, in the
terms of 'cmt diff': what was created, changed or deleted, by whom, and how its
health went. An object need not exist any more. DB@N ends the timeline there.`,
		Example: `  cmt history history.db deploy/web -n shop
  cmt history history.db --last 12
  cmt history history.db configmaps,secrets -o json`,
		Args: arguments(2, "DB"),
		RunE: a.reading(o.run),
	}
	bindComparison(cmd, &o.diff, &o.whole)
	cmd.Flags().Uint16Var(&o.last, "last", 0, "only the last `N` snapshots (default all)")
	bindOutput(cmd.Flags(), &o.format)
	return cmd
}

func (o *historyOptions) run(ctx context.Context, s *store.Snapshot, args []string) (err error) {
	if o.diff.Health, err = o.healthTable(); err != nil {
		return err
	}
	if err := o.warnIfPlaintext(ctx, s); err != nil {
		return err
	}
	timeline, err := o.timeline(ctx, s, args)
	if err != nil {
		return err
	}
	if o.format == formatJSON {
		return term.JSON(o.out, timeline)
	}
	view.Timeline(o.out, timeline, o.whole)
	return nil
}

func (o *historyOptions) timeline(ctx context.Context, s *store.Snapshot, args []string) (*history.Timeline, error) {
	if !strings.Contains(strings.Join(args, "/"), "/") {
		if err := narrow(ctx, &o.diff, args, s); err != nil {
			return nil, err
		}
		return history.Of(ctx, s, int(o.last), o.diff)
	}
	if o.diff.Labels != nil {
		return nil, usage("give either a name or a selector, not both")
	}
	object, err := history.Locate(ctx, s, args, o.diff.Namespaces)
	if err != nil {
		return nil, err
	}
	return history.OfObject(ctx, s, object, int(o.last), o.diff)
}
