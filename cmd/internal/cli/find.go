package cli

import (
	"context"

	"github.com/spf13/cobra"

	"cmt/analyze/ask"
	"cmt/analyze/cluster"
	"cmt/analyze/find"
	"cmt/report/view"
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
		Long: `Search every object, event, log and kept file for TEXT, in any letter case, and
show the field or line of each hit. The objects to which it belongs come first.
An IP address matches only as a whole: 10.0.0.1 is not found in 10.0.0.12.`,
		Example: `  cmt find snapshot.db 10.244.1.17
  cmt find snapshot.db registry.example.com/shop/web -o json`,
		Args: arguments(0, "SOURCE", "TEXT"),
		RunE: a.asking(o.run),
	}
	bindNamespaces(cmd, &o.namespaces)
	cmd.Flags().UintVar(&o.limit, "limit", 0, "show at most `N` hits in each section of the text")
	bindOutput(cmd.Flags(), &o.format)
	return cmd
}

func (o *findOptions) run(ctx context.Context, c *cluster.Cluster, args []string) error {
	collectOften()
	answer, err := ask.Find(ctx, c, args[0], o.namespaces)
	return deliver(o.app, answer, err, func(hits *find.Hits) error {
		if o.format == formatJSON {
			return view.HitsJSON(o.out, hits.All(ctx), answer.Caveats)
		}
		if hits.Empty() {
			o.note("%q occurs nowhere in what was captured", args[0])
		}
		return view.Hits(o.out, hits.All(ctx), int(o.limit))
	})
}
