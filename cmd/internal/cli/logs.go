package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"cmt/analyze/listing"
	"cmt/analyze/logs"
	"cmt/analyze/pods"
	"cmt/report/view"
	"cmt/snapshot"
	"cmt/snapshot/words"
	"cmt/store"
)

type logsOptions struct {
	*app
	query   listing.Query
	choice  logs.Choice
	filter  logs.Filter
	style   view.LogStyle
	allPods bool
	tail    int
	since   time.Duration
	format  string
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
		RunE: a.reading(o.run),
	}
	flags := cmd.Flags()
	bindNamespaces(cmd, &o.query.Namespaces)
	bindSelector(flags, &o.query.Labels)
	flags.StringVarP(&o.choice.Container, "container", "c", "", "the container's `name`")
	flags.BoolVar(&o.choice.AllContainers, "all-containers", false, "every container of the pod")
	flags.BoolVar(&o.allPods, "all-pods", false, "every pod of the workload")
	flags.BoolVarP(&o.choice.Previous, "previous", "p", false, "the run before the last restart")
	flags.IntVar(&o.tail, "tail", -1, "only the last `N` lines of each log")
	flags.DurationVar(&o.since, "since", 0, "only lines of this long before the capture, as in 10m")
	flags.Func("grep", "only lines that match this regular `expression`", func(text string) (err error) {
		o.filter.Pattern, err = regexp.Compile(text)
		return err
	})
	flags.BoolVar(&o.style.Timestamps, "timestamps", false, "begin each line with its time")
	flags.BoolVar(&o.style.Prefix, "prefix", false, "begin each line with its pod and container, even for one log")
	bindOutput(flags, &o.format)
	return cmd
}

func (o *logsOptions) parse(_ *cobra.Command, args []string) error {
	searching := o.filter.Pattern != nil
	switch {
	case len(args) == 1 && o.query.Labels == nil && !searching:
		return usage("name a pod or a workload, or give -l or --grep")
	case len(args) > 1 && o.query.Labels != nil:
		return usage("give either a name or a selector, not both")
	case len(args) == 3 && o.choice.Container != "":
		return usage("give the container either after the pod or with -c")
	case len(args) == 3:
		o.choice.Container = args[2]
	}
	if o.tail >= 0 {
		o.filter.Tail = &o.tail
	}
	o.allPods = o.allPods || searching || o.query.Labels != nil
	o.choice.AllContainers = o.choice.AllContainers || searching
	o.choice.BothRuns = searching && !o.choice.Previous
	return nil
}

func (o *logsOptions) run(ctx context.Context, s *store.Snapshot, args []string) error {
	m := s.Manifest()
	if o.since > 0 {
		if !m.Logs.Timestamps || m.CapturedAt.IsZero() {
			return incomplete("--since needs the time of the capture and of each line, which this source lacks")
		}
		o.filter.Since = m.CapturedAt.Add(-o.since)
	}
	available, err := logs.List(ctx, s, o.query.Namespaces)
	if err != nil {
		return err
	}
	chosen, err := o.choose(ctx, s, available, args)
	if err != nil {
		return err
	}
	o.style.Prefix = o.style.Prefix || len(chosen) > 1 || o.filter.Pattern != nil && len(args) == 0
	result := view.NewLogs(o.out, o.style, o.format == formatJSON)
	lines := 0
	for _, log := range chosen {
		read, err := logs.Read(ctx, s, log, o.filter)
		if err != nil {
			return err
		}
		if lines += len(read); len(read) > 0 || o.filter.Pattern == nil {
			result.Add(log, read)
		}
	}
	if lines == 0 && o.filter.Pattern != nil {
		o.note("No line matches in %s", words.Count(len(chosen), "log"))
	}
	return result.Close()
}

// choose returns at least one log, or an error that says why there is none.
func (o *logsOptions) choose(ctx context.Context, r snapshot.Reader, available []snapshot.Log, args []string) ([]snapshot.Log, error) {
	if len(args) == 0 && o.query.Labels == nil {
		return o.orNotCaptured(r, o.choice.Narrow(available), available, "any pod")
	}
	target, what := "pods", "a pod with these labels"
	if len(args) > 0 {
		if target = args[0]; !strings.Contains(target, "/") {
			target = "pod/" + target
		}
		what = target
	}
	found, err := listing.Find(ctx, r, []string{target}, o.query)
	if err != nil {
		return nil, err
	}
	// Bundles can hold the log of a pod whose object they lack.
	if len(found.Misses) == 1 && found.Misses[0].Type.GroupKind() == snapshot.PodKind {
		if own := slices.DeleteFunc(available, func(l snapshot.Log) bool { return l.Pod != found.Misses[0].Name }); len(own) > 0 {
			return o.orNotCaptured(r, o.choice.Narrow(own), own, what)
		}
	}
	if len(found.Items) == 0 {
		return nil, cmp.Or(o.reportUnfound(found), errors.New("no pod has these labels"))
	}
	candidates, err := pods.Of(ctx, r, found.Entries()...)
	if err != nil {
		return nil, err
	}
	if len(candidates) == 0 {
		covered := snapshot.Query{Kind: snapshot.PodKind, Namespaces: pods.Namespaces(found.Entries())}
		return nil, cmp.Or(o.checkCoverage(ctx, r, "pods", covered, true), fmt.Errorf("%s has no pods", what))
	}
	chosen, err := o.ofPods(ctx, r, available, candidates)
	if err != nil {
		return nil, err
	}
	return o.orNotCaptured(r, chosen, logs.OfAny(available, candidates), what)
}

func (o *logsOptions) ofPods(ctx context.Context, r snapshot.Reader, available []snapshot.Log, candidates []snapshot.Pod) ([]snapshot.Log, error) {
	if err := o.choice.Check(ctx, r, candidates); err != nil {
		return nil, err
	}
	picked := candidates
	if !o.allPods {
		var err error
		if picked, err = o.choice.Best(ctx, r, available, candidates); err != nil {
			return nil, err
		}
	}
	chosen, err := o.choice.OfPods(ctx, r, available, picked)
	if len(chosen) == 1 && !o.allPods && o.choice.Container == "" && (len(candidates) > 1 || picked[0].Containers > 1 || !picked[0].Ready) {
		o.note("Showing container %s of pod/%s", chosen[0].Container, chosen[0].Pod)
	}
	return chosen, err
}

// orNotCaptured passes chosen on, unless it is empty. Others are the logs that
// other flags would have shown.
func (o *logsOptions) orNotCaptured(r snapshot.Reader, chosen, others []snapshot.Log, what string) ([]snapshot.Log, error) {
	if len(chosen) > 0 {
		return chosen, nil
	}
	if len(others) == 0 {
		return nil, incomplete("no log of %s was captured: %s", what, logs.WhyNone(r.Manifest()))
	}
	var flags []string
	for _, log := range others {
		flag := "-c " + log.Container
		if log.Previous {
			flag += " --previous"
		}
		flags = append(flags, flag)
	}
	slices.Sort(flags)
	return nil, incomplete("that log of %s was not captured; there is %s", what, words.Some(slices.Compact(flags), 6))
}
