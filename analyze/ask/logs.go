package ask

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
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

// LogsOptions choose logs, and lines of them. A search by Filter.Pattern takes
// every pod, container and run that the rest allow.
type LogsOptions struct {
	// Target is "POD" or "TYPE/NAME". With neither it nor Labels, any pod will do.
	Target string
	listing.Query
	Choice logs.Choice
	// AllPods takes every pod of a workload, and not the one that kubectl logs would pick.
	AllPods bool
	Filter  logs.Filter
	// Since, if positive, keeps the lines of so long before the capture.
	Since time.Duration
}

// A LogSet is the logs that were chosen, of which there is at least one.
type LogSet struct {
	Logs []snapshot.Log
	// Picked says that the one log was picked where the user might have meant another.
	Picked bool

	cluster *cluster.Cluster
	filter  logs.Filter
}

// A LogExcerpt is the chosen lines of one log.
type LogExcerpt struct {
	Namespace string      `json:"namespace"`
	Pod       string      `json:"pod"`
	Container string      `json:"container"`
	Previous  bool        `json:"previous"`
	Lines     []logs.Line `json:"lines"`
}

// Read yields the logs one at a time, but for those in which a search finds nothing.
func (s *LogSet) Read(ctx context.Context) iter.Seq2[LogExcerpt, error] {
	return func(yield func(LogExcerpt, error) bool) {
		for _, log := range s.Logs {
			lines, err := s.cluster.Log(ctx, log, s.filter)
			if err == nil && len(lines) == 0 && s.filter.Pattern != nil {
				continue
			}
			if !yield(LogExcerpt{log.Namespace, log.Pod, log.Container, log.Previous, lines}, err) {
				return
			}
		}
	}
}

// Logs chooses container logs.
func Logs(ctx context.Context, c *cluster.Cluster, opts LogsOptions) (Answer[*LogSet], error) {
	searching := opts.Filter.Pattern != nil
	opts.AllPods = opts.AllPods || searching || opts.Labels != nil
	opts.Choice.AllContainers = opts.Choice.AllContainers || searching
	opts.Choice.BothRuns = searching && !opts.Choice.Previous
	return answer(ctx, c, opts.Namespaces, func(q *question) (*LogSet, error) {
		if opts.Since > 0 {
			if !c.Manifest().Logs.Timestamps || c.Clock.Now.IsZero() {
				return nil, incomplete("--since needs the time of the capture and of each line, which this source lacks")
			}
			opts.Filter.Since = c.Clock.Now.Add(-opts.Since)
		}
		set := &LogSet{cluster: c, filter: opts.Filter}
		others, err := q.chooseLogs(ctx, opts, set)
		if err == nil && len(set.Logs) == 0 {
			err = opts.notCaptured(c.Manifest(), others)
		}
		return set, err
	})
}

// chooseLogs fills in set, and returns all logs of the same pods.
func (q *question) chooseLogs(ctx context.Context, opts LogsOptions, set *LogSet) ([]snapshot.Log, error) {
	available, err := logs.List(ctx, q.Cluster, opts.Namespaces)
	if err != nil {
		return nil, err
	}
	if opts.Target == "" && opts.Labels == nil {
		set.Logs = opts.Choice.Narrow(available)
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
			set.Logs = opts.Choice.Narrow(own)
			return own, nil
		}
	}
	if len(found.Items) == 0 {
		return nil, cmp.Or(q.require(found), errors.New("no pod has these labels"))
	}
	candidates, err := pods.Of(ctx, q.Cluster, found.Entries()...)
	if err != nil {
		return nil, err
	}
	if len(candidates) == 0 {
		err := q.checkCoverage(ctx, snapshot.PodKind, pods.Namespaces(found.Entries()), true)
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
	var err error
	if opts.AllPods {
		s.Logs, err = opts.Choice.OfPods(ctx, s.cluster, available, candidates)
		return err
	}
	best, err := opts.Choice.Best(ctx, s.cluster, available, candidates)
	if len(best) == 0 {
		return err
	}
	s.Logs, err = opts.Choice.OfPods(ctx, s.cluster, available, best)
	hadChoice := len(candidates) > 1 || best[0].Containers > 1 || !best[0].Ready
	s.Picked = len(s.Logs) == 1 && opts.Choice.Container == "" && hadChoice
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
