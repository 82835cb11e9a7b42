package cli

import (
	"context"
	"errors"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"cmt/report/summary"
	"cmt/report/term"
	"cmt/snapshot"
	"cmt/snapshot/words"
	"cmt/store"
)

type pruneOptions struct {
	*app
	prune  store.PruneOptions
	format string
}

func (a *app) pruneCommand() *cobra.Command {
	o := pruneOptions{app: a}
	cmd := &cobra.Command{
		Use:   "prune DB --keep AGE|COUNT",
		Short: "Remove old snapshots from a database, and give their space back",
		Long: `Prune removes all snapshots but those that --keep asks for, and erases what only
they held. The others stay exactly as they were, under the same numbers.

A count keeps those added last. An age counts back from the newest snapshot, so
a history that has stopped is not emptied. With both, either keeps a snapshot.
A dump that records no time is as old as its import.

The newest complete capture of each cluster always stays, as does any snapshot
with lists that no newer one has, and importing old ones pushes out no newer.`,
		Example: `  cmt prune prod.db --keep 14d
  cmt prune prod.db --keep 100 --dry-run
  cmt prune prod.db --keep 12h --keep 10`,
		Args: arguments(0, "DB"),
		RunE: func(cmd *cobra.Command, args []string) error { return o.run(cmd.Context(), args[0]) },
	}
	bindKeep(cmd.Flags(), &o.prune.Keep)
	cmd.Flags().BoolVar(&o.prune.DryRun, "dry-run", false, "only say what would be removed")
	cmd.Flags().BoolVar(&o.prune.Force, "force", false, "keep only what --keep asks for, even if the newest complete capture goes")
	bindOutput(cmd.Flags(), &o.format)
	return cmd
}

func (o *pruneOptions) run(ctx context.Context, path string) error {
	if o.prune.Keep == (store.Retention{}) {
		return usage("say what to keep, as in --keep 14d or --keep 100")
	}
	pruned, err := store.Prune(ctx, path, o.prune)
	if err != nil {
		return err
	}
	if o.format == formatJSON {
		return term.JSON(o.out, pruned)
	}
	o.out.Paragraph(term.Plain, describePruning(path, pruned, o.prune.DryRun))
	if len(pruned.Spared) > 0 {
		o.out.Paragraph(term.Plain, o.program.inProse(describeSparing(pruned)))
	}
	o.printPlaintext(path, pruned.Unredacted)
	return nil
}

func describePruning(path string, p store.Pruned, dryRun bool) string {
	size := words.Bytes(float64(p.BytesAfter))
	if len(p.Removed) == 0 {
		return "Nothing to remove: " + path + " holds " + words.Count(p.Kept, "snapshot") + " in " + size + "."
	}
	removed := words.Count(len(p.Removed), "snapshot") + " (" + rangesOf(p.Removed) + ")"
	if dryRun {
		return "Would remove " + removed + " and keep " + words.Number(p.Kept) + "."
	}
	return "Removed " + removed + " and kept " + words.Number(p.Kept) + "; " +
		path + " went from " + words.Bytes(float64(p.BytesBefore)) + " to " + size + "."
}

func describeSparing(p store.Pruned) string {
	return "Spared " + rangesOf(p.Spared) + " as the newest or most complete; only 'cmt prune --force' removes those."
}

func rangesOf(snapshots []snapshot.Meta) string {
	numbers := make([]int64, len(snapshots))
	for i, m := range snapshots {
		numbers[i] = m.Number
	}
	return summary.Ranges(numbers)
}

// bindKeep adds --keep, which takes an age or a count, and can be given once for each.
func bindKeep(flags *pflag.FlagSet, keep *store.Retention) {
	set := func(text string) (err error) {
		if count, err := strconv.Atoi(text); err == nil && count > 0 {
			keep.Count = count
			return nil
		}
		if keep.Age, err = parsePeriod(text); err != nil {
			return errors.New("want an age such as 12h, 14d or 4w, or a count above zero")
		}
		return nil
	}
	flags.Var(parsedFlag{typeName: "age|count", set: set}, "keep",
		"snapshots to keep, by age (14d) or by count (100); the rest are pruned")
}

// parsePeriod reads a duration above zero, which may begin with weeks or days.
func parsePeriod(text string) (time.Duration, error) {
	const day = 24 * time.Hour
	errSyntax := errors.New("want a duration such as 30s, 5m, 12h or 14d")
	var total float64
	for _, unit := range []struct {
		letter string
		length time.Duration
	}{{"w", 7 * day}, {"d", day}} {
		if number, rest, found := strings.Cut(text, unit.letter); found {
			n, err := strconv.ParseFloat(number, 64)
			if err != nil {
				return 0, errSyntax
			}
			total, text = total+n*float64(unit.length), rest
		}
	}
	if text != "" {
		rest, err := time.ParseDuration(text)
		if err != nil {
			return 0, errSyntax
		}
		total += float64(rest)
	}
	if total >= 1 && total < math.MaxInt64 {
		return time.Duration(total), nil
	}
	return 0, errSyntax
}
