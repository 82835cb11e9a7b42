package ask

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"path"
	"slices"
	"strings"
	"time"

	"cmt/analyze/cluster"
	"cmt/analyze/listing"
	"cmt/analyze/logs"
	"cmt/analyze/pods"
	"cmt/snapshot"
	"cmt/snapshot/words"
)

// LogsOptions choose logs, and lines of them. A search, by Filter.Pattern or
// Filter.Level, takes every pod, container and run that the rest allow.
type LogsOptions struct {
	// Target is "POD", "TYPE/NAME" or the path of a kept file. With neither it nor
	// Labels, any log will do.
	Target string
	listing.Query
	// Choice.Container names one of the files of a node.
	Choice logs.Choice
	// AllPods takes every pod of a workload, and not the one that kubectl logs would pick.
	AllPods bool
	Filter  logs.Filter
	// Since, if positive, keeps the lines of so long before the capture.
	Since time.Duration
	// Merge puts the lines of all logs in the order of their times.
	Merge bool
}

// Check refuses options that contradict each other, for [Patterns] or else for [Logs].
func (o LogsOptions) Check(patterns bool) error {
	switch {
	case o.Target == "" && o.Labels == nil && !o.Filter.Searches() && !patterns && !o.Merge:
		return UsageError("name a pod or a workload, or give -l, --grep or --patterns")
	case o.Target != "" && o.Labels != nil:
		return UsageError("give either a name or a selector, not both")
	case o.Since != 0 && !o.Filter.Since.IsZero():
		return UsageError("give either --since or --since-time, not both")
	case o.Filter.Context > 0 && !o.Filter.Searches():
		return UsageError("-C needs --grep or --level")
	case patterns && (o.Filter.Tail != nil || o.Filter.Context > 0 || o.Merge):
		return UsageError("--patterns does not go with --tail, -C or --merge")
	}
	return nil
}

// A LogSet is the logs that were chosen, of which there is at least one.
type LogSet struct {
	Files []logs.File
	// Picked says that the one log was picked where the user might have meant another.
	Picked bool
	// Mixed says that a line does not tell by itself which log it is from.
	Mixed bool

	cluster *cluster.Cluster
	filter  logs.Filter
	merge   bool
}

// A LogExcerpt is chosen lines of one log.
type LogExcerpt struct {
	logs.File
	Lines iter.Seq[logs.Line]
}

// Read yields the logs one at a time, but for those in which a search finds nothing.
// In a merge, a log comes as often as its lines have their turn.
func (s *LogSet) Read(ctx context.Context) iter.Seq2[LogExcerpt, error] {
	if s.merge {
		return s.readMerged(ctx)
	}
	return func(yield func(LogExcerpt, error) bool) {
		for _, file := range s.Files {
			text, err := logs.Open(ctx, s.cluster, file)
			if err == nil && s.filter.Searches() && !text.Has(s.filter) {
				continue
			}
			if !yield(LogExcerpt{file, text.Lines(s.filter)}, err) {
				return
			}
		}
	}
}

func (s *LogSet) readMerged(ctx context.Context) iter.Seq2[LogExcerpt, error] {
	return func(yield func(LogExcerpt, error) bool) {
		runs, err := logs.Merge(ctx, s.cluster, s.Files, s.filter)
		if err != nil {
			yield(LogExcerpt{}, err)
		}
		for _, run := range runs {
			if !yield(LogExcerpt{run.File, slices.Values(run.Lines)}, nil) {
				return
			}
		}
	}
}

// Logs chooses logs.
func Logs(ctx context.Context, c *cluster.Cluster, opts LogsOptions) (Answer[*LogSet], error) {
	return answer(ctx, c, opts.Namespaces, func(q *question) (*LogSet, error) {
		set, err := q.logSet(ctx, opts, opts.Filter.Searches())
		if err != nil {
			return nil, err
		}
		err = q.checkDates(ctx, set)
		set.Mixed = len(set.Files) > 1 || opts.Filter.Searches() && opts.Target == ""
		return set, err
	})
}

