package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/klog/v2"

	"cmt/analyze/ask"
	"cmt/report/summary"
	"cmt/report/term"
	"cmt/snapshot"
	"cmt/snapshot/capture"
	"cmt/snapshot/words"
	"cmt/store"
)

const defaultDatabase = "snapshot.db"

type captureOptions struct {
	*app
	kubeconfig capture.Kubeconfig
	capture    capture.Options
	name       string
	every      time.Duration
	keep       store.Retention
	force      bool
}

func (a *app) captureCommand() *cobra.Command {
	o := captureOptions{app: a, capture: capture.DefaultOptions()}
	cmd := &cobra.Command{
		Use:   "capture [DEST]",
		Short: "Save a live cluster to a database or a tarball",
		Long: `Capture reads every resource that the cluster can list, and the logs of failing
pods, redacts them, and saves them to DEST. It only ever reads from the cluster.

DEST is a database (default ` + defaultDatabase + `), which gains a snapshot if it
exists, or a .tar.gz or .tar.zst, which only --force replaces.

With -n, only the cluster-scoped objects that those namespaces use are kept, and
what they say of other namespaces is taken out.

If some lists can't be read, the rest is saved and the exit status is 3.

With --every it runs until it is stopped, and outlasts a cluster that is away.`,
		Example: `  cmt capture
  cmt capture --context prod --name before-upgrade prod.db
  cmt capture shop.tar.gz -n shop --logs all --exclude secrets
  cmt capture prod.db --every 5m --keep 14d`,
		Args: arguments(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return o.run(cmd.Context(), append(args, defaultDatabase)[0])
		},
	}
	flags, c := cmd.Flags(), &o.capture
	flags.SortFlags = false
	flags.StringVar(&o.name, "name", "", "name the snapshot, for DEST@NAME")
	flags.Var(parsed(&o.every, "duration", parsePeriod), "every", "capture again and again, this far apart")
	bindKeep(flags, &o.keep)
	flags.BoolVar(&o.force, "force", false, "replace a tarball; mix clusters, or redacted and unredacted snapshots, in a database")
	bindNamespaces(cmd, &c.Namespaces)
	bindTypeFilter(flags, &c.Include, &c.Exclude)
	bindSelector(flags, &c.Selector)
	flags.Var(newChoice(&c.Logs, capture.LogsFailing, capture.LogsAll, capture.LogsNone), "logs", "the pods whose logs to keep")
	flags.IntVar(&c.LogLines, "log-lines", c.LogLines, "most lines kept of each log, from its end")
	flags.Var((*byteSize)(&c.LogBytes), "log-bytes", "most bytes kept of each log")
	flags.Float32Var(&c.QPS, "qps", c.QPS, "most requests per second")
	flags.IntVar(&c.Concurrency, "concurrency", c.Concurrency, "most requests at a time")
	bindTimeout(flags, &c.Timeout)
	bindKubeconfig(flags, &o.kubeconfig)
	return cmd
}

// bindKubeconfig adds kubectl's flags for choosing a cluster and a user.
func bindKubeconfig(flags *pflag.FlagSet, k *capture.Kubeconfig) {
	flags.StringVar(&k.Path, "kubeconfig", "", "kubeconfig `file` to use")
	names := clientcmd.RecommendedConfigOverrideFlags("")
	names.ClusterOverrideFlags.APIServer.ShortName = "s"
	// These two mean more to cmt, and are bound elsewhere.
	names.ContextOverrideFlags.Namespace, names.Timeout = clientcmd.FlagInfo{}, clientcmd.FlagInfo{}
	clientcmd.BindOverrideFlags(&k.Overrides, flags, names)
}

// bindTimeout takes what kubectl's --request-timeout does: a duration or
// seconds. There 0 is the default, and so it is here.
func bindTimeout(flags *pflag.FlagSet, timeout *time.Duration) {
	set := func(text string) error {
		given, err := clientcmd.ParseTimeout(text)
		*timeout = cmp.Or(given, *timeout)
		return err
	}
	flags.Var(parsedFlag{"duration", timeout.String(), set}, "request-timeout",
		"how long the server may be silent before a request has hung")
}

// silenceClientLogs keeps client-go from repeating, in its own format, the
// errors that it also returns.
func silenceClientLogs() { klog.SetLogger(logr.Discard()) }

