package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"cmt/analyze/health"
	"cmt/analyze/listing"
	"cmt/report/summary"
	"cmt/report/term"
	"cmt/report/view"
	"cmt/snapshot"
	"cmt/store"
)

type healthOptions struct {
	*app
	query  listing.Query
	only   statusList
	all    bool
	format string
}

func (a *app) healthCommand() *cobra.Command {
	o := healthOptions{app: a}
	cmd := &cobra.Command{
		Use:   "health SOURCE [TYPE[,TYPE] [NAME...] | TYPE/NAME...]",
		Short: "Give each object a verdict, and the reason for it",
		Long: `Give each object a verdict as of the capture: Healthy, Progressing, Suspended,
Degraded or Unknown. With no TYPE, the text shows the objects that need
attention and counts the others; JSON always holds them all.

The exit status doesn't depend on the verdicts. For a gate, use
'cmt check --for healthy'.`,
		Example: `  cmt health snapshot.db
  cmt health snapshot.db deploy,sts -n shop
  cmt health snapshot.db --health Degraded -o json`,
		Args: arguments(unlimited, "SOURCE"),
		RunE: a.reading(o.run),
	}
	bindNamespaces(cmd, &o.query.Namespaces)
	bindSelector(cmd.Flags(), &o.query.Labels)
	o.only.bind(cmd)
	cmd.Flags().BoolVar(&o.all, "all", false, "with no TYPE, list Healthy and Unknown objects too")
	bindOutput(cmd.Flags(), &o.format)
	return cmd
}

func (o *healthOptions) run(ctx context.Context, s *store.Snapshot, args []string) error {
	judge, err := o.judge(s.Manifest())
	if err != nil {
		return err
	}
	if len(args) == 0 {
		return o.runOnAll(ctx, s, judge)
	}
	found, err := listing.Find(ctx, s, args, o.query)
	if err != nil {
		return err
	}
	if !unanswered(found) {
		items, err := judge.OfList(ctx, s, found.Items)
		if err != nil {
			return err
		}
		if err := o.print(items, view.Health); err != nil {
			return err
		}
	}
	return o.reportUnfound(found)
}

func (o *healthOptions) runOnAll(ctx context.Context, s *store.Snapshot, judge *health.Evaluator) error {
	items, err := judge.OfAll(ctx, s, o.query)
	if err != nil {
		return err
	}
	show := view.HealthOverview
	if o.all || len(o.only) > 0 {
		show = view.Health
	}
	if err := o.print(items, show); err != nil {
		return err
	}
	missed := func(l snapshot.Listing) bool {
		return l.Missed() && (len(o.query.Namespaces) == 0 || l.Namespace == "" || slices.Contains(o.query.Namespaces, l.Namespace))
	}
	for _, gap := range summary.Gaps(s.Manifest().Coverage, missed) {
		o.note("note: not captured and so not judged, %s", gap)
	}
	// Without its pods, a snapshot in which all is well says little.
	if pods := s.Manifest().Coverage.Of(snapshot.PodKind, o.query.Namespaces...); pods.State != snapshot.Complete && !pods.Missed() {
		o.note("note: pods may be missing, and so not judged: %s", pods.Why())
	}
	return nil
}

func (o *healthOptions) print(items []health.Item, show func(term.Screen, []health.Item)) error {
	if len(o.only) > 0 {
		items = slices.DeleteFunc(items, func(item health.Item) bool { return !slices.Contains(o.only, item.Health) })
	}
	switch {
	case o.format == formatJSON:
		return term.JSON(o.out, map[string][]health.Item{"items": items})
	case len(items) == 0:
		o.note("No resources found")
	default:
		show(o.out, items)
	}
	return nil
}

// judge returns the judge of a snapshot, with the user's table if there is one.
func (a *app) judge(m *snapshot.Manifest) (*health.Evaluator, error) {
	table, err := a.healthTable()
	if err != nil {
		return nil, err
	}
	judge := health.NewEvaluator(m, *table)
	return judge, nil
}

func (a *app) healthTable() (*health.Table, error) {
	table := health.DefaultTable()
	if path := configPath(a.healthConfig, "health.yaml"); path != "" {
		file, err := openFile(path)
		if err != nil {
			return nil, fmt.Errorf("health rules: %w", err)
		}
		defer file.Close()
		if table, err = table.Extend(file); err != nil {
			return nil, fmt.Errorf("health rules in %s: %w", path, err)
		}
	}
	return &table, nil
}

// keepByHealth narrows a list as --health asks, if it was given.
func (a *app) keepByHealth(ctx context.Context, r snapshot.Reader, list *listing.List, wanted statusList) error {
	if len(wanted) == 0 {
		return nil
	}
	judge, err := a.judge(r.Manifest())
	if err != nil {
		return err
	}
	return judge.Keep(ctx, r, list, wanted)
}

// statusList is the flag --health.
type statusList []health.Status

func (l *statusList) bind(cmd *cobra.Command) {
	cmd.Flags().Var(l, "health", "only objects of this health, as in 'Degraded,Progressing'")
}

func (l *statusList) Type() string { return "verdicts" }

func (l *statusList) String() string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(*l), "[]"), " ", ",")
}

func (l *statusList) Set(text string) error {
	for name := range strings.SplitSeq(text, ",") {
		status, err := health.ParseStatus(name)
		if err != nil {
			return err
		}
		*l = append(*l, status)
	}
	return nil
}
