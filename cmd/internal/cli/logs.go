package cli

import (
	"cmp"
	"context"
	"math"

	"github.com/spf13/cobra"

	"cmt/analyze/ask"
	"cmt/analyze/cluster"
	"cmt/analyze/logs"
	"cmt/analyze/logs/grep"
	"cmt/analyze/logs/record"
	"cmt/report/term"
	"cmt/report/view"
	"cmt/snapshot/words"
)

type logsOptions struct {
	*app
	logs                 ask.LogsOptions
	style                view.LogStyle
	ignoreCase, patterns bool
	tail                 int
	context, limit       uint
	format               string
}

// patternsOnAScreen take three or four lines each.
const patternsOnAScreen = 10

func (a *app) logsCommand() *cobra.Command {
	o := logsOptions{app: a}
	cmd := &cobra.Command{
		Use:   "logs SOURCE (POD | TYPE/NAME | FILE | -l SELECTOR | --grep PATTERN | --patterns) [CONTAINER]",
		Short: "Print, search or summarize logs",
		Long: `Print the log of a pod, or of the pod of a workload that kubectl logs would pick
among those whose log was captured. Of a bundle, node/NAME gives the node's own
logs, with one's name in the place of CONTAINER, and FILE any kept file.

--patterns says what the logs complain of. It groups their records by template,
and puts first the errors, what is still going on, what began lately, and what
only one replica says.

--patterns, --grep and --level read every pod and container that the other
arguments allow, the runs before a restart too, and with none, node logs as well.
Exit status 3 says that the log was not captured.`,
		Example: `  cmt logs snapshot.db --patterns
  cmt logs snapshot.db deploy/gateway --previous --tail 20
  cmt logs snapshot.db db-0 -c postgres
  cmt logs snapshot.db -l app=web -n shop --merge --since 10m
  cmt logs snapshot.db --grep 'timeout|refused' -i -C 2`,
		Args: cobra.MatchAll(arguments(2, "SOURCE"), o.parse, o.parseFilter),
		RunE: a.asking(o.run),
	}
	flags := cmd.Flags()
	bindNamespaces(cmd, &o.logs.Namespaces)
	bindSelector(flags, &o.logs.Labels)
	flags.StringVarP(&o.logs.Choice.Container, "container", "c", "", "the container's `name`")
	flags.BoolVar(&o.logs.Choice.AllContainers, "all-containers", false, "every container of the pod")
	flags.BoolVar(&o.logs.AllPods, "all-pods", false, "every pod of the workload")
	flags.BoolVarP(&o.logs.Choice.Previous, "previous", "p", false, "the run before the last restart")
	flags.IntVar(&o.tail, "tail", -1, "only the last `N` lines of each log")
	flags.DurationVar(&o.logs.Since, "since", 0, "only lines of this long before the capture, as in 10m")
	flags.Var(parsed(&o.logs.Filter.Since, "time", ask.ParseTime), "since-time",
		"only lines from this time on, as in 2026-01-02T15:04:05Z")
	flags.Var(parsed(&o.logs.Filter.Pattern, "expression", grep.Compile), "grep",
		"only lines that match this regular expression")
	flags.BoolVarP(&o.ignoreCase, "ignore-case", "i", false, "let --grep match in any letter case")
	flags.Var(parsed(&o.logs.Filter.Level, "level", record.ParseLevel), "level",
		"only records of at least this level: debug, info, warning, error or fatal")
	flags.UintVarP(&o.context, "context", "C", 0, "also `N` lines before and after each that --grep or --level finds")
	flags.BoolVar(&o.logs.Merge, "merge", false, "every pod and container, with their lines merged by time")
	flags.BoolVar(&o.patterns, "patterns", false, "group the records by template")
	flags.UintVar(&o.limit, "limit", patternsOnAScreen, "show `N` patterns in the text, or with 0 all; JSON has all")
	flags.BoolVar(&o.style.Timestamps, "timestamps", false, "begin each line with its time")
	flags.BoolVar(&o.style.Prefix, "prefix", false, "begin each line with its pod and container, even for one log")
	bindOutput(flags, &o.format)
	return cmd
}

func (o *logsOptions) parse(_ *cobra.Command, args []string) error {
	switch {
	case len(args) == 3 && o.logs.Choice.Container != "":
		return usage("give the container either after the pod or with -c")
	case len(args) == 3:
		o.logs.Choice.Container = args[2]
	}
	if len(args) > 1 {
		o.logs.Target = args[1]
	}
	return nil
}

func (o *logsOptions) parseFilter(cmd *cobra.Command, _ []string) (err error) {
	filter := &o.logs.Filter
	switch {
	case o.ignoreCase && filter.Pattern == nil:
		return usage("-i needs --grep")
	case !o.patterns && cmd.Flags().Changed("limit"):
		return usage("--limit needs --patterns; for lines, give --tail")
	case o.ignoreCase:
		filter.Pattern, err = grep.Compile("(?i)" + filter.Pattern.String())
	}
	if o.tail >= 0 {
		filter.Tail = &o.tail
	}
	filter.Context = int(min(o.context, math.MaxInt32))
	return cmp.Or(err, o.logs.Check(o.patterns))
}

func (o *logsOptions) run(ctx context.Context, c *cluster.Cluster, _ []string) error {
	collectOften()
	if o.patterns {
		answer, err := ask.Patterns(ctx, c, o.logs)
		return show(o.app, answer, err, o.format, func(s term.Screen, all *logs.Patterns) {
			view.Patterns(s, all, int(min(o.limit, math.MaxInt32)))
		})
	}
	answer, err := ask.Logs(ctx, c, o.logs)
	return deliver(o.app, answer, err, func(set *ask.LogSet) error { return o.print(ctx, set, answer.Caveats) })
}

// print writes log by log, so that memory stays flat.
func (o *logsOptions) print(ctx context.Context, set *ask.LogSet, caveats ask.Caveats) (err error) {
	if set.Picked {
		o.note("%s", view.PickedLog(set.Files[0]))
	}
	matched := false
	excerpts := func(yield func(ask.LogExcerpt, error) bool) {
		set.Read(ctx)(func(log ask.LogExcerpt, err error) bool {
			matched = true
			return yield(log, err)
		})
	}
	if o.format == formatJSON {
		err = view.LogsJSON(o.out, excerpts, caveats)
	} else {
		o.style.Prefix = o.style.Prefix || set.Mixed
		o.style.Gaps = o.context > 0
		err = view.Logs(o.out, excerpts, o.style)
	}
	if !matched {
		o.note("No line matches in %s", words.Count(len(set.Files), "log"))
	}
	return err
}