// checkDates sees to the logs that have no times, where times are needed.
func (q *question) checkDates(ctx context.Context, set *LogSet) error {
	if set.filter.Since.IsZero() && !set.merge {
		return nil
	}
	dated, err := logs.Dated(ctx, q.Cluster, set.Files)
	if err != nil {
		return err
	}
	undated := len(set.Files) - len(dated)
	if set.filter.Since.IsZero() {
		if undated > 0 {
			q.note("%s no times, and came first", haveLogs(undated))
		}
		return nil
	}
	err = q.leftOutUndated(undated, len(set.Files))
	set.Files = dated
	return err
}

// Patterns groups the records of all logs that the options allow by their templates.
func Patterns(ctx context.Context, c *cluster.Cluster, opts LogsOptions) (Answer[*logs.Patterns], error) {
	return answer(ctx, c, opts.Namespaces, func(q *question) (*logs.Patterns, error) {
		set, err := q.logSet(ctx, opts, true)
		if err != nil {
			return nil, err
		}
		patterns, err := c.Patterns(ctx, set.Files, set.filter)
		if err != nil || set.filter.Since.IsZero() {
			return patterns, err
		}
		return patterns, q.leftOutUndated(patterns.Undated, patterns.Logs)
	})
}

func (q *question) leftOutUndated(undated, all int) error {
	if undated == all {
		return incomplete("--since and --since-time need the time of each line, and %s no times", haveLogs(undated))
	}
	if undated > 0 {
		q.note("%s no times, and went unread", haveLogs(undated))
	}
	return nil
}

func haveLogs(n int) string {
	if n == 1 {
		return "1 log has"
	}
	return words.Count(n, "log") + " have"
}

// logSet chooses the logs, and if wide is set, all that the options allow.
func (q *question) logSet(ctx context.Context, opts LogsOptions, wide bool) (*LogSet, error) {
	set, err := q.chooseFiles(ctx, opts, wide)
	if err != nil || opts.Since <= 0 {
		return set, err
	}
	end := q.Clock.Now
	if end.IsZero() {
		if end, err = logs.End(ctx, q.Cluster, set.Files); err != nil {
			return nil, err
		}
		if end.IsZero() {
			return nil, incomplete("--since needs the time of the capture, or lines with whole dates")
		}
		q.note("the time of the capture is unknown, so --since counts back from the last line, at %s", words.Time(end))
	}
	set.filter.Since = end.Add(-opts.Since)
	return set, nil
}

func (q *question) chooseFiles(ctx context.Context, opts LogsOptions, wide bool) (*LogSet, error) {
	opts.AllPods = opts.AllPods || wide || opts.Merge || opts.Labels != nil
	opts.Choice.AllContainers = opts.Choice.AllContainers || wide || opts.Merge
	opts.Choice.BothRuns = wide && !opts.Choice.Previous
	set := &LogSet{cluster: q.Cluster, filter: opts.Filter, merge: opts.Merge}
	kept, err := logs.Kept(ctx, q.Cluster)
	if err != nil {
		return nil, err
	}
	if set.Files, err = opts.keptOfNode(kept); err != nil || len(set.Files) > 0 {
		return set, err
	}
	others, err := q.chooseLogs(ctx, opts, set)
	switch {
	case opts.Target == "" && opts.Labels == nil && len(opts.Namespaces) == 0 && opts.Choice.AnyLog():
		set.Files = append(set.Files, kept...)
	case opts.Target != "" && len(set.Files) == 0 && len(others) == 0:
		if set.Files = logs.Named(kept, opts.Target); len(set.Files) > 0 {
			return set, nil
		}
	}
	if err == nil && len(set.Files) == 0 {
		err = opts.notCaptured(q.Manifest(), others)
	}
	return set, err
}

// keptOfNode returns the chosen files of the node that is the target, if it has any.
func (o LogsOptions) keptOfNode(kept []logs.File) ([]logs.File, error) {
	const mostNamed = 20
	typ, node, _ := strings.Cut(o.Target, "/")
	if node == "" || !slices.Contains([]string{"node", "nodes", "no"}, strings.ToLower(typ)) {
		return nil, nil
	}
	own := slices.DeleteFunc(slices.Clone(kept), func(f logs.File) bool { return f.Node != node })
	if o.Choice.Container == "" || len(own) == 0 {
		return own, nil
	}
	if named := logs.Named(own, o.Choice.Container); len(named) > 0 {
		return named, nil
	}
	var names []string
	for _, f := range own {
		names = append(names, path.Base(f.Path))
	}
	choices := words.Some(names, mostNamed)
	return nil, fmt.Errorf("%s has no log %q; choose from %s", o.Target, o.Choice.Container, choices)
}