func (o *captureOptions) run(ctx context.Context, dest string) error {
	if err := store.CheckName(o.name); err != nil {
		return err
	}
	if store.IsTarball(dest) && (o.every > 0 || o.keep != store.Retention{}) {
		return usage("%s: a tarball holds one snapshot; --every and --keep need a database", dest)
	}
	if !o.force {
		if err := store.CheckRedaction(ctx, dest, !o.source.noRedact); err != nil {
			return suggestForce(err)
		}
	}
	silenceClientLogs()
	o.capture.Progress = func(p capture.Progress) {
		o.status.progress(int64(p.Done), int64(p.Total),
			fmt.Sprintf("%d/%d %s, %s", p.Done, p.Total, p.Step, words.Count(p.Objects, "object")))
	}
	src, err := o.redacted(named(o.name, func(ctx context.Context, w snapshot.Writer) (*snapshot.Manifest, error) {
		return capture.Source(o.kubeconfig, o.capture)(ctx, w) // repeat changes the kubeconfig
	}))
	if err != nil {
		return err
	}
	if o.every > 0 {
		return o.repeat(ctx, dest, src)
	}
	_, err = o.once(ctx, dest, src)
	return err
}

// once adds a snapshot and prunes. It returns the manifest if one was saved,
// even with an error.
func (o *captureOptions) once(ctx context.Context, dest string, src snapshot.Source) (*snapshot.Manifest, error) {
	started := time.Now()
	saved, err := saveSnapshot(ctx, dest, src, o.force)
	if err != nil {
		return nil, err
	}
	m := saved.Manifest
	o.note("Captured %s from %s into %s in %.1fs; %s.", contents(m), summary.ClusterName(m),
		location(dest, saved), time.Since(started).Seconds(), summary.Redaction(m))
	losses := o.reportLosses(m)
	unredacted := saved.Unredacted
	if o.keep != (store.Retention{}) {
		var pruned store.Pruned
		if pruned, err = o.prune(ctx, dest); err == nil {
			unredacted = pruned.Unredacted
		}
	}
	o.warnOfPlaintext(dest, unredacted)
	return m, cmp.Or(err, losses)
}

func (o *captureOptions) prune(ctx context.Context, dest string) (store.Pruned, error) {
	pruned, err := store.Prune(ctx, dest, store.PruneOptions{Keep: o.keep, Routine: true})
	if len(pruned.Removed) > 0 {
		o.note("%s", describePruning(dest, pruned, false))
	}
	if len(pruned.Spared) > 0 {
		o.note("%s", describeSparing(pruned))
	}
	return pruned, err
}

func (o *captureOptions) reportLosses(m *snapshot.Manifest) error {
	const mostShown = 3
	o.tellCaveats(ask.Problems(m.Problems, mostShown))
	missed := m.Coverage.Missed()
	if len(missed) == 0 {
		return nil
	}
	o.tell(term.Yellow, fmt.Sprintf("The snapshot is incomplete: %s could not be read.", words.Count(len(missed), "list")))
	for _, gap := range m.Coverage.Gaps(snapshot.Listing.Missed) {
		o.note("  %s", gap)
	}
	return errIncomplete
}

// repeat captures until ctx ends, which is how it is meant to end. A capture
// that takes longer than the period is followed by the next at once.
func (o *captureOptions) repeat(ctx context.Context, dest string, src snapshot.Source) error {
	ticker := time.NewTicker(o.every)
	defer ticker.Stop()
	saved := false
	for {
		m, err := o.once(ctx, dest, src)
		if m != nil {
			// "kubectl config use-context" in another window must not change the cluster.
			saved, o.kubeconfig.Overrides.CurrentContext = true, cmp.Or(m.Cluster.Context, o.kubeconfig.Context())
		}
		switch {
		case err == nil, errors.Is(err, errIncomplete), ctx.Err() != nil:
		case wouldMix(err), !saved && !errors.Is(err, capture.ErrUnreachable):
			return err // Waiting would not fix it.
		default:
			o.warn("%s: %v; will try again", words.Time(time.Now()), err)
		}
		select {
		case <-ctx.Done():
			o.note("Stopped.")
			return nil
		case <-ticker.C:
		}
	}
}
