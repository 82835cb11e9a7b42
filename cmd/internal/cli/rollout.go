package cli

import (
	"context"

	"github.com/spf13/cobra"

	"cmt/analyze/ask"
	"cmt/analyze/cluster"
	"cmt/analyze/rollout"
	"cmt/report/describe"
	"cmt/report/term"
	"cmt/report/view"
)

type rolloutOptions struct {
	*app
	selection ask.Selection
	revision  uint32
	format    string
}

func (a *app) rolloutCommand() *cobra.Command {
	o := &rolloutOptions{app: a}
	cmd := &cobra.Command{
		Use:   "rollout (status | history | undo) SOURCE TYPE/NAME",
		Short: "Show a workload's rollout, its revisions, or what a rollback would change",
		Example: `  cmt rollout status snapshot.db deploy/checkout
  cmt rollout history snapshot.db deploy/checkout
  cmt rollout undo snapshot.db deploy/checkout`,
		Args: cobra.ArbitraryArgs,
		RunE: func(*cobra.Command, []string) error { return usage("want status, history or undo, and then SOURCE") },
	}
	for _, sub := range []*cobra.Command{o.statusCommand(), o.historyCommand(), o.undoCommand()} {
		bindNamespaces(sub, &o.selection.Namespaces)
		bindOutput(sub.Flags(), &o.format)
		cmd.AddCommand(sub)
	}
	return cmd
}

func (o *rolloutOptions) statusCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "status SOURCE (TYPE [NAME...] | TYPE/NAME...)",
		Short: "Say whether a rollout was complete",
		Long: `Say whether the rollout of a Deployment, DaemonSet or StatefulSet was complete at
the capture, in the words of kubectl rollout status.

Exit status: 0 all were complete, 1 some were not, 2 error, 3 not captured.`,
		Example: `  cmt rollout status snapshot.db deploy/checkout
  cmt rollout status snapshot.db deploy,ds,sts -n shop`,
		Args: arguments(unlimited, "SOURCE", "TYPE/NAME"),
		RunE: o.asking(o.runStatus),
	}
	bindSelector(cmd.Flags(), &o.selection.Labels)
	return cmd
}

func (o *rolloutOptions) historyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "history SOURCE TYPE/NAME",
		Short: "List a workload's revisions, and what each changed",
		Example: `  cmt rollout history snapshot.db deploy/checkout
  cmt rollout history snapshot.db sts/db -n shop --revision 1`,
		Args: arguments(1, "SOURCE", "TYPE/NAME"),
		RunE: o.asking(o.runHistory),
	}
	cmd.Flags().Uint32Var(&o.revision, "revision", 0, "show the pod template of the revision with this `number`")
	return cmd
}

func (o *rolloutOptions) undoCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "undo SOURCE TYPE/NAME",
		Short: "Show what a rollback would change, and the command that does it",
		Long: `Show what a rollback would change, and print the kubectl command that does it.
Nothing is changed. No patch is printed, since it could carry a redacted value
into a cluster.`,
		Example: `  cmt rollout undo snapshot.db deploy/checkout
  cmt rollout undo snapshot.db deploy/checkout --to-revision 1`,
		Args: arguments(1, "SOURCE", "TYPE/NAME"),
		RunE: o.asking(o.runUndo),
	}
	cmd.Flags().Uint32Var(&o.revision, "to-revision", 0, "the `number` of the revision to go back to (default the one before the latest)")
	return cmd
}

func (o *rolloutOptions) runStatus(ctx context.Context, c *cluster.Cluster, args []string) error {
	o.selection.Args = args
	answer, err := ask.RolloutStatus(ctx, c, o.selection)
	return show(o.app, answer, err, o.format, func(s term.Screen, statuses ask.Items[rollout.Status]) {
		for _, status := range statuses.Items {
			view.RolloutStatus(s, status, len(statuses.Items) > 1)
		}
	})
}

func (o *rolloutOptions) runHistory(ctx context.Context, c *cluster.Cluster, args []string) error {
	o.selection.Args = args
	answer, err := ask.RolloutHistory(ctx, c, o.selection, int64(o.revision))
	return show(o.app, answer, err, o.format, func(s term.Screen, h *rollout.History) {
		if o.revision == 0 {
			view.RolloutHistory(s, h, c.Clock.Now)
			return
		}
		view.RolloutRevision(s, h, h.Revisions[0], describe.Template(h.Revisions[0].Template))
	})
}

func (o *rolloutOptions) runUndo(ctx context.Context, c *cluster.Cluster, args []string) error {
	o.selection.Args = args
	answer, err := ask.RolloutUndo(ctx, c, o.selection, int64(o.revision))
	return show(o.app, answer, err, o.format, view.Rollback)
}
