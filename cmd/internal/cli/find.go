package cli

import (
	"context"

	"github.com/spf13/cobra"

	"cmt/analyze/find"
	"cmt/report/term"
	"cmt/report/view"
	"cmt/snapshot/words"
	"cmt/store"
)

type findOptions struct {
	*app
	namespaces []string
	limit      uint
	format     string
}

func (a *app) findCommand() *cobra.Command {
	o := findOptions{app: a}
	cmd := &cobra.Command{
		Use:   "find SOURCE TEXT",
		Short: "Find where an address, UID, image or name occurs",
		Long: `Search every object, event and log for TEXT, in any letter case, and show the
field or line of each hit. The objects to which it belongs come first. An IP
address matches only as a whole: 10.0.0.1 is not found in 10.0.0.12.`,
		Example: `  cmt find snapshot.db 10.244.1.17
  cmt find snapshot.db registry.example.com/shop/web -o json`,
		Args: arguments(0, "SOURCE", "TEXT"),
		RunE: a.reading(o.run),
	}
	bindNamespaces(cmd, &o.namespaces)
	cmd.Flags().UintVar(&o.limit, "limit", 0, "show at most `N` hits in each section of the text")
	bindOutput(cmd.Flags(), &o.format)
	return cmd
}

func (o *findOptions) run(ctx context.Context, s *store.Snapshot, args []string) error {
	hits, err := find.Text(ctx, s, args[0], o.namespaces)
	if err != nil {
		return err
	}
	if o.format == formatJSON {
		err = term.JSON(o.out, map[string][]find.Hit{"hits": hits})
	} else if view.Hits(o.out, hits, int(o.limit)); len(hits) == 0 {
		o.note("%q occurs nowhere in what was captured", args[0])
	}
	if missed := len(s.Manifest().Coverage.Missed()); missed > 0 {
		o.note("note: the snapshot lacks %s; see 'cmt info'", words.Count(missed, "list"))
	}
	return err
}
