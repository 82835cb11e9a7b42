package cli

import (
	"context"

	"github.com/spf13/cobra"

	"cmt/analyze/ask"
	"cmt/analyze/cluster"
	"cmt/analyze/timeline"
	"cmt/report/term"
	"cmt/report/view"
)

type timelineOptions struct {
	*app
	timeline  ask.TimelineOptions
	style     view.TimelineStyle
	noHistory bool
	format    string
}

func (a *app) timelineCommand() *cobra.Command {
	o := timelineOptions{app: a}
	cmd := &cobra.Command{
		Use:   "timeline SOURCE [TYPE/NAME]",
		Short: "Say what happened, in order",
		Long: `Merge all that one snapshot says of the past: Events, containers' starts and ends,
conditions, rollouts, creations, deletions, edits, and the first time that each
error was logged. Earlier snapshots of a database add their changes.

Repeats, replicas and what happened together share a line, and "!" marks trouble.
For an object, the timeline covers what that owns and relies on.`,
		Example: `  cmt timeline snapshot.db --since 20m
  cmt timeline snapshot.db deploy/web -n shop
  cmt timeline snapshot.db node/worker-3 -o markdown`,
		Args: cobra.MatchAll(arguments(2, "SOURCE"), o.parse),
		RunE: a.asking(o.run),
	}
	const twoScreens = 50
	flags := cmd.Flags()
	bindNamespaces(cmd, &o.timeline.Namespaces)
	flags.DurationVar(&o.timeline.Within, "since", 0, "only this long before the capture, as in 20m")
	flags.Var(parsed(&o.timeline.Since, "time", ask.ParseTime), "since-time", "only from then on (UTC unless it says)")
	flags.IntVar(&o.style.Limit, "limit", twoScreens, "show the `N` entries that tell most, or with 0 all; JSON has all")
	flags.BoolVarP(&o.style.Whole, "verbose", "v", false, "don't cut long names and messages")
	flags.BoolVar(&o.noHistory, "no-history", false, "don't read earlier snapshots")
	bindOutput(flags, &o.format, formatMarkdown)
	return cmd
}

func (o *timelineOptions) parse(*cobra.Command, []string) error {
	switch {
	case o.timeline.Within < 0 || o.style.Limit < 0:
		return usage("--since and --limit must not be negative")
	case o.timeline.Within != 0 && !o.timeline.Since.IsZero():
		return usage("give either --since or --since-time, not both")
	}
	return nil
}

func (o *timelineOptions) run(ctx context.Context, c *cluster.Cluster, args []string) error {
	o.timeline.Args = args
	if o.noHistory {
		o.timeline.Snapshots = 1
	}
	answer, err := ask.Timeline(ctx, c, o.timeline)
	return show(o.app, answer, err, o.format, func(s term.Screen, t *timeline.Timeline) {
		if o.format == formatMarkdown {
			o.warnOfUnredactedReport(c)
			view.TimelineMarkdown(s, t, o.style)
		} else {
			view.Timeline(s, t, o.style)
		}
	})
}
