package cli

import (
	"context"

	"github.com/spf13/cobra"

	"cmt/analyze/cluster"
	"cmt/analyze/history"
	"cmt/analyze/listing"
	"cmt/analyze/triage"
	"cmt/analyze/triage/rules"
	"cmt/report/term"
	"cmt/report/view"
	"cmt/snapshot"
	"cmt/store"
)

type whyOptions struct {
	*app
	triage    triage.Options
	noHistory bool
	format    string
}

func (a *app) whyCommand() *cobra.Command {
	o := whyOptions{app: a}
	cmd := &cobra.Command{
		Use:   "why SOURCE TYPE/NAME",
		Short: "Trace one object's trouble to its cause",
		Long: `Show each finding that lies in an object or affects it, with the chain from the
cause to the object, the evidence and the fix. For a pending pod, that says why
each node refuses it. The object may be one that is referred to and is missing.
Where a database holds earlier snapshots, each finding says since when it has
held, and what changed just before.`,
		Example: `  cmt why snapshot.db deploy/mailer -n mail
  cmt why snapshot.db ingress/gateway -o json`,
		Args: arguments(1, "SOURCE", "TYPE/NAME"),
		RunE: a.reading(o.run),
	}
	bindNamespaces(cmd, &o.triage.Namespaces)
	bindNoHistory(cmd, &o.noHistory)
	bindOutput(cmd.Flags(), &o.format)
	return cmd
}

func (o *whyOptions) run(ctx context.Context, s *store.Snapshot, args []string) error {
	if err := checkTyped(args); err != nil {
		return err
	}
	found, err := listing.Find(ctx, s, args, listing.Query{Namespaces: o.triage.Namespaces})
	if err != nil {
		return err
	}
	if !found.Single {
		return usage("name one object, as in deploy/web")
	}
	table, err := o.healthTable()
	if err != nil {
		return err
	}
	o.triage.Rules = rules.All()
	explanation, err := triage.Why(ctx, cluster.New(s, cluster.Options{Health: table}), o.subject(found), o.triage)
	switch {
	case err != nil:
		return err
	case explanation == nil:
		return o.reportUnfound(found)
	}
	if err := o.date(ctx, s, explanation.Findings); err != nil {
		return err
	}
	if o.format == formatJSON {
		return term.JSON(o.out, explanation)
	}
	o.program.inFixes(explanation.Findings)
	view.Why(o.out, explanation)
	return nil
}

func (o *whyOptions) date(ctx context.Context, s *store.Snapshot, findings []triage.Finding) error {
	table, err := o.healthTable()
	if err != nil || o.noHistory {
		return err
	}
	return history.Date(ctx, s, findings, history.Options{Triage: o.triage, Health: table})
}

func (o *whyOptions) subject(found *listing.Result) snapshot.Ref {
	if len(found.Items) > 0 {
		return found.Items[0].Ref
	}
	miss := found.Misses[0]
	ref := snapshot.Ref{APIVersion: miss.Type.GroupVersionKind().GroupVersion().String(), Kind: miss.Type.Kind, Name: miss.Name}
	if miss.Type.Namespaced && len(o.triage.Namespaces) == 1 {
		ref.Namespace = o.triage.Namespaces[0]
	}
	return ref
}
