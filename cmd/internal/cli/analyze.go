package cli

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"cmt/analyze/triage"
	"cmt/report/term"
	"cmt/report/view"
	"cmt/store"
)

const failNever = "none"

type analyzeOptions struct {
	*app
	namespaces []string
	failOn     string
	format     string
}

func (a *app) analyzeCommand() *cobra.Command {
	o := analyzeOptions{app: a}
	cmd := &cobra.Command{
		Use:   "analyze SOURCE",
		Short: "Say what is broken",
		Long: `Say what the snapshot is, how its nodes and pods are doing, how much of its
capacity is requested, and which workloads are failing.`,
		Example: `  cmt analyze snapshot.db
  cmt analyze must-gather.tar.gz -n openshift-etcd
  cmt analyze snapshot.db --fail-on critical -o json`,
		Args: arguments(0, "SOURCE"),
		RunE: a.reading(o.run),
	}
	bindNamespaces(cmd, &o.namespaces)
	cmd.Flags().Var(newChoice(&o.failOn, failNever, string(triage.Critical), string(triage.Warning), string(triage.Info)),
		"fail-on", "exit with status 1 if a finding is this severe")
	bindOutput(cmd.Flags(), &o.format)
	return cmd
}

func (o *analyzeOptions) run(ctx context.Context, s *store.Snapshot, _ []string) error {
	report, err := triage.Analyze(ctx, s, o.namespaces)
	if err != nil {
		return err
	}
	if o.format == formatJSON {
		err = term.JSON(o.out, report)
	} else {
		view.Triage(o.out, s.Manifest(), report)
	}
	severe := func(f triage.Finding) bool { return f.Severity.AtLeast(triage.Severity(o.failOn)) }
	if err == nil && o.failOn != failNever && slices.ContainsFunc(report.Findings, severe) {
		return errAnswerIsNo
	}
	return err
}
