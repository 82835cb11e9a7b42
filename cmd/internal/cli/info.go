package cli

import (
	"context"

	"github.com/spf13/cobra"

	"cmt/analyze/ask"
	"cmt/report/summary"
	"cmt/report/term"
	"cmt/store"
)

type infoOptions struct {
	*app
	format string
	all    bool
}

func (a *app) infoCommand() *cobra.Command {
	o := infoOptions{app: a}
	cmd := &cobra.Command{
		Use:   "info SOURCE",
		Short: "Show what a snapshot is, what it holds and what it lacks",
		Example: `  cmt info snapshot.db
  cmt info support-bundle.tar.gz -o json | jq .coverage`,
		Args: arguments(0, "SOURCE"),
		RunE: a.reading(o.run),
	}
	bindOutput(cmd.Flags(), &o.format)
	cmd.Flags().BoolVar(&o.all, "all", false, "also kinds with no objects, and every problem")
	return cmd
}

func (o *infoOptions) run(ctx context.Context, s *store.Snapshot, _ []string) error {
	info, err := summary.NewInfo(ctx, s)
	if err != nil {
		return err
	}
	info.Format, info.Snapshot, info.Snapshots = s.Format, s.Number, s.Total
	if info.Unredacted, err = s.Unredacted(ctx); err != nil {
		return err
	}
	if o.format == formatJSON {
		return term.JSON(o.out, ask.Answer[summary.Info]{Result: info, Caveats: ask.Damage(s.Manifest())})
	}
	info.Print(o.out, o.all)
	return nil
}
