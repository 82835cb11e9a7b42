package cli

import (
	"context"

	"github.com/spf13/cobra"

	"cmt/analyze/ask"
	"cmt/analyze/cluster"
	"cmt/analyze/triage"
	"cmt/report/term"
	"cmt/report/view"
)

type whyOptions struct {
	*app
	why    ask.WhyOptions
	format string
}

func (a *app) whyCommand() *cobra.Command {
	o := whyOptions{app: a}
	cmd := &cobra.Command{
		Use:   "why SOURCE (TYPE/NAME | ID)",
		Short: "Trace one object's trouble to its cause",
		Long: `Show each finding that lies in an object or affects it, with the chain from the
cause to the object, the evidence and the fix. For a pending pod, that says why
each node refuses it. The object may be one that is referred to and is missing.
Where a database holds earlier snapshots, each finding says since when it has
held, and what changed just before.

A pod needs no TYPE. ID is the id of a finding, as 'cmt analyze' shows it, or its
first few digits.`,
		Example: `  cmt why snapshot.db deploy/mailer -n mail
  cmt why snapshot.db ingress/gateway -o json`,
		Args: arguments(1, "SOURCE", "TYPE/NAME or ID"),
		RunE: a.asking(o.run),
	}
	bindNamespaces(cmd, &o.why.Namespaces)
	bindNoHistory(cmd, &o.why.NoHistory)
	bindOutput(cmd.Flags(), &o.format)
	return cmd
}

func (o *whyOptions) run(ctx context.Context, c *cluster.Cluster, args []string) error {
	o.why.Args, o.why.Rules = args, o.config.rules()
	answer, err := ask.Why(ctx, c, o.why)
	return show(o.app, answer, err, o.format, func(s term.Screen, e *triage.Explanation) {
		o.program.inFixes(e.Findings)
		view.Why(s, e)
	})
}