// chooseLogs fills in set with containers' logs, and returns all logs of the same pods.
func (q *question) chooseLogs(ctx context.Context, opts LogsOptions, set *LogSet) ([]snapshot.Log, error) {
	available, err := logs.List(ctx, q.Cluster, opts.Namespaces)
	if err != nil {
		return nil, err
	}
	if opts.Target == "" && opts.Labels == nil {
		set.Files = logs.OfContainers(opts.Choice.Narrow(available))
		return available, nil
	}
	found, err := q.find(ctx, Selection{[]string{cmp.Or(opts.typedTarget(), "pods")}, opts.Query})
	if err != nil {
		return nil, err
	}
	// Bundles can hold the log of a pod whose object they lack.
	if len(found.Misses) == 1 && found.Misses[0].Type.GroupKind() == snapshot.PodKind {
		own := slices.DeleteFunc(available, func(l snapshot.Log) bool { return l.Pod != found.Misses[0].Name })
		if len(own) > 0 {
			set.Files = logs.OfContainers(opts.Choice.Narrow(own))
			return own, nil
		}
	}
	holders := found.Entries()
	if len(holders) == 0 {
		if holders, err = q.podHolders(ctx, found, opts.Namespaces); err != nil || len(holders) == 0 {
			return nil, cmp.Or(err, errors.New("no pod has these labels"))
		}
	}
	candidates, err := pods.Of(ctx, q.Cluster, holders...)
	if err != nil {
		return nil, err
	}
	if err := q.checkPodLinks(ctx, holders, pods.Namespaces(holders), len(candidates) == 0); err != nil {
		return nil, err
	}
	if len(candidates) == 0 {
		err := q.checkCoverage(ctx, snapshot.PodKind, pods.Namespaces(holders), true)
		return nil, cmp.Or(err, fmt.Errorf("%s has no pods", opts.subject()))
	}
	return logs.OfAny(available, candidates), set.pick(ctx, opts, available, candidates)
}

func (s *LogSet) pick(
	ctx context.Context, opts LogsOptions, available []snapshot.Log, candidates []snapshot.Pod,
) error {
	if err := opts.Choice.Check(ctx, s.cluster, candidates); err != nil {
		return err
	}
	if opts.AllPods {
		chosen, err := opts.Choice.OfPods(ctx, s.cluster, available, candidates)
		s.Files = logs.OfContainers(chosen)
		return err
	}
	best, err := opts.Choice.Best(ctx, s.cluster, available, candidates)
	if len(best) == 0 {
		return err
	}
	chosen, err := opts.Choice.OfPods(ctx, s.cluster, available, best)
	s.Files = logs.OfContainers(chosen)
	hadChoice := len(candidates) > 1 || best[0].Containers > 1 || !best[0].Ready
	s.Picked = len(s.Files) == 1 && opts.Choice.Container == "" && hadChoice
	return err
}

func (o LogsOptions) typedTarget() string {
	if o.Target == "" || strings.Contains(o.Target, "/") {
		return o.Target
	}
	return "pod/" + o.Target
}

func (o LogsOptions) subject() string {
	if o.Labels != nil {
		return "a pod with these labels"
	}
	return cmp.Or(o.typedTarget(), "any pod")
}

// notCaptured says why there is no log. Others are those that other options would have chosen.
func (o LogsOptions) notCaptured(m *snapshot.Manifest, others []snapshot.Log) error {
	const mostNamed = 6
	if len(others) == 0 {
		return incomplete("no log of %s was captured: %s", o.subject(), logs.WhyNone(m))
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
	choices := words.Some(slices.Compact(flags), mostNamed)
	return incomplete("that log of %s was not captured; there is %s", o.subject(), choices)
}
