package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	utilversion "k8s.io/apimachinery/pkg/util/version"

	"cmt/analyze/history"
	"cmt/analyze/triage"
	"cmt/report/term"
	"cmt/report/view"
	"cmt/snapshot"
	"cmt/snapshot/words"
	"cmt/store"
)

const failNever = "none"

type analyzeOptions struct {
	*app
	triage     triage.Options
	style      view.TriageStyle
	ignoreFile string
	newSince   string
	noHistory  bool
	failOn     string
	format     string
}

func (a *app) analyzeCommand() *cobra.Command {
	o := analyzeOptions{app: a}
	cmd := &cobra.Command{
		Use:        "analyze SOURCE",
		Short:      "Say what is broken, and why",
		SuggestFor: []string{"triage"},
		Long: `Name each cause of trouble once, the most harmful first, with all that it breaks.

  critical   something that should work is down
  warning    degraded, stuck, or about to break
  info       hygiene, shown with --all

Evidence and a fix come with -v or -n, and unasked when there are few findings.
'cmt rules' lists what is looked for. Where a database holds earlier snapshots,
each finding says since when it has held, and what changed just before.`,
		Example: `  cmt analyze snapshot.db
  cmt analyze must-gather.tar.gz -n openshift-etcd
  cmt analyze snapshot.db -o markdown > ticket.md
  cmt analyze snapshot.db -o html > report.html
  cmt analyze snapshot.db --fail-on critical --ignore-file known.yaml
  cmt analyze snapshot.db --new-since snapshot.db@before-upgrade --fail-on warning
  cmt analyze snapshot.db --target-version 1.35`,
		Args: cobra.MatchAll(arguments(0, "SOURCE"), o.parse),
		RunE: a.reading(o.run),
	}
	flags := cmd.Flags()
	bindNamespaces(cmd, &o.triage.Namespaces)
	flags.BoolVarP(&o.style.Details, "verbose", "v", false, "show each finding's evidence and fix")
	flags.BoolVar(&o.style.All, "all", false, "show info findings too, and all of a long run of one rule")
	flags.Var(newChoice(&o.failOn, failNever, string(triage.Critical), string(triage.Warning), string(triage.Info)),
		"fail-on", "exit with 1 if a finding is this severe, or 3 if pods were not captured")
	flags.StringVar(&o.ignoreFile, "ignore-file", "", "`file` of findings to set aside, each with its reason")
	flags.StringVar(&o.newSince, "new-since", "", "only the findings that this `source` does not have")
	bindNoHistory(cmd, &o.noHistory)
	flags.Func("target-version", "warn of APIs in use that this Kubernetes `version` no longer serves", func(text string) (err error) {
		o.triage.TargetVersion, err = utilversion.ParseGeneric(text)
		return err
	})
	bindOutput(flags, &o.format, formatMarkdown, formatHTML)
	return cmd
}

func bindNoHistory(cmd *cobra.Command, skip *bool) {
	cmd.Flags().BoolVar(skip, "no-history", false, "don't look in earlier snapshots for when each finding began")
}

func (o *analyzeOptions) parse(_ *cobra.Command, args []string) error {
	if o.style.WhyCommand = o.program.command("why", args[0]); o.ignoreFile == "" {
		return nil
	}
	file, err := openFile(o.ignoreFile)
	if err != nil {
		return err
	}
	defer file.Close()
	if o.triage.Ignore, err = triage.ReadIgnores(file); err != nil {
		return fmt.Errorf("%s: %w", o.ignoreFile, err)
	}
	return nil
}

func (o *analyzeOptions) run(ctx context.Context, s *store.Snapshot, _ []string) (err error) {
	if o.triage.Judge, err = o.judge(s.Manifest()); err != nil {
		return err
	}
	if o.format != formatHTML { // A page holds on to much more.
		collectSooner(s.Manifest())
	}
	report, err := triage.Analyze(ctx, s, o.triage)
	if err != nil {
		return err
	}
	if err := o.lookBack(ctx, s, report); err != nil {
		return err
	}
	switch o.style.Details = o.style.Details || len(o.triage.Namespaces) > 0; o.format {
	case formatJSON:
		err = term.JSON(o.out, report)
	case formatMarkdown:
		o.warnOfUnredactedReport(s)
		view.TriageMarkdown(o.out, s.Manifest(), report, o.style)
	case formatHTML:
		err = o.writePage(ctx, s, report)
	default:
		o.program.inFixes(report.Findings)
		view.Triage(o.out, s.Manifest(), report, o.style)
	}
	return cmp.Or(err, o.gate(s.Manifest(), report))
}

// gate applies --fail-on. With no pods to look at, a lack of findings proves nothing.
func (o *analyzeOptions) gate(m *snapshot.Manifest, report *triage.Report) error {
	if o.failOn == failNever {
		return nil
	}
	if slices.ContainsFunc(report.Findings, func(f triage.Finding) bool { return f.Severity.AtLeast(triage.Severity(o.failOn)) }) {
		return errAnswerIsNo
	}
	all := m.Coverage.Of(snapshot.PodKind)
	if all.State == snapshot.NotTaken && all.Reason == "" {
		return nil // Manifests, or a dump of other kinds: nobody set out to list pods.
	}
	lacking := func(pods snapshot.Listing) bool { return pods.Missed() || pods.State == snapshot.NotTaken }
	if len(o.triage.Namespaces) == 0 && lacking(all) {
		return incomplete("--fail-on cannot tell, since pods were not captured: %s", all.Why())
	}
	for _, namespace := range o.triage.Namespaces {
		if pods := m.Coverage.Of(snapshot.PodKind, namespace); lacking(pods) {
			return incomplete("--fail-on cannot tell, since pods were not captured in namespace %s: %s", namespace, pods.Why())
		}
	}
	return nil
}

// lookBack applies --new-since, and dates the findings.
func (o *analyzeOptions) lookBack(ctx context.Context, s *store.Snapshot, report *triage.Report) (err error) {
	opts := history.Options{Triage: o.triage}
	if opts.Health, err = o.healthTable(); err != nil {
		return err
	}
	if o.newSince != "" {
		before, err := o.open(ctx, o.newSince)
		if err != nil {
			return fmt.Errorf("--new-since: %w", err)
		}
		defer before.Close()
		fresh, unsure, err := history.NewSince(ctx, before, s, report.Findings, opts)
		if err != nil {
			return err
		}
		if unsure > 0 {
			o.note("note: %s may not be new: %s holds too little to tell", words.Count(unsure, "finding"), o.newSince)
		}
		report.Findings, report.NewSince = fresh, &triage.Baseline{Source: o.newSince, Known: len(report.Findings) - len(fresh)}
	}
	if o.noHistory {
		return nil
	}
	return history.Date(ctx, s, report.Findings, opts)
}
