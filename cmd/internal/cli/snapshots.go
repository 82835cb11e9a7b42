package cli

import (
	"context"

	"github.com/spf13/cobra"

	"cmt/analyze/ask"
	"cmt/report/summary"
	"cmt/report/term"
	"cmt/store"
)

type snapshotsOptions struct {
	*app
	format string
}

func (a *app) snapshotsCommand() *cobra.Command {
	o := snapshotsOptions{app: a}
	cmd := &cobra.Command{
		Use:   "snapshots DB",
		Short: "List the snapshots of a database",
		Long: `Snapshots are listed in the order in which they were added. Any command picks
one as DB@3, DB@-1 (the one before the latest), DB@NAME or DB@2026-12-25T10:00Z.`,
		Example: `  cmt snapshots prod.db
  cmt snapshots prod.db -o json | jq '.snapshots[] | select(.missedLists > 0)'`,
		Args: arguments(0, "DB"),
		RunE: a.reading(o.run),
	}
	bindOutput(cmd.Flags(), &o.format)
	return cmd
}

func (o *snapshotsOptions) run(ctx context.Context, s *store.Snapshot, _ []string) error {
	list, err := summary.NewList(ctx, s)
	if err != nil {
		return err
	}
	if o.format == formatJSON {
		return term.JSON(o.out, ask.Answer[*summary.List]{Result: list, Caveats: ask.Damage(s.Manifest())})
	}
	list.Print(o.out)
	o.warnOfPlaintext("this file", list.Unredacted)
	return nil
}
