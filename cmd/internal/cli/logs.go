package cli

import (
	"context"
	"regexp"

	"github.com/spf13/cobra"

	"cmt/analyze/ask"
	"cmt/analyze/cluster"
	"cmt/report/term"
	"cmt/report/view"
	"cmt/snapshot/words"
)

type logsOptions struct {
	*app
	logs   ask.LogsOptions
	style  view.LogStyle
	tail   int
	format string
}

func (a *app) logsCommand() *cobra.Command {
	o := logsOptions{app: a}
	cmd := &cobra.Command{
		Use:   "logs SOURCE (POD | TYPE/NAME | -l SELECTOR | --grep PATTERN) [CONTAINER]",
		Short: "Print or search container logs",
		Long: `Print the log of a pod, or of the pod of a workload that kubectl logs would pick
among those whose log was captured.

--grep searches every pod and container that the other arguments allow, the
runs before a restart too. Exit status 3 says that the log was not captured.`,
		Example: `  cmt logs snapshot.db deploy/gateway --previous --tail 20
  cmt logs snapshot.db db-0 -c postgres
  cmt logs snapshot.db -l app=web -n shop
  cmt logs snapshot.db --grep '(?i)timeout|refused'`,
		Args: cobra.MatchAll(arguments(2, "SOURCE"), o.parse),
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
	flags.Var(parsed(&o.logs.Filter.Pattern, "expression", regexp.Compile), "grep",
		"only lines that match this regular expression")
	flags.BoolVar(&o.style.Timestamps, "timestamps", false, "begin each line with its time")
	flags.BoolVar(&o.style.Prefix, "prefix", false, "begin each line with its pod and container, even for one log")
	bindOutput(flags, &o.format)
	return cmd
}

func (o *logsOptions) parse(_ *cobra.Command, args []string) error {
	searching := o.logs.Filter.Pattern != nil
	switch {
	case len(args) == 1 && o.logs.Labels == nil && !searching:
		return usage("name a pod or a workload, or give -l or --grep")
	case len(args) > 1 && o.logs.Labels != nil:
		return usage("give either a name or a selector, not both")
	case len(args) == 3 && o.logs.Choice.Container != "":
		return usage("give the container either after the pod or with -c")
	case len(args) == 3:
		o.logs.Choice.Container = args[2]
	}
	if o.tail >= 0 {
		o.logs.Filter.Tail = &o.tail
	}
	if len(args) > 1 {
		o.logs.Target = args[1]
	}
	return nil
}

func (o *logsOptions) run(ctx context.Context, c *cluster.Cluster, _ []string) error {
	answer, err := ask.Logs(ctx, c, o.logs)
	return deliver(o.app, answer, err, func(set *ask.LogSet) error { return o.print(ctx, set, answer.Caveats) })
}

// print writes text log by log, so that memory stays flat.
func (o *logsOptions) print(ctx context.Context, set *ask.LogSet, caveats ask.Caveats) error {
	if set.Picked {
		o.note("Showing container %s of pod/%s", set.Logs[0].Container, set.Logs[0].Pod)
	}
	searchingAll := o.logs.Filter.Pattern != nil && o.logs.Target == ""
	o.style.Prefix = o.style.Prefix || len(set.Logs) > 1 || searchingAll
	var all struct {
		Logs    []ask.LogExcerpt `json:"logs"`
		Caveats ask.Caveats      `json:"caveats,omitempty"`
	}
	all.Caveats = caveats
	matched := false
	for log, err := range set.Read(ctx) {
		if err != nil {
			return err
		}
		matched = true
		if o.format == formatJSON {
			all.Logs = append(all.Logs, log)
		} else {
			view.Log(o.out, log, o.style)
		}
	}
	if !matched {
		o.note("No line matches in %s", words.Count(len(set.Logs), "log"))
	}
	if o.format == formatJSON {
		return term.JSON(o.out, all)
	}
	return nil
}
