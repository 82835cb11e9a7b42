package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"
	utilversion "k8s.io/apimachinery/pkg/util/version"

	"cmt/analyze/ask"
	"cmt/analyze/cluster"
	"cmt/analyze/triage"
	"cmt/report/page"
	"cmt/report/term"
	"cmt/report/view"
)

const failNever = "none"

type analyzeOptions struct {
	*app
	analyze    ask.AnalyzeOptions
	style      view.TriageStyle
	ignoreFile string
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
  cmt analyze snapshot.db --rules acme.yaml --rule 'acme-*'
  cmt analyze snapshot.db --target-version 1.35`,
		Args: cobra.MatchAll(arguments(0, "SOURCE"), o.parse),
		RunE: a.asking(o.run),
	}
	flags := cmd.Flags()
	bindNamespaces(cmd, &o.analyze.Namespaces)
	flags.BoolVarP(&o.style.Details, "verbose", "v", false, "show each finding's evidence and fix")
	flags.BoolVar(&o.style.All, "all", false, "show info findings too, and all of a long run of one rule")
	flags.Var(newChoice(&o.failOn, failNever, string(triage.Critical), string(triage.Warning), string(triage.Info)),
		"fail-on", "exit with 1 if a finding is this severe, or 3 if the snapshot cannot tell")
	flags.StringSliceVar(&o.analyze.Only, "rule", nil, "run only the rules of these `names`, which may hold *")
	flags.StringVar(&o.ignoreFile, "ignore-file", "", "`file` of findings to set aside, each with its reason")
	flags.StringVar(&o.analyze.BaselineName, "new-since", "", "only the findings that this `source` does not have")
	bindNoHistory(cmd, &o.analyze.NoHistory)
	flags.Var(parsed(&o.analyze.TargetVersion, "version", utilversion.ParseGeneric), "target-version",
		"end with a verdict on an upgrade to this Kubernetes version")
	bindOutput(flags, &o.format, formatMarkdown, formatHTML)
	return cmd
}

func bindNoHistory(cmd *cobra.Command, skip *bool) {
	cmd.Flags().BoolVar(skip, "no-history", false, "don't look in earlier snapshots for when each finding began")
}

func (o *analyzeOptions) parse(_ *cobra.Command, args []string) error {
	if _, err := o.config.own(); err != nil {
		return err
	}
	o.analyze.Rules = o.config.rules()
	o.style.WhyCommand = o.program.command("why", args[0])
	switch {
	case o.impliedSource != "":
		o.style.WhyCommand = o.program.command("why")
	case args[0] == "-": // It has been read, and must be given again.
		o.style.WhyCommand = "... | " + o.style.WhyCommand
	}
	for _, path := range o.config.packs {
		o.style.WhyCommand += " " + term.Command("--rules", path)
	}
	if o.ignoreFile == "" {
		return nil
	}
	file, err := openFile(o.ignoreFile)
	if err != nil {
		return err
	}
	defer file.Close()
	if o.analyze.Ignore, err = triage.ReadIgnores(file, o.analyze.Rules); err != nil {
		return fmt.Errorf("%s: %w", o.ignoreFile, err)
	}
	return nil
}

func (o *analyzeOptions) run(ctx context.Context, c *cluster.Cluster, _ []string) error {
	if o.analyze.BaselineName != "" {
		baseline, err := o.openCluster(ctx, o.analyze.BaselineName)
		if err != nil {
			return fmt.Errorf("--new-since: %w", err)
		}
		o.analyze.Baseline = baseline
	}
	if o.failOn != failNever {
		o.analyze.FailOn = triage.Severity(o.failOn)
	}
	if o.format == formatHTML {
		o.analyze.TrendPoints = page.TrendPoints(c.Manifest())
	} else {
		collectSooner(c.Manifest(), o.snapshotsAtOnce(ctx, c)) // A page holds on to much more.
	}
	o.style.Details = o.style.Details || len(o.analyze.Namespaces) > 0
	answer, err := ask.Analyze(ctx, c, o.analyze)
	return deliver(o.app, answer, err, func(a ask.Analysis) error {
		switch o.format {
		case formatJSON:
			return term.JSON(o.out, answer)
		case formatHTML:
			subject := page.Subject{Cluster: c, Report: a.Report, Namespaces: o.analyze.Namespaces, Trend: a.Trend}
			subject.Upgrade = a.Upgrade
			return page.Write(ctx, o.out, subject)
		case formatMarkdown:
			o.warnOfUnredactedReport(c)
			view.TriageMarkdown(o.out, c.Manifest(), a.Report, o.style)
			view.UpgradeMarkdown(o.out, a.Upgrade, o.style.All)
		default:
			o.program.inFixes(a.Findings)
			view.Triage(o.out, c.Manifest(), a.Report, o.style)
			view.Upgrade(o.out, a.Upgrade, o.style.All)
		}
		return nil
	})
}

// snapshotsAtOnce is 2 if the findings are held against another snapshot, and otherwise 1.
func (o *analyzeOptions) snapshotsAtOnce(ctx context.Context, c *cluster.Cluster) int64 {
	past, _ := c.Past(ctx) // The analysis meets the same error.
	if o.analyze.Baseline != nil || !o.analyze.NoHistory && len(past) > 1 {
		return 2
	}
	return 1
}
