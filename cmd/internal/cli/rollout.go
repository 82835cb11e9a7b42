package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"cmt/analyze/listing"
	"cmt/analyze/rollout"
	"cmt/report/describe"
	"cmt/report/term"
	"cmt/report/view"
	"cmt/snapshot"
	"cmt/store"
)

type rolloutOptions struct {
	*app
	query    listing.Query
	revision uint32
	format   string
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
		bindNamespaces(sub, &o.query.Namespaces)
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
		RunE: o.reading(o.runStatus),
	}
	bindSelector(cmd.Flags(), &o.query.Labels)
	return cmd
}

func (o *rolloutOptions) historyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "history SOURCE TYPE/NAME",
		Short: "List a workload's revisions, and what each changed",
		Example: `  cmt rollout history snapshot.db deploy/checkout
  cmt rollout history snapshot.db sts/db -n shop --revision 1`,
		Args: arguments(1, "SOURCE", "TYPE/NAME"),
		RunE: o.reading(o.runHistory),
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
		RunE: o.reading(o.runUndo),
	}
	cmd.Flags().Uint32Var(&o.revision, "to-revision", 0, "the `number` of the revision to go back to (default the one before the latest)")
	return cmd
}

func (o *rolloutOptions) runStatus(ctx context.Context, s *store.Snapshot, args []string) error {
	found, err := listing.Find(ctx, s, args, o.query)
	if err != nil {
		return err
	}
	if unanswered(found) {
		return o.reportUnfound(found)
	}
	if len(found.Items) == 0 {
		return fmt.Errorf("no workload matches %s", strings.Join(args, " "))
	}
	var statuses []rollout.Status
	var answer error
	for workload, err := range found.Objects(ctx, snapshot.Lean) {
		if err != nil {
			return err
		}
		status, err := rollout.StatusOf(workload)
		if err != nil {
			return err
		}
		if statuses = append(statuses, status); !status.Complete {
			answer = errAnswerIsNo
		}
	}
	if o.format == formatJSON {
		err = term.JSON(o.out, map[string][]rollout.Status{"items": statuses})
	} else {
		for _, status := range statuses {
			view.RolloutStatus(o.out, status, len(statuses) > 1)
		}
	}
	return cmp.Or(err, o.reportUnfound(found), answer)
}

// history returns the revisions of the workload that args name.
func (o *rolloutOptions) history(ctx context.Context, s *store.Snapshot, args []string) (*rollout.History, error) {
	workload, err := o.findTarget(ctx, s, args, o.query.Namespaces)
	if err != nil {
		return nil, err
	}
	h, err := rollout.HistoryOf(ctx, s, workload)
	if err != nil {
		return nil, err
	}
	kind := rollout.RevisionKind(workload.Ref)
	switch coverage := s.Manifest().Coverage.Of(kind, workload.Namespace); {
	case coverage.State == snapshot.Complete:
	case len(h.Revisions) == 0:
		return nil, incomplete("the %ss that hold the revisions of %s were not captured: %s", kind.Kind, workload.Ref, coverage.Why())
	default:
		o.note("note: %ss, and so revisions, may be incomplete: %s", kind.Kind, coverage.Why())
	}
	return h, nil
}

// lackingRevision makes the lack of a revision incomplete where the cluster may have had it.
func lackingRevision(s *store.Snapshot, h *rollout.History, err error) error {
	if s.Manifest().Coverage.Of(rollout.RevisionKind(h.Object), h.Object.Namespace).State != snapshot.Complete {
		return incomplete("%v", err)
	}
	return err
}

func (o *rolloutOptions) runHistory(ctx context.Context, s *store.Snapshot, args []string) error {
	h, err := o.history(ctx, s, args)
	if err != nil {
		return err
	}
	if o.revision != 0 {
		revision, err := h.Find(int64(o.revision))
		if err != nil {
			return lackingRevision(s, h, err)
		}
		if h.Revisions = []rollout.Revision{revision}; o.format == formatText {
			view.RolloutRevision(o.out, h, revision, describe.Template(revision.Template))
			return nil
		}
	}
	if o.format == formatJSON {
		return term.JSON(o.out, h)
	}
	view.RolloutHistory(o.out, h, s.Manifest().CapturedAt)
	return nil
}

func (o *rolloutOptions) runUndo(ctx context.Context, s *store.Snapshot, args []string) error {
	h, err := o.history(ctx, s, args)
	if err != nil {
		return err
	}
	plan, err := h.Undo(int64(o.revision))
	if err != nil {
		return lackingRevision(s, h, err)
	}
	if o.format == formatJSON {
		return term.JSON(o.out, plan)
	}
	view.Rollback(o.out, plan)
	return nil
}
